"""Gaussian-process regression: y_i ~ N(f(x_i), R), with f ~ GP(m, K). The constant m is 0 unless it is given."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dtrtri

from core import checks
from core.batch import Array
from core.gaussian import LOG_2PI, Gaussian
from core.gp.kernels import AllPairs, Kernel, Pairs, as_points
from core.gp.markov import state_space
from core.linalg import large_cholesky, symmetric_root
from core.summary import summary
from core.tracking import fast
from core.tracking.linearize import Taylor
from core.tracking.run import FilterRun

DENSE_LIMIT = 10_000  # points; the matrix then takes 800 MB
LONG = 500  # points; from about here the state-space form is the faster


class Prediction(NamedTuple):
    """Means and variances, each (N,)."""

    mean: Array
    variance: Array

    def __repr__(self) -> str:
        return summary(self, "mean", "variance")


def check_data(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """x as (N, D) and y as (N,), without the rows where y is missing. A y of one column serves too."""
    points, values = as_points("x", x, missing=True), checks.numbers("y", y, 1, missing=True)
    if values.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(f"y must have shape ({len(points)},) to match x, not {values.shape}")
    seen = ~np.isnan(values.ravel())
    if not seen.any():
        raise ValueError("y holds no measurement: every value is missing")
    return as_points("x", points[seen]), values.ravel()[seen]


class DistinctInputs(NamedTuple):
    """The distinct inputs, sorted. n measurements at one input are equivalent to their mean, with noise R/n."""

    x: Array  # (S, D)
    y: Array  # (S,): the mean there
    repeats: Array  # (S,): n
    of_row: Array  # (N,): the index of each measurement's input

    @classmethod
    def of(cls, x: Array, y: Array) -> "DistinctInputs":
        """For x (N, D) and y (N,)."""
        order = np.lexsort(x.T)
        is_new = np.append(True, np.diff(x[order], axis=0).any(1))
        first, of_row = order[is_new], np.empty_like(order)
        of_row[order] = is_new.cumsum() - 1
        repeats = np.bincount(of_row)
        # Taken from the first of them, the mean of equal values has no rounding.
        return cls(x[first], y[first] + np.bincount(of_row, y - y[first][of_row]) / repeats, repeats, of_row)


class Posterior(ABC):
    """f given the data. With A = Σ + RI, log p(y) = −½ yᵀA⁻¹y − ½ log|A| − (N/2) log 2π.

    In these formulas y stands for y − `mean`. A subclass is a solver: it works on the distinct inputs, and adds
    no method of its own.
    """

    quadratic_form: float  # yᵀA⁻¹y
    log_determinant: float  # log|A|
    count: int  # N, less any noise-free points that the others determine

    def __init__(self, kernel: Kernel, x: ArrayLike, y: ArrayLike, noise: float, mean: float = 0.0) -> None:
        if not isinstance(kernel, Kernel):
            raise ValueError("kernel must be a Kernel, such as gp.Bell()")
        self.kernel, self.noise = kernel, checks.positive("noise", noise, or_zero=True)
        self.mean = checks.number("mean", mean)
        self.x, self.y = check_data(x, y)
        self._distinct = distinct = DistinctInputs.of(self.x, self.y - self.mean)
        quadratic_form, log_determinant, count = self._solve()
        self._determined = count < len(distinct.y)

        # Repeated measurements also scatter about their mean, by the noise alone.
        scatter, extra = self.y - self.mean - distinct.y[distinct.of_row], len(self.y) - len(distinct.y)
        if self.noise == 0:
            self._check_residuals(scatter)
        elif extra:
            quadratic_form += float(scatter @ scatter) / self.noise
            log_determinant += extra * np.log(self.noise) + np.log(distinct.repeats).sum()
            count += extra
        self.quadratic_form, self.log_determinant, self.count = (
            float(quadratic_form),
            float(log_determinant),
            int(count),
        )

    @property
    def log_marginal_likelihood(self) -> float:
        """log p(y | x)."""
        return -0.5 * (self.quadratic_form + self.log_determinant + self.count * LOG_2PI)

    def predict(self, x_new: ArrayLike) -> Prediction:
        """Return the mean kᵀA⁻¹y and the variance K(x, x) − kᵀA⁻¹k of f, each (M,), at `x_new`, (M,) or (M, D).

        Add `noise` to the variance for that of y.
        """
        mean, variance = self._predict(self._new_points(x_new))
        return Prediction(self.mean + mean, variance)

    def joint(self, x_new: ArrayLike) -> Gaussian:
        """Return the joint Gaussian of f at `x_new`, (M,) or (M, D). Its cov is (M, M)."""
        centred = self._joint(self._new_points(x_new))
        return Gaussian.trusted(self.mean + centred.mean, centred.cov)

    def leave_one_out(self) -> Prediction:
        """Each of `self.y` as predicted from all the others, noise included: means and variances (N,).

        Its mean is y_i − [A⁻¹y]_i / [A⁻¹]_ii, and its variance 1 / [A⁻¹]_ii.
        """
        if self._determined:
            raise ValueError("noise must be larger for leave-one-out: some points determine others")
        distinct = self._distinct
        solved, precision = (part[distinct.of_row] for part in self._inverse_terms())
        # From distinct inputs to rows. Both terms are multiplied by R where an input is repeated, as R may be 0.
        repeats, scatter = distinct.repeats[distinct.of_row], self.y - self.mean - distinct.y[distinct.of_row]
        scale = np.where(repeats > 1, self.noise, 1)
        solved = scale * solved / repeats + scatter
        precision = scale * precision / repeats**2 + (1 - 1 / repeats)
        return Prediction(self.y - solved / precision, scale / precision)

    def filter(self, x_new: ArrayLike | None = None) -> tuple[FilterRun, Array]:
        """The Kalman filter of the state-space form, with a step for each distinct input of x and `x_new`.

        Also gives the step of each row of x, and then of `x_new`. The first state is f − `mean`.
        """
        if self.x.shape[1] != 1:
            raise ValueError("the state-space form needs 1-D x")
        distinct = self._distinct
        new = np.empty(0) if x_new is None else self._new_points(x_new)
        x, steps = np.unique(np.append(distinct.x, new), return_inverse=True)
        measured, y, repeats = steps[: len(distinct.y)], np.full(len(x), np.nan), np.ones(len(x))
        y[measured], repeats[measured] = distinct.y, distinct.repeats
        noise = self.noise / repeats if repeats.max() > 1 else self.noise
        parts = state_space(self.kernel, x, noise).linear_parts("a GP")
        # Close inputs leave little process noise between them, which costs the quickest way up to six digits.
        # On a short series the next way takes only milliseconds more, and keeps most of them.
        guess_tolerance = 1e-11 if len(x) <= LONG else None
        run = fast.kalman_filter(*parts, y[:, None], Taylor(), guess_tolerance=guess_tolerance)
        return run, np.append(measured[distinct.of_row], steps[len(distinct.y) :])

    def _new_points(self, x_new: ArrayLike) -> Array:
        points = as_points("x_new", x_new)
        if points.shape[1] != self.x.shape[1]:
            raise ValueError(f"x_new must have shape (N, {self.x.shape[1]}) to match x, not {np.shape(x_new)}")
        return points

    def _check_residuals(self, residuals: Array) -> None:
        """Raise unless the values that others determine agree with them."""
        if (abs(residuals) > 1e-4 * abs(self.y - self.mean).max() + 10 * np.sqrt(self.noise)).any():
            raise ValueError(
                f"noise = {self.noise:g} is too small for these data: points that this kernel cannot "
                "tell apart have different y"
            )

    @abstractmethod
    def _solve(self) -> tuple[float, float, int]:
        """yᵀA⁻¹y, log|A| and the number of distinct inputs that count."""

    @abstractmethod
    def _predict(self, points: Array) -> Prediction:
        """f − `mean` at each of the points (M, D)."""

    @abstractmethod
    def _joint(self, points: Array) -> Gaussian:
        """f − `mean` at all of them."""

    @abstractmethod
    def _inverse_terms(self) -> tuple[Array, Array]:
        """A⁻¹y and the diagonal of A⁻¹, for the distinct inputs."""

    def __repr__(self) -> str:
        return summary(self, "kernel", "noise", "mean", "count", "log_marginal_likelihood")


class DensePosterior(Posterior):
    """Any kernel in any dimension, by one Cholesky factorisation: O(N³) time and O(N²) memory."""

    def _solve(self) -> tuple[float, float, int]:
        if len(self.y) > DENSE_LIMIT:
            raise ValueError(
                f"x has {len(self.y):,} points, over the dense limit of {DENSE_LIMIT:,}. "
                "In 1-D, the Laplacian and Matérn kernels have no limit."
            )
        x, y, repeats, _ = self._distinct
        cov = self.kernel.on(AllPairs(x, x))
        cov.flat[:: len(cov) + 1] += self.noise / repeats
        self._root, self._kept = large_cholesky(cov)
        self._white = self._whiten(y[self._kept])
        if len(self._white) < len(y):
            self._check_residuals(self._predict(x).mean - y)
        return float(self._white @ self._white), 2 * np.log(self._root.diagonal()).sum(), len(self._white)

    def _whiten(self, values: Array) -> Array:
        return solve_triangular(self._root, values, lower=True, check_finite=False)

    def _explained(self, points: Array) -> Array:
        """L⁻¹k for each point, (N, M)."""
        return self._whiten(self.kernel.on(AllPairs(points, self._distinct.x[self._kept])).T)

    def _predict(self, points: Array) -> Prediction:
        means, variances = [], []
        for part in np.array_split(points, 1 + len(points) // 2048):  # bounds the memory
            explained = self._explained(part)
            means.append(self._white @ explained)
            variances.append(self.kernel.on(Pairs(part, part)) - np.einsum("nm,nm->m", explained, explained))
        return Prediction(np.concatenate(means), np.concatenate(variances).clip(0))

    def _joint(self, points: Array) -> Gaussian:
        explained = self._explained(points)
        return Gaussian.trusted(self._white @ explained, self.kernel(points) - explained.T @ explained)

    def _inverse_terms(self) -> tuple[Array, Array]:
        inverse_root = dtrtri(self._root, 1)[0]
        solved, precision = np.empty((2, len(self._white)))
        solved[self._kept], precision[self._kept] = self._white @ inverse_root, (inverse_root**2).sum(0)
        return solved, precision


def prior(kernel: Kernel, x: ArrayLike) -> Gaussian:
    """Return the joint Gaussian of f at x, (N,) or (N, D), before any data. Its cov is (N, N)."""
    cov = kernel(x)
    return Gaussian.trusted(np.zeros(len(cov)), cov)


def sample_paths(joint: Gaussian, count: int, seed: int | None = None, phases: ArrayLike = 0.0) -> Array:
    """Return `count` draws μ + Σ^½ (z cos φ + z′ sin φ) from `joint`, of shape (*phases.shape, count, N).

    Every phase φ gives exact draws, so sweeping it moves them smoothly round a loop. With one seed they also change
    continuously with Σ.
    """
    white = np.random.default_rng(seed).standard_normal((count, 2, joint.size))
    first, second = (white @ symmetric_root(joint.cov)).swapaxes(0, 1)
    angle = checks.numbers("phases", phases)[..., None, None]
    return joint.mean + first * np.cos(angle) + second * np.sin(angle)
