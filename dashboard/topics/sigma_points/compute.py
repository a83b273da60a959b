"""The numbers of the sigma-points page: the mean and covariance of f(w) for a Gaussian w, found in three ways.

They are found by a first-order Taylor expansion, as in the extended Kalman filter (EKF); by sigma points, as in the
unscented Kalman filter (UKF); and exactly, by quadrature.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import roots_hermitenorm, roots_legendre

from core import Gaussian, NonlinearGaussian, Taylor, Unscented, covariance_2d, diagnostics, predict
from core.batch import Array
from dashboard.spec.page import Numbers
from dashboard.topics.sigma_points.maps import MAPS, Map
from dashboard.topics.sigma_points.settings import Settings

SAMPLE_COUNT = 20_000
HERMITE_NODES, HERMITE_WEIGHTS = roots_hermitenorm(3)
LEGENDRE_NODES, LEGENDRE_WEIGHTS = roots_legendre(128)


class Estimate(NamedTuple):
    """One method's Gaussian for f(w), and how far it is from the exact moments."""

    gaussian: Gaussian
    mean_error: float  # the distance between the two means
    cov_error: float  # ‖Σ − Σ_exact‖ / ‖Σ_exact‖, in the Frobenius norm
    coverage: float  # the fraction of the mapped samples inside its 95% ellipse


class Transformed(NamedTuple):
    """A Gaussian before the map, and what becomes of it."""

    source: Gaussian
    sigma_points: Array  # (5, 2)
    weights: Array  # (5,)
    mapped_sigma_points: Array  # (5, 2), with NaN where the map is not defined
    samples: Array  # (SAMPLE_COUNT, 2), from the source
    mapped_samples: Array  # (N, 2), without those at which the map is not defined
    exact: Estimate
    taylor: Estimate
    unscented: Estimate


def compute_transform(settings: Settings) -> Transformed:
    """Send the sliders' Gaussian through the chosen map, and compare both approximations with the exact moments."""
    source = Gaussian([settings.mean1, settings.mean2], covariance_2d(settings.s1, settings.s2, settings.rho))
    chosen = MAPS[settings.map]

    # Each method replaces the map by a linear one, which `predict` then applies.
    noiseless_map = NonlinearGaussian(chosen.function, np.zeros((2, 2)))
    unscented_transform = Unscented(settings.a0, settings.root)
    taylor = predict(source, Taylor()(noiseless_map, source))
    unscented = predict(source, unscented_transform(noiseless_map, source))
    sigma_points, weights = unscented_transform.sigma_points(source)
    exact = exact_moments(chosen, source)

    # The samples only show the shape of the result, and how much of it each ellipse covers.
    samples = source.sample(SAMPLE_COUNT, settings.seed)
    mapped_samples = chosen.function(samples)
    mapped_samples = mapped_samples[~np.isnan(mapped_samples[:, 0])]

    return Transformed(
        source,
        sigma_points,
        weights,
        chosen.function(sigma_points),
        samples,
        mapped_samples,
        exact=with_errors(exact, exact, mapped_samples),
        taylor=with_errors(taylor, exact, mapped_samples),
        unscented=with_errors(unscented, exact, mapped_samples),
    )


def exact_moments(chosen: Map, source: Gaussian) -> Gaussian:
    """The mean (2,) and covariance (2, 2) of f(w) for w from `source`, given that f is defined at w.

    The quadrature is right to rounding. Gauss-Legendre nodes cover w₂ out to 9 standard deviations. Given w₂, each map
    is at most quadratic in w₁, so three Gauss-Hermite nodes are exact for its first two moments.
    """
    mean1, mean2 = source.mean
    sd2 = source.deviation[1]

    # w₂ = μ₂ + s₂z for a standard normal z, whose density enters the weights.
    low, high = max((chosen.lower_limit - mean2) / sd2, -9), 9
    z = (low + high) / 2 + (high - low) / 2 * LEGENDRE_NODES
    z_weights = LEGENDRE_WEIGHTS * np.exp(-(z**2) / 2)

    # Given z, w₁ is Gaussian, with a mean that is linear in z. There is a row for each z, and a column for each node.
    slope = source.cov[0, 1] / sd2
    conditional_sd = np.sqrt(source.cov[0, 0] - slope**2)
    w1 = mean1 + slope * z[:, None] + conditional_sd * HERMITE_NODES
    w2 = np.broadcast_to(mean2 + sd2 * z[:, None], w1.shape)
    weights = np.outer(z_weights, HERMITE_WEIGHTS).ravel()

    images = chosen.function(np.column_stack([w1.ravel(), w2.ravel()]))
    return Gaussian(np.average(images, axis=0, weights=weights), np.cov(images.T, aweights=weights, bias=True))


def with_errors(gaussian: Gaussian, exact: Gaussian, mapped_samples: Array) -> Estimate:
    """`gaussian`, with its errors against `exact` and its coverage of `mapped_samples` (N, 2)."""
    return Estimate(
        gaussian,
        mean_error=float(np.linalg.norm(gaussian.mean - exact.mean)),
        cov_error=float(np.linalg.norm(gaussian.cov - exact.cov) / np.linalg.norm(exact.cov)),
        coverage=float(diagnostics.coverage(gaussian, mapped_samples)),
    )


def transform_columns(settings: Settings, result: Transformed) -> Numbers:
    """The result as named columns: the sigma points, then each mean, with its covariance row by row."""
    return {
        "weight": result.weights,
        "point 1": result.sigma_points[:, 0],
        "point 2": result.sigma_points[:, 1],
        "image 1": result.mapped_sigma_points[:, 0],
        "image 2": result.mapped_sigma_points[:, 1],
        "sample mean": result.mapped_samples.mean(axis=0),
        "sample covariance": np.cov(result.mapped_samples.T),
        "taylor mean": result.taylor.gaussian.mean,
        "taylor covariance": result.taylor.gaussian.cov,
        "unscented mean": result.unscented.gaussian.mean,
        "unscented covariance": result.unscented.gaussian.cov,
        "exact mean": result.exact.gaussian.mean,
        "exact covariance": result.exact.gaussian.cov,
    }
