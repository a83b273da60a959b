import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from core import (
    Gaussian,
    NonlinearGaussian,
    StateSpaceModel,
    Taylor,
    Unscented,
    diagnostics,
    kalman_filter,
    motion,
    particle_filter,
    predict,
    sensors,
    simulate,
    smooth,
)
from tests.core.oracle import random_cov, random_problem, unit_model
from tests.outside import outside


def sarkka_errors(name, model, linearize, axes):
    data = json.loads(outside(f"reference/{name}.json").read_text())
    xs = np.atleast_2d(data["Y"]).T
    run = kalman_filter(model, np.vstack([np.full(xs.shape[1], np.nan), xs]), linearize)
    truth = np.array(data["X"]).T[:, axes]
    return [diagnostics.rmse(estimate[1:].marginal(axes), truth) for estimate in (run.filtered, smooth(run))]


def test_sarkka_car():
    start = Gaussian([0, 0, 1, -1], np.eye(4))
    model = StateSpaceModel(start, motion.constant_velocity(0.1, 1, 2), sensors.position(0.5, 2, 4))
    assert_allclose(sarkka_errors("sarkka_car_track", model, None, [0, 1]), [0.4253824661, 0.2649710464], atol=1e-9)


@pytest.mark.parametrize(
    ("linearize", "published"),
    [(Taylor(), [0.1683085906, 0.0574462025]), (Unscented(), [0.0952439213, 0.0366175554])],
)
def test_sarkka_pendulum(linearize, published):
    def euler(w):
        return w + 0.01 * np.stack([w[..., 1], -9.81 * np.sin(w[..., 0])], -1)

    swing = NonlinearGaussian(euler, motion.constant_velocity(0.01, 0.01).cov)
    model = StateSpaceModel(Gaussian([0, 0], np.eye(2)), swing, sensors.sine(0.1**0.5))
    assert_allclose(sarkka_errors("sarkka_pendulum", model, linearize, [0]), published, atol=1e-8)


@pytest.mark.parametrize("root", ["cholesky", "eigen"])
@pytest.mark.parametrize("a0", [0, 1 / 3, 0.95])
@pytest.mark.parametrize("rank", [1, 3])
def test_sigma_points_reproduce_the_moments_and_carry_them(root, a0, rank):
    rng = np.random.default_rng(rank)
    gaussian, unscented = Gaussian(rng.normal(size=3), random_cov(rng, 3, rank=rank)), Unscented(a0, root)
    points, weights = unscented.sigma_points(gaussian)
    assert_allclose(weights @ points, gaussian.mean)
    assert_allclose(np.cov(points.T, aweights=weights, bias=True), gaussian.cov, atol=1e-12)
    moved = predict(gaussian, unscented(NonlinearGaussian(np.sin, np.eye(3)), gaussian))
    assert_allclose(moved.mean, weights @ np.sin(points))
    assert_allclose(moved.cov, np.cov(np.sin(points).T, aweights=weights, bias=True) + np.eye(3), atol=1e-12)


@pytest.mark.parametrize(
    ("part", "size"),
    [
        (sensors.range_bearing([3, -2], 1, 1), 4),
        (sensors.bearing([3, -2], 1), 2),
        (sensors.sine(1), 2),
        (sensors.perspective(1), 5),
        (motion.pendulum(0.05, 1), 2),
    ],
)
def test_jacobians_match_differences(part, size):
    around = Gaussian(np.random.default_rng(0).uniform(0, 2, (6, size)), np.eye(size))
    numeric = Taylor()(NonlinearGaussian(part.function, part.cov, angles=part.angles), around)
    assert_allclose(part.jacobian(around.mean), numeric.matrix, atol=1e-8)


def test_iterated_update_finds_the_most_probable_state():
    prior, sensor, x = (
        Gaussian([2, 1], np.diag([1, 2])),
        sensors.range_bearing([0, 0], 0.2, 0.1),
        np.array([3, 1.2]),
    )
    run = kalman_filter(unit_model(2, initial=prior, measurement=sensor), [x], Taylor(30))
    best = minimize(
        lambda w: -prior.log_density(w) - Gaussian(x, sensor.cov).log_density(sensor.function(w)), prior.mean
    )
    assert_allclose(run.filtered.mean[0], best.x, atol=1e-5)
    slope = sensor.jacobian(best.x)  # x counts once, however many iterations
    once = np.linalg.inv(np.linalg.inv(prior.cov) + slope.T @ np.linalg.inv(sensor.cov) @ slope)
    assert_allclose(run.filtered.cov[0], once, atol=1e-5)


@pytest.mark.parametrize("linearize", [Taylor(), Taylor(3), Unscented()], ids=str)
def test_nonlinear_runs_in_a_batch_equal_single_runs(linearize):
    sensor = sensors.range_bearing([4, 0], 0.3, 0.1)
    model = StateSpaceModel(Gaussian([-1, 0], np.eye(2)), motion.pendulum(0.05, 0.1), sensor)
    xs = simulate(model, 20, 0, runs=3)[1]
    xs[1, 4, 0] = xs[0, 7] = np.nan
    together, alone = kalman_filter(model, xs, linearize), kalman_filter(model, xs[1], linearize)
    assert_allclose(smooth(together).mean[1], smooth(alone).mean, atol=1e-9)
    assert_allclose(together.log_likelihood[1], alone.log_likelihood)


@pytest.mark.parametrize("linearize", [Taylor(), Unscented(), Unscented(root="eigen")], ids=str)
def test_a_filter_that_goes_behind_the_camera_reports_divergence(linearize):
    run = kalman_filter(
        unit_model(2, measurement=sensors.perspective(0.01, 1), initial=Gaussian([1, 0], np.diag([0.01, 0.1]))),
        [9, 9, 9],
        linearize,
    )
    assert run.diverged
    assert np.isnan(smooth(run).mean).any()


@pytest.mark.parametrize("seed", [1, 6])
def test_particles_approach_the_kalman_filter(seed):
    model, xs = random_problem(seed, 10)
    exact, cloud = kalman_filter(model, xs), particle_filter(model, np.stack([xs, xs]), 40_000, seed, keep=50)
    assert (abs(cloud.filtered.mean - exact.filtered.mean) < 0.15 * exact.filtered.deviation).all()
    assert_allclose(cloud.filtered.deviation[1], exact.filtered.deviation, rtol=0.1)
    assert_allclose(cloud.log_likelihood, exact.log_likelihood, atol=0.25)
    assert cloud.cloud.shape == (2, 10, 50, model.initial.size)
    assert (abs(cloud.cloud.mean(-2) - exact.filtered.mean) < 0.6 * exact.filtered.deviation).all()


def test_the_effective_sample_size_has_its_closed_form():
    """For w ~ N(0, 1) and weights exp(−w²/2), (E weight)² / E weight² = √3 / 2."""
    run = particle_filter(unit_model(), [0], 20_000, seed=0)
    assert run.effective_size[0] / 20_000 == pytest.approx(3**0.5 / 2, abs=0.01)
