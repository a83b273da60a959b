"""The numbers of the learning page, against published values, least squares, and the joint Gaussian of a series."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from dashboard import explore
from dashboard.spec import links
from dashboard.topics import PAGES
from dashboard.topics.learning.page import to_tracking
from tests.topics.reading import column, drawn_points, matrix

LEVEL = {  # the true parameters of the 1-D system
    "initial.mean": 0,
    "initial.cov": 4,
    "transition.offset": 0.2,
    "transition.matrix": 0.9,
    "transition.cov": 0.5,
    "measurement.offset": 0,
    "measurement.matrix": 1,
    "measurement.cov": 1,
}


def parameters(view):
    return {name: column(view, name).item() for name in LEVEL}


def joint_of_signal(model, steps):
    """The mean (T,) and covariance (T, T) of μₘ + Φw_t, for the parameters of a 1-D model."""
    times, decay, gain = np.arange(steps), model["transition.matrix"], model["measurement.matrix"]
    response = np.tril(decay ** abs(times[:, None] - times))  # of each state to the start and to each step's noise
    means = [model["initial.mean"]] + [model["transition.offset"]] * (steps - 1)
    variances = [model["initial.cov"]] + [model["transition.cov"]] * (steps - 1)
    return model["measurement.offset"] + gain * response @ means, gain**2 * response * variances @ response.T


def log_likelihood(model, sequences):
    total = 0
    for xs in sequences:
        mean, cov = joint_of_signal(model, len(xs))
        seen = ~np.isnan(xs[:, 0])
        cov = cov + model["measurement.cov"] * np.eye(len(xs))
        total += stats.multivariate_normal(mean[seen], cov[np.ix_(seen, seen)]).logpdf(xs[seen, 0])
    return total


def test_em_reaches_the_published_variances_of_the_nile():
    view = explore("learning?preset=nile")
    variances = [column(view, name).item() for name in ("measurement.cov", "transition.cov")]
    assert variances == pytest.approx([15099, 1469.1], rel=0.002)  # Durbin and Koopman
    formulas = [" ".join(note["parts"]) for note in view.scene.notes if note["type"] == "formula"]
    assert len(formulas) == 2 and all(formula in view.hint for formula in formulas)


def test_the_tracking_page_fits_the_same_published_variances():
    (fit,) = explore("tracking?preset=nile").result.fitted.fits
    assert (fit.order, fit.noise, fit.density) == pytest.approx((1, 15099, 1469.1), rel=1e-3)


def test_the_likelihood_and_the_track_are_those_of_the_model_shown():
    view = explore("learning?preset=eight", sequences=3, length=20, missing=0.2, iterations=6, iteration=3)
    model, sequences = parameters(view), view.result.problem.sequences
    log_likelihoods = column(view, "log-likelihood")
    assert [len(xs) for xs in sequences] == [20, 15, 10]
    assert len(log_likelihoods) == 7 and (np.diff(log_likelihoods) > 0).all()
    assert log_likelihoods[3] == pytest.approx(log_likelihood(model, sequences))
    assert_allclose(drawn_points(view, "Log-likelihood")[:, 1], log_likelihoods[:4])
    assert_allclose(drawn_points(view, "That of the true model")[:, 1], log_likelihood(LEVEL, sequences))

    xs, (mean, cov) = sequences[0][:, 0], joint_of_signal(model, 20)
    seen = ~np.isnan(xs)
    assert 0 < np.sum(~seen) < 10
    gain = cov[:, seen] @ np.linalg.inv(cov[np.ix_(seen, seen)] + model["measurement.cov"] * np.eye(seen.sum()))
    assert_allclose(column(view, "smoothed 1"), mean + gain @ (xs - mean)[seen])
    assert_allclose(column(view, "smoothed sd 1") ** 2, (cov - gain @ cov[seen]).diagonal())


def test_the_first_guess_is_wrong_only_in_what_is_learned():
    link = "learning?system=level&length=10&iterations=0"
    noises = explore(link, guess=5, learn=["transition.cov", "measurement.cov"])
    assert parameters(noises) == pytest.approx(LEVEL | {"transition.cov": 0.1, "measurement.cov": 5})
    assert parameters(explore(link, guess=1, learn=list(LEVEL))) == pytest.approx(LEVEL)
    all_wrong = parameters(explore(link, guess=5, learn=list(LEVEL)))
    assert all(all_wrong[name] != LEVEL[name] for name in LEVEL)


def test_the_first_guess_for_a_file_is_a_random_walk_scaled_to_its_differences():
    view = explore("learning", data=pd.DataFrame({"t": range(4), "y": [5.0, 8, 5, 8]}), guess=2, iterations=0)
    guess = parameters(view)
    assert [guess[name] for name in ("initial.mean", "transition.cov", "measurement.cov")] == [5, 1.5, 6]


def test_with_the_states_given_the_transition_is_the_least_squares_fit():
    view = explore("learning?preset=supervised", sequences=3, length=30)
    states = view.result.problem.states
    previous, current = np.vstack([path[:-1] for path in states]), np.vstack([path[1:] for path in states])
    design = np.column_stack([np.ones(len(previous)), previous])
    coefficients = np.linalg.lstsq(design, current)[0]
    assert_allclose(column(view, "transition.offset"), coefficients[0])
    assert_allclose(matrix(view, "transition.matrix"), coefficients[1:].T)
    assert_allclose(matrix(view, "transition.cov"), np.cov((current - design @ coefficients).T, bias=True))
    assert_allclose(drawn_points(view, "Pairs"), np.column_stack([design @ coefficients[:, 0], current[:, 0]]))


@pytest.mark.parametrize("preset", ["guess", "eight", "nile"])
def test_a_learned_model_reaches_tracking_through_a_link(preset):
    source, target = explore("learning", preset=preset, iterations=5), PAGES["tracking"]
    name, changes = to_tracking(source.settings, source.result)
    tracked = explore(links.write(target, links.State(replace(target.start(name), **changes), name)))
    assert tracked.scene.panels
    if source.settings.data:
        assert_allclose(tracked.result.tracks[0].smoothed.mean[:100, 0], column(source, "smoothed 1"))
    else:
        assert_allclose(tracked.result.model.transition.matrix, matrix(source, "transition.matrix"))
