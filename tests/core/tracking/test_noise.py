"""The noise fit, against the exact likelihood of the series' differences."""

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from core import noise


def covariance(times, order):
    """Of Brownian motion, or of its integral, from 0."""
    low, high = np.minimum.outer(times, times), np.maximum.outer(times, times)
    return low if order == 1 else low**2 * (3 * high - low) / 6


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_it_maximises_the_likelihood_that_ignores_the_start(order, seed):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.exponential(1, 60) * (rng.random(60) > 0.1)) + 1
    motion, trend = covariance(times, order), np.vander(times, order)
    values = rng.multivariate_normal(trend @ rng.normal(0, 50, order), 0.3 * motion + np.eye(60))
    free = null_space(trend.T)

    def cost(logs):
        cov = free.T @ (np.exp(logs[0]) * motion + np.exp(logs[1]) * np.eye(60)) @ free
        return -multivariate_normal(cov=cov).logpdf(free.T @ values)

    series = noise.Series(times, values, order)
    fit = noise.fit_noise(series)
    best = minimize(cost, [-1, 0.5], method="Nelder-Mead", options={"xatol": 1e-6, "fatol": 1e-10})
    assert [fit.density, fit.noise] == pytest.approx(np.exp(best.x), rel=2e-3)

    # The smoother is kriging with an unknown start: its residual is Σ_m times the projected precision on x.
    projected = free @ np.linalg.inv(free.T @ (fit.density * motion + fit.noise * np.eye(60)) @ free) @ free.T
    track = noise.track(series, fit.density, fit.noise)
    np.testing.assert_allclose(track.smoothed.mean[:, 0], values - fit.noise * projected @ values, atol=1e-4)
    np.testing.assert_allclose(track.residuals, projected @ values / np.sqrt(projected.diagonal()), atol=1e-3)


def test_a_long_series_is_not_judged_by_its_sample():
    rng = np.random.default_rng(0)
    values = 0.003 * rng.standard_normal(40_000).cumsum() + rng.standard_normal(40_000)
    fit = noise.fit_noise(noise.Series(np.arange(40_000), values, 1))
    assert (fit.density**0.5, fit.noise) == pytest.approx((0.003, 1), rel=0.25)
