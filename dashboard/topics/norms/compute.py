"""p-norm balls, and the norm that they induce on a 2×2 matrix."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import induced_norm, unit_ball
from core.batch import Array
from dashboard.spec.page import Numbers
from dashboard.spec.settings import Choice, LogSlider, Slider, Toggle

ORDERS = (*sorted({tenth / 10 for tenth in range(1, 51)} | {0.25, 0.75}), math.inf)
GALLERY = (*(quarter / 4 for quarter in range(1, 21)), math.inf)
LIMIT = 3.0  # of each entry of the matrix


class Radius(Slider):
    """It ends at 12, or as much further as it takes to reach the norm, which grows as 2^(1/p)."""

    def highest(self, settings: "Settings") -> float:
        needed = max(settings.radius, induced(settings).norm, 12)
        return 12.0 * 2 ** math.ceil(math.log2(needed / 12))


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", {"induced": "Induced norm", "gallery": "Gallery"}).at("induced")
    radius: float = Radius("Radius r", 0.05, 12.0 * 2**9, 0.01).at(1.6)
    p: float = LogSlider("Order p", ORDERS).at(2.0)
    q: float = LogSlider("Order q, of the unit ball", ORDERS).at(2.0)
    reveal: bool = Toggle("Reveal the norm").at(False)
    a11: float = Slider("a₁₁", -LIMIT, LIMIT, 0.05).at(1.8)
    a12: float = Slider("a₁₂", -LIMIT, LIMIT, 0.05).at(-0.9)
    a21: float = Slider("a₂₁", -LIMIT, LIMIT, 0.05).at(0.9)
    a22: float = Slider("a₂₂", -LIMIT, LIMIT, 0.05).at(-1.5)


class Induced(NamedTuple):
    matrix: Array
    ball: Array  # the unit q-ball
    norm: float
    vector: Array  # on that ball, and stretched the most


def induced(s: Settings) -> Induced:
    """max ‖Ax‖_p / ‖x‖_q."""
    matrix = np.array([[s.a11, s.a12], [s.a21, s.a22]])
    return Induced(matrix, unit_ball(s.q), *induced_norm(matrix, source=s.q, target=s.p))


def induced_numbers(s: Settings, result: Induced) -> Numbers:
    """The norm and its vector, then the ball and its image."""
    curves = zip(("x1", "x2", "Ax1", "Ax2"), [*result.ball.T, *result.matrix @ result.ball.T])
    return {"induced norm": result.norm, "attained at": result.vector, **dict(curves)}


def ball_gallery(s: Settings) -> Array:
    """Unit balls (22, points, 2): one for each p of the gallery, and last that of the slider."""
    return np.array([unit_ball(p, 32) for p in (*GALLERY, s.p)])


def gallery_numbers(s: Settings, balls: Array) -> Numbers:
    """Points along each ball."""
    return {"p": np.repeat([*GALLERY, s.p], balls.shape[1]), "x1": balls[..., 0], "x2": balls[..., 1]}
