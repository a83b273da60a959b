"""One posterior, computed twice: by the dense GP equations, and by a Kalman filter and smoother."""

import time
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, gp
from core.batch import Array
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.gp.kernels import DENSE_ROWS, KERNELS
from dashboard.topics.gp.points import x_range
from dashboard.topics.gp_kalman.settings import Settings

TIMED_SIZES = (30, 100, 300, 1000, 2000, 10_000, 50_000)  # numbers of points


class Timing(NamedTuple):
    """The seconds that each solution takes on so many points."""

    points: int
    dense: float  # NaN if there are too many points for it
    kalman: float


class Comparison(NamedTuple):
    """Both solutions for f at the same inputs."""

    x: Array  # (M,)
    dense: gp.Prediction
    smoothed: gp.Prediction
    filtered: Gaussian  # a batch of M states, each given the points up to its x
    dense_log_likelihood: float
    kalman_log_likelihood: float
    model: StateSpaceModel  # for a step of 1 in x
    timings: tuple[Timing, ...]  # empty until they are asked for


def seconds_to_solve(solver: type[gp.Posterior], kernel: gp.Kernel, count: int) -> float:
    """Return the processor time that `solver` takes to condition on `count` points and predict at 200."""
    x = np.linspace(0, count / 10, count)
    began, repeats, spent = time.thread_time(), 0, 0.0
    while spent < 0.02:  # some clocks tick slowly
        solver(kernel, x, np.sin(x), 0.1).predict(np.linspace(0, x[-1], 200))
        repeats += 1
        spent = time.thread_time() - began
    return spent / repeats


def measure_times(s: Settings, progress: Progress) -> tuple[Timing, ...]:
    """Return a timing of the chosen kernel for each of TIMED_SIZES. `progress` gets those made so far."""
    kernel = KERNELS[s.kernel].build(length=1.0)
    timings: list[Timing] = []
    for count in TIMED_SIZES:
        progress(len(timings) / len(TIMED_SIZES), tuple(timings))
        dense = seconds_to_solve(gp.DensePosterior, kernel, count) if count <= DENSE_ROWS else np.nan
        timings.append(Timing(count, dense, seconds_to_solve(gp.MarkovPosterior, kernel, count)))
    return tuple(timings)


def compare(s: Settings, timings: tuple[Timing, ...] | None) -> Comparison:
    """Return both solutions, on a grid that includes the points. `timings` is from `measure_times`."""
    kernel = KERNELS[s.kernel].build(length=s.length)
    point_x, point_y = np.transpose(s.points)
    x = np.union1d(np.linspace(*x_range(point_x), 150), point_x)
    dense = gp.DensePosterior(kernel, point_x, point_y, s.noise)
    kalman = gp.MarkovPosterior(kernel, point_x, point_y, s.noise)
    run, steps = kalman.filter(x)  # the filter's step at each of the points, and then at each x
    return Comparison(
        x,
        dense=dense.predict(x),
        smoothed=kalman.predict(x),
        filtered=run.filtered[steps[len(point_x) :]],
        dense_log_likelihood=dense.log_marginal_likelihood,
        kalman_log_likelihood=kalman.log_marginal_likelihood,
        model=gp.state_space(kernel, [0.0, 1.0], s.noise),
        timings=timings or (),
    )


def comparison_table(s: Settings, result: Comparison) -> Numbers:
    """Return the exported columns: both posteriors of f, and both log-likelihoods."""
    return {
        "x": result.x,
        "GP mean": result.dense.mean,
        "GP variance": result.dense.variance,
        "GP log-likelihood": result.dense_log_likelihood,
        "smoother mean": result.smoothed.mean,
        "smoother variance": result.smoothed.variance,
        "smoother log-likelihood": result.kalman_log_likelihood,
    }
