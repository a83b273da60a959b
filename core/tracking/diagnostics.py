"""The error of an estimate, and whether its covariance is consistent with that error.

An `estimate` has a mean (..., T, D), and `truth` holds the true states (..., T, D). If D is 1, that axis of `truth` may
be left out. Steps at which the truth is missing do not count in a mean over time.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincinv

from core import checks
from core.batch import Array, matvec
from core.gaussian import Gaussian, radius_holding
from core.tracking.run import FilterRun


def rmse(estimate: Gaussian, truth: ArrayLike) -> Array:
    """Return the root mean squared error √(mean_t ‖μ_t − truth_t‖²): a number, or one for each run."""
    states = _true_states(estimate, truth)
    return np.sqrt(_mean_over_time(((estimate.mean - states) ** 2).sum(-1), states))


def nees(estimate: Gaussian, truth: ArrayLike) -> Array:
    """Return the normalised estimation error squared, (..., T). It is χ² with D degrees of freedom if consistent."""
    return estimate.squared_distance(_true_states(estimate, truth))


def coverage(estimate: Gaussian, truth: ArrayLike, probability: float = 0.95) -> Array:
    """Return the share of steps at which the truth lies in the ellipsoid that holds `probability`, for each run."""
    states = _true_states(estimate, truth)
    inside = estimate.squared_distance(states) <= radius_holding(probability, estimate.size) ** 2
    return _mean_over_time(inside, states)


def standardized_innovations(run: FilterRun) -> Array:
    """S^−½ (x − x̂), (..., T, M): independent N(0, 1) if the model is right, and NaN where missing."""
    missing = np.isnan(run.innovations)
    white = matvec(run.innovation_factors[1], np.where(missing, 0, run.innovations))
    return np.where(missing, np.nan, white)


def chi2_band(degrees: int, count: int, probability: float = 0.95) -> tuple[float, float]:
    """The central interval for the mean of `count` independent χ² values with `degrees` degrees."""
    tail = (1 - probability) / 2
    low, high = 2 * gammaincinv(degrees * count / 2, [tail, 1 - tail]) / count
    return float(low), float(high)


def _true_states(estimate: Gaussian, truth: ArrayLike) -> Array:
    states = checks.as_array("truth", truth)
    if estimate.size == 1 and states.shape == estimate.mean.shape[:-1]:
        states = states[..., None]
    states = checks.points("truth", states, estimate.size)
    checks.common_batch(estimate=estimate.mean.shape[:-1], truth=states.shape[:-1])
    return states


def _mean_over_time(values: Array, truth: Array) -> Array:
    """The mean of `values` (..., T) over the steps at which the truth is known; NaN if there are none."""
    known = np.broadcast_to(~np.isnan(truth).any(-1), values.shape)
    with np.errstate(invalid="ignore"):
        return np.where(known, values, 0).sum(-1) / known.sum(-1)
