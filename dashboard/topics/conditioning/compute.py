"""The numbers of the conditioning page: a conditional, the Schur factorisation, and a product of Gaussians."""

from typing import NamedTuple

import numpy as np

from core import Gaussian, covariance_2d
from core.batch import Array
from core.linalg import Schur, schur
from dashboard.spec.page import Numbers
from dashboard.topics.conditioning.settings import Settings


def joint_of(settings: Settings) -> Gaussian:
    """The 2-D Gaussian that the sliders spell: the joint distribution, or in the product the prior."""
    return Gaussian([settings.mean1, settings.mean2], covariance_2d(settings.s1, settings.s2, settings.rho))


class Slice(NamedTuple):
    """A joint distribution, and what it says of x₁ before and after x₂ is observed."""

    joint: Gaussian  # p(x₁, x₂)
    marginal: Gaussian  # p(x₁)
    conditional: Gaussian  # p(x₁ | x₂)
    factors: Schur  # of the joint's covariance


def compute_slice(settings: Settings) -> Slice:
    """The marginal of x₁, and its conditional at x₂ = `settings.given`."""
    joint = joint_of(settings)
    return Slice(joint, joint.marginal([0]), joint.conditional([1], settings.given), schur(joint.cov))


def slice_columns(settings: Settings, result: Slice) -> Numbers:
    """The result as named columns of one number each. The slope is that of the conditional mean against x₂."""
    return {
        "marginal mean": result.marginal.mean,
        "marginal variance": result.marginal.cov,
        "conditional mean": result.conditional.mean,
        "conditional variance": result.conditional.cov,
        "slope": result.factors.slope,
    }


class Factorization(NamedTuple):
    """Σ or Σ⁻¹ as three matrices (2, 2), in the order in which they act on a vector."""

    first_shear: Array
    scale: Array
    second_shear: Array
    product: Array  # second_shear @ scale @ first_shear
    factors: Schur  # of Σ itself


def compute_factorization(settings: Settings) -> Factorization:
    """Σ = U D Uᵀ, or with `settings.inverse` Σ⁻¹ = U⁻ᵀ D⁻¹ U⁻¹. U = [1 b; 0 1] is a shear, and D is diagonal."""
    factors = schur(joint_of(settings).cov)
    if settings.inverse:
        first_shear = np.eye(2)
        first_shear[0, 1] -= factors.slope.item()  # a shear by −b undoes one by b
        scale = np.diag(1 / factors.scale.diagonal())
    else:
        first_shear = factors.shear.T
        scale = factors.scale
    second_shear = first_shear.T
    return Factorization(first_shear, scale, second_shear, second_shear @ scale @ first_shear, factors)


def factorization_columns(settings: Settings, result: Factorization) -> Numbers:
    """The result as named columns. Matrices are listed row by row."""
    return {
        "first shear": result.first_shear,
        "scale": result.scale,
        "second shear": result.second_shear,
        "product": result.product,
    }


class Product(NamedTuple):
    """prior × likelihood = κ × posterior, for three 2-D Gaussians."""

    prior: Gaussian
    likelihood: Gaussian
    posterior: Gaussian
    log_constant: Array  # log κ, one number


def compute_product(settings: Settings) -> Product:
    """The posterior after a noisy measurement of both coordinates: the Kalman update for Φ = I."""
    prior = joint_of(settings)
    noise_cov = covariance_2d(settings.noise1, settings.noise2, settings.noise_rho)
    likelihood = Gaussian([settings.x1, settings.x2], noise_cov)
    posterior, log_constant = prior.product(likelihood)
    return Product(prior, likelihood, posterior, log_constant)


def product_columns(settings: Settings, result: Product) -> Numbers:
    """The result as named columns: the posterior, with its covariance row by row, and log κ."""
    return {
        "posterior mean": result.posterior.mean,
        "posterior covariance": result.posterior.cov,
        "log constant": result.log_constant,
    }
