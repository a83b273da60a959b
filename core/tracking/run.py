"""What a filter returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.batch import Array, Mask
from core.conditional import LinearGaussian, cut_loose, predict
from core.gaussian import LOG_2PI, Gaussian


@dataclass(frozen=True, eq=False)
class FilterRun:
    """A filter's results. With many runs, every array has one more leading axis.

    What follows from the fields is worked out when it is first read, for all steps at once.
    """

    initial: Gaussian
    transition: LinearGaussian  # as linearised, for the smoother
    xs: Array  # (T, M): the data
    filtered: Gaussian  # p(w_t | x_1…t): mean (T, D), cov (T, D, D)
    residuals: Gaussian  # each x_t minus its prediction, and their covariance; see `innovations`

    @cached_property
    def predicted(self) -> Gaussian:
        """p(w_t | x_1…t−1): mean (T, D), cov (T, D, D)."""
        with np.errstate(all="ignore"):
            return predictions(self.initial, self.transition, self.filtered)

    @cached_property
    def innovations(self) -> Array:
        """x_t minus its prediction, (T, M); NaN where missing."""
        return np.where(np.isnan(self.xs), np.nan, self.residuals.mean)

    @cached_property
    def innovation_cov(self) -> Array:
        """Their covariance S, (T, M, M); a missing coordinate has a row of the identity."""
        return cut_loose(self.residuals.cov, ~np.isnan(self.xs))

    @cached_property
    def log_likelihoods(self) -> Array:
        """log p(x_t | x_1…t−1), (T,)."""
        with np.errstate(all="ignore"):
            return log_evidence(self.xs, self.residuals.mean, self.innovation_cov)

    @property
    def log_likelihood(self) -> Array:
        """log p(x_1…T): a number, or one for each run."""
        return self.log_likelihoods.sum(-1)

    @property
    def diverged(self) -> Mask:
        """Whether the estimate stopped being finite. From that step on it holds NaN."""
        finite = np.isfinite(self.filtered.mean).all(-1) & np.isfinite(self.filtered.cov).all((-2, -1))
        return np.logical_not(finite.all(-1))


def predictions(initial: Gaussian, transition: LinearGaussian, filtered: Gaussian) -> Gaussian:
    """`initial`, and then each of the `filtered` states but the last, moved one step on."""
    mean, cov = np.empty_like(filtered.mean), np.empty_like(filtered.cov)
    later = predict(filtered[..., :-1], transition)
    mean[..., 0, :], cov[..., 0, :, :] = initial.mean, initial.cov
    mean[..., 1:, :], cov[..., 1:, :, :] = later.mean, later.cov
    return Gaussian.trusted(mean, cov)


def log_evidence(x: Array, innovation: Array, innovation_cov: Array) -> Array:
    """log N(innovation; 0, S) over the coordinates of x that are not missing."""
    missing = np.isnan(x)
    x = np.where(missing, 0, x)
    # Centred on x, not 0, so that a noise-free prediction may miss by x's own rounding.
    expected = Gaussian.trusted(x - innovation, innovation_cov)
    return expected.log_density(x) + 0.5 * LOG_2PI * missing.sum(-1)
