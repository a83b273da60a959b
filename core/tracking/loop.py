"""The filter's loop: predict, then update. Every Gaussian filter in the package runs this one."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from core.batch import Array, Mask, by_step, matvec
from core.conditional import Conditional, LinearGaussian, NonlinearGaussian, predict, reversal
from core.gaussian import Gaussian
from core.tracking.linearize import Linearization


class Step(NamedTuple):
    """What one step of the filter computed."""

    transition: LinearGaussian | None  # as linearised
    predicted: Gaussian
    measurement: LinearGaussian  # as linearised
    innovation: Array  # x − (μ_m + Φμ₊); 0 where missing
    innovation_cov: Array  # S = ΦΣ₊Φᵀ + Σ_m
    whitener: Array  # W, with WᵀW = S⁻¹
    gain: Array
    filtered: Gaussian


def filter_step(
    state: Gaussian,
    transition: Conditional | None,
    measurement: Conditional,
    x: Array,
    linearize: Linearization,
    seen: Mask | None,
) -> Step:
    """Move `state` through `transition` (None at the first step), then update it with x (..., M).

    Only the coordinates that are `seen` count; None is all of them.
    """
    if isinstance(transition, NonlinearGaussian):
        transition = linearize(transition, state)
    predicted = state if transition is None else predict(state, transition)

    nonlinear = isinstance(measurement, NonlinearGaussian)
    filtered = predicted
    for _ in range(linearize.iterations if nonlinear else 1):
        if isinstance(measurement, NonlinearGaussian):
            # The linearisation point moves; the prior stays, so that x counts once.
            linear, target = linearize(measurement, filtered), x
            if measurement.angles:
                near = linear.function(filtered.mean)
                target = near + measurement.wrap(x - near)
        else:
            linear, target = measurement, x
        expected, spread, whitener, gain, cov = reversal(predicted, linear, seen)
        innovation = target - expected if seen is None else np.where(seen, target - expected, 0)
        filtered = Gaussian.trusted(predicted.mean + matvec(gain, innovation), cov)
    return Step(transition, predicted, linear, innovation, spread, whitener, gain, filtered)


def filter_steps(
    state: Gaussian,
    transition: Conditional,
    measurement: Conditional,
    xs: Array,
    seen: Mask,
    linearize: Linearization,
    first: bool = False,
) -> Iterator[Step]:
    """One step for each row of xs and `seen` (..., T, M). Here the transition is the one *into* each step.

    If these are the `first` steps of a series, no transition leads into the first of them.
    """
    count, complete = xs.shape[-2], np.ravel(seen.all((*range(seen.ndim - 2), -1))).tolist()
    moves = chain([None] * first, each_step(transition, count - first))
    rows = zip(moves, each_step(measurement, count), by_step(xs, 1), by_step(seen, 1), complete)
    for into, sensor, x, present, whole in rows:
        step = filter_step(state, into, sensor, x, linearize, None if whole else present)
        state = step.filtered
        yield step


def each_step(part: Conditional, count: int) -> Iterable:
    """The part at each of `count` steps."""
    if not part.batch:
        return repeat(part)
    if isinstance(part, NonlinearGaussian):
        return map(part.at, range(count))
    arrays = ((part.matrix, 2), (part.cov, 2), (part.offset, 1))
    rows = (_rows(array, rank) for array, rank in arrays)
    return map(LinearGaussian.trusted, *rows, repeat(part.exact))


def _rows(array: Array, rank: int) -> Iterable[Array]:
    """The array at each step. Single matrices are packed, as numpy's calls on them are then cheaper."""
    if array.ndim == rank:
        return repeat(array)
    return np.ascontiguousarray(array) if array.ndim == rank + 1 else by_step(array, rank)
