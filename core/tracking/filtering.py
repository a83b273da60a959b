"""The Kalman filter, with the EKF and UKF as choices of linearisation.

Python is slow by the step, so a linear series is cut into pieces that `filter_step` takes as one
batch. That needs the state at which each piece starts: `factors` finds those of a short series, and
`chunks` those of a long one. `seams` then checks them, and if they fail, the steps are taken singly.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil, prod

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, allocate, by_step, diagonal, symmetric
from core.conditional import Conditional, LinearGaussian, NonlinearGaussian
from core.gaussian import Gaussian
from core.mixture import Mixture
from core.tracking import chunks
from core.tracking.factors import eliminate, factors_of
from core.tracking.linearize import Linearization, Taylor
from core.tracking.loop import Step, filter_step, filter_steps
from core.tracking.model import StateSpaceModel
from core.tracking.run import FilterRun, predictions
from core.tracking.seams import seams_agree

BLOCK = 131_072  # steps in hand at once, over all runs: this bounds the working memory
BANDED = range(12, 4097)  # the lengths at which `_at_once` is the quickest way
WIDE = 64  # a batch of this many runs gains nothing from chunks

# What is kept of each step: the filtered mean and cov, the innovation and its cov, and a linearised transition's
# matrix, cov and offset. Each is a vector (1) or a matrix (2).
Record = list[Array]
RANKS = (1, 2, 1, 2, 2, 2, 1)


def kalman_filter(model: StateSpaceModel, xs: ArrayLike, linearize: Linearization | None = None) -> FilterRun:
    """Filter xs, of shape (T, M) or (runs, T, M), in which NaN marks a missing value.

    Nonlinear parts of the model are linearised by `Taylor()` (the default) or `Unscented()`.
    """
    if isinstance(model.initial, Mixture):
        raise ValueError("model.initial is a Mixture: use mixture_filter")
    data = model.check_data(xs, runs=True)
    batch = checks.common_batch(initial=model.initial.mean.shape[:-1], xs=data.shape[:-2])
    data = np.broadcast_to(data, (*batch, *data.shape[-2:]))
    start = model.initial.broadcast(batch)
    with np.errstate(all="ignore"):  # divergence is reported by the result, not by warnings
        return _filter(start, model.transition, model.measurement, data, linearize or Taylor())


def _filter(
    start: Gaussian, transition: Conditional, measurement: Conditional, xs: Array, linearize: Linearization
) -> FilterRun:
    """Filter all at once, or else block after block into arrays of full length."""
    batch, steps = xs.shape[:-2], xs.shape[-2]
    if not batch and steps in BANDED and (run := _at_once(start, transition, measurement, xs)):
        return run
    size, outputs = start.size, xs.shape[-1]
    widths = [size] * 2 + [outputs] * 2 + [size] * 3 * isinstance(transition, NonlinearGaussian)
    whole = allocate((*batch, steps), [(width,) * rank for width, rank in zip(widths, RANKS)])
    filtered = Gaussian.trusted(*whole[:2])

    linear = isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)
    for begin, end, length in _blocks(steps, prod(batch), linear):
        state = filtered[..., begin - 1] if begin else start
        into = transition.at(slice(max(begin - 1, 0), end - 1))
        sensor, data = measurement.at(slice(begin, end)), xs[..., begin:end, :]
        spans = [
            part[..., begin:end, :] if rank == 1 else part[..., begin:end, :, :] for part, rank in zip(whole, RANKS)
        ]
        if length == 1 or not _in_chunks(state, into, sensor, data, length, spans):
            _write(filter_steps(state, into, sensor, data, ~np.isnan(data), linearize, first=not begin), spans)
    if isinstance(transition, NonlinearGaussian):
        matrix, cov, offset = whole[4:]
        transition = LinearGaussian.trusted(matrix, cov, offset, transition.exact).at(slice(1, None))
    return FilterRun(start, transition, xs, filtered, Gaussian.trusted(*whole[2:4]))


def _at_once(start: Gaussian, transition: Conditional, measurement: Conditional, xs: Array) -> FilterRun | None:
    """Take every step in one batch, each from a guess at the step before. None unless each guess is borne out."""
    if not (isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)):
        return None
    if transition.exact or measurement.exact:
        return None
    guess = eliminate(factors_of(start, transition, measurement, xs)).normalized()
    step = filter_step(predictions(start, transition, guess), None, measurement, xs, Taylor(), ~np.isnan(xs))
    if not seams_agree(step.filtered, guess, step.predicted.variance, rounding=1e-15):
        return None
    return FilterRun(start, transition, xs, step.filtered, Gaussian.trusted(step.innovation, step.innovation_cov))


def _blocks(steps: int, runs: int, linear: bool) -> Iterator[tuple[int, int, int]]:
    """Spans of time, each with its chunk length: 1 means step by step."""
    size = min(steps - 1, max(BLOCK // runs, 256))
    length = _chunk_length(size) if linear and runs < WIDE else 1
    # The first step has no transition, so it is taken singly, and with it those that fill no chunk.
    single = steps if length == 1 else 1 + (steps - 1) % length
    yield 0, single, 1
    if single < steps:
        count, blocks = (steps - single) // length, ceil((steps - single) / size)  # of chunks, and of equal blocks
        for begin, end in pairwise(single + count * block // blocks * length for block in range(blocks + 1)):
            yield begin, end, length


def _chunk_length(count: int) -> int:
    """Longer chunks mean more Python steps; more chunks mean a longer coarse model, best kept within `BANDED`.

    The length is odd, as strides that are powers of two thrash the processor's cache.
    """
    return 1 if count < 48 else max(5, round(count**0.24), count // 4000 + 1) | 1


def _write(steps: Iterable[Step], record: Record) -> None:
    """Put each step into its row of `record`."""
    columns = [by_step(part, rank) for part, rank in zip(record, RANKS)]
    for t, step in enumerate(steps):
        into = step.transition
        row = [step.filtered.mean, step.filtered.cov, step.innovation, step.innovation_cov]
        for column, value in zip(columns, row if into is None else [*row, into.matrix, into.cov, into.offset]):
            column[t] = value


def _in_chunks(
    state: Gaussian, transition: Conditional, measurement: Conditional, xs: Array, length: int, record: Record
) -> bool:
    """Filter a block into `record`, as chunks of `length` steps. Says whether that was exact."""
    assert isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)
    transition, measurement = (chunks.cut_conditional(part, length) for part in (transition, measurement))
    xs, record = chunks.cut(xs, 1, length), [chunks.split(part, rank, length) for part, rank in zip(record, RANKS)]
    carry, summary, values = chunks.coarse_model(transition, measurement, xs)
    # A wide prior leaves a covariance slightly asymmetric, which coarse and fine steps would treat differently.
    state = Gaussian.trusted(state.mean, symmetric(state.cov))
    starts = _filter(state, carry.at(slice(-1)), summary, values, Taylor()).predicted
    widest = np.zeros_like(starts.mean)

    def watched(step: Step) -> Step:
        np.maximum(widest, diagonal(step.predicted.cov), out=widest)
        return step

    _write(map(watched, filter_steps(starts, transition, measurement, xs, ~np.isnan(xs), Taylor())), record)
    widest[..., 1:, :] = np.maximum(widest[..., 1:, :], widest[..., :-1, :])  # its rounding lingers in the next chunk
    ends = Gaussian.trusted(*record[:2])[..., :-1, -1]
    return seams_agree(ends, starts[..., 1:], widest[..., :-1, :], rounding=1e-13)
