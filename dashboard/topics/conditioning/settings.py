"""What the viewer can choose on the conditioning page."""

from dataclasses import dataclass

from dashboard.spec.settings import Choice, Slider, Toggle

VIEWS = {"slice": "Slice", "schur": "Schur", "product": "Product"}


@dataclass(frozen=True)
class Settings:
    """A 2-D Gaussian and the value of x₂ to condition on. In the product it is the prior, and meets a measurement."""

    view: str = Choice("View", VIEWS).at("slice")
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
