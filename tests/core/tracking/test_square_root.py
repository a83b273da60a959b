"""Singular noises and wide starts, by every way, against 300 digits."""

from dataclasses import replace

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
    diagnostics,
    em,
    imm_filter,
    kalman_filter,
    motion,
    reverse,
    sensors,
    smooth,
    update,
)
from core.tracking.fast import covariances
from core.tracking.model import restarting
from tests.core.oracle import unit_model
from tests.core.tracking.precise import error, hard_problem, precise, yardstick

METHODS = ["auto", "sequential"]
FIRST, MIXING, NONE = sensors.position(1, 1, 2), [[0.8, 0.2], [0.2, 0.8]], np.zeros((2, 2))
STILL = unit_model(2, transition=LinearGaussian(MIXING, NONE), measurement=FIRST)
WIDE = Gaussian([0, 0], 1e30 * np.eye(2))
TWO_SENSORS = LinearGaussian([[1], [1]], np.eye(2))


def assert_right(run, right, units, lag, tolerance=1e-6, which=()):
    assert error(run.predicted[which], right.predicted, units) < tolerance
    assert error(run.filtered[which], right.filtered, units) < tolerance
    assert error(smooth(run)[which], right.smoothed, units) < tolerance
    assert error(smooth(run, lag)[which], right.lagged, units) < tolerance
    scale = yardstick(right.smoothed, units)
    assert (abs(run.smoothed_pairs()[1][which] - right.cross) < tolerance * scale[1:, :, None] * scale[:-1, None]).all()
    assert_allclose(run.log_likelihoods[which], right.log_likelihoods, rtol=tolerance, atol=tolerance)
    white = np.nan_to_num(diagnostics.standardized_innovations(run)[which])
    assert_allclose(white, right.white, rtol=tolerance, atol=10 * tolerance)


def test_random_models_by_every_way(ways, monkeypatch):
    used = set()
    for seed in range(40):
        model, xs, units = hard_problem(seed, [2, 15, 57, 57][seed % 4], easy=seed % 7 == 0)
        lag = 1 + seed % 5
        right = precise(model, xs, lag)
        assert_right(kalman_filter(model, xs, method="sequential"), right, units, lag)
        monkeypatch.setattr(covariances, "BANDED", range(12, 50) if seed % 2 else ())
        runs = [0, 0, 3, 64][seed % 8 // 2]
        ways.clear()
        run = kalman_filter(model, np.stack([xs[::-1]] + [xs] * (runs - 1)) if runs else xs)
        assert_right(run, right, units, lag, which=-1 if runs else ())
        used.add((type(run).__name__, ways[-1] if ways else "", runs))
    assert {("CovarianceRun", "banded", 0), ("CovarianceRun", "chunks", 0), ("RootRun", "root chunks", 0)} <= used
    assert ("CovarianceRun", "singly") in {way[:2] for way in used}
    assert {(form, runs) for form in ("RootRun", "CovarianceRun") for runs in (3, 64)} <= {way[::2] for way in used}


@pytest.mark.parametrize("runs", [0, 3])
@pytest.mark.parametrize("width", [1e11, 1e30])
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_covariances_take_over_after_a_wide_start(seed, width, runs):
    rng = np.random.default_rng(seed)
    moving = motion.constant_velocity(rng.uniform(0.1, 1, 59), 0.3)
    model, xs = StateSpaceModel(Gaussian([0, 0], width * np.eye(2)), moving, FIRST), rng.normal(size=(60, 1))
    xs[:seed] = xs[rng.random(60) < 0.3] = np.nan
    run, right = kalman_filter(model, np.stack([xs[::-1], xs, xs]) if runs else xs), precise(model, xs, 9)
    assert type(run).__name__ == "WideStartRun"
    assert_right(run, right, np.ones(2), 9, which=1 if runs else ())
    assert_allclose(run.gain[1 if runs else ()], right.gain, atol=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("model", "steps", "lag", "deviations"),
    [
        (STILL, 100, None, [0.531, 0.556]),
        (STILL, 100, 40, [0.532, 0.592]),
        (replace(STILL, transition=LinearGaussian(MIXING, np.full((2, 2), 1 / 128))), 60, None, [0.542, 0.704]),
        (
            StateSpaceModel(
                STILL.initial, LinearGaussian([[0.8, 1], [0, 0]], [[1, 0.5], [0.5, 0.25]]), sensors.position(0, 1, 2)
            ),
            100,
            None,
            [0, 0.655],
        ),
        (
            StateSpaceModel(
                Gaussian([0, 0], 1e10 * np.eye(2)), LinearGaussian([[1, 1], [0, 1]], np.eye(2) / 100), FIRST
            ),
            100,
            None,
            [0.607, 0.191],
        ),
    ],
    ids=["no noise", "fixed lag", "rank one", "ARMA", "wide"],
)
def test_the_first_smoothed_state(model, steps, lag, deviations, method):
    run = kalman_filter(model, np.sin(np.arange(steps)), method=method)
    assert_allclose(smooth(run, lag).deviation[0], deviations, atol=6e-4)


def test_em_on_the_prior_with_no_process_noise():
    *_, last = em(STILL, np.zeros(100), learn=["initial.cov"], iterations=1)
    assert_allclose(last.model.initial.variance, [0.282, 0.310], atol=6e-4)


def test_a_smoother_whose_variance_decays_below_the_rounding_of_its_mean():
    model = unit_model(transition=LinearGaussian(0.5, 0, 1))
    xs = 2 + np.sin(np.arange(100))
    assert_right(kalman_filter(model, xs), precise(model, xs, 70), np.ones(1), 70)


@pytest.mark.parametrize("width", [1e8, 1e14, 1e22, 1e30])
def test_two_sensors_both_count_however_wide_the_prior(width):
    prior = Gaussian(0, width)
    model = unit_model(initial=prior, measurement=TWO_SENSORS)
    backward = reverse(prior, TWO_SENSORS)[1]
    mixed = imm_filter([model, model], np.eye(2), [0.5, 0.5], [[1, 3]])
    runs = [kalman_filter(model, [[1, 3]], method=method) for method in METHODS]
    for found in (
        update(prior, TWO_SENSORS, [1, 3]),
        Gaussian(backward.function(np.array([1, 3])), backward.cov),
        prior.product(Gaussian(1, 1))[0].product(Gaussian(3, 1))[0],
        mixed.filtered,
        *(run.filtered for run in runs),
    ):
        assert_allclose([found.mean.item(), found.cov.item()], [2, 0.5], rtol=1e-6)
    for run in (mixed, *runs):
        assert run.log_likelihood == pytest.approx(-1 - np.log(2 * np.pi) - np.log(2 * width) / 2)
    assert_allclose(runs[0].gain, [[[0.5, 0.5]]], rtol=1e-6)


def test_a_product_with_a_singular_wide_factor():
    product, log_scale = Gaussian([0, 0], np.full((2, 2), 1e30)).product(Gaussian([1, 3], np.eye(2)))
    assert_allclose([*product.mean, *product.cov.flat], [2, 2, 0.5, 0.5, 0.5, 0.5])
    assert log_scale == pytest.approx(-1 - np.log(2 * np.pi) - np.log(2e30) / 2)


@pytest.mark.parametrize("method", METHODS)
def test_a_velocity_from_a_wide_start(method):
    model = StateSpaceModel(Gaussian([0, 0], 1e20 * np.eye(2)), motion.constant_velocity(0.1, 0.01), FIRST)
    last = kalman_filter(model, [1, 3, 2, 5, 4], method=method).filtered[-1]
    assert_allclose([last.mean[1], last.deviation[1]], [8.0, 3.16], atol=5e-3)


@pytest.mark.parametrize("linearize", [Taylor(), Taylor(3), Unscented(), Unscented(0, "eigen")], ids=str)
@pytest.mark.parametrize(
    ("width", "transition"),
    [(1e14, motion.constant_velocity(0.1, 0.01)), (1e30, motion.constant_velocity(0.1, 0.01)), (1, STILL.transition)],
    ids=["wide", "wider", "no noise"],
)
def test_nonlinear_filters_on_hard_linear_models(width, transition, linearize):
    sensor = LinearGaussian([[1, 0], [1, 0]], np.eye(2))
    model = StateSpaceModel(Gaussian([0.3, 0], width * np.eye(2)), transition, sensor)
    xs = np.random.default_rng(0).normal(size=(40, 2))
    parts = (NonlinearGaussian(part.function, part.cov) for part in (transition, sensor))
    run = kalman_filter(StateSpaceModel(model.initial, *parts), xs, linearize)
    assert_right(run, precise(model, xs, 2), np.ones(2), 2, tolerance=1e-5)


def test_differences_take_short_steps_from_a_wide_prior():
    found, right = (
        kalman_filter(unit_model(initial=Gaussian(0.2, 1e14), measurement=sensor), [0.3]).filtered
        for sensor in (NonlinearGaussian(np.sin, 0.01), sensors.sine(0.1))
    )
    assert_allclose([found.mean, found.deviation], [right.mean, right.deviation])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(4))
def test_the_gain(seed, method):
    model, xs, _ = hard_problem(seed, 20, easy=True)
    run, right = kalman_filter(model, xs, method=method), precise(model, xs).gain
    assert (abs(run.gain - right) <= 1e-8 * abs(right).max(0)).all()
    assert len(repr(run).splitlines()) == 3


@pytest.mark.parametrize(
    "model",
    [
        STILL,
        replace(STILL, transition=motion.constant_velocity(1, 1), measurement=sensors.position(0, 1, 2)),
        replace(STILL, transition=restarting(motion.constant_velocity(1, 1), 8000, range(50, 8000, 50), WIDE)),
        unit_model(2, transition=LinearGaussian([[0.5, 0.2], [0.1, 0.7]], NONE, [1, 0]), measurement=FIRST),
    ],
    ids=["no process noise", "exact measurement", "wide restarts", "underflow"],
)
def test_a_long_hard_series_is_taken_in_chunks(model, ways):
    run = kalman_filter(model, np.sin(np.arange(8000)))
    assert ways[-1] == "root chunks" and ways.count("cut short") < 30
    assert np.isfinite(smooth(run).cov).all()


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="method must be"):
        kalman_filter(STILL, [1, 2], method="banded")


@pytest.mark.parametrize("look", [[[0.375, -1]], [[1, 0], [0.5, 1]]])
def test_a_wide_state_that_is_correlated_with_a_narrow_one(look):
    prior, sensor = Gaussian([0, 0], [[1, 5e13], [5e13, 1e28]]), LinearGaussian(look, np.eye(len(look)))
    model, xs = unit_model(2, initial=prior, measurement=sensor), np.ones((1, len(look)))
    right = precise(model, xs).filtered
    for found in (kalman_filter(model, xs).filtered, update(prior, sensor, xs)):
        assert_allclose(found.cov, right.cov)


@pytest.mark.parametrize("width", [1e3, 1e20])
def test_a_batch_of_updates_with_different_values_missing(width):
    found = update(Gaussian(0, width), TWO_SENSORS, [[1, 3], [np.nan, 5], [np.nan, np.nan]])
    assert_allclose(found.mean[:, 0], [2, 5, 0], rtol=2 / width + 1e-12)
    assert_allclose(found.variance[:, 0], [0.5, 1, width], rtol=2 / width + 1e-12)


def test_chunks_that_miss_an_exact_measurement_are_done_again(ways):
    moving = LinearGaussian([[1, 1], [0, 1]], np.diag([0, 1]))
    model = unit_model(2, transition=moving, measurement=sensors.position(0, 1, 2))
    rng = np.random.default_rng(1)
    xs = np.where(rng.random(90) < 0.6, np.nan, rng.normal(size=90))
    assert_right(kalman_filter(model, xs), precise(model, xs, 2), np.ones(2), 2)
    assert "cut short" in ways
