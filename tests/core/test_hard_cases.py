"""Kinds of fault that users of other Kalman and GP software have reported."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import (
    Gaussian,
    LinearGaussian,
    NonlinearGaussian,
    StateSpaceModel,
    Taylor,
    Unscented,
    em,
    gp,
    imm_filter,
    kalman_filter,
    motion,
    sensors,
    smooth,
)
from core.tracking.learning import DegenerateFit
from tests.core.oracle import unit_model

SAME = NonlinearGaussian(lambda w: w, 1)


@pytest.mark.parametrize("linearize", [Taylor(), Unscented()], ids=str)
@pytest.mark.parametrize("look", [[1, 0], [0.3, 0.7]])
@pytest.mark.parametrize("scale", [1, 1e-7, 3e7])
def test_exact_measurement(linearize, look, scale):
    model = StateSpaceModel(
        Gaussian([0, 0], scale**2 * np.eye(2)),
        NonlinearGaussian(lambda w: w, np.zeros((2, 2))),
        NonlinearGaussian(lambda w: (w @ look)[..., None], 0),
    )
    run = kalman_filter(model, [scale] * 3, linearize)
    for estimate in (run.filtered, smooth(run)):
        assert_allclose(estimate.mean / scale, np.tile(look / np.dot(look, look), (3, 1)), atol=1e-8)
        assert_allclose(estimate.transform([look]).variance / scale**2, 0, atol=1e-12)
    assert_allclose(run.log_likelihoods[1:], 0)


def test_ukf_on_a_linear_model():
    run = kalman_filter(unit_model(transition=SAME, measurement=SAME), [np.nan, 1], Unscented())
    assert_allclose([run.filtered.mean[1, 0], run.filtered.cov[1, 0, 0]], 2 / 3)


@pytest.mark.parametrize("turns", [0, 1, -3])
def test_bearing_near_pi(turns):
    model = unit_model(2, initial=Gaussian([-10, 0], np.eye(2)), measurement=sensors.bearing([0, 0], 0.01))
    x = [-np.pi + 0.01 + 2 * np.pi * turns]
    assert kalman_filter(model, x, Unscented(1 / 3)).filtered.mean[0, 1] == pytest.approx(-0.09997, abs=1e-5)
    assert kalman_filter(model, x, Taylor(5)).filtered.mean[0, 1] == pytest.approx(-0.099, abs=1e-3)


def test_one_coordinate_missing():
    for xs in ([[2, np.nan]], np.ma.array([[2, 99]], mask=[[0, 1]])):
        run = kalman_filter(unit_model(2), xs)
        assert_allclose(run.filtered.mean, [[1, 0]])
        assert run.log_likelihood == pytest.approx(-2.265512, abs=1e-6)


def test_noise_that_varies_by_step():
    run = kalman_filter(unit_model(transition=LinearGaussian(1, [[[1]], [[100]]])), [0, 0, 10])
    assert_allclose(smooth(run).mean[:, 0], [0.019685, 0.059055, 9.901575], atol=1e-6)


def test_singular_prediction():
    model = StateSpaceModel(
        Gaussian([0, 1], np.diag([1, 0])), motion.constant_velocity(1, 0), sensors.position(1, 1, 2)
    )
    smoothed = smooth(kalman_filter(model, [1, 2, 3]))
    assert_allclose(smoothed.mean[:, 0], [0.75, 1.75, 2.75])
    assert_allclose(smoothed.variance[:, 0], 0.25)


def test_mixed_units():
    assert Gaussian([0, 0], np.diag([1e6, 1e-6])).log_density([0, 0]) == pytest.approx(-1.837877, abs=1e-6)
    off_centre = Gaussian([0, 0], np.diag([1e6, 4e-6])).log_density([1e3, 4e-3])  # 1 and 2 standard deviations
    assert off_centre == pytest.approx(-2.5 - np.log(4 * np.pi))


def test_likelihoods_underflow():
    run = imm_filter([unit_model(), unit_model(measurement=LinearGaussian(1, 4))], np.eye(2), [0.5, 0.5], [200, 200])
    assert_allclose(run.weights, [[0, 1], [0, 1]])
    assert run.filtered.mean[0, 0] == pytest.approx(40)


@pytest.mark.filterwarnings("ignore::core.tracking.learning.DegenerateFit")
@pytest.mark.parametrize("learn", [{}, {"learn": ("transition.cov", "measurement.cov")}])
def test_em_does_not_drift(learn):
    model = unit_model(2, transition=LinearGaussian([[1, 1], [0, 1]], np.eye(2)), measurement=sensors.position(1, 1, 2))
    steps = list(em(model, [[0, 1.2, 1.9, 3.3, 3.8, 5.1, 6.2, 6.8, 8.1, 9]], iterations=200, **learn))
    assert len(steps) > 20
    assert (np.diff([step.log_likelihood for step in steps]) >= 0).all()


@pytest.mark.parametrize("learn", [{}, {"learn": ("transition.cov", "measurement.cov")}])
@pytest.mark.parametrize("value", [5, 0, 1e6])
def test_em_collapses_with_a_message(learn, value):
    with pytest.warns(DegenerateFit):
        *_, last = em(unit_model(initial=Gaussian(value - 5, 1)), [[value] * 10], **learn)
    assert "degenerate" in last.message
    assert np.isfinite([last.log_likelihood, last.model.measurement.cov.item(), last.model.transition.cov.item()]).all()


def test_repeated_time_stamp():
    run = kalman_filter(unit_model(transition=motion.brownian([0], 1)), [1, 3])
    assert_allclose([run.filtered.mean[1, 0], run.filtered.cov[1, 0, 0]], [4 / 3, 1 / 3])
    assert_allclose(smooth(run).mean, 4 / 3)


@pytest.mark.parametrize("noise", [1e-9, 0])
def test_gp_variance_is_never_negative(noise):
    x, grid = np.linspace(0, 1, 30), np.linspace(0, 1, 500)
    prediction = gp.posterior(gp.Bell(variance=1e6), x, np.sin(3 * x), noise).predict(grid)
    assert ((prediction.variance >= 0) & (prediction.variance < 1e-5)).all()
    assert_allclose(prediction.mean, np.sin(3 * grid), atol=1e-3)


def test_epoch_times():
    assert gp.Bell()([1.7e9, 1.7e9 + 1])[0, 1] == pytest.approx(0.606531, abs=1e-6)
    assert gp.Periodic(period=4)([1.7e9, 1.7e9 + 1])[0, 1] == pytest.approx(np.exp(-1), abs=1e-12)
