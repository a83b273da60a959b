"""The mixtures page, against a textbook Kalman filter that is run for each component or sequence of regimes."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, special

from dashboard import explore
from dashboard.lectures.file import shipped
from tests.topics.reading import after_gesture, as_numbers, column, columns, drawn_points, table_rows, words


def kalman(mean, cov, transitions, H, R, xs):
    """The means (T, D) and the running log-likelihood (T,). The transition (F, Q) at t leads into measurement t."""
    means, log_densities = [], []
    for (F, Q), x in zip(transitions, xs, strict=True):
        mean, cov = F @ mean, F @ cov @ F.T + Q
        S, innovation = H @ cov @ H.T + R, x - H @ mean
        gain = cov @ H.T @ np.linalg.inv(S)
        mean, cov = mean + gain @ innovation, cov - gain @ S @ gain.T
        means.append(mean)
        log_densities.append(-(innovation @ np.linalg.solve(S, innovation) + np.linalg.slogdet(2 * np.pi * S)[1]) / 2)
    return np.array(means), np.cumsum(log_densities)


def turning(rate):
    """F and Q for one step of a velocity that turns left, by Van Loan's method."""
    drift = np.array([[0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, -rate], [0, 0, rate, 0]])
    blocks = linalg.expm(np.block([[-drift, np.diag([0, 0, 0.002, 0.002])], [np.zeros((4, 4)), drift.T]]))
    F = blocks[4:, 4:].T
    return F, F @ blocks[:4, 4:]


def test_each_component_is_weighted_by_its_own_likelihood():
    starts, prior = np.array([[2, 3], [1, -2]]), np.array([0.25, 0.75])
    view = explore("mixtures", components=[[2, 3, 1], [1, -2, 3]], spread=0.6, noise=1.2, turn=0.1)
    xs = column(view, "measured x")[1:]
    rotation = linalg.expm([[0, -0.1], [0.1, 0]])
    model = [(rotation, 0.004 * np.eye(2))] * 24, np.array([[1, 0]]), 1.2**2, xs

    means, log_likelihoods = map(np.array, zip(*(kalman(start, 0.36 * np.eye(2), *model) for start in starts)))
    scores = np.log(prior) + log_likelihoods.T
    weights = special.softmax(scores, axis=1)
    assert_allclose(columns(view, "weight 1", "weight 2"), [prior, *weights])
    assert_allclose(columns(view, "mixture x", "mixture y")[1:], np.einsum("tk,ktd->td", weights, means))
    assert_allclose(drawn_points(view, "Component 2")[1:, 1], weights[:, 1])

    cov = 0.36 * np.eye(2) + np.cov(starts.T, aweights=prior, bias=True)
    single_means, single_log_likelihoods = kalman(prior @ starts, cov, *model)
    assert_allclose(columns(view, "single Gaussian x", "single Gaussian y")[1:], single_means)
    shown = as_numbers([row[1] for row in table_rows(view).values()])
    assert shown == pytest.approx([special.logsumexp(scores[-1]), single_log_likelihoods[-1]], abs=0.05)


def test_the_exact_answers_weigh_every_sequence_of_regimes():
    view = explore("mixtures?preset=switching", steps=5, every=2, stay=0.7, turn=0.3, noise=0.5)
    xs, turns = columns(view, "measured x", "measured y"), [turning(0.3), turning(-0.3)]
    sequences, scores = np.array(list(itertools.product([0, 1], repeat=5))), []
    for regimes in sequences:
        transitions = [(np.eye(4), 0), *(turns[regime] for regime in regimes[1:])]
        start = np.array([0, 0, 0.8, -0.6]), np.diag([0.1, 0.1, 0.01, 0.01])
        _, log_likelihoods = kalman(*start, transitions, np.eye(2, 4), 0.25 * np.eye(2), xs)
        log_priors = np.log([0.5, *np.where(np.diff(regimes) == 0, 0.7, 0.3)])
        scores.append(log_likelihoods + np.cumsum(log_priors))
    weights = special.softmax(scores, axis=0)  # (sequence, t), given the measurements up to t

    assert list(column(view, "true regime")) == [0, 0, 1, 1, 0]
    assert_allclose(column(view, "exact P(right)"), (weights * sequences).sum(0))
    assert_allclose(column(view, "IMM P(right)"), column(view, "exact P(right)"), atol=0.03)
    left, right = (np.where(sequences == regime, weights[:, -1:], 0).max(0) for regime in (0, 1))
    assert_allclose(columns(view, "max-marginal left", "max-marginal right"), np.column_stack([left, right]))
    assert_allclose(drawn_points(view, "Max-marginals")[:, 1], (right / (left + right))[1:])


def test_the_true_track_turns_as_its_regime_says():
    view = explore("mixtures?preset=switching", steps=12, every=4, turn=0.8)
    headings = np.unwrap(np.angle(np.diff(column(view, "true x") + 1j * column(view, "true y"))))
    turn_at = dict(enumerate(np.diff(headings), start=1))  # between the moves into and out of that step
    assert [turn_at[step] for step in (1, 2, 4, 6, 8, 10)] == pytest.approx([0.8, 0.8, -0.8, -0.8, 0.8, 0.8], abs=0.15)


def test_the_scores_are_those_of_the_table():
    view = explore("mixtures?preset=switching")
    regimes, truth = column(view, "true regime"), columns(view, "true x", "true y")
    chosen = {"greedy": column(view, "greedy regime"), "IMM": column(view, "IMM P(right)").round()}
    for key, name in (("greedy", "Greedy"), ("IMM", "IMM")):
        correct, rmse = table_rows(view)[name]
        assert correct == f"{np.sum(chosen[key][1:] == regimes[1:])} of 11"
        squared_errors = ((columns(view, f"{key} x", f"{key} y") - truth) ** 2).sum(1)
        assert float(rmse) == pytest.approx(np.sqrt(squared_errors.mean()), abs=5e-4)


def test_the_exact_answers_stop_at_fourteen_steps():
    longest, too_long = (explore("mixtures?preset=switching", steps=steps) for steps in (14, 15))
    assert "exact P(right)" in longest.table and not longest.warnings
    assert "exact P(right)" not in too_long.table and "stops at 14 steps" in too_long.warnings[0]


def test_gestures_pick_a_step_and_edit_the_components():
    view = explore("mixtures?preset=two")
    assert (after_gesture(view, "seek", index=1).step, after_gesture(view, "drag", "time", x=7.2).step) == (0, 7)
    assert after_gesture(view, "drag", "component 1", x=1, y=-1).components == ((2, 3, 1), (1, -1, 1))
    assert after_gesture(view, "remove", "component 1").components == ((2, 3, 1),)
    assert after_gesture(view, "add", "component 0", x=1, y=-1).components[2] == (1, -1, 1)


def test_the_stop_on_two_modes_shows_no_single_gaussian_until_asked():
    link = shipped("tracking").stops[5].link
    assert "ingle Gaussian" not in str(explore(link).scene)
    assert "Single Gaussian" in words(explore(link, single=True))
