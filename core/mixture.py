"""Weighted sums of Gaussians."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, outer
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
        return (self.weights * self.components.density(np.asarray(x)[..., None, :])).sum(-1)

    def collapse(self) -> Gaussian:
        """The single Gaussian with the mixture's mean and covariance."""
        return collapse(self.weights, self.components)


def collapse(weights: Array, components: Gaussian) -> Gaussian:
    """μ = Σₖ wₖ μₖ and Σ = Σₖ wₖ (Σₖ + (μₖ − μ)(μₖ − μ)ᵀ), over the last batch axis."""
    mean = (weights[..., None] * components.mean).sum(-2)
    apart = components.mean - mean[..., None, :]
    return Gaussian.trusted(mean, (weights[..., None, None] * (components.cov + outer(apart, apart))).sum(-3))


def normalize(log_weights: Array) -> tuple[Array, Array]:
    """Logarithms of weights that sum to 1 along the last axis, and the logarithm of the old sum."""
    peak = log_weights.max(-1, keepdims=True)
    with np.errstate(invalid="ignore"):
        total = peak + np.log(np.exp(log_weights - peak).sum(-1, keepdims=True))
        return log_weights - total, total[..., 0]


def log_of(weights: Array) -> Array:
    """The logarithm, with −∞ for a weight of 0."""
    with np.errstate(divide="ignore"):
        return np.log(weights)
