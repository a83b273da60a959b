"""What a filter returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.batch import Array, Mask, allocate, matmul, matvec
from core.conditional import identity_where_missing
from core.gaussian import LOG_2PI, Gaussian, log_density_by_root
from core.roots import RootConditional, RootGaussian, multiply, triangular_inverse, triangularize
from core.tracking.kalman import Update


class FilterRun(ABC):
    """A filter's results, for T steps, D states and M measured values.

    With many runs, every array has one more leading axis. What follows from the filtered states is
    worked out when it is first read, for all steps at once.
    """

    xs: Array  # (T, M): the data
    filtered: Gaussian  # p(w_t | x_1…t): mean (T, D), cov (T, D, D)

    @property
    @abstractmethod
    def predicted(self) -> Gaussian:
        """p(w_t | x_1…t−1): mean (T, D), cov (T, D, D)."""

    @property
    @abstractmethod
    def gain(self) -> Array:
        """The Kalman gain K = Σ₊ΦᵀS⁻¹, (T, D, M). A missing value has a column of zeros."""

    @property
    @abstractmethod
    def innovations(self) -> Array:
        """x_t minus its prediction, (T, M); NaN where missing."""

    @property
    @abstractmethod
    def innovation_cov(self) -> Array:
        """Their covariance S, (T, M, M); a missing coordinate has a row of the identity."""

    @property
    @abstractmethod
    def innovation_factors(self) -> tuple[Array, Array]:
        """The lower triangular root of `innovation_cov` and its inverse, each (T, M, M)."""

    @abstractmethod
    def smoothed(self, lag: int | None) -> Gaussian:
        """Return what `smooth(run, lag)` does: mean (T, D), cov (T, D, D)."""

    @abstractmethod
    def smoothed_pairs(self) -> tuple[Gaussian, Array]:
        """The smoothed states, and Cov(w_{t+1}, w_t | x_1…T) of shape (T − 1, D, D), which EM needs."""

    @cached_property
    def log_likelihoods(self) -> Array:
        """log p(x_t | x_1…t−1), (T,)."""
        missing = np.isnan(self.xs)
        innovations = np.where(missing, 0, self.innovations)
        # A noise-free prediction may miss by the rounding of the largest value, also where the series crosses zero.
        xs = np.where(missing, 0, abs(self.xs)).max(-2, keepdims=True)
        with np.errstate(all="ignore"):
            return log_density_by_root(xs, innovations, *self.innovation_factors) + 0.5 * LOG_2PI * missing.sum(-1)

    @property
    def log_likelihood(self) -> Array:
        """log p(x_1…T): a number, or one for each run."""
        return self.log_likelihoods.sum(-1)

    @property
    def diverged(self) -> Mask:
        """Whether the estimate stopped being finite. From that step on it holds NaN."""
        finite = np.isfinite(self.filtered.mean).all(-1) & np.isfinite(self.filtered.cov).all((-2, -1))
        return np.logical_not(finite.all(-1))

    def __repr__(self) -> str:
        *batch, steps, size = self.filtered.mean.shape
        sizes = f"steps={steps}, states={size}, measured={self.xs.shape[-1]}, missing={np.isnan(self.xs).sum()}"
        if batch:
            return f"FilterRun(runs={np.prod(batch)}, {sizes}, diverged={self.diverged.sum()})"
        last = self.filtered[-1]
        mean, deviation = (np.array2string(part, precision=4, threshold=12) for part in (last.mean, last.deviation))
        return (
            f"FilterRun({sizes}, log_likelihood={self.log_likelihood:.6g})\n  last mean {mean}\n  last sd   {deviation}"
        )


class History(NamedTuple):
    """The square-root filter's `Update`s, with a time axis."""

    predicted: Gaussian
    innovation: RootGaussian
    gain: Array
    filtered: RootGaussian
    backward: RootConditional

    @staticmethod
    def empty(xs: Array, size: int) -> "History":
        """Empty arrays for the steps of xs (..., T, M), with `size` states."""
        outputs = xs.shape[-1]
        batch, vector, matrix = xs.shape[:-1], (size,), (size, size)
        return History(
            predicted=Gaussian.trusted(*allocate(batch, [vector, matrix])),
            innovation=RootGaussian(*allocate(batch, [(outputs,), (outputs, outputs)])),
            gain=np.empty((*batch, size, outputs), order="F"),
            filtered=RootGaussian(*allocate(batch, [vector, matrix])),
            backward=RootConditional(*allocate(batch, [matrix, matrix, vector])),
        )

    def put(self, time: int | slice, update: Update) -> None:
        """Write one step, or a batch of steps."""
        self.predicted.mean[..., time, :] = update.predicted.mean
        self.predicted.cov[..., time, :, :] = update.predicted.cov
        self.innovation.put(time, update.innovation)
        self.gain[..., time, :, :] = update.gain
        self.filtered.put(time, update.filtered)
        self.backward.put(time, update.backward)


class RootRun(FilterRun):
    """A run of the square-root filter. `smoother` is `kalman.smooth_whitened`, or a quicker way to the same."""

    def __init__(
        self, xs: Array, history: History, smoother: Callable[[RootConditional, int | None], RootGaussian]
    ) -> None:
        self.xs, self.history, self.smoother = xs, history, smoother
        self.filtered = Gaussian.trusted(history.filtered.mean, history.filtered.cov)

    @property
    def predicted(self) -> Gaussian:
        return self.history.predicted

    @property
    def gain(self) -> Array:
        return self.history.gain

    @cached_property
    def innovations(self) -> Array:
        return np.where(np.isnan(self.xs), np.nan, self.history.innovation.mean)

    @cached_property
    def innovation_cov(self) -> Array:
        return identity_where_missing(self.history.innovation.cov, ~np.isnan(self.xs))

    @cached_property
    def innovation_factors(self) -> tuple[Array, Array]:
        root = identity_where_missing(triangularize(self.history.innovation.root), ~np.isnan(self.xs))
        return root, triangular_inverse(root)

    def smoothed(self, lag: int | None) -> Gaussian:
        if lag is not None and lag >= self.xs.shape[-2] - 1:
            lag = None
        return self.states(self.smoother(self.history.backward, lag))

    def smoothed_pairs(self) -> tuple[Gaussian, Array]:
        whitened = self.smoother(self.history.backward, None)
        return self.states(whitened), self.cross_covariances(whitened)

    def states(self, whitened: RootGaussian) -> Gaussian:
        """w_t = μ_t + L_t z_t, from the smoothed z_t in `whitened`."""
        mean, root = self.history.filtered
        states = RootGaussian(mean + matvec(root, whitened.mean), multiply(root, whitened.root))
        return Gaussian.trusted(states.mean, states.cov)

    def cross_covariances(self, whitened: RootGaussian) -> Array:
        """Cov(w_{t+1}, w_t) = L_{t+1} Cov(z_{t+1}) Aᵀ L_tᵀ, (T − 1, D, D), from the smoothed z_t in `whitened`."""
        filtered, later = self.history.filtered, slice(1, None)
        later_root = whitened.at(later).root
        earlier = multiply(filtered.at(slice(-1)).root, multiply(self.history.backward.at(later).matrix, later_root))
        return matmul(multiply(filtered.at(later).root, later_root), earlier.mT)


def log_evidence(x: Array, innovation: Array, innovation_cov: Array) -> Array:
    """Return log N(innovation; 0, S), (...), over the values of x (..., M) that are not missing.

    `innovation` (..., M) is 0 where x is missing, and S (..., M, M) has rows of the identity there.
    """
    missing = np.isnan(x)
    x = np.where(missing, 0, x)
    # Centred on x, not 0, so that a noise-free prediction may miss by x's own rounding.
    expected = Gaussian.trusted(x - innovation, innovation_cov)
    return expected.log_density(x) + 0.5 * LOG_2PI * missing.sum(-1)
