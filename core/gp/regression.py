"""Gaussian-process regression: y_i ~ N(f(x_i), R), with f ~ GP(0, K)."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dtrtri

from core import checks
from core.batch import Array
from core.gaussian import LOG_2PI, Gaussian
from core.gp.kernels import AllPairs, Kernel, Pairs, as_points
from core.linalg import large_cholesky, symmetric_root

DENSE_LIMIT = 10_000  # points; the matrix then takes 800 MB


class Prediction(NamedTuple):
    """Means and variances, each (N,)."""

    mean: Array
    variance: Array


def check_data(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """x as (N, D) and y as (N,)."""
    points, values = as_points("x", x), checks.numbers("y", y, 1)
    if values.shape != (len(points),):
        raise ValueError(f"y must have shape ({len(points)},) to match x, not {values.shape}")
    return points, values


class Posterior(ABC):
    """f given the data. With A = Σ + RI, log p(y) = −½ yᵀA⁻¹y − ½ log|A| − (N/2) log 2π."""

    misfit: float  # yᵀA⁻¹y
    log_determinant: float  # log|A|
    count: int  # N, less any noise-free points that the others determine

    def __init__(self, kernel: Kernel, x: ArrayLike, y: ArrayLike, noise: float) -> None:
        if not isinstance(kernel, Kernel):
            raise ValueError("kernel must be a Kernel, such as gp.Bell()")
        self.kernel, self.noise = kernel, checks.positive("noise", noise, or_zero=True)
        self.x, self.y = check_data(x, y)

    @property
    def log_marginal_likelihood(self) -> float:
        """log p(y | x)."""
        return -0.5 * (self.misfit + self.log_determinant + self.count * LOG_2PI)

    @abstractmethod
    def predict(self, x_new: ArrayLike) -> Prediction:
        """Of f: mean kᵀA⁻¹y and variance K(x, x) − kᵀA⁻¹k. Add `noise` to the variance for y."""

    @abstractmethod
    def leave_one_out(self) -> Prediction:
        """Each y_i as predicted from all the others, noise included."""

    def _new_points(self, x_new: ArrayLike) -> Array:
        points = as_points("x_new", x_new)
        if points.shape[1] != self.x.shape[1]:
            raise ValueError(f"x_new must have shape (N, {self.x.shape[1]}) to match x, not {np.shape(x_new)}")
        return points


class DensePosterior(Posterior):
    """Any kernel in any dimension, by one Cholesky factorisation: O(N³) time and O(N²) memory."""

    def __init__(self, kernel: Kernel, x: ArrayLike, y: ArrayLike, noise: float) -> None:
        super().__init__(kernel, x, y, noise)
        if len(self.y) > DENSE_LIMIT:
            raise ValueError(
                f"x has {len(self.y):,} points, over the dense limit of {DENSE_LIMIT:,}. "
                "In 1-D, the Laplacian and Matérn kernels have no limit."
            )
        cov = kernel.on(AllPairs(self.x, self.x))
        cov.flat[:: len(cov) + 1] += self.noise
        self._root, self._kept = large_cholesky(cov)
        self._white = self._whiten(self.y[self._kept])
        self.count = len(self._white)
        self.misfit = float(self._white @ self._white)
        self.log_determinant = 2 * float(np.log(self._root.diagonal()).sum())
        if self.count < len(self.y):
            miss = abs(self.predict(self.x).mean - self.y)
            if miss.max() > 1e-4 * abs(self.y).max() + 10 * np.sqrt(self.noise):
                raise ValueError(
                    f"noise = {self.noise:g} is too small for these data: points that this kernel cannot "
                    "tell apart have different y"
                )

    def _whiten(self, values: Array) -> Array:
        return solve_triangular(self._root, values, lower=True, check_finite=False)

    def _explained(self, points: Array) -> Array:
        """L⁻¹k for each point, (N, M)."""
        return self._whiten(self.kernel.on(AllPairs(points, self.x[self._kept])).T)

    def predict(self, x_new: ArrayLike) -> Prediction:
        points = self._new_points(x_new)
        means, variances = [], []
        for part in np.array_split(points, 1 + len(points) // 2048):  # bounds the memory
            explained = self._explained(part)
            means.append(self._white @ explained)
            variances.append(self.kernel.on(Pairs(part, part)) - np.einsum("nm,nm->m", explained, explained))
        return Prediction(np.concatenate(means), np.concatenate(variances).clip(0))

    def joint(self, x_new: ArrayLike) -> Gaussian:
        """The joint distribution of f at all of `x_new`."""
        points = self._new_points(x_new)
        explained = self._explained(points)
        return Gaussian.trusted(self._white @ explained, self.kernel(points) - explained.T @ explained)

    @cached_property
    def _inverse_root(self) -> Array:
        return dtrtri(self._root, 1)[0]

    def leave_one_out(self) -> Prediction:
        """Mean y_i − [A⁻¹y]_i / [A⁻¹]_ii and variance 1 / [A⁻¹]_ii."""
        if self.count < len(self.y):
            raise ValueError("noise must be larger for leave-one-out: some points determine others")
        mean, variance = np.empty((2, self.count))
        variance[self._kept] = 1 / (self._inverse_root**2).sum(0)
        mean[self._kept] = self.y[self._kept] - self._white @ self._inverse_root * variance[self._kept]
        return Prediction(mean, variance)


def prior(kernel: Kernel, x: ArrayLike) -> Gaussian:
    """The joint distribution of f at x, before any data."""
    cov = kernel(x)
    return Gaussian.trusted(np.zeros(len(cov)), cov)


def sample_paths(joint: Gaussian, count: int, seed: int | None = None, phases: ArrayLike = 0.0) -> Array:
    """Functions μ + Σ^½ (z cos φ + z′ sin φ), of shape (*phases.shape, count, N).

    Every phase φ gives exact draws, so sweeping it moves them smoothly round a loop. With one seed
    they also change continuously with Σ.
    """
    white = np.random.default_rng(seed).standard_normal((count, 2, joint.size))
    first, second = (white @ symmetric_root(joint.cov)).swapaxes(0, 1)
    angle = np.asarray(phases, dtype=float)[..., None, None]
    return joint.mean + first * np.cos(angle) + second * np.sin(angle)
