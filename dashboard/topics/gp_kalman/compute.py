"""One posterior, twice: by a dense GP solve, and by Kalman filter and smoother."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, gp
from core.batch import Array
from dashboard.spec.page import Numbers, Progress
from dashboard.spec.settings import Choice, Kind, LogSlider, Rows, Table, Toggle, decades
from dashboard.topics.gp.points import window

MARKOV = {"laplacian": gp.Laplacian, "matern32": gp.Matern32, "matern52": gp.Matern52}
SIZES, DENSE_SIZES = (30, 100, 300, 1000, 2000, 10_000, 50_000), 5  # the first five are solved densely too
WAVE = (
    (-4.2, -0.4),
    (-3.4, 0.7),
    (-2.6, 1.2),
    (-2.2, 0.8),
    (-0.8, -0.7),
    (-0.2, -1.1),
    (2.4, 0.9),
    (3.0, 1.5),
    (3.9, 0.6),
    (5.2, -0.5),
)


class Request(Kind):
    """The number of a press of a button, or 0. A link cannot press one, so there it always means 0."""

    def encode(self, value: int) -> str:
        return "0"

    def decode(self, text: str) -> int:
        Toggle(self.label).decode(text)  # refuses anything but 0 and 1
        return 0


@dataclass(frozen=True)
class Settings:
    length: float = LogSlider("Length ℓ", decades(0.1, 20)).at(1.5)
    noise: float = LogSlider("Noise variance R", decades(0.001, 5)).at(0.05)
    kernel: str = Choice("Kernel", {"laplacian": "Laplacian", "matern32": "Matérn 3/2", "matern52": "Matérn 5/2"}).at(
        "matern32"
    )
    filter: bool = Toggle("Show the filter too").at(False)
    points: Rows = Table("Points", {"x": (-1000, 1000), "y": (-1000, 1000)}, 1).at(WAVE)
    timed: int = Request("Measure the time").at(0)


Timings = tuple[tuple[int, float, float], ...]  # N, and the seconds of the dense and the Kalman solution


def timings(s: Settings, progress: Progress) -> Timings:
    """Condition on N points and predict at 200, in this thread's own processor time."""
    found: Timings = ()
    for index, count in enumerate(SIZES):
        progress(index / len(SIZES), found)
        x, seconds = np.linspace(0, count / 10, count), [np.nan, np.nan]
        for which, solver in list(enumerate((gp.DensePosterior, gp.MarkovPosterior)))[index >= DENSE_SIZES :]:
            began, repeats = time.thread_time(), 0
            while (spent := time.thread_time() - began) < 0.02:  # some clocks tick slowly
                solver(MARKOV[s.kernel](), x, np.sin(x), 0.1).predict(np.linspace(0, x[-1], 200))
                repeats += 1
            seconds[which] = spent / repeats
        found += ((count, seconds[0], seconds[1]),)
    return found


class Bridge(NamedTuple):
    x: Array
    dense: gp.Prediction
    smoothed: gp.Prediction
    filtered: Gaussian
    log_likelihoods: tuple[float, float]  # dense, and the filter's
    model: StateSpaceModel  # for a step of 1 in x
    timings: Timings


def bridge(s: Settings, measured: Timings | None) -> Bridge:
    """Both solutions at the same x."""
    kernel, (at, y) = MARKOV[s.kernel](s.length), np.transpose(s.points)
    x = np.union1d(np.linspace(*window(at), 150), at)
    dense, markov = gp.DensePosterior(kernel, at, y, s.noise), gp.MarkovPosterior(kernel, at, y, s.noise)
    run, steps = markov.filter(x)
    likelihoods = dense.log_marginal_likelihood, markov.log_marginal_likelihood
    return Bridge(
        x,
        dense.predict(x),
        markov.predict(x),
        run.filtered[steps[len(y) :]],
        likelihoods,
        gp.state_space(kernel, np.arange(2.0), s.noise),
        measured or (),
    )


def bridge_numbers(s: Settings, result: Bridge) -> Numbers:
    """Both posteriors of f, and both log-likelihoods."""
    table: Numbers = {"x": result.x}
    for name, each, likelihood in zip(("GP", "smoother"), (result.dense, result.smoothed), result.log_likelihoods):
        table |= {f"{name} mean": each.mean, f"{name} variance": each.variance, f"{name} log-likelihood": likelihood}
    return table
