"""What the viewer can choose on the covariance page."""

from dataclasses import dataclass

from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.settings import Choice, LogSlider, Seed, Slider, Toggle
from dashboard.topics.norms.settings import ORDERS

VIEWS = {"shape": "Contours", "balls": "Norm balls", "gallery": "Gallery of ρ", "surface": "3-D density"}
CONTOURS = {"sigma": "1, 2, 3σ", "percent": "50, 95, 99%"}


@dataclass(frozen=True)
class Settings:
    """A 2-D Gaussian and what to show with it. With `data`, the Gaussian is fitted to two columns instead."""

    view: str = Choice("View", VIEWS).at("shape")
    rho: float = Slider("Correlation ρ", -0.99, 0.99, 0.01).at(0.6)
    s1: float = Slider("Standard deviation s₁", 0.1, 2.0, 0.01).at(1.5)
    s2: float = Slider("Standard deviation s₂", 0.1, 2.0, 0.01).at(1.1)
    mean1: float = Slider("Mean μ₁", -4.0, 4.0, 0.01).at(0.0)
    mean2: float = Slider("Mean μ₂", -4.0, 4.0, 0.01).at(0.0)
    contours: str = Choice("Contours", CONTOURS).at("sigma")
    samples: int = Slider("Samples", 0, 2000, 50).at(400)
    show_axes: bool = Toggle("Principal axes").at(True, key="principal")
    show_probabilities: bool = Toggle("Probability inside each contour").at(True, key="shares")
    seed: int = Seed().at(1)
    p: float = LogSlider("p, of the solid ball", ORDERS).at(2.0)
    q: float = LogSlider("q, of the dotted ball", ORDERS).at(2.0)
    a: float = Slider("Radius a of the dotted ball", 0.2, 10.0, 0.01).at(2.0)
    data: Dataset | None = Data(needs="pairs").at(None)
