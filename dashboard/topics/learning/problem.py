"""What is to be learned from: the sequences of measurements, and a first guess at their model."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel, simulate
from core.batch import Array
from core.tracking.learning import PARAMETERS
from dashboard.data.dataset import Dataset
from dashboard.topics.learning.settings import Settings
from dashboard.topics.learning.systems import SYSTEMS
from dashboard.topics.tracking.time_series import on_equal_steps, time_series_of


class Problem(NamedTuple):
    """Sequences of different lengths T. The truth is known only if they were simulated."""

    sequences: list[Array]  # each (T, M), with NaN for a missing value
    guess: StateSpaceModel
    truth: StateSpaceModel | None = None
    states: list[Array] | None = None  # the true ones, each (T, D)
    rows_moved: int = 0  # rows of a file that did not lie on equal steps


def problem_of(settings: Settings) -> Problem:
    """The problem for the user's data, if there are any, and else one simulated from the chosen system."""
    if settings.data:
        return problem_from_data(settings.data, settings.guess)
    truth = SYSTEMS[settings.system].model
    states, xs = simulate(truth, settings.length, settings.seed, settings.sequences)
    is_missing = np.random.default_rng(settings.seed).random(xs.shape) < settings.missing
    xs[is_missing] = np.nan
    lengths = np.linspace(settings.length, settings.length / 2, settings.sequences).astype(int)
    return Problem(
        sequences=[sequence[:length] for sequence, length in zip(xs, lengths)],
        guess=first_guess(truth, settings.learn, settings.guess),
        truth=truth,
        states=[path[:length] for path, length in zip(states, lengths)],
    )


def first_guess(truth: StateSpaceModel, learn: tuple[str, ...], factor: float) -> StateSpaceModel:
    """`truth`, with the parameters named in `learn` made wrong. At a `factor` of 1 nothing is wrong."""
    initial, transition, measurement = truth.linear_parts("learning")
    error = 1 - 1 / factor  # from 0 towards 1
    half_identity = 0.5 * np.eye(initial.size)
    wrong = {
        "initial.mean": initial.mean + 2 * error,
        "initial.cov": initial.cov * factor,
        "transition.offset": transition.offset + 0.3 * error,
        "transition.matrix": transition.matrix + error * (half_identity - transition.matrix),
        "transition.cov": transition.cov / factor,
        "measurement.offset": measurement.offset + error,
        "measurement.matrix": measurement.matrix * (1 - 0.4 * error),
        "measurement.cov": measurement.cov * factor,
    }
    values = parameters_of(truth)
    for name in learn:
        values[name] = wrong[name]
    return StateSpaceModel(
        Gaussian(values["initial.mean"], values["initial.cov"]),
        LinearGaussian(values["transition.matrix"], values["transition.cov"], values["transition.offset"]),
        LinearGaussian(values["measurement.matrix"], values["measurement.cov"], values["measurement.offset"]),
    )


def parameters_of(model: StateSpaceModel) -> dict[str, Array]:
    """The eight parameters of a linear model, by name: "transition.cov" is `model.transition.cov`."""
    return {name: attrgetter(name)(model) for name in PARAMETERS}


def problem_from_data(data: Dataset, factor: float) -> Problem:
    """The user's rows on equal time steps. The guess is a random walk in noise for each column, from a wide start.

    Its measurement noise is `factor` times what the data suggest, and its process noise that many times less.
    """
    series = time_series_of(data)
    grid = on_equal_steps(series)
    first_values, initial_variances, noise_variances = [], [], []
    for column in series.values.T:
        values = column[~np.isnan(column)]
        first_values.append(values[0])
        initial_variances.append(one_if_zero(1e3 * values.var()))
        # A difference of successive values has the variance Σₚ + 2Σₘ. Guess that the two are equal.
        noise_variances.append(one_if_zero(np.mean(np.diff(values) ** 2) / 3))

    identity, noise_cov = np.eye(len(first_values)), np.diag(noise_variances)
    guess = StateSpaceModel(
        initial=Gaussian(first_values, np.diag(initial_variances)),
        transition=LinearGaussian(identity, noise_cov / factor),
        measurement=LinearGaussian(identity, noise_cov * factor),
    )
    return Problem(grid.sequences, guess, rows_moved=grid.inexact)


def one_if_zero(variance: float) -> float:
    """`variance`, or 1 for a constant column, since EM cannot start from no noise."""
    return 1.0 if variance == 0 else variance
