"""What the viewer can choose on the norms page.

Each field of `Settings` declares a control, its default, and its key in a link. Stored links hold these keys,
so they never change. Labels may.
"""

import math
from dataclasses import dataclass

import numpy as np

from core import induced_norm
from core.batch import Array
from dashboard.spec.settings import Choice, LogSlider, Slider, Toggle

VIEWS = {"induced": "Induced norm", "gallery": "Gallery"}  # key in a link -> label
TENTHS = [tenth / 10 for tenth in range(1, 51)]
ORDERS = tuple(sorted([*TENTHS, 0.25, 0.75, math.inf]))  # the positions of a slider for the p of a p-norm
LARGEST_ENTRY = 3.0  # of the matrix, in absolute value
USUAL_LARGEST_RADIUS = 12.0


class RadiusSlider(Slider):
    """A slider that can always reach the induced norm, which grows as 2^(1/p) when p is small."""

    def highest(self, settings: "Settings") -> float:
        """The slider's right end: the usual one, doubled until it takes in both the norm and the present radius."""
        norm, _ = induced_norm(matrix_of(settings), source=settings.q, target=settings.p)
        end = USUAL_LARGEST_RADIUS
        while end < max(norm, settings.radius):
            end *= 2
        return end


@dataclass(frozen=True)
class Settings:
    """The matrix A, the orders of the norms before it (q) and after it (p), and the viewer's guess at ‖A‖."""

    view: str = Choice("View", VIEWS).at("induced")
    radius: float = RadiusSlider("Radius r", low=0.05, high=USUAL_LARGEST_RADIUS * 2**9, step=0.01).at(1.6)
    p: float = LogSlider("Order p", ORDERS).at(2.0)
    q: float = LogSlider("Order q, of the unit ball", ORDERS).at(2.0)
    reveal: bool = Toggle("Reveal the norm").at(False)
    a11: float = Slider("a₁₁", low=-LARGEST_ENTRY, high=LARGEST_ENTRY, step=0.05).at(1.8)
    a12: float = Slider("a₁₂", low=-LARGEST_ENTRY, high=LARGEST_ENTRY, step=0.05).at(-0.9)
    a21: float = Slider("a₂₁", low=-LARGEST_ENTRY, high=LARGEST_ENTRY, step=0.05).at(0.9)
    a22: float = Slider("a₂₂", low=-LARGEST_ENTRY, high=LARGEST_ENTRY, step=0.05).at(-1.5)


def matrix_of(settings: Settings) -> Array:
    """The matrix A (2, 2) that the four sliders spell."""
    return np.array([[settings.a11, settings.a12], [settings.a21, settings.a22]])
