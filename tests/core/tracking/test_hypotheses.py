"""Filters that weigh regimes, components or particles: weights of zero, ties, exact regimes, angles, wide starts."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

from core import (
    Gaussian,
    LinearGaussian,
    Mixture,
    NonlinearGaussian,
    StateSpaceModel,
    Taylor,
    Unscented,
    enumerate_regimes,
    greedy_regimes,
    imm_filter,
    kalman_filter,
    mixture_filter,
    particle_filter,
    smooth,
)
from tests.core.oracle import dense_posterior, unit_model

HALVES, STICKY = [0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]]
XS = np.array([[1.0], [np.nan], [2.0], [1.5]])


def positive_only(w):
    return np.where(w > 0, w, np.nan)


@pytest.mark.parametrize("part", ["transition", "measurement"])
def test_a_regime_that_gives_nan_drops_out(part):
    good, xs = unit_model(), XS if part == "transition" else XS[[0, 2, 3]]
    models, prior = [replace(good, **{part: NonlinearGaussian(lambda w: w * np.nan, 1)}), good], [0, 1]
    alone = kalman_filter(good, xs)
    for result in (imm_filter(models, STICKY, prior, xs), exact := enumerate_regimes(models, STICKY, prior, xs)):
        assert_allclose(result.weights[:, 1], 1)
        assert_allclose(result.filtered.mean, alone.filtered.mean)
        assert_allclose(result.filtered.cov, alone.filtered.cov)
        assert result.log_likelihood == pytest.approx(alone.log_likelihood + (len(xs) - 1) * np.log(0.9))
    choices, estimates = greedy_regimes(models, STICKY, prior, xs)
    assert choices.all() and exact.best.all()
    assert_allclose(estimates.mean, alone.filtered.mean)


def test_a_component_that_gives_nan_drops_out():
    model = unit_model(transition=NonlinearGaussian(positive_only, 1))
    run = mixture_filter(replace(model, initial=Mixture(HALVES, Gaussian([[-5], [2]], 1))), XS)
    alone = kalman_filter(unit_model(initial=Gaussian([2], 1)), XS).filtered
    assert_array_equal(run.weights[1:], [[0, 1]] * 3)
    assert_allclose(run.filtered.mean[1:], alone.mean[1:])
    last = Mixture(run.weights[-1], run.components[-1])
    assert_allclose(last.collapse().cov, alone.cov[-1])
    assert last.density([1.0]) == pytest.approx(norm.pdf(1, alone.mean[-1, 0], alone.deviation[-1, 0]))


def test_a_particle_that_gives_nan_drops_out_even_with_no_measurement():
    model = unit_model(transition=NonlinearGaussian(positive_only, 0))
    run = particle_filter(model, [np.nan, np.nan, np.nan], 20_000, seed=0, keep=100)
    assert_allclose(run.filtered.mean[1:], np.sqrt(2 / np.pi), atol=0.02)  # a half-normal
    assert_allclose(run.filtered.cov[1:], 1 - 2 / np.pi, atol=0.02)
    assert (run.cloud[1:] > 0).all()


def test_when_every_hypothesis_fails_the_results_say_so():
    stuck = unit_model(transition=LinearGaussian(1, 0), measurement=LinearGaussian(1, 0))
    problem = [stuck, stuck], [[0, 1], [1, 0]], [1, 0], [1, 2, 2]
    for result in (imm_filter(*problem), exact := enumerate_regimes(*problem)):
        assert result.log_likelihood == -np.inf and np.isnan(result.filtered.mean[1:]).all()
    choices, estimates = greedy_regimes(*problem)
    assert choices.tolist() == [0, 1, 0] and np.isnan(estimates.mean[1:]).all()
    with pytest.raises(ValueError, match="no sequence"):
        _ = exact.best


@pytest.mark.parametrize("count", [2, 3])
def test_the_best_of_tied_sequences_is_possible(count):
    onwards = np.roll(np.eye(count), 1, 1)
    best = enumerate_regimes([unit_model()] * count, onwards, np.full(count, 1 / count), XS).best
    assert onwards[best[:-1], best[1:]].all()


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
def test_an_exact_regime_takes_all_the_weight_in_any_units_until_it_is_wrong(unit):
    noisy, none = LinearGaussian(1, unit**2), LinearGaussian(1, 0)
    models = [StateSpaceModel(Gaussian([0], unit**2), part, part) for part in (none, noisy)]
    xs = unit * np.array([[0.3], [0.3], [0.3], [0.9]])
    first = np.array([norm.pdf(0.3), norm.pdf(0.3, scale=np.sqrt(2))])
    for method in (imm_filter, enumerate_regimes):
        result = method(models, np.eye(2), HALVES, xs)
        assert_allclose(result.weights, [first / first.sum(), [1, 0], [1, 0], [0, 1]])
        assert result.log_likelihood == pytest.approx(np.log(0.5) + dense_posterior(models[1], xs)[2])
    assert greedy_regimes(models, STICKY, HALVES, xs)[0].tolist() == [0, 0, 0, 1]
    assert enumerate_regimes(models, STICKY, HALVES, xs).best.tolist() == [0, 0, 0, 1]

    starts = Mixture(HALVES, Gaussian([[0.3 * unit], [0]], [[[0]], [[unit**2]]]))
    assert_allclose(mixture_filter(replace(models[0], initial=starts), xs[:3]).weights, [[1, 0]] * 3)


def wrapped(angle):
    return (angle + np.pi) % (2 * np.pi) - np.pi


def compass(centre, turn=0.0):
    """A heading near `centre`. Nothing but the cut at ±π depends on where that is."""
    moving = NonlinearGaussian(lambda w: wrapped(w + turn), 0.003, angles=[0])
    return StateSpaceModel(Gaussian([centre], 0.01), moving, NonlinearGaussian(wrapped, 0.02, angles=[0]))


def from_two_starts(centre, xs):
    starts = Mixture(HALVES, Gaussian(wrapped(centre + np.array([[-0.1], [0.1]])), 0.01))
    return mixture_filter(replace(compass(centre), initial=starts), xs).filtered


def switching(method):
    return lambda centre, xs: method([compass(centre, 0.1), compass(centre, -0.1)], STICKY, HALVES, xs).filtered


@pytest.mark.parametrize(
    "estimate",
    [
        lambda centre, xs: particle_filter(compass(centre), xs, 500, seed=0).filtered,
        lambda centre, xs: particle_filter(compass(centre), [xs, xs], 500, seed=0).filtered,
        lambda centre, xs: smooth(kalman_filter(compass(centre), xs, Taylor(2))),
        lambda centre, xs: smooth(kalman_filter(compass(centre), xs, Unscented()), lag=2),
        from_two_starts,
        switching(imm_filter),
        switching(enumerate_regimes),
    ],
    ids=["particles", "many runs", "EKF", "UKF", "mixture", "IMM", "enumeration"],
)
def test_an_angle_round_pi_is_estimated_as_one_round_zero(estimate):
    readings = np.array([[0.05], [-0.1], [0.12], [np.nan], [-0.07], [0.02]])
    plain, cut = estimate(0, readings), estimate(np.pi, wrapped(np.pi + readings))
    assert_allclose(wrapped(cut.mean - np.pi), plain.mean, atol=1e-6)
    assert_allclose(cut.cov, plain.cov, rtol=1e-5)


@pytest.mark.parametrize("width", [1e14, 1e20])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_equal_regimes_from_a_wide_start_give_least_squares(width, size):
    move, look = np.eye(size) + 0.3 * np.eye(size, k=1), np.eye(size)[[0, 0]]
    start = Gaussian(np.zeros(size), width * np.eye(size))
    model = StateSpaceModel(start, LinearGaussian(move, np.zeros((size, size))), LinearGaussian(look, np.eye(2)))
    xs = np.random.default_rng(0).normal(size=(6, 2))
    design = np.vstack([look @ np.linalg.matrix_power(move, t - 5) for t in range(6)])
    problem = [model, model], STICKY, HALVES, xs
    mixed = replace(model, initial=Mixture(HALVES, start.broadcast((2,))))
    results = imm_filter(*problem), enumerate_regimes(*problem), mixture_filter(mixed, xs)
    for estimate in (*(result.filtered for result in results), greedy_regimes(*problem)[1]):
        assert_allclose(estimate.mean[-1], np.linalg.lstsq(design, xs.ravel())[0], atol=1e-5)
        assert_allclose(estimate.cov[-1], np.linalg.inv(design.T @ design), rtol=1e-5)
    assert_allclose([result.log_likelihood for result in results], kalman_filter(model, xs).log_likelihood)
