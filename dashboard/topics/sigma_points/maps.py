"""The nonlinear maps that a Gaussian can be sent through. To add one, write its function and list it in MAPS.

Each function takes points (..., 2) and returns their images (..., 2). It must be at most quadratic in its first
input, or `compute.exact_moments` is not exact.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.batch import Array

LEAST_DISTANCE = 0.1  # from the camera, of anything that it sees; without a limit the image would have no mean


class Axis(NamedTuple):
    """A coordinate's title, and its range until a result leaves it."""

    title: str
    usual_range: tuple[float, float]


class Map(NamedTuple):
    """All that the page knows of one map."""

    label: str
    function: Callable[[Array], Array]
    input_axes: tuple[Axis, Axis]
    output_axes: tuple[Axis, Axis]
    lower_limit: float = -math.inf  # the function gives NaN unless the second input is above this


def polar(points: Array) -> Array:
    """(range, bearing) -> (x, y)."""
    distance, bearing = points[..., 0], points[..., 1]
    return np.stack([distance * np.cos(bearing), distance * np.sin(bearing)], axis=-1)


def perspective(points: Array) -> Array:
    """(u, w) -> (u, 1)/(1 + w): where a camera at w = −1 sees an object of unit size, and how large."""
    sideways, distance = points[..., 0], 1 + points[..., 1]
    size = 1 / np.where(distance > LEAST_DISTANCE, distance, np.nan)
    return np.stack([sideways * size, size], axis=-1)


def bend(points: Array) -> Array:
    """(x, y) -> (x, y + x²/2)."""
    x, y = points[..., 0], points[..., 1]
    return np.stack([x, y + x**2 / 2], axis=-1)


MAPS = {
    "polar": Map(
        "Polar to Cartesian",
        polar,
        input_axes=(Axis("range", (0, 3.4)), Axis("bearing (radians)", (-0.6, 3.7))),
        output_axes=(Axis("x", (-3, 3)), Axis("y", (-0.6, 3))),
    ),
    "perspective": Map(
        "Perspective",
        perspective,
        input_axes=(Axis("sideways u", (-2, 3)), Axis("depth w", (-1, 3.4))),
        output_axes=(Axis("image position u/(1+w)", (-0.3, 1.7)), Axis("size 1/(1+w)", (0, 1.3))),
        lower_limit=LEAST_DISTANCE - 1,
    ),
    "bend": Map(
        "Bend",
        bend,
        input_axes=(Axis("x", (-3.5, 3.5)), Axis("y", (-2.5, 2.5))),
        output_axes=(Axis("x", (-4, 4)), Axis("y + x²/2", (-2, 4.5))),
    ),
}
