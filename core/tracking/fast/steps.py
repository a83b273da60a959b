"""The filter's step on covariances, its loop, and the run that it leaves. `accuracy` says when they may serve."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.batch import Array, Mask, by_step, diagonal, matvec
from core.conditional import (
    Conditional,
    LinearGaussian,
    NonlinearGaussian,
    identity_where_missing,
    predict,
)
from core.gaussian import Gaussian
from core.linalg import factor_in_order
from core.reversal import is_well_conditioned, reversal_by_covariances
from core.tracking.fast import backward
from core.tracking.linearize import Linearization
from core.tracking.model import each_step
from core.tracking.run import FilterRun


class Step(NamedTuple):
    """What one step of the filter computed."""

    transition: LinearGaussian | None  # as linearised
    predicted: Gaussian
    measurement: LinearGaussian  # as linearised
    innovation: Array  # x − (μ_m + Φμ₊); 0 where missing
    innovation_cov: Array  # S = ΦΣ₊Φᵀ + Σ_m
    innovation_root: Array  # L, with LLᵀ = S; a missing or determined value has a zero column
    whitener: Array  # W, with WᵀW = S⁻¹
    gain: Array
    filtered: Gaussian

    def is_accurate(self) -> bool:
        """Whether covariances kept the digits of this one step."""
        sensor = self.measurement
        if sensor.exact:
            return False
        variances = diagonal(self.predicted.cov)
        return is_well_conditioned(variances, sensor.matrix, sensor.cov, self.whitener, self.filtered.cov)


def covariance_step(
    state: Gaussian,
    transition: Conditional | None,
    measurement: Conditional,
    x: Array,
    linearize: Linearization,
    seen: Mask | None,
) -> Step:
    """`kalman.step`, on covariances. Only the coordinates of x that are `seen` count; None is all of them."""
    if isinstance(transition, NonlinearGaussian):
        transition = linearize(transition, state)
    predicted = state if transition is None else predict(state, transition)

    nonlinear = isinstance(measurement, NonlinearGaussian)
    filtered = predicted
    for _ in range(linearize.iterations if nonlinear else 1):
        if isinstance(measurement, NonlinearGaussian):
            linear = linearize(measurement, filtered)
            target = measurement.nearest(x, linear.function(filtered.mean)) if measurement.angles else x
        else:
            linear, target = measurement, x
        total, root, whitener, gain, cov = reversal_by_covariances(predicted.cov, linear.matrix, linear.cov, seen)
        expected = linear.function(predicted.mean)
        innovation = target - expected if seen is None else np.where(seen, target - expected, 0)
        filtered = Gaussian.trusted(predicted.mean + matvec(gain, innovation), cov)
    return Step(transition, predicted, linear, innovation, total, root, whitener, gain, filtered)


def covariance_steps(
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
    moves = chain([None], each_step(transition, count - 1)) if first else each_step(transition, count)
    rows = zip(moves, each_step(measurement, count), by_step(xs, 1), by_step(seen, 1), complete)
    for into, sensor, x, present, whole in rows:
        step = covariance_step(state, into, sensor, x, linearize, None if whole else present)
        state = step.filtered
        yield step


class CovarianceRun(FilterRun):
    """A run of the filter on covariances, with the model as it was linearised."""

    def __init__(
        self,
        initial: Gaussian,
        transition: LinearGaussian,
        measurement: LinearGaussian,
        xs: Array,
        filtered: Gaussian,
        residuals: Gaussian,  # the innovations and their covariance, whatever is missing
    ) -> None:
        self.initial, self.transition, self.measurement = initial, transition, measurement
        self.xs, self.filtered, self.residuals = xs, filtered, residuals

    @cached_property
    def predicted(self) -> Gaussian:
        with np.errstate(all="ignore"):
            return predictions(self.initial, self.transition, self.filtered)

    @cached_property
    def gain(self) -> Array:
        with np.errstate(all="ignore"):
            sensor = self.measurement
            return reversal_by_covariances(self.predicted.cov, sensor.matrix, sensor.cov, ~np.isnan(self.xs)).gain

    @cached_property
    def innovations(self) -> Array:
        return np.where(np.isnan(self.xs), np.nan, self.residuals.mean)

    @cached_property
    def innovation_cov(self) -> Array:
        return identity_where_missing(self.residuals.cov, ~np.isnan(self.xs))

    @cached_property
    def innovation_factors(self) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            return factor_in_order(self.innovation_cov)

    def smoothed(self, lag: int | None) -> Gaussian:
        return backward.smooth(self.filtered, self.transition, lag)

    def smoothed_pairs(self) -> tuple[Gaussian, Array]:
        return backward.smooth_pairs(self.filtered, self.transition)


def predictions(initial: Gaussian, transition: LinearGaussian, filtered: Gaussian) -> Gaussian:
    """`initial`, and then each of the `filtered` states but the last, moved one step on."""
    mean, cov = np.empty_like(filtered.mean), np.empty_like(filtered.cov)
    later = predict(filtered[..., :-1], transition)
    mean[..., 0, :], cov[..., 0, :, :] = initial.mean, initial.cov
    mean[..., 1:, :], cov[..., 1:, :, :] = later.mean, later.cov
    return Gaussian.trusted(mean, cov)
