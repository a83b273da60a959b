"""Covariances that are singular up to rounding, and values that they rule out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import Gaussian, LinearGaussian, gp, simulate, update
from core.linalg import factor
from tests.core.oracle import random_cov, unit_model

GRID = np.linspace(0, 5, 100)
SMOOTH = Gaussian(np.zeros(100), gp.Bell()(GRID))


def test_draws_of_a_smooth_process_have_its_deviation():
    assert_allclose(SMOOTH.sample(4000, 0).std(0), 1, atol=0.05)
    states, _ = simulate(unit_model(100, transition=LinearGaussian(0 * SMOOTH.cov, SMOOTH.cov)), 4000, 0)
    assert_allclose(states.std(0), 1, atol=0.05)


def test_its_own_draws_are_typical():
    draws, rank = SMOOTH.sample(500, 0), np.count_nonzero(factor(SMOOTH.cov)[0].diagonal())
    assert SMOOTH.squared_distance(draws).mean() == pytest.approx(rank, rel=0.05)
    assert np.isfinite(SMOOTH.log_density(draws)).all()
    assert SMOOTH.log_density(np.sign(GRID - 2)) == -np.inf


def test_ordinary_draws_use_the_cholesky_root():
    cov = random_cov(np.random.default_rng(0), 6)
    white = np.random.default_rng(1).standard_normal((5, 6))
    assert_allclose(Gaussian(np.zeros(6), cov).sample(5, 1), white @ np.linalg.cholesky(cov).T, atol=1e-14)


@pytest.mark.parametrize("seed", range(12))
def test_a_root_reproduces_its_matrix_in_any_units(seed):
    rng = np.random.default_rng(seed)
    points, units = np.sort(rng.uniform(0, rng.uniform(0.1, 9), 40)), 10 ** rng.uniform(-6, 6, 40)
    covs = np.stack([gp.Bell()(points), random_cov(rng, 40, rank=1 + 3 * seed), np.eye(40)])
    for root in (factor(covs * np.outer(units, units))[0], [factor(cov * np.outer(units, units))[0] for cov in covs]):
        root = np.array(root) / units[:, None]
        assert_allclose(root @ root.mT, covs, atol=1e-11)


def test_conditioning_on_close_points():
    known = np.arange(50) * 0.2
    prior = gp.prior(gp.Bell(), np.append(known, [5.1, 14]))
    exactly = LinearGaussian(np.eye(50, 52), np.zeros((50, 50)))
    faintly = LinearGaussian(np.eye(50, 52), 1e-20 * np.eye(50))
    for found in (
        prior.conditional(range(50), np.sin(known)),
        update(prior, exactly, np.sin(known)).marginal([50, 51]),
        update(prior, faintly, np.sin(known)).marginal([50, 51]),
    ):
        assert found.mean[0] == pytest.approx(np.sin(5.1), abs=1e-6)
        assert found.deviation[0] < 1e-6 and 0.9 < found.deviation[1] <= 1


def test_a_product_with_a_smooth_process():
    noisy = Gaussian(np.sin(GRID), 0.01 * np.eye(100))
    gain = np.linalg.solve(SMOOTH.cov + noisy.cov, SMOOTH.cov).T
    for product, log_scale in (SMOOTH.product(noisy), noisy.product(SMOOTH)):
        assert_allclose(product.mean, gain @ noisy.mean, atol=1e-9)
        assert_allclose(product.cov, gain @ noisy.cov, atol=1e-9)
        assert log_scale == pytest.approx(Gaussian(SMOOTH.mean, SMOOTH.cov + noisy.cov).log_density(noisy.mean))
    assert_allclose(SMOOTH.product(Gaussian(noisy.mean, SMOOTH.cov))[0].mean, noisy.mean / 2, atol=1e-5)


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_impossible_values_are_refused(scale):
    same = Gaussian(np.zeros(3), np.full((3, 3), scale**2))
    exactly = LinearGaussian(np.eye(2, 3), np.zeros((2, 2)))
    assert_allclose(same.conditional([0, 1], [scale, scale]).mean, scale)
    assert_allclose(update(same, exactly, [scale, np.nan]).mean, scale)
    with pytest.raises(ValueError, match="values are impossible"):
        same.conditional([0, 1], [scale, 5 * scale])
    with pytest.raises(ValueError, match="x is impossible"):
        update(same, exactly, [scale, 5 * scale])


def test_exact_sensors_that_disagree_are_refused_however_wide_the_prior():
    twice = LinearGaussian([[1], [1]], np.zeros((2, 2)))
    assert update(Gaussian(0, 1e30), twice, [3, 3]).mean == pytest.approx(3)
    with pytest.raises(ValueError, match="impossible"):
        update(Gaussian(0, 1e30), twice, [1, 3])
    with pytest.raises(ValueError, match="impossible"):
        Gaussian(1, 0).product(Gaussian(2, 0))
