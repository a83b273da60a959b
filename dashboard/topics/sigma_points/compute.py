"""A Gaussian pushed through a nonlinear map: by Taylor's line, by sigma points, and exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import roots_hermitenorm, roots_legendre

from core import Gaussian, NonlinearGaussian, Taylor, Unscented, covariance_2d, diagnostics, predict
from core.batch import Array
from dashboard.spec.page import Numbers
from dashboard.spec.settings import Choice, Seed, Slider

SAMPLES = 20_000
NEAREST = 0.1  # 1 + w at which the camera stops seeing; without a limit the image has no mean
ACROSS, ALONG = roots_hermitenorm(3), roots_legendre(128)  # quadrature nodes and weights, for each input


def polar(w: Array) -> Array:
    """(range, bearing) -> (x, y)."""
    return w[..., :1] * np.stack([np.cos(w[..., 1]), np.sin(w[..., 1])], -1)


def perspective(w: Array) -> Array:
    """(u, w) -> where a thing of unit size appears, and how large."""
    size = 1 / np.where(1 + w[..., 1] > NEAREST, 1 + w[..., 1], np.nan)
    return np.stack([w[..., 0] * size, size], -1)


def bend(w: Array) -> Array:
    """(x, y) -> (x, y + x²/2)."""
    return np.stack([w[..., 0], w[..., 1] + w[..., 0] ** 2 / 2], -1)


MAPS: dict[str, Callable[[Array], Array]] = {"polar": polar, "perspective": perspective, "bend": bend}


@dataclass(frozen=True)
class Settings:
    map: str = Choice("Map", {"polar": "Polar to Cartesian", "perspective": "Perspective", "bend": "Bend"}).at("polar")
    s2: float = Slider("Spread (sd) of the second input", 0.02, 1.5, 0.01).at(0.55)
    s1: float = Slider("Spread (sd) of the first input", 0.02, 1.5, 0.01).at(0.15)
    rho: float = Slider("Correlation ρ", -0.99, 0.99, 0.01).at(0.0)
    mean1: float = Slider("Mean of the first input", -3.0, 3.0, 0.01).at(2.0)
    mean2: float = Slider("Mean of the second input", -0.8, 3.0, 0.01).at(1.57)
    a0: float = Slider("Weight a₀ of the centre", 0.0, 0.9, 0.01).at(0.33)
    root: str = Choice("Square root of Σ", {"cholesky": "Cholesky", "eigen": "U√Λ"}).at("cholesky")
    seed: int = Seed().at(1)


class Pushed(NamedTuple):
    source: Gaussian
    points: Array  # the sigma points
    weights: Array
    images: Array  # of the sigma points
    draws: Array  # from the source
    sample: Array  # their images, less those that the map cannot see
    estimates: dict[str, Gaussian]  # "exact", "taylor" and "unscented"
    errors: dict[str, tuple[float, float, float]]  # of the mean, of the covariance, and the share in its 95%


def exact_moments(function: Callable[[Array], Array], source: Gaussian, lowest: float) -> Gaussian:
    """The mean and covariance of f(w), given w₂ > `lowest`, by quadrature that is right to rounding.

    Gauss-Legendre covers w₂ to 9 standard deviations. Given w₂, every map is at most quadratic in w₁, for
    which three Gauss-Hermite nodes are exact.
    """
    (mean1, mean2), sd2 = source.mean, source.deviation[1]
    low, high = max((lowest - mean2) / sd2, -9), 9
    z = (low + high) / 2 + (high - low) / 2 * ALONG[0]  # w₂, in standard deviations
    slope = source.cov[0, 1] / sd2
    first = mean1 + slope * z[:, None] + np.sqrt(source.cov[0, 0] - slope**2) * ACROSS[0]
    images = function(np.column_stack([first.ravel(), np.repeat(mean2 + sd2 * z, len(ACROSS[0]))]))
    weights = np.outer(ALONG[1] * np.exp(-(z**2) / 2), ACROSS[1]).ravel()
    return Gaussian(np.average(images, 0, weights), np.cov(images.T, aweights=weights, bias=True))


def pushed(s: Settings) -> Pushed:
    """Both approximations, judged against the exact moments. The sample only shows the shape, and what lies inside."""
    source = Gaussian([s.mean1, s.mean2], covariance_2d(s.s1, s.s2, s.rho))
    function, unscented = MAPS[s.map], Unscented(s.a0, "eigen" if s.root == "eigen" else "cholesky")
    draws = source.sample(SAMPLES, s.seed)
    sample = function(draws)
    sample = sample[~np.isnan(sample[:, 0])] if s.map == "perspective" else sample
    exact = exact_moments(function, source, NEAREST - 1 if s.map == "perspective" else -np.inf)
    mapping = NonlinearGaussian(function, np.zeros((2, 2)))
    estimates = {
        "exact": exact,
        "taylor": predict(source, Taylor()(mapping, source)),
        "unscented": predict(source, unscented(mapping, source)),
    }
    errors = {
        name: (
            float(np.linalg.norm(estimate.mean - exact.mean)),
            float(np.linalg.norm(estimate.cov - exact.cov) / np.linalg.norm(exact.cov)),
            float(diagnostics.coverage(estimate, sample)),
        )
        for name, estimate in estimates.items()
    }
    points, weights = unscented.sigma_points(source)
    return Pushed(source, points, weights, function(points), draws, sample, estimates, errors)


def pushed_numbers(s: Settings, result: Pushed) -> Numbers:
    """The sigma points, and each estimate with its covariance row by row."""
    table: Numbers = {
        "weight": result.weights,
        **dict(zip(("point 1", "point 2", "image 1", "image 2"), [*result.points.T, *result.images.T])),
    }
    table |= {"sample mean": result.sample.mean(0), "sample covariance": np.cov(result.sample.T)}
    for name in ("taylor", "unscented", "exact"):
        table |= {f"{name} mean": result.estimates[name].mean, f"{name} covariance": result.estimates[name].cov}
    return table
