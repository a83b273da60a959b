"""The Gaussian distribution in moment form and canonical form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc, gammaincinv

from core import checks
from core.batch import Array, Mask, diagonal, identity, matmul, matvec, sandwich
from core.linalg import cholesky, factor, unexplained
from core.reversal import reversal
from core.roots import RootGaussian, square_root
from core.summary import summary

LOG_2PI = float(np.log(2 * np.pi))


class Canonical(NamedTuple):
    """The density as exp(−½ xᵀKx + hᵀx + g)."""

    precision: Array  # K = Σ⁻¹
    information: Array  # h = Kμ
    log_scale: Array  # g = −½ μᵀKμ − ½ log|2πΣ|

    def __repr__(self) -> str:
        return summary(self, "precision", "information", "log_scale")


@dataclass(frozen=True, init=False, eq=False)
class Gaussian:
    """N(μ, Σ), with `mean` (..., D) and `cov` (..., D, D). Leading axes are a batch."""

    mean: Array
    cov: Array

    def __init__(self, mean: ArrayLike, cov: ArrayLike) -> None:
        mean = checks.numbers("mean", mean, 1)
        size = mean.shape[-1]
        cov, _ = checks.covariance("cov", cov, size)
        batch = checks.common_batch(mean=mean.shape[:-1], cov=cov.shape[:-2])
        whole = Gaussian.trusted(mean, cov).broadcast(batch)
        vars(self).update(mean=whole.mean, cov=whole.cov)  # a frozen dataclass allows no assignment

    @staticmethod
    def trusted(mean: Array, cov: Array) -> "Gaussian":
        """Wrap computed arrays, with no check and no copy."""
        gaussian = object.__new__(Gaussian)
        fields = gaussian.__dict__
        fields["mean"], fields["cov"] = mean, cov
        return gaussian

    @property
    def size(self) -> int:
        """The dimension D."""
        return self.mean.shape[-1]

    @property
    def variance(self) -> Array:
        """The diagonal of Σ, (..., D)."""
        return np.maximum(diagonal(self.cov), 0)

    @property
    def deviation(self) -> Array:
        """The standard deviations, (..., D)."""
        return np.sqrt(self.variance)

    def __getitem__(self, index: Any) -> "Gaussian":
        """Index the batch axes: `run.filtered[t]`, or `run.filtered[..., t]` for many runs."""
        index = index if isinstance(index, tuple) else (index,)
        whole = slice(None)
        return Gaussian.trusted(self.mean[(*index, whole)], self.cov[(*index, whole, whole)])

    def broadcast(self, batch: tuple[int, ...]) -> "Gaussian":
        """The same distribution over a larger batch."""
        shape = (*batch, self.size)
        if self.mean.shape == shape == self.cov.shape[:-1]:
            return self
        mean, cov = np.broadcast_to(self.mean, shape), np.broadcast_to(self.cov, (*shape, self.size))
        return Gaussian.trusted(np.array(mean, order="F"), np.array(cov, order="F"))

    def in_root_form(self) -> RootGaussian:
        """The same distribution, with a square root in place of `cov`."""
        return RootGaussian(self.mean, square_root(self.cov))

    def squared_distance(self, x: ArrayLike) -> Array:
        """(x − μ)ᵀ Σ⁻¹ (x − μ), the squared Mahalanobis distance, (...), for x of shape (..., D)."""
        return (matvec(factor(self.cov)[1], checks.points("x", x, self.size) - self.mean) ** 2).sum(-1)

    def log_density(self, x: ArrayLike) -> Array:
        """log N(x; μ, Σ) = −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ log|2πΣ|, (...), for x of shape (..., D).

        For a singular Σ this is the density of the variables that the others do not determine,
        and −∞ for an x that Σ rules out.
        """
        x = checks.points("x", x, self.size)
        return log_density_by_root(x, x - self.mean, *factor(self.cov))

    def density(self, x: ArrayLike) -> Array:
        """N(x; μ, Σ), (...), for x of shape (..., D)."""
        return np.exp(self.log_density(x))

    def canonical(self) -> Canonical:
        """Return K (..., D, D), h (..., D) and g (...). A singular Σ has none."""
        whitener = factor(self.cov)[1]
        if (diagonal(whitener) == 0).any():
            raise ValueError("cov is singular, so this Gaussian has no canonical form")
        precision = matmul(whitener.mT, whitener)
        return Canonical(precision, matvec(precision, self.mean), self.log_density(np.zeros(self.size)))

    def marginal(self, indices: Sequence[int]) -> "Gaussian":
        """Return the Gaussian of the variables at the K `indices`, whose mean is (..., K)."""
        kept = list(indices)
        return Gaussian.trusted(self.mean[..., kept], self.cov[..., kept, :][..., kept])

    def conditional(self, indices: Sequence[int], values: ArrayLike) -> "Gaussian":
        """Return the Gaussian of the other variables, given that those at the K `indices` equal `values` (..., K).

        Its covariance is the Schur complement Σ₁₁ − Σ₁₂ Σ₂₂⁻¹ Σ₂₁, whatever the values.
        Values that a singular Σ rules out raise a ValueError.
        """
        given, values = np.arange(self.size)[list(indices)], checks.numbers("values", values, 1)
        if values.shape[-1] != len(given):
            raise ValueError(f"values must have shape (..., {len(given)}), one for each index, not {values.shape}")
        others = np.setdiff1d(np.arange(self.size), given)
        known, rest = self.marginal(given.tolist()), self.marginal(others.tolist())
        root, whitener = factor(known.cov)
        difference = values - known.mean
        if np.isinf(log_density_by_root(values, difference, root, whitener)).any():
            raise ValueError("values are impossible: cov is singular, and they break a relation that it fixes")
        cross = matmul(self.cov[..., others, :][..., given], whitener.mT)  # Σ₁₂ Σ₂₂^−½
        mean = rest.mean + matvec(cross, matvec(whitener, difference))
        return Gaussian.trusted(mean, unexplained(rest.cov, cross)).broadcast(mean.shape[:-1])

    def product(self, other: "Gaussian") -> tuple["Gaussian", Array]:
        """N(x; a, A) N(x; b, B) = κ N(x; c, C). Returns N(c, C) and log κ = log N(b; a, A + B)."""
        if other.size != self.size:
            raise ValueError(f"other must have {self.size} dimensions, not {other.size}")
        # It is an update in which b is a measurement of x, with noise B.
        singular = bool((diagonal(cholesky(other.cov)) == 0).any())
        step, difference = reversal(self.cov, identity(self.size), other.cov, singular), other.mean - self.mean
        log_scale = log_density_by_root(other.mean, difference, step.innovation_root, step.whitener)
        if np.isinf(log_scale).any():
            raise ValueError("the product is impossible: both covariances are singular, and no point suits both")
        mean = self.mean + matvec(step.gain, difference)
        return Gaussian.trusted(mean, step.cov).broadcast(mean.shape[:-1]), log_scale

    def transform(self, matrix: ArrayLike, offset: ArrayLike = 0.0) -> "Gaussian":
        """Return the distribution N(Aμ + b, AΣAᵀ) of A x + b, for `matrix` A (..., M, D) and `offset` b (..., M)."""
        matrix = checks.numbers("matrix", matrix, 2)
        if matrix.shape[-1] != self.size:
            raise ValueError(f"matrix must have {self.size} columns, but has shape {matrix.shape}")
        mean = matvec(matrix, self.mean) + checks.numbers("offset", offset)
        return Gaussian.trusted(mean, sandwich(matrix, self.cov))

    def sample(self, count: int, seed: int | np.random.Generator | None = None) -> Array:
        """Draws μ + L z, (count, ..., D). One seed gives the same z whatever μ and Σ are."""
        white = np.random.default_rng(seed).standard_normal((count, *self.mean.shape))
        return self.mean + matvec(cholesky(self.cov), white)

    def ellipse(self, radius: float, points: int = 65) -> Array:
        """The closed contour at Mahalanobis distance `radius` of a 2-D Gaussian, (..., points, 2)."""
        if self.size != 2:
            raise ValueError(f"an ellipse needs 2 dimensions, but mean has {self.size}")
        angles = np.linspace(0, 2 * np.pi, points)
        circle = radius * np.stack([np.cos(angles), np.sin(angles)], -1)
        return self.mean[..., None, :] + circle @ cholesky(self.cov).mT

    def __repr__(self) -> str:
        return summary(self, "mean", "cov")


def log_density_by_root(x: Array, difference: Array, root: Array, whitener: Array) -> Array:
    """log N(x; μ, LLᵀ), from the `difference` x − μ (..., D), the root L and its inverse.

    x serves only to say how coarsely the difference was rounded.
    """
    white = matvec(whitener, difference)
    pivots = diagonal(root)
    determined = pivots == 0
    terms = white**2 + np.log(np.where(determined, 1, 2 * np.pi * pivots**2))
    if np.count_nonzero(determined):
        residual, deviation = difference - matvec(root, white), np.sqrt((root**2).sum(-1))
        terms = np.where(determined & ruled_out(residual, deviation, abs(x).max(-1, keepdims=True)), np.inf, terms)
    return -0.5 * terms.sum(-1)


def ruled_out(residual: Array, deviation: Array, size: Array) -> Mask:
    """Whether a determined variable misses its value by more than the rounding of its deviation and its size."""
    return abs(residual) > 1e-6 * deviation + 1e-9 * size + 1e-300


def radius_holding(probability: float, size: int) -> float:
    """The Mahalanobis radius that holds `probability` in `size` dimensions: a root of a χ² quantile."""
    if not 0 <= probability < 1:
        raise ValueError(f"probability must be from 0 to below 1, not {probability}")
    return float(np.sqrt(2 * gammaincinv(size / 2, probability)))


def probability_within(radius: float, size: int) -> float:
    """The probability inside a Mahalanobis `radius`, in `size` dimensions. In 2-D it is 1 − exp(−r²/2)."""
    return float(gammainc(size / 2, radius**2 / 2))


def covariance_2d(s1: float, s2: float, rho: float) -> Array:
    """Σ = [[s₁², ρs₁s₂], [ρs₁s₂, s₂²]], (2, 2), from standard deviations and a correlation."""
    return np.array([[s1 * s1, rho * s1 * s2], [rho * s1 * s2, s2 * s2]])
