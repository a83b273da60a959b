"""The Kalman filter, with the EKF and UKF as choices of linearisation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, Mask, by_step
from core.conditional import Conditional, LinearGaussian, NonlinearGaussian, cut_loose
from core.gaussian import LOG_2PI, Gaussian
from core.mixture import Mixture
from core.tracking import chunks
from core.tracking.linearize import Linearization, Taylor
from core.tracking.loop import Step, filter_steps
from core.tracking.model import StateSpaceModel

BLOCK = 131_072  # steps in hand at once, over all runs: this bounds the working memory
WIDE = 64  # a batch of this many runs gains nothing from chunks

# What is kept of each step, and whether it is a vector (1) or a matrix (2).
Record = list[Array]
RANKS = (1, 2, 1, 2, 1, 2, 2, 2, 1)


@dataclass(frozen=True, eq=False)
class FilterRun:
    """A filter's results. With many runs, every array has one more leading axis."""

    predicted: Gaussian  # p(w_t | x_1…t−1): mean (T, D), cov (T, D, D)
    filtered: Gaussian  # p(w_t | x_1…t)
    innovations: Array  # (T, M): x_t minus its prediction; NaN where missing
    innovation_cov: Array  # (T, M, M); a missing coordinate has a row of the identity
    log_likelihoods: Array  # (T,): log p(x_t | x_1…t−1)
    transition: LinearGaussian  # as linearised, for the smoother

    @property
    def log_likelihood(self) -> Array:
        """log p(x_1…T): a number, or one for each run."""
        return self.log_likelihoods.sum(-1)

    @property
    def diverged(self) -> Mask:
        """Whether the estimate stopped being finite. From that step on it holds NaN."""
        finite = np.isfinite(self.filtered.mean).all(-1) & np.isfinite(self.filtered.cov).all((-2, -1))
        return np.logical_not(finite.all(-1))


def kalman_filter(model: StateSpaceModel, xs: ArrayLike, linearize: Linearization | None = None) -> FilterRun:
    """Filter xs, of shape (T, M) or (runs, T, M), in which NaN marks a missing value.

    Nonlinear parts of the model are linearised by `Taylor()` (the default) or `Unscented()`.
    """
    if isinstance(model.initial, Mixture):
        raise ValueError("model.initial is a Mixture: use mixture_filter")
    data = model.check_data(xs, runs=True)
    batch = checks.common_batch(initial=model.initial.mean.shape[:-1], xs=data.shape[:-2])
    data = np.broadcast_to(data, (*batch, *data.shape[-2:]))
    start, transition = model.initial.broadcast(batch), model.transition

    with np.errstate(all="ignore"):  # divergence is reported by the result, not by warnings
        record = _filter(start, transition, model.measurement, data, linearize or Taylor())
        innovations, spread = record[4:6]
        missing = np.isnan(data)
        partly = missing.any(-1)
        spread[partly] = cut_loose(spread[partly], ~missing[partly])
        terms = log_evidence(data, innovations, spread)
    innovations[missing] = np.nan
    if isinstance(transition, NonlinearGaussian):
        matrix, cov, offset = record[6:]
        transition = LinearGaussian.trusted(matrix, cov, offset, transition.exact).at(slice(1, None))
    predicted, filtered = Gaussian.trusted(*record[:2]), Gaussian.trusted(*record[2:4])
    return FilterRun(predicted, filtered, innovations, spread, terms, transition)


def log_evidence(x: Array, innovation: Array, innovation_cov: Array) -> Array:
    """log N(innovation; 0, S) over the coordinates of x that are not missing."""
    missing = np.isnan(x)
    x = np.where(missing, 0, x)
    # Centred on x, not 0, so that a noise-free prediction may miss by x's own rounding.
    expected = Gaussian.trusted(x - innovation, innovation_cov)
    return expected.log_density(x) + 0.5 * LOG_2PI * missing.sum(-1)


def _filter(
    start: Gaussian, transition: Conditional, measurement: Conditional, xs: Array, linearize: Linearization
) -> Record:
    """Filter block after block into arrays of full length."""
    batch, steps = xs.shape[:-2], xs.shape[-2]
    size, outputs = start.size, xs.shape[-1]
    nonlinear = isinstance(transition, NonlinearGaussian)
    widths = [size] * 4 + [outputs] * 2 + [size] * 3 * nonlinear
    whole = [np.empty((*batch, steps, *[width] * rank), order="F") for width, rank in zip(widths, RANKS)]

    state = start
    linear = isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)
    for begin, end, length in _blocks(steps, prod(batch), linear):
        into = transition.at(slice(begin - 1, end - 1)) if begin else None
        sensor, data = measurement.at(slice(begin, end)), xs[..., begin:end, :]
        spans = [
            part[..., begin:end, :] if rank == 1 else part[..., begin:end, :, :] for part, rank in zip(whole, RANKS)
        ]
        if length == 1 or not _in_chunks(state, into, sensor, data, length, spans):
            _write(filter_steps(state, into, sensor, data, ~np.isnan(data), linearize), spans)
        state = Gaussian.trusted(*spans[2:4])[..., -1]
    return whole


def _blocks(steps: int, runs: int, linear: bool) -> Iterator[tuple[int, int, int]]:
    """Spans of time, each with its chunk length: 1 means step by step."""
    yield 0, 1, 1  # the first step has no transition
    begin = 1
    while begin < steps:
        count = min(steps - begin, max(BLOCK // runs, 256))
        length = _chunk_length(count) if linear and runs < WIDE else 1
        end = begin + count - count % length
        yield begin, end, length
        begin = end


def _chunk_length(count: int) -> int:
    """Longer chunks mean more Python steps; more chunks mean a longer coarse model."""
    return 1 if count < 48 else int(np.clip(round(count**0.34), 5, 63))


def _write(steps: Iterable[Step], record: Record) -> None:
    """Put each step into its row of `record`."""
    columns = [by_step(part, rank) for part, rank in zip(record, RANKS)]
    for t, step in enumerate(steps):
        before, after, into = step.predicted, step.filtered, step.transition
        row = [before.mean, before.cov, after.mean, after.cov, step.innovation, step.innovation_cov]
        for column, value in zip(columns, row if into is None else [*row, into.matrix, into.cov, into.offset]):
            column[t] = value


def _in_chunks(
    state: Gaussian, transition: Conditional | None, measurement: Conditional, xs: Array, length: int, record: Record
) -> bool:
    """Filter a block into `record`, as chunks of `length` steps. Says whether that was exact."""
    assert isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)
    transition, measurement = (chunks.cut_conditional(part, length) for part in (transition, measurement))
    xs, record = chunks.cut(xs, 1, length), [chunks.split(part, rank, length) for part, rank in zip(record, RANKS)]
    carry, summary, values = chunks.coarse_model(transition, measurement, xs)
    starts = Gaussian.trusted(*_filter(state, carry, summary, values, Taylor())[:2])
    _write(filter_steps(starts, transition, measurement, xs, ~np.isnan(xs), Taylor()), record)
    predicted, filtered = Gaussian.trusted(*record[:2]), Gaussian.trusted(*record[2:4])
    return chunks.seams_agree(filtered[..., :-1, -1], starts[..., 1:], predicted[..., :-1, :])
