"""Conditioning a 2-D Gaussian, its Schur factorisation, and the product of two."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Gaussian, covariance_2d
from core.batch import Array
from core.linalg import Schur, schur
from dashboard.spec.page import Numbers
from dashboard.spec.settings import Choice, Slider, Toggle


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", {"slice": "Slice", "schur": "Schur", "product": "Product"}).at("slice")
    given: float = Slider("Observed x₂", -4.0, 4.0, 0.02).at(1.5)
    rho: float = Slider("Correlation ρ", -0.99, 0.99, 0.01).at(0.8)
    s1: float = Slider("Standard deviation s₁", 0.1, 2.0, 0.01).at(1.4)
    s2: float = Slider("Standard deviation s₂", 0.1, 2.0, 0.01).at(1.2)
    mean1: float = Slider("Mean μ₁", -4.0, 4.0, 0.01).at(0.0)
    mean2: float = Slider("Mean μ₂", -4.0, 4.0, 0.01).at(0.0)
    inverse: bool = Toggle("Build the inverse").at(False)
    x1: float = Slider("Measured x₁", -4.0, 4.0, 0.01).at(1.8)
    x2: float = Slider("Measured x₂", -4.0, 4.0, 0.01).at(-0.6)
    noise1: float = Slider("Noise in x₁, standard deviation", 0.1, 2.0, 0.01).at(0.5)
    noise2: float = Slider("Noise in x₂, standard deviation", 0.1, 2.0, 0.01).at(1.2)
    noise_rho: float = Slider("Correlation of the noise", -0.99, 0.99, 0.01).at(-0.4)


def joint_of(s: Settings) -> Gaussian:
    """The joint distribution, which in the product is the prior."""
    return Gaussian([s.mean1, s.mean2], covariance_2d(s.s1, s.s2, s.rho))


class Slice(NamedTuple):
    joint: Gaussian
    marginal: Gaussian  # of x₁
    conditional: Gaussian  # of x₁, given x₂
    factors: Schur


def sliced(s: Settings) -> Slice:
    """p(x₁) and p(x₁ | x₂)."""
    joint = joint_of(s)
    return Slice(joint, joint.marginal([0]), joint.conditional([1], s.given), schur(joint.cov))


def slice_numbers(s: Settings, result: Slice) -> Numbers:
    """Both means and variances, and the slope."""
    return {
        "marginal mean": result.marginal.mean,
        "marginal variance": result.marginal.cov,
        "conditional mean": result.conditional.mean,
        "conditional variance": result.conditional.cov,
        "slope": result.factors.slope,
    }


def three_steps(s: Settings) -> list[Array]:
    """Shear, scale, shear, in the order in which they act: Σ = U D Uᵀ, or Σ⁻¹ = U⁻ᵀ D⁻¹ U⁻¹."""
    _, _, shear, scale = schur(joint_of(s).cov)
    if not s.inverse:
        return [shear.T, scale, shear]
    back = 2 * np.eye(2) - shear  # the same shear with −b
    return [back, np.diag(1 / scale.diagonal()), back.T]


def step_numbers(s: Settings, steps: list[Array]) -> Numbers:
    """Matrices are listed row by row."""
    return {**dict(zip(("first shear", "scale", "second shear"), steps)), "product": steps[2] @ steps[1] @ steps[0]}


class Product(NamedTuple):
    prior: Gaussian
    likelihood: Gaussian
    posterior: Gaussian
    log_constant: Array


def multiplied(s: Settings) -> Product:
    """Prior × likelihood: the Kalman update for Φ = I."""
    prior, likelihood = joint_of(s), Gaussian([s.x1, s.x2], covariance_2d(s.noise1, s.noise2, s.noise_rho))
    return Product(prior, likelihood, *prior.product(likelihood))


def product_numbers(s: Settings, result: Product) -> Numbers:
    """The posterior, and the product's constant."""
    return {
        "posterior mean": result.posterior.mean,
        "posterior covariance": result.posterior.cov,
        "log constant": result.log_constant,
    }
