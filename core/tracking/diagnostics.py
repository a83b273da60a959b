"""How good an estimate is, and whether it knows how good it is."""

import numpy as np
from scipy.special import gammaincinv

from core.batch import Array, matvec
from core.gaussian import Gaussian, radius_holding
from core.tracking.run import FilterRun


def rmse(estimate: Gaussian, truth: Array) -> Array:
    """The root of the mean, over time, of the squared distance from the truth (..., T, D)."""
    return np.sqrt(((estimate.mean - truth) ** 2).sum(-1).mean(-1))


def nees(estimate: Gaussian, truth: Array) -> Array:
    """The normalised estimation error squared, (..., T). A consistent estimate has χ² with D degrees."""
    return estimate.squared_distance(truth)


def coverage(estimate: Gaussian, truth: Array, probability: float = 0.95) -> Array:
    """The share of steps at which the truth lies in the region that claims `probability`."""
    return (nees(estimate, truth) <= radius_holding(probability, estimate.size) ** 2).mean(-1)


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
