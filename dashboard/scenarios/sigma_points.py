"""A Gaussian pushed through a nonlinear map: by Taylor's line, by sigma points, and by a large sample."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Gaussian, NonlinearGaussian, Taylor, Unscented, covariance_2d, diagnostics, predict
from core.batch import Array
from dashboard.page import Numbers
from dashboard.settings import Choice, Seed, Slider

SAMPLES = 20_000
NEAREST = 0.1  # 1 + w at which the camera stops seeing; without a limit the image has no mean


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
    s2: float = Slider("Spread of the second input", 0.02, 1.5, 0.01).at(0.55)
    s1: float = Slider("Spread of the first input", 0.02, 1.5, 0.01).at(0.15)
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
    estimates: dict[str, Gaussian]  # "sample", "taylor" and "unscented"
    errors: dict[str, tuple[float, float, float]]  # of the mean, of the covariance, and the share in its 95%


def pushed(s: Settings) -> Pushed:
    """Both approximations, judged against the sample."""
    source = Gaussian([s.mean1, s.mean2], covariance_2d(s.s1, s.s2, s.rho))
    function, unscented = MAPS[s.map], Unscented(s.a0, "eigen" if s.root == "eigen" else "cholesky")
    draws = source.sample(SAMPLES, s.seed)
    sample = function(draws)
    sample = sample[~np.isnan(sample[:, 0])] if s.map == "perspective" else sample
    exact = Gaussian(sample.mean(0), np.cov(sample.T))
    mapping = NonlinearGaussian(function, np.zeros((2, 2)))
    estimates = {
        "sample": exact,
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
    for name, estimate in result.estimates.items():
        table |= {f"{name} mean": estimate.mean, f"{name} covariance": estimate.cov}
    return table
