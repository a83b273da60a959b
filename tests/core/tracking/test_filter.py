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
    kalman_filter,
    motion,
    noise,
    sensors,
    simulate,
    smooth,
)
from core.tracking.fast import covariances
from core.tracking.run import RootRun
from tests.core.oracle import blocks, dense_posterior, random_problem, unit_model


def assert_matches_dense(model, xs, run, atol=1e-8):
    mean, cov, log_likelihood = dense_posterior(model, xs)
    smoothed = smooth(run)
    assert_allclose(smoothed.mean, mean, atol=atol)
    assert_allclose(smoothed.cov, blocks(cov), atol=atol)
    assert_allclose(run.log_likelihood, log_likelihood, atol=atol)
    middle = len(xs) // 2
    for estimate, upto in ((run.predicted, middle), (run.filtered, middle + 1)):
        mean, cov, _ = dense_posterior(model, xs, upto)
        assert_allclose(estimate.mean[middle], mean[middle], atol=atol)
        assert_allclose(estimate.cov[middle], blocks(cov)[middle], atol=atol)


@pytest.mark.parametrize("steps", [1, 2, 9, 71])
@pytest.mark.parametrize("seed", range(10))
def test_linear_models_match_the_dense_joint(seed, steps):
    model, xs = random_problem(seed, steps)
    assert_matches_dense(model, xs, kalman_filter(model, xs))


@pytest.mark.parametrize("steps", [8, 60])
@pytest.mark.parametrize("seed", range(25))
def test_singular_models_match_the_dense_joint(seed, steps):
    model, xs = random_problem(seed, steps, singular=True)
    assert_matches_dense(model, xs, kalman_filter(model, xs), atol=1e-6)


@pytest.mark.parametrize("linearize", [Taylor(), Taylor(3), Unscented(), Unscented(0, "eigen")], ids=str)
@pytest.mark.parametrize("seed", range(4))
def test_every_linearisation_is_exact_on_a_linear_model(seed, linearize):
    model, xs = random_problem(seed, 12, varying=False)
    parts = (NonlinearGaussian(part.function, part.cov) for part in (model.transition, model.measurement))
    assert_matches_dense(model, xs, kalman_filter(StateSpaceModel(model.initial, *parts), xs, linearize), 1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_many_runs_equal_single_runs(seed):
    model, _ = random_problem(seed, 70)
    xs = simulate(model, 70, seed, runs=3)[1]
    xs[np.random.default_rng(seed).random(xs.shape) < 0.2] = np.nan
    together, alone = kalman_filter(model, xs), kalman_filter(model, xs[2])
    assert_allclose(smooth(together).mean[2], smooth(alone).mean, atol=1e-9)
    assert_allclose(smooth(together, lag=3).cov[2], smooth(alone, lag=3).cov, atol=1e-9)
    assert_allclose(together.log_likelihood[2], alone.log_likelihood)


@pytest.mark.parametrize("steps", [6, 5000])
def test_a_time_axis_of_one_beside_a_longer_one_serves_every_step(steps):
    noises, xs = np.full((steps - 1, 1, 1), 2.0), np.sin(np.arange(steps))
    once, plain = (
        smooth(kalman_filter(unit_model(transition=LinearGaussian(matrix, noises)), xs)) for matrix in ([[[0.9]]], 0.9)
    )
    assert_allclose(once.mean, plain.mean, atol=1e-12)


@pytest.mark.parametrize("steps", [1, 37])
@pytest.mark.parametrize("seed", range(4))
def test_a_wide_batch_matches_the_dense_joint(seed, steps):
    model, _ = random_problem(seed, steps)
    xs = simulate(model, steps, seed, runs=150)[1]
    xs[np.random.default_rng(seed).random(xs.shape) < 0.2] = np.nan
    run = kalman_filter(model, xs)
    mean, cov, log_likelihood = dense_posterior(model, xs[77])
    assert_allclose(smooth(run).mean[77], mean, atol=1e-8)
    assert_allclose(smooth(run).cov[77], blocks(cov), atol=1e-8)
    assert_allclose(run.log_likelihood[77], log_likelihood, atol=1e-8)
    assert_allclose(run.predicted.mean[77, -1], dense_posterior(model, xs[77], steps - 1)[0][-1], atol=1e-8)
    assert_allclose(run.innovations, xs - model.measurement.function(run.predicted.mean), atol=1e-8)


@pytest.mark.parametrize("lag", [0, 1, 2, 3, 5, 6, 10, 11, 40])
def test_fixed_lag_sees_exactly_lag_steps_ahead(lag):
    model, xs = random_problem(3, 12)
    lagged = smooth(kalman_filter(model, xs), lag=lag)
    for t in range(12):
        mean, cov, _ = dense_posterior(model, xs, t + lag + 1)
        assert_allclose(lagged.mean[t], mean[t], atol=1e-9)
        assert_allclose(lagged.cov[t], blocks(cov)[t], atol=1e-9)


def long_cases():
    rng = np.random.default_rng(0)
    gaps = rng.exponential(size=599) * (rng.random(599) < 0.9)
    moving = StateSpaceModel(Gaussian([0, 1], np.eye(2)), motion.constant_velocity(1, 0.1), sensors.position(1, 1, 2))
    yield "ordinary", moving, True
    yield (
        "irregular and repeated times",
        replace(moving, transition=motion.constant_velocity(gaps, 0.1)),
        True,
    )
    yield "far from zero", replace(moving, initial=Gaussian([1.7e9, 1], np.eye(2))), True
    yield (
        "mixed units",
        unit_model(2, **dict.fromkeys(("transition", "measurement"), LinearGaussian(np.eye(2), np.diag([1e6, 1e-6])))),
        True,
    )
    yield "no process noise", replace(moving, transition=motion.constant_velocity(1, 0)), None
    yield (
        "singular prediction",
        StateSpaceModel(Gaussian([0, 1], np.diag([1, 0])), motion.constant_velocity(1, 0), moving.measurement),
        None,
    )
    yield "exact measurement", replace(moving, measurement=sensors.position(0, 1, 2)), None
    yield (
        "no noise at all",
        StateSpaceModel(moving.initial, motion.oscillating(0.5, 0), sensors.position(0, 1, 2)),
        None,
    )
    yield "wide prior", replace(moving, initial=Gaussian([0, 0], 1e9 * np.eye(2))), None


@pytest.mark.parametrize(("name", "model", "fast"), list(long_cases()), ids=[case[0] for case in long_cases()])
def test_the_shortcuts_give_the_sequential_answer(name, model, fast, ways, monkeypatch):
    xs = simulate(model, 600, 1)[1]
    xs[np.random.default_rng(1).random(xs.shape) < 0.1] = np.nan
    xs[200:260] = np.nan
    slow = kalman_filter(model, xs, method="sequential")
    slow_smoothed = smooth(slow)
    assert not ways

    monkeypatch.setattr(covariances, "BLOCK", 256)
    for banded in ((), range(12, 200), covariances.BANDED):
        monkeypatch.setattr(covariances, "BANDED", banded)
        ways.clear()
        run = kalman_filter(model, xs)
        assert {"banded", "chunks", "root chunks"} & set(ways)
        if fast:
            assert not isinstance(run, RootRun) and "singly again" not in ways
        for ours, theirs in ((run.filtered, slow.filtered), (smooth(run), slow_smoothed)):
            assert (abs(ours.mean - theirs.mean) <= 1e-5 * theirs.deviation + 1e-12 * abs(theirs.mean).max()).all()
            assert_allclose(ours.deviation, theirs.deviation, rtol=1e-6, atol=1e-10)
        assert np.isfinite(run.log_likelihood)
        assert run.log_likelihood == pytest.approx(slow.log_likelihood, rel=1e-7)


@pytest.mark.parametrize("starts", [[0], [0, 700, 1501, 2302, 3103, 3904, 4705, 5506]], ids=["one", "segments"])
def test_wide_starts_do_not_force_single_steps(starts, ways):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        values = rng.standard_normal(6001).cumsum().cumsum() + rng.standard_normal(6001)
        noise.Series(rng.uniform(0.3, 1, 6001).cumsum(), values, 2, starts).profile(seed - 4)
    assert "chunks" in ways and not {"singly again", "root chunks"} & set(ways)


def test_a_short_series_is_taken_at_once_only_where_that_is_right(ways):
    taken = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        density, deviation, far = 10 ** rng.uniform(-9, 3), 10 ** rng.uniform(-2, 2), rng.choice([0, 1e3, 1.7e9])
        moving = motion.constant_velocity(rng.uniform(0.5, 1, 149), density)
        model = StateSpaceModel(Gaussian([far, 0], np.eye(2)), moving, sensors.position(deviation, 1, 2))
        xs = simulate(model, 150, seed)[1]
        xs[rng.random(xs.shape) < 0.2] = np.nan
        ways.clear()
        run = kalman_filter(model, xs)
        taken.append(ways == ["banded"])
        if taken[-1]:
            slow = kalman_filter(model, xs, method="sequential").filtered
            assert (abs(run.filtered.mean - slow.mean) <= 1e-7 * slow.deviation + 1e-14 * far).all()
            assert_allclose(run.filtered.deviation, slow.deviation, rtol=1e-7)
    assert 3 < sum(taken) < 27


def test_a_right_model_is_calibrated():
    model = StateSpaceModel(Gaussian(np.zeros(4), np.eye(4)), motion.turning(0.2, 0.5), sensors.position(0.7, 2, 4))
    states, xs = simulate(model, 40, 0, runs=400)
    run = kalman_filter(model, xs)
    for estimate in (run.filtered, smooth(run)):
        assert diagnostics.coverage(estimate, states).mean() == pytest.approx(0.95, abs=0.01)
        low, high = diagnostics.chi2_band(4, 400, 0.999)
        assert low < diagnostics.nees(estimate, states)[:, 20].mean() < high
    assert diagnostics.standardized_innovations(run).std() == pytest.approx(1, abs=0.02)


def test_the_band_has_the_tabulated_chi_square_quantiles():
    assert_allclose(diagnostics.chi2_band(2, 5), [3.247 / 5, 20.483 / 5], rtol=1e-4)


def test_a_longer_simulation_continues_a_shorter_one():
    assert_allclose(simulate(unit_model(2), 20, 4)[1][:10], simulate(unit_model(2), 10, 4)[1])


def test_the_matrix_exponential_agrees_with_closed_forms():
    frictionless, closed = (
        motion.damped(0.3, 2.0, axes=2, friction=0),
        motion.constant_velocity(0.3, 2.0, axes=2),
    )
    assert_allclose(frictionless.matrix, closed.matrix, atol=1e-14)
    assert_allclose(frictionless.cov, closed.cov, atol=1e-14)
    assert_allclose(motion.turning(np.pi / 2, 1, rate=1).function(np.array([0, 0, 1, 0])), [1, 1, 0, 1], atol=1e-12)
    assert_allclose(motion.oscillating(np.pi, 1, frequency=1).matrix, -np.eye(2), atol=1e-12)
