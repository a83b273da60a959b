"""The filter on covariances: all at once, in chunks or step by step, whichever first passes the check."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil, prod

import numpy as np

from core.batch import Array, allocate, by_step, symmetric
from core.conditional import Conditional, LinearGaussian, NonlinearGaussian
from core.gaussian import Gaussian
from core.tracking.factors import factors_of
from core.tracking.fast import chunks
from core.tracking.fast.accuracy import accurate, accurate_at_once, joined, mismatch
from core.tracking.fast.backward import MANY
from core.tracking.fast.banded import eliminate
from core.tracking.fast.steps import CovarianceRun, Step, covariance_step, covariance_steps, predictions
from core.tracking.linearize import Linearization, Taylor

BLOCK = 131_072  # steps in hand at once, over all runs: this bounds the working memory
BANDED = range(12, 4097)  # the lengths at which `_at_once` is the quickest way


def filter_by_covariances(
    start: Gaussian,
    transition: Conditional,
    measurement: Conditional,
    xs: Array,
    linearize: Linearization,
    tolerance: float,
    guess_tolerance: float | None = None,
) -> CovarianceRun | None:
    """The run, or None if covariances cannot hold it to `tolerance`."""
    if measurement.exact:
        return None
    batch, steps = xs.shape[:-2], xs.shape[-2]
    if not batch and steps in BANDED:
        run = _at_once(start, transition, measurement, xs, tolerance if guess_tolerance is None else guess_tolerance)
        if run is not None:
            return run

    size, outputs = start.size, xs.shape[-1]
    parts = allocate((*batch, steps), [(size,), (size, size), (outputs,), (outputs, outputs)])
    filtered, residuals = Gaussian.trusted(*parts[:2]), Gaussian.trusted(*parts[2:])
    linear_transition = _allocate_linearized(transition, (*batch, steps - 1), size)
    run = CovarianceRun(
        start, linear_transition, _allocate_linearized(measurement, (*batch, steps), size), xs, filtered, residuals
    )
    linear = isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)
    checked = 0
    for begin, end, length in _blocks(steps, prod(batch), linear):
        if length == 1:
            _step_by_step(run, begin, end, transition, measurement, linearize)
            if end < steps:
                continue  # these few are checked with the first chunks
        elif not (chunks_join := _in_chunks(run, begin, end, length, tolerance)):
            if chunks_join is None or not accurate(run, checked, end, tolerance):  # single steps would fail too
                return None
            _step_by_step(run, begin, end, transition, measurement, linearize)
        if not accurate(run, checked, end, tolerance):
            return None
        checked = end
    return run


def _allocate_linearized(part: Conditional, batch: tuple[int, ...], size: int) -> LinearGaussian:
    """A linear part itself, or else empty arrays for its linearisation at each step."""
    if isinstance(part, LinearGaussian):
        return part
    outputs = part.cov.shape[-1]
    matrix, cov, offset = allocate(batch, [(outputs, size), (outputs, outputs), (outputs,)])
    return LinearGaussian.trusted(matrix, cov, offset, part.exact)


def _at_once(
    start: Gaussian, transition: Conditional, measurement: Conditional, xs: Array, tolerance: float
) -> CovarianceRun | None:
    """Take every step in one batch, each from a guess at the step before. None unless each guess proves right."""
    if not (isinstance(transition, LinearGaussian) and isinstance(measurement, LinearGaussian)) or transition.exact:
        return None
    guess, precisions = eliminate(factors_of(start, transition, measurement, xs))
    step = covariance_step(predictions(start, transition, guess), None, measurement, xs, Taylor(), ~np.isnan(xs))
    residuals = Gaussian.trusted(step.innovation, step.innovation_cov)
    run = CovarianceRun(start, transition, measurement, xs, step.filtered, residuals)
    required = mismatch(step.filtered, guess, 1e-15, tolerance)
    return run if accurate_at_once(run, required, precisions, tolerance) else None


def _blocks(steps: int, runs: int, linear: bool) -> Iterator[tuple[int, int, int]]:
    """Spans of time, each with its chunk length: 1 means step by step."""
    size = min(steps - 1, max(BLOCK // runs, 256))
    length = _chunk_length(size) if linear and runs < MANY else 1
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
    if count < 48:
        return 1
    length = max(5, round(count**0.24), count // 4000 + 1)
    return length + 1 if length % 2 == 0 else length


def _step_by_step(
    run: CovarianceRun,
    begin: int,
    end: int,
    transition: Conditional,
    measurement: Conditional,
    linearize: Linearization,
) -> None:
    """Filter the steps from `begin` to `end` into `run`, one by one."""
    span, moves = slice(begin, end), slice(max(begin - 1, 0), end - 1)
    state = run.filtered[..., begin - 1] if begin > 0 else run.initial
    xs = run.xs[..., span, :]
    steps = covariance_steps(
        state, transition.at(moves), measurement.at(span), xs, ~np.isnan(xs), linearize, first=begin == 0
    )
    if isinstance(transition, NonlinearGaussian):
        steps = _recording(steps, "transition", run.transition.at(moves))
    if isinstance(measurement, NonlinearGaussian):
        steps = _recording(steps, "measurement", run.measurement.at(span))
    _write(steps, run.filtered[..., span], run.residuals[..., span])


def _recording(steps: Iterable[Step], name: str, target: LinearGaussian) -> Iterator[Step]:
    """The same steps, whose linearised part of that name is written into `target` on the way."""
    matrices, covs, offsets = by_step(target.matrix, 2), by_step(target.cov, 2), by_step(target.offset, 1)
    t = 0
    for step in steps:
        if part := getattr(step, name):
            matrices[t], covs[t], offsets[t] = part.matrix, part.cov, part.offset
            t += 1
        yield step


def _write(steps: Iterable[Step], filtered: Gaussian, residuals: Gaussian) -> None:
    """Put each step into its row."""
    means, covs = by_step(filtered.mean, 1), by_step(filtered.cov, 2)
    innovations, innovation_covs = by_step(residuals.mean, 1), by_step(residuals.cov, 2)
    for t, step in enumerate(steps):
        means[t], covs[t] = step.filtered.mean, step.filtered.cov
        innovations[t], innovation_covs[t] = step.innovation, step.innovation_cov


def _in_chunks(run: CovarianceRun, begin: int, end: int, length: int, tolerance: float) -> bool | None:
    """Filter the steps from `begin` to `end` into `run`, as chunks of `length` steps.

    Says whether each ended where the next began. None if covariances cannot even hold their starts.
    """
    span = slice(begin, end)
    transition = chunks.cut_conditional(run.transition.at(slice(begin - 1, end - 1)), length)
    measurement = chunks.cut_conditional(run.measurement.at(span), length)
    xs = chunks.cut(run.xs[..., span, :], 1, length)
    carry, summary, values = chunks.coarse_model(transition, measurement, xs)
    # A wide prior leaves a covariance slightly asymmetric, which coarse and fine steps would treat differently.
    state = run.filtered[..., begin - 1]
    state = Gaussian.trusted(state.mean, symmetric(state.cov))
    coarse = filter_by_covariances(state, carry.at(slice(-1)), summary, values, Taylor(), tolerance)
    if coarse is None:
        return None
    starts = coarse.predicted
    filtered, residuals = (
        Gaussian.trusted(chunks.split(each.mean, 1, length), chunks.split(each.cov, 2, length))
        for each in (run.filtered[..., span], run.residuals[..., span])
    )
    _write(covariance_steps(starts, transition, measurement, xs, ~np.isnan(xs), Taylor()), filtered, residuals)
    ends = filtered[..., :-1, -1]
    return joined(ends, mismatch(ends, starts[..., 1:], 1e-13, tolerance))
