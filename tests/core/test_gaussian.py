import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from core import (
    Gaussian,
    LinearGaussian,
    Mixture,
    covariance_2d,
    probability_within,
    radius_holding,
    reverse,
    update,
)
from core.linalg import factor, inverse, schur
from tests.core.oracle import random_cov


@pytest.fixture(params=range(6))
def case(request):
    rng = np.random.default_rng(request.param)
    size = 2 + request.param % 3
    return Gaussian(rng.normal(size=size), random_cov(rng, size)), rng.normal(size=(7, size)), rng


def test_density_and_canonical_form_match_scipy(case):
    gaussian, points, _ = case
    expected = multivariate_normal(gaussian.mean, gaussian.cov).logpdf(points)
    assert_allclose(gaussian.log_density(points), expected)
    precision, information, log_scale = gaussian.canonical()
    assert_allclose(-0.5 * ((points @ precision) * points).sum(1) + points @ information + log_scale, expected)


def test_joint_is_marginal_times_conditional(case):
    gaussian, points, _ = case
    x = points[0]
    parts = gaussian.marginal([0]).log_density(x[:1]) + gaussian.conditional([0], x[:1]).log_density(x[1:])
    assert_allclose(parts, gaussian.log_density(x))


def test_product_with_its_constant(case):
    first, points, rng = case
    second = Gaussian(points[0], random_cov(rng, first.size))
    product, log_constant = first.product(second)
    assert_allclose(product.log_density(points) + log_constant, first.log_density(points) + second.log_density(points))


def test_reversal_keeps_the_joint_and_equals_the_information_form(case):
    prior, points, rng = case
    look, noise, bias = rng.normal(size=(1, prior.size)), np.array([[0.3]]), np.array([0.7])
    marginal, backward = reverse(prior, LinearGaussian(look, noise, bias))
    w, x = points[0], np.array([0.2])
    forwards = prior.log_density(w) + Gaussian(look @ w + bias, noise).log_density(x)
    assert_allclose(marginal.log_density(x) + Gaussian(backward.function(x), backward.cov).log_density(w), forwards)
    posterior = update(prior, LinearGaussian(look, noise, bias), x)
    assert_allclose(posterior.cov, np.linalg.inv(look.T @ look / 0.3 + np.linalg.inv(prior.cov)))


def test_change_of_variable(case):
    gaussian, points, rng = case
    matrix = rng.normal(size=(gaussian.size, gaussian.size))
    moved = gaussian.transform(matrix, 2.0).log_density(points @ matrix.T + 2)
    assert_allclose(moved + np.linalg.slogdet(matrix)[1], gaussian.log_density(points))


def test_schur_has_plus_b_in_the_covariance_and_minus_b_in_its_inverse():
    cov = covariance_2d(1.5, 0.5, 0.8)
    slope, complement, shear, scale = schur(cov)
    assert_allclose([slope.item(), complement.item()], [0.6 / 0.25, 2.25 * (1 - 0.64)])
    assert_allclose(shear @ scale @ shear.T, cov)
    back = np.array([[1, -slope.item()], [0, 1]])
    assert_allclose(back.T @ np.linalg.inv(scale) @ back, np.linalg.inv(cov))


def test_regions_hold_the_published_probabilities():
    assert_allclose([probability_within(1, 2), probability_within(2, 2)], [0.3935, 0.8647], atol=5e-5)
    assert_allclose([radius_holding(0.95, 2), radius_holding(0.95, 1)], [2.4477, 1.96], atol=5e-5)
    gaussian = Gaussian([1, 2], covariance_2d(2, 0.3, -0.9))
    assert_allclose(gaussian.squared_distance(gaussian.ellipse(2)), 4)
    assert (gaussian.squared_distance(gaussian.sample(20_000, 0)) < 4).mean() == pytest.approx(0.8647, abs=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_singular_matrices_factor_alike_in_any_units(seed):
    rng = np.random.default_rng(seed)
    cov, units = random_cov(rng, 5, rank=1 + seed % 5), 2.0 ** rng.integers(-40, 40, 5)
    root = factor(cov)[0]
    assert_allclose(root @ root.T, cov, atol=1e-9)
    assert_allclose(factor(cov * np.outer(units, units))[0] / units[:, None], root, atol=1e-9)
    assert_allclose(factor(np.stack([cov, cov]))[0][1], root, atol=1e-5)


def test_singular_density_and_inverse():
    line = Gaussian([0, 0], [[1, 2], [2, 4]])
    assert line.log_density([1, 2]) == pytest.approx(-0.5 - 0.5 * np.log(2 * np.pi))
    assert line.log_density([1, 3]) == -np.inf
    assert_allclose(line.cov @ inverse(line.cov) @ line.cov, line.cov)


def test_mixture_moments():
    mixture = Mixture([0.25, 0.75], Gaussian([[-3], [1]], [[[1]], [[2]]]))
    assert_allclose([mixture.collapse().mean.item(), mixture.collapse().cov.item()], [0, 4.75])
    grid = np.linspace(-15, 15, 3001)
    assert np.trapezoid(mixture.density(grid[:, None]) * grid**2, grid) == pytest.approx(4.75)


def test_inputs_are_copied():
    mean = np.zeros(2)
    gaussian = Gaussian(mean, np.eye(2))
    mean[0] = 5
    assert gaussian.mean[0] == 0
