"""Weighted sums of Gaussians."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array
from core.gaussian import Gaussian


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
        """Σₖ wₖ N(x; μₖ, Σₖ), for x of shape (..., D)."""
        points = checks.numbers("x", x, 1, missing=True)[..., None, :]
        return (self.weights * _present(self.weights, self.components).density(points)).sum(-1)

    def collapse(self) -> Gaussian:
        """The single Gaussian with the mixture's mean and covariance."""
        return collapse(self.weights, self.components)


def _present(weights: Array, components: Gaussian) -> Gaussian:
    """The components, with N(0, I) for each of weight 0: it may hold NaN, and 0 × NaN is NaN."""
    absent = weights[..., None] == 0
    if not absent.any():
        return components
    cov = np.where(absent[..., None], np.eye(components.size), components.cov)
    return Gaussian.trusted(np.where(absent, 0, components.mean), cov)


def collapse(weights: Array, components: Gaussian, angles: Sequence[int] = ()) -> Gaussian:
    """μ = Σₖ wₖ μₖ and Σ = Σₖ wₖ (Σₖ + (μₖ − μ)(μₖ − μ)ᵀ), over the last batch axis. See `deviations` for `angles`."""
    components = _present(weights, components)
    between = moments(weights, components.mean, angles)
    return Gaussian.trusted(between.mean, between.cov + (weights[..., None, None] * components.cov).sum(-3))


def moments(weights: Array, points: Array, angles: Sequence[int] = ()) -> Gaussian:
    """The mean and covariance of `points` (..., K, D) with `weights` (..., K)."""
    mean, apart = deviations(weights, points, angles)
    return Gaussian.trusted(mean, (apart.mT * weights[..., None, :]) @ apart)


def deviations(weights: Array, points: Array, angles: Sequence[int] = ()) -> tuple[Array, Array]:
    """The weighted mean (..., D), and each point less that mean. A point of weight 0 may hold NaN.

    Each coordinate listed in `angles` is first moved by whole turns to lie nearest to its circular mean.
    """
    rows = weights[..., None, :]
    points = np.broadcast_to(points, (*weights.shape, points.shape[-1]))
    # From the heaviest point, so that equal points have a variance of exactly 0.
    origin = np.take_along_axis(points, weights.argmax(-1)[..., None, None], -2)
    apart = points - origin
    apart[weights == 0] = 0
    for index in angles:
        angle = apart[..., index : index + 1]
        centre = _nearest(np.arctan2(rows @ np.sin(angle), rows @ np.cos(angle)), rows @ angle)
        angle[...] = _nearest(angle, centre)
    shift = rows @ apart
    return (origin + shift)[..., 0, :], apart - shift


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
