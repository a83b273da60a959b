"""A model for one measured series, with its start and its noise levels taken from the data.

The series is centred and scaled first, so neither its offset nor its units matter. The first
measurements only fix the start, as under a diffuse prior. The overall scale of the two noises has a
closed form, which leaves one number to search: their ratio.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar

from core import checks
from core.batch import Array
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.summary import summary
from core.tracking import diagnostics, fast, motion
from core.tracking.linearize import Taylor
from core.tracking.model import StateSpaceModel, restarting
from core.tracking.run import FilterRun
from core.tracking.smoothing import smooth

WIDE = 1e7  # the start's variance, in squared units of `Series.unit`, the size of a typical difference
SAMPLE, PIECES = 2000, 5  # a long series is first screened on this many rows, in this many pieces
STRIDE = 1.5  # between screened values of log₁₀(process / measurement noise)
HIGHEST = 7.5  # of those values


class Series:
    """Values x (T,), NaN where missing, at sorted times (T,). `starts` begin independent segments.

    `order` 1 is a random walk, and 2 a constant velocity.
    """

    def __init__(self, times: ArrayLike, values: ArrayLike, order: int, starts: ArrayLike = (0,)) -> None:
        self.times, self.values = checks.series("times", times), checks.series("values", values, missing=True)
        self.order, self.starts = order, np.union1d(0, starts).astype(int)
        if order not in (1, 2) or self.times.shape != self.values.shape:
            raise ValueError("order must be 1 or 2, and times and values must both have shape (T,)")
        self.gaps = np.diff(self.times)
        self.gaps[self.starts[1:] - 1] = 0
        if (self.gaps < 0).any():
            raise ValueError("times must be sorted within each segment")
        self.interval = float(np.median(self.gaps[self.gaps > 0])) if self.gaps.any() else 1.0
        self.segment = np.searchsorted(self.starts, np.arange(len(self.times)), "right") - 1

        seen = np.flatnonzero(~np.isnan(self.values))
        if not len(seen):
            raise ValueError("values holds no measurement")
        # In each segment, the first measurement fixes the position, and the first later one the velocity.
        self.firsts = seen[np.unique(self.segment[seen], return_index=True)[1]]
        origin = self.firsts[np.searchsorted(self.segment[self.firsts], self.segment[seen])]
        later = seen[self.times[seen] > self.times[origin]]
        self.seconds = later[np.unique(self.segment[later], return_index=True)[1]]
        fix_the_start = self.firsts if order == 1 else np.append(self.firsts, self.seconds)
        self.counted = np.setdiff1d(seen, fix_the_start, assume_unique=True)  # the rows in the likelihood

        self.origins = np.full(len(self.starts), self.values[seen].mean())
        self.origins[self.segment[self.firsts]] = self.values[self.firsts]
        self.centred = self.values - self.origins[self.segment]
        steps = np.diff(self.centred[seen])[np.diff(self.segment[seen]) == 0]
        step_size = float(np.sqrt(np.mean(steps**2))) if steps.any() else 1.0
        second_difference = float(np.sqrt(np.mean(np.diff(steps) ** 2))) if len(steps) > 1 else step_size
        self.unit = step_size if order == 1 else max(second_difference, 1e-3 * step_size)
        self._step_size = step_size / self.unit
        self._unit_transition: LinearGaussian | None = None
        if len(self.gaps):
            make = motion.brownian if order == 1 else motion.constant_velocity
            self._unit_transition = make(self.gaps / self.interval, 1)

    def model(self, process: float, noise: float) -> StateSpaceModel:
        """The model of `centred / unit`, with time in `interval`s and both variances in those units."""
        if self._unit_transition is None:
            raise ValueError("values needs at least two rows")
        start = Gaussian(
            np.zeros(self.order), (WIDE * max(1, process, noise) + 1e4 * self._step_size**2) * np.eye(self.order)
        )
        unit_step = self._unit_transition
        step = LinearGaussian.trusted(unit_step.matrix, process * unit_step.cov, unit_step.offset)
        if len(self.starts) > 1:
            step = restarting(step, len(self.times), self.starts[1:].tolist(), start)
        return StateSpaceModel(start, step, LinearGaussian(np.eye(1, self.order), noise))

    def filter(self, process: float, noise: float) -> FilterRun:
        """Filter by that model. Its wide start only stands in for an unknown one, and may cost digits."""
        parts = self.model(process, noise).linear_parts("a series")
        return fast.kalman_filter(*parts, (self.centred / self.unit)[:, None], Taylor(), tolerance=1e-4)

    def profile(self, log_ratio: float, rows: Array | None = None) -> tuple[float, float, float]:
        """Return the −log-likelihood of `rows` at the best overall scale, and the process and noise variances
        there.

        `log_ratio` is log₁₀(process / measurement noise). By default, `rows` are all that count.
        """
        noise = 1 / (1 + 10**log_ratio)
        process, rows = noise * 10**log_ratio, self.counted if rows is None else rows
        run = self.filter(process, noise)
        variances = run.innovation_cov[rows, 0, 0]
        scale = max(float(np.mean(run.innovations[rows, 0] ** 2 / variances)), 1e-14)
        cost = 0.5 * (len(rows) * (np.log(2 * np.pi * scale * self.unit**2) + 1) + np.log(variances).sum())
        return float(cost), scale * process, scale * noise

    def sample(self) -> "Series":
        """Return this series if it is short, or else one made of pieces from all along it."""
        if len(self.times) <= 1.5 * SAMPLE:
            return self
        seen, length = np.flatnonzero(~np.isnan(self.values)), SAMPLE // PIECES
        begins = np.linspace(0, max(0, len(seen) - length), PIECES).astype(int)
        places = np.unique(begins[:, None] + np.arange(min(length, len(seen))))
        breaks = (np.diff(places) > 1) | (np.diff(self.segment[seen[places]]) > 0)
        part = Series(self.times[seen[places]], self.values[seen[places]], self.order, np.flatnonzero(breaks) + 1)
        return part if len(part.counted) else self

    def __repr__(self) -> str:
        return summary(self, "order", "times", "values", "starts")


@dataclass(frozen=True)
class NoiseFit:
    """The most likely noise levels, in the data's own units."""

    order: int
    density: float  # q: the variance that the position (order 1) or the velocity (order 2) gains in unit time
    noise: float  # the measurement's variance
    score: float  # the log-likelihood of rows that both orders count, by which they can be compared


def fit_noise(series: Series, progress: Callable[[float], None] = lambda share: None, rough: bool = False) -> NoiseFit:
    """Return the most likely noise levels of `series`.

    The ratio of the two noises is scanned over its whole range, and then searched round the best. `progress` is
    called with the share done. A `rough` fit is quicker, and good enough to choose between orders.
    """
    if len(series.counted) < 1:
        raise ValueError(f"values needs at least {series.order + 1} measurements in one segment")
    lowest = -2 * series.order * np.log10(max(10, np.ptp(series.times) / series.interval)) - 2
    grid, sample = np.arange(HIGHEST, max(lowest, -30) - STRIDE, -STRIDE), series.sample()
    centre = float(grid[np.argmin([sample.profile(value)[0] for value in grid])])

    evaluated: dict[float, tuple[float, float, float]] = {}

    def cost(log_ratio: float) -> float:
        progress(1 - 0.85 ** len(evaluated))
        evaluated[log_ratio] = series.profile(log_ratio)
        return evaluated[log_ratio][0]

    if rough:
        closeness = 0.1
    elif sample is series:
        closeness = 1e-4
    else:
        closeness = 0.02  # a ratio within 5% changes an estimate by under 1%
    for _ in grid:  # a sample can mislead: move on while the best lies at an end
        ends = max(centre - STRIDE, grid[-1]), min(centre + STRIDE, HIGHEST)
        centre = float(minimize_scalar(cost, bounds=ends, method="bounded", options={"xatol": closeness}).x)
        if sample is series or all(abs(centre - end) > 0.1 or end in grid[[0, -1]] for end in ends):
            break
    _, process, noise = evaluated[centre]
    shared = np.setdiff1d(series.counted, series.seconds, True)
    if len(shared) == 0:
        score = 0.0
    elif len(shared) == len(series.counted):
        score = -evaluated[centre][0]
    else:
        score = -series.profile(centre, shared)[0]
    return NoiseFit(
        series.order,
        process * series.unit**2 / series.interval ** (2 * series.order - 1),
        noise * series.unit**2,
        score,
    )


@dataclass(frozen=True, eq=False)
class Track:
    """Estimates of (position) or (position, velocity), in the data's own units."""

    filtered: Gaussian  # mean (T, order); NaN until the segment's first measurement
    smoothed: Gaussian
    innovations: Array  # (T,), in standard deviations; NaN where missing or used to fix the start
    residuals: Array  # (T,): each value less its estimate from all the others, in standard deviations

    def __repr__(self) -> str:
        return summary(self, "filtered", "smoothed", "innovations", "residuals")


def track(series: Series, density: float, noise: float) -> Track:
    """Filter and smooth `series`, and return a `Track`. `density` and `noise` are as in `NoiseFit`."""
    process = density * series.interval ** (2 * series.order - 1) / series.unit**2
    run = series.filter(process, noise / series.unit**2)
    units = series.unit / series.interval ** np.arange(series.order)
    origins = np.outer(series.origins[series.segment], np.eye(series.order)[0])
    filtered, smoothed = (
        Gaussian.trusted(each.mean * units + origins, each.cov * np.outer(units, units))
        for each in (run.filtered, smooth(run))
    )

    # A state that no measurement has fixed yet is unknown: the wide start is no estimate of it.
    rows = np.arange(len(series.times))
    known = np.full((2, len(series.starts)), len(rows))
    known[0, series.segment[series.firsts]], known[1, series.segment[series.seconds]] = (series.firsts, series.seconds)
    for state in range(series.order):
        begins = known[state][series.segment]
        for estimate, unknown in ((filtered, rows < begins), (smoothed, begins == len(rows))):
            estimate.mean[unknown, state] = estimate.cov[unknown, state, state] = np.nan
    if series.order == 2:
        unknown_velocity = np.isnan(series.values) & np.isnan(filtered.mean[:, 1])
        filtered.mean[unknown_velocity, 0] = filtered.cov[unknown_velocity, 0, 0] = np.nan

    innovations = np.full(len(rows), np.nan)
    innovations[series.counted] = diagnostics.standardized_innovations(run)[series.counted, 0]
    left = np.maximum(noise - smoothed.cov[:, 0, 0], 1e-12 * noise)
    return Track(filtered, smoothed, innovations, (series.values - smoothed.mean[:, 0]) / np.sqrt(left))
