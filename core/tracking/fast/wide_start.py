"""A wide start in square-root form, and the rest of the series on covariances, once the data have fixed the state."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from core.batch import Array, matmul, matvec
from core.conditional import Conditional
from core.gaussian import Gaussian
from core.roots import RootGaussian, triangular_inverse
from core.tracking.fast import backward
from core.tracking.fast.covariances import filter_by_covariances
from core.tracking.fast.root_chunks import filter_by_roots
from core.tracking.fast.steps import CovarianceRun
from core.tracking.linearize import Linearization
from core.tracking.run import FilterRun, RootRun


class WideStartRun(FilterRun):
    """Two runs that share one step: the `tail` starts from the last state of the `head`, and skips its measurement.

    `first_steps(n)` is a run in square-root form over the first n steps.
    """

    def __init__(self, xs: Array, head: RootRun, tail: CovarianceRun, first_steps: Callable[[int], RootRun]) -> None:
        self.xs, self.head, self.tail, self.first_steps = xs, head, tail, first_steps
        self.filtered = _gaussians(head.filtered, tail.filtered)

    @cached_property
    def predicted(self) -> Gaussian:
        return _gaussians(self.head.predicted, self.tail.predicted)

    @cached_property
    def gain(self) -> Array:
        return _matrices(self.head.gain, self.tail.gain)

    @cached_property
    def innovations(self) -> Array:
        return _vectors(self.head.innovations, self.tail.innovations)

    @cached_property
    def innovation_cov(self) -> Array:
        return _matrices(self.head.innovation_cov, self.tail.innovation_cov)

    @cached_property
    def innovation_factors(self) -> tuple[Array, Array]:
        root, whitener = map(_matrices, self.head.innovation_factors, self.tail.innovation_factors)
        return root, whitener

    def smoothed(self, lag: int | None) -> Gaussian:
        later = self.tail.smoothed(lag)
        if lag is None:
            return _gaussians(self.head.states(self._head_whitened(later)), later)
        count = self.head.xs.shape[-2]
        return _gaussians(self.first_steps(count + lag).smoothed(lag)[..., :count], later)

    def smoothed_pairs(self) -> tuple[Gaussian, Array]:
        later, later_cross = self.tail.smoothed_pairs()
        whitened = self._head_whitened(later)
        cross = np.concatenate([self.head.cross_covariances(whitened), later_cross], -3)
        return _gaussians(self.head.states(whitened), later), cross

    def _head_whitened(self, later: Gaussian) -> RootGaussian:
        """The head's smoothed z_t, from the tail's smoothed states."""
        filtered, smoothed = self.head.history.filtered.at(-1), later[..., 0].in_root_form()
        whitener = triangular_inverse(filtered.root)
        last = RootGaussian(matvec(whitener, smoothed.mean - filtered.mean), matmul(whitener, smoothed.root))
        return backward.smooth_whitened(self.head.history.backward, None, last)


def filter_with_roots(
    start: Gaussian,
    transition: Conditional,
    measurement: Conditional,
    xs: Array,
    linearize: Linearization,
    tolerance: float,
) -> FilterRun:
    """Filter in square-root form until D steps have been measured, and then on covariances if they will serve."""
    first_steps = partial(_first_steps, start, transition, measurement, xs, linearize)
    steps = xs.shape[-2]
    measured = (~np.isnan(xs).all(-1)).cumsum(-1).reshape(-1, steps).min(0)
    last = int(np.searchsorted(measured, start.size))
    if 2 * last < steps - 1 and not measurement.exact:
        head, rest = first_steps(last + 1), np.array(xs[..., last:, :], order="F")
        rest[..., 0, :] = np.nan
        later = transition.at(slice(last, None)), measurement.at(slice(last, None))
        if tail := filter_by_covariances(head.filtered[..., last], *later, rest, linearize, tolerance):
            return WideStartRun(xs, head, tail, first_steps)
    return first_steps(steps)


def _first_steps(
    start: Gaussian, transition: Conditional, measurement: Conditional, xs: Array, linearize: Linearization, count: int
) -> RootRun:
    moves, sensors, xs = transition.at(slice(count - 1)), measurement.at(slice(count)), xs[..., :count, :]
    history = filter_by_roots(start.in_root_form(), moves.in_root_form(), sensors.in_root_form(), xs, linearize)
    return RootRun(xs, history, backward.smooth_whitened)


def _vectors(head: Array, tail: Array) -> Array:
    return np.concatenate([head.T, tail[..., 1:, :].T], 1).T


def _matrices(head: Array, tail: Array) -> Array:
    return np.concatenate([head.T, tail[..., 1:, :, :].T], 2).T


def _gaussians(head: Gaussian, tail: Gaussian) -> Gaussian:
    return Gaussian.trusted(_vectors(head.mean, tail.mean), _matrices(head.cov, tail.cov))
