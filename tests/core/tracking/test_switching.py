from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax

from core import (
    Gaussian,
    LinearGaussian,
    Mixture,
    enumerate_regimes,
    greedy_regimes,
    imm_filter,
    mixture_filter,
)
from tests.core.oracle import dense_posterior, random_cov, random_problem, unit_model

MOVES = np.array([[[0.9]], [[-0.7]]])
MODELS = [unit_model(transition=LinearGaussian(move, 0.2), measurement=LinearGaussian(1, 0.3)) for move in MOVES]
SWITCH, PRIOR = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([0.6, 0.4])
XS = np.array([[2.0], [1.5], [-1.2], [np.nan], [-0.8], [-0.5]])


def every_sequence(steps):
    """Each sequence of regimes, its joint log-probability with the data, and its last mean."""
    for regimes in map(np.array, product(range(2), repeat=steps)):
        model = replace(MODELS[0], transition=LinearGaussian(MOVES[regimes[1:]], 0.2))
        mean, _, log_likelihood = dense_posterior(model, XS[:steps])
        yield (
            regimes,
            log_likelihood + np.log(PRIOR[regimes[0]] * SWITCH[regimes[:-1], regimes[1:]].prod()),
            mean[-1, 0],
        )


def test_enumeration_matches_one_dense_solve_for_each_sequence():
    regimes, scores, means = map(np.array, zip(*every_sequence(6)))
    exact, posterior = enumerate_regimes(MODELS, SWITCH, PRIOR, XS), softmax(scores)
    assert exact.log_likelihood == pytest.approx(logsumexp(scores))
    assert_allclose(exact.marginals[:, 1], posterior @ regimes)
    assert_allclose(exact.max_marginals[:, 1], (posterior[:, None] * regimes).max(0))
    assert_allclose(exact.best, regimes[scores.argmax()])
    assert exact.filtered.mean[-1, 0] == pytest.approx(posterior @ means)


def test_imm_is_exact_for_two_steps_and_close_after():
    exact, run = enumerate_regimes(MODELS, SWITCH, PRIOR, XS), imm_filter(MODELS, SWITCH, PRIOR, XS)
    assert_allclose(run.weights[:2], exact.weights[:2])
    assert_allclose(run.weights, exact.weights, atol=0.02)
    assert_allclose(run.filtered.mean, exact.filtered.mean, atol=0.1 * exact.filtered.deviation.max())


def test_imm_is_exact_when_regimes_never_switch():
    exact, run = enumerate_regimes(MODELS, np.eye(2), PRIOR, XS), imm_filter(MODELS, np.eye(2), PRIOR, XS)
    assert_allclose(run.weights, exact.weights)
    assert_allclose(run.filtered.cov, exact.filtered.cov)
    assert run.log_likelihood == pytest.approx(exact.log_likelihood)
    assert_allclose(imm_filter(MODELS, np.eye(2), [1, 0], XS).weights[:, 0], 1)


def test_greedy_takes_the_best_extension_of_its_own_past():
    choices, _ = greedy_regimes(MODELS, SWITCH, PRIOR, XS)
    for steps in range(2, 7):
        options = [
            (score, path[-1]) for path, score, _ in every_sequence(steps) if (path[:-1] == choices[: steps - 1]).all()
        ]
        assert max(options)[1] == choices[steps - 1]


@pytest.mark.parametrize("steps", [6, 60])
def test_mixture_weights_follow_each_component_s_likelihood(steps):
    model, xs = random_problem(2, steps)
    rng, size, weights = np.random.default_rng(0), model.initial.size, np.array([0.2, 0.5, 0.3])
    parts = Gaussian(rng.normal(size=(3, size)), random_cov(rng, size, (3,)))
    run = mixture_filter(replace(model, initial=Mixture(weights, parts)), xs)
    means, _, scores = zip(*(dense_posterior(replace(model, initial=parts[k]), xs) for k in range(3)))
    assert_allclose(run.weights[-1], softmax(np.log(weights) + scores))
    assert_allclose(run.components.mean[-1], np.array(means)[:, -1], atol=1e-9)
    assert run.log_likelihood == pytest.approx(logsumexp(scores, b=weights))
