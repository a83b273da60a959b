"""The numbers of the learning page: a linear model by expectation-maximisation (EM), or from known states."""

import warnings
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, em, fit_supervised, kalman_filter, smooth
from core.batch import Array
from core.tracking.learning import DegenerateFit, EMStep
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.learning.problem import Problem, parameters_of, problem_of
from dashboard.topics.learning.settings import Settings

REPEATED_STEPS = 6  # when EM goes on it repeats these, since its test of convergence looks back over the last few

warnings.filterwarnings("ignore", category=DegenerateFit)  # the page shows the last step's message instead


def em_steps(settings: Settings, progress: Progress, earlier: tuple[EMStep, ...] = ()) -> tuple[EMStep, ...]:
    """Run EM, and return its model and log-likelihood at every iteration, from the first guess on.

    This is the page's slow job. After each iteration it calls `progress` with the fraction done and the steps so far.
    The `earlier` steps of a stopped run on the same problem save time, and change no result.
    """
    problem = problem_of(settings)
    limit = settings.iterations
    if settings.stopped > 0:
        limit = min(settings.stopped, limit)

    earlier = earlier[: limit + 1]
    steps = list(earlier[:-REPEATED_STEPS])
    reused = len(steps)
    start = earlier[reused].model if reused > 0 else problem.guess
    for step in em(start, problem.sequences, settings.learn, limit - reused):
        if reused > 0 and noise_is_vanishing(step.model, problem.guess):
            return em_steps(settings, progress)  # `em` judges a degenerate fit against its start, so begin again
        steps.append(step)
        so_far = tuple(steps) if len(steps) >= len(earlier) else earlier
        progress(len(steps) / (limit + 1), so_far)
    return tuple(steps)


def noise_is_vanishing(model: StateSpaceModel, guess: StateSpaceModel) -> bool:
    """Whether a measurement's noise variance in `model` has fallen below a millionth of that in `guess`."""
    return bool((model.measurement.cov.diagonal() < 1e-6 * guess.measurement.cov.diagonal()).any())


class Learned(NamedTuple):
    """A model for a problem, and how it was reached."""

    problem: Problem
    model: StateSpaceModel
    track: Gaussian  # the first sequence without its noise, smoothed under that model; its mean is (T, M)
    true_log_likelihood: float | None  # of the sequences under the true model, if that is known
    steps: tuple[EMStep, ...] = ()  # none, unless EM has run
    shown: int = 0  # which of them has that model

    @property
    def noise_sds(self) -> Array:
        """The standard deviations (M,) of the model's measurement noise."""
        return np.sqrt(self.model.measurement.cov.diagonal())


def compute_em(settings: Settings, steps: tuple[EMStep, ...] | None) -> Learned:
    """The model at the iteration shown, out of the `steps` from `em_steps`. Without steps it is the first guess."""
    problem = problem_of(settings)
    if not steps:
        return evaluated(problem, problem.guess)
    shown = int(min(settings.iteration, len(steps) - 1))
    return evaluated(problem, steps[shown].model)._replace(steps=steps, shown=shown)


def compute_supervised(settings: Settings) -> Learned:
    """The model that regression on the true states gives. It needs no iteration."""
    problem = problem_of(settings)
    assert problem.states  # a user's data have none, and go to `compute_em`
    return evaluated(problem, fit_supervised(problem.guess, problem.states, problem.sequences, settings.learn))


def evaluated(problem: Problem, model: StateSpaceModel) -> Learned:
    """`model`, with the track that it gives for the first sequence, and the true model's log-likelihood."""
    _, _, measurement = model.linear_parts("learning")
    smoothed = smooth(kalman_filter(model, problem.sequences[0]))
    track = smoothed.transform(measurement.matrix, measurement.offset)
    if problem.truth is None:
        return Learned(problem, model, track, None)
    return Learned(problem, model, track, log_likelihood(problem.truth, problem.sequences))


def log_likelihood(model: StateSpaceModel, sequences: list[Array]) -> float:
    """The log-likelihood of all the `sequences`, each (T, M). EM's step 0 has it, from one pass over them all."""
    return next(em(model, sequences)).log_likelihood


def learned_columns(settings: Settings, result: Learned) -> Numbers:
    """The result as named columns: the parameters row by row, the log-likelihood at each iteration, and the track."""
    columns: Numbers = {**parameters_of(result.model)}
    columns["log-likelihood"] = [step.log_likelihood for step in result.steps]
    for index in range(result.track.size):
        columns[f"measurement {index + 1}"] = result.problem.sequences[0][:, index]
        columns[f"smoothed {index + 1}"] = result.track.mean[:, index]
        columns[f"smoothed sd {index + 1}"] = result.track.deviation[:, index]
    return columns
