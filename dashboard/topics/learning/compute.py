"""Learning a linear model from several sequences: by EM, or in closed form when the states are given."""

import warnings
from dataclasses import dataclass
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel, em, fit_supervised, kalman_filter, simulate, smooth
from core.batch import Array
from core.tracking.learning import PARAMETERS, DegenerateFit, EMStep
from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.page import Numbers, Progress
from dashboard.spec.settings import Choice, LogSlider, Seed, Several, Slider, Toggle, decades
from dashboard.topics.tracking.time_series import on_equal_steps, time_series_of

SYMBOLS = dict(zip(PARAMETERS, ("μ₀", "Σ₀", "μₚ", "Ψ", "Σₚ", "μₘ", "Φ", "Σₘ")))
ITERATIONS = (0, *(count for count in decades(1, 2000) if count.is_integer()), inf)
RUN_UP = 6  # steps that EM repeats when it goes on: its test of convergence looks back over the last few


@dataclass(frozen=True)
class Settings:
    view: str = Choice("The states are", {"em": "Hidden", "supervised": "Given"}).at("em")
    iteration: float = LogSlider("Iteration shown", ITERATIONS).at(inf)
    guess: float = LogSlider(
        "How bad the first guess is",
        decades(1, 100),
        help="Σₘ starts this many times too large, and Σₚ this many times too small.",
    ).at(10.0)
    learn: tuple[str, ...] = Several("Learn; the rest is held", SYMBOLS).at(
        ("transition.matrix", "transition.cov", "measurement.cov")
    )
    system: str = Choice("System", {"spiral": "Spiral, 2-D", "level": "Level, 1-D"}).at("spiral")
    sequences: int = Slider("Sequences", 1, 12, 1).at(4)
    length: int = Slider("Length of the longest", 10, 200, 1).at(80)
    missing: float = Slider("Share of values missing", 0.0, 0.6, 0.01).at(0.1)
    seed: int = Seed().at(1)
    iterations: int = Slider("Iterations, at most", 0, 2000, 1).at(300)
    stopped: int = Slider("Stopped at iteration", 0, 2000, 1, up_to="iterations").at(0)  # 0 if it was not
    fit: bool = Toggle("Run EM").at(True)
    data: Dataset | None = Data().at(None)


class Problem(NamedTuple):
    sequences: list[Array]
    guess: StateSpaceModel
    truth: StateSpaceModel | None = None
    states: list[Array] | None = None
    inexact: int = 0  # rows of a file that do not lie on equal steps


def true_model(system: str) -> StateSpaceModel:
    """A decaying rotation, or a level that drifts back to 2."""
    if system == "level":
        return StateSpaceModel(Gaussian([0], 4), LinearGaussian(0.9, 0.5, [0.2]), LinearGaussian(1, 1))
    turn = LinearGaussian([[0.93, -0.3], [0.3, 0.93]], 0.2 * np.eye(2))
    return StateSpaceModel(Gaussian([4, 0], np.eye(2)), turn, LinearGaussian(np.eye(2), [[0.8, 0.2], [0.2, 0.5]]))


def problem_of(s: Settings) -> Problem:
    """The sequences, and a first guess that is wrong in whatever is to be learned."""
    if s.data:
        return file_problem(s, s.data)
    truth = true_model(s.system)
    states, xs = simulate(truth, s.length, s.seed, s.sequences)
    xs[np.random.default_rng(s.seed).random(xs.shape) < s.missing] = np.nan
    lengths = np.linspace(s.length, s.length / 2, s.sequences).astype(int)
    eye, wrong = np.eye(truth.start.size), 1 - 1 / s.guess
    errors = dict(
        zip(
            PARAMETERS,
            (
                lambda v: v + 2 * wrong,
                lambda v: v * s.guess,
                lambda v: v + 0.3 * wrong,
                lambda v: v + wrong * (0.5 * eye - v),
                lambda v: v / s.guess,
                lambda v: v + wrong,
                lambda v: v * (1 - 0.4 * wrong),
                lambda v: v * s.guess,
            ),
        )
    )
    mean, cov, *rest = (
        errors[name](value) if name in s.learn else value
        for name, value in zip(PARAMETERS, attrgetter(*PARAMETERS)(truth))
    )
    guess = StateSpaceModel(
        Gaussian(mean, cov), *(LinearGaussian(matrix, noise, offset) for offset, matrix, noise in (rest[:3], rest[3:]))
    )
    return Problem([x[:n] for x, n in zip(xs, lengths)], guess, truth, [w[:n] for w, n in zip(states, lengths)])


def file_problem(s: Settings, data: Dataset) -> Problem:
    """The guess is a random walk in noise, scaled to the data, from a wide start."""
    series = time_series_of(data)
    grid, columns = on_equal_steps(series), [column[~np.isnan(column)] for column in series.values.T]
    rough = np.diag([np.mean(np.diff(column) ** 2) / 3 or 1 for column in columns])
    start = Gaussian([column[0] for column in columns], np.diag([1e3 * column.var() or 1 for column in columns]))
    eye = np.eye(len(columns))
    return Problem(
        grid.sequences,
        StateSpaceModel(start, LinearGaussian(eye, rough / s.guess), LinearGaussian(eye, rough * s.guess)),
        inexact=grid.inexact,
    )


def em_steps(s: Settings, progress: Progress, earlier: tuple[EMStep, ...] = ()) -> tuple[EMStep, ...]:
    """Every model on EM's way. The `earlier` steps of the same problem save time, and change no result."""
    problem, limit = problem_of(s), min(s.stopped or s.iterations, s.iterations)
    earlier = earlier[: limit + 1]
    steps = list(earlier[:-RUN_UP])
    resumed = len(steps)
    start = earlier[resumed].model if resumed else problem.guess
    for step in em(start, problem.sequences, s.learn, limit - resumed):
        if resumed and (step.model.measurement.cov.diagonal() < 1e-6 * problem.guess.measurement.cov.diagonal()).any():
            return em_steps(s, progress)  # whether a fit is degenerate is judged against the first guess
        steps.append(step)
        progress(len(steps) / (limit + 1), max(tuple(steps), earlier, key=len))
    return tuple(steps)


warnings.filterwarnings("ignore", category=DegenerateFit)  # the page shows the last step's message


class Learned(NamedTuple):
    problem: Problem
    steps: tuple[EMStep, ...]  # none, if EM has not run
    shown: int
    model: StateSpaceModel
    track: Gaussian  # of what the first sequence measures, smoothed under that model
    best: float | None  # the true model's log-likelihood


def log_likelihood(model: StateSpaceModel, sequences: list[Array]) -> float:
    """Of all the sequences."""
    return next(em(model, sequences)).log_likelihood


def learned(s: Settings, steps: tuple[EMStep, ...] | None) -> Learned:
    """The model at the iteration shown, and the track that it gives."""
    problem = problem_of(s)
    shown = int(min(s.iteration, len(steps) - 1)) if steps else 0
    model = steps[shown].model if steps else problem.guess
    if s.view == "supervised" and problem.states:
        model = fit_supervised(problem.guess, problem.states, problem.sequences, s.learn)
    _, _, sensor = model.linear_parts("learning")
    track = smooth(kalman_filter(model, problem.sequences[0])).transform(sensor.matrix, sensor.offset)
    return Learned(
        problem,
        steps or (),
        shown,
        model,
        track,
        log_likelihood(problem.truth, problem.sequences) if problem.truth else None,
    )


def supervised(s: Settings) -> Learned:
    """The same result, by one regression."""
    return learned(s, None)


def learned_numbers(s: Settings, result: Learned) -> Numbers:
    """The parameters, with matrices row by row; the likelihood at each iteration; and the first track."""
    table: Numbers = dict(zip(PARAMETERS, attrgetter(*PARAMETERS)(result.model)))
    table["log-likelihood"] = [step.log_likelihood for step in result.steps]
    for i, columns in enumerate(zip(result.problem.sequences[0].T, result.track.mean.T, result.track.deviation.T), 1):
        table |= dict(zip((f"measurement {i}", f"smoothed {i}", f"smoothed sd {i}"), columns))
    return table
