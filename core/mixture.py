"""Weighted sums of Gaussians."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array
from core.gaussian import Gaussian
from core.summary import summary


@dataclass(frozen=True, init=False, eq=False)
class Mixture:
    """Σₖ wₖ N(μₖ, Σₖ): `weights` (..., K), and `components` with K as their last batch axis."""

    weights: Array
    components: Gaussian

    def __init__(self, weights: ArrayLike, components: Gaussian) -> None:
        if not isinstance(components, Gaussian) or components.mean.ndim < 2:
            raise ValueError("components must be a Gaussian with a batch axis: mean (K, D), cov (K, D, D)")
        weights = checks.probabilities("weights", weights, components.mean.shape[:-1])
        vars(self).update(weights=weights, components=components)

    @property
    def size(self) -> int:
        """The dimension D."""
        return self.components.size

    def density(self, x: ArrayLike) -> Array:
        """Return Σₖ wₖ N(x; μₖ, Σₖ), (...), for x of shape (..., D)."""
        points = checks.points("x", x, self.size)[..., None, :]
        return (self.weights * _without_zero_weights(self.weights, self.components).density(points)).sum(-1)

    def collapse(self) -> Gaussian:
        """The single Gaussian with the mixture's mean and covariance."""
        return collapse(self.weights, self.components)

    def __repr__(self) -> str:
        return summary(self, "weights", "components")


def _without_zero_weights(weights: Array, components: Gaussian) -> Gaussian:
    """The components, with N(0, I) for each of weight 0: it may hold NaN, and 0 × NaN is NaN."""
    if np.count_nonzero(weights) == weights.size:
        return components
    absent = weights[..., None] == 0
    cov = np.where(absent[..., None], np.eye(components.size), components.cov)
    return Gaussian.trusted(np.where(absent, 0, components.mean), cov)


def collapse(weights: Array, components: Gaussian, angles: Sequence[int] = ()) -> Gaussian:
    """Return the Gaussian with μ = Σₖ wₖ μₖ and Σ = Σₖ wₖ (Σₖ + (μₖ − μ)(μₖ − μ)ᵀ), whose mean is (..., D).

    `weights` is (..., K), and `components` has means (..., K, D). See `deviations` for `angles`.
    """
    components = _without_zero_weights(weights, components)
    between = moments(weights, components.mean, angles)
    return Gaussian.trusted(between.mean, between.cov + (weights[..., None, None] * components.cov).sum(-3))


def moments(weights: Array, points: Array, angles: Sequence[int] = ()) -> Gaussian:
    """The mean and covariance of `points` (..., K, D) with `weights` (..., K)."""
    mean, offsets = deviations(weights, points, angles)
    return Gaussian.trusted(mean, (offsets.mT * weights[..., None, :]) @ offsets)


def deviations(weights: Array, points: Array, angles: Sequence[int] = ()) -> tuple[Array, Array]:
    """Return the mean (..., D) of `points` (..., K, D) with `weights` (..., K), and each point less that mean.

    A point of weight 0 may hold NaN. Each coordinate listed in `angles` is first moved by whole turns to lie
    nearest to its circular mean.
    """
    rows = weights[..., None, :]
    # Measure from the heaviest point, so that equal points have a variance of exactly 0.
    heaviest = weights.argmax(-1, keepdims=True)
    if points.ndim == 2:
        origin = points[heaviest]
    else:
        points = np.broadcast_to(points, (*weights.shape, points.shape[-1]))
        origin = np.take_along_axis(points, heaviest[..., None], -2)
    offsets = points - origin
    offsets[weights == 0] = 0
    for index in angles:
        angle = offsets[..., index : index + 1]
        centre = _nearest(np.arctan2(rows @ np.sin(angle), rows @ np.cos(angle)), rows @ angle)
        angle[...] = _nearest(angle, centre)
    shift = rows @ offsets
    return (origin + shift)[..., 0, :], offsets - shift


def _nearest(angle: Array, target: Array) -> Array:
    return angle - 2 * np.pi * np.rint((angle - target) / (2 * np.pi))


class Weight(NamedTuple):
    """Weights of hypotheses, each exp(`log`) × ∞^`exact`. Both are arrays of one shape.

    A hypothesis that predicts a value with no noise, and is right, gives it a probability where its rivals
    give a density. It then outweighs them infinitely, in any units, until it is wrong.
    """

    log: Array  # −∞ for a weight of 0
    exact: Array  # how many values it has predicted exactly

    @classmethod
    def of(cls, probabilities: Array) -> "Weight":
        """Ordinary probabilities."""
        with np.errstate(divide="ignore"):
            return cls(np.log(probabilities), np.zeros(probabilities.shape))

    def map(self, change: Callable[[Array], Array]) -> "Weight":
        """Index or reshape both arrays alike."""
        return Weight(change(self.log), change(self.exact))

    def times(self, other: "Weight") -> "Weight":
        """The product, with broadcasting."""
        return Weight(self.log + other.log, self.exact + other.exact)

    def normalized(self) -> tuple[Array, "Weight"]:
        """Probabilities along the last axis, and the sum along it. Only the most exact count in either."""
        if not np.count_nonzero(self.exact):
            logs, total = normalize(self.log)
            return np.exp(logs), Weight(total, np.zeros(total.shape))
        most = np.where(self.log > -np.inf, self.exact, 0).max(-1, keepdims=True)
        logs, total = normalize(np.where(self.exact == most, self.log, -np.inf))
        return np.exp(logs), Weight(total, most[..., 0])


def normalize(log_weights: Array) -> tuple[Array, Array]:
    """Logarithms of weights that sum to 1 along the last axis, and the logarithm of the old sum.

    Where every weight is 0, these are NaN and −∞.
    """
    peak = log_weights.max(-1, keepdims=True)
    with np.errstate(invalid="ignore"):
        relative = log_weights - peak
        log_sum = np.log(np.exp(relative).sum(-1, keepdims=True))
    return relative - log_sum, np.where(peak == -np.inf, peak, peak + log_sum)[..., 0]
