"""What the viewer can choose on the sigma-points page."""

from dataclasses import dataclass
from typing import Literal

from dashboard.spec.settings import Choice, Seed, Slider
from dashboard.topics.sigma_points.maps import MAPS

SQUARE_ROOTS = {"cholesky": "Cholesky", "eigen": "U√Λ"}


@dataclass(frozen=True)
class Settings:
    """A 2-D Gaussian, the map that it goes through, and how the unscented transform places its points."""

    map: str = Choice("Map", {key: each.label for key, each in MAPS.items()}).at("polar")
    s2: float = Slider("Second input, standard deviation", 0.02, 1.5, 0.01).at(0.55)
    s1: float = Slider("First input, standard deviation", 0.02, 1.5, 0.01).at(0.15)
    rho: float = Slider("Correlation ρ", -0.99, 0.99, 0.01).at(0.0)
    mean1: float = Slider("First input, mean", -3.0, 3.0, 0.01).at(2.0)
    mean2: float = Slider("Second input, mean", -0.8, 3.0, 0.01).at(1.57)
    a0: float = Slider("Weight a₀ of the central point", 0.0, 0.9, 0.01).at(0.33)
    root: Literal["cholesky", "eigen"] = Choice("Square root of Σ", SQUARE_ROOTS).at("cholesky")
    seed: int = Seed().at(1)
