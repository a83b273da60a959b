"""A 2-D Gaussian that can be shaped by hand: its handles, and what dragging one of them asks for."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from core import Gaussian, covariance_2d
from core.batch import Array
from dashboard.plot.marks import RADIUS_95
from dashboard.plot.theme import BLUE
from dashboard.spec.page import Gesture
from dashboard.spec.scene import Handles
from dashboard.spec.settings import S, changed, kinds


def principal_axes(gaussian: Gaussian) -> Array:
    """Return the principal axes of a 2-D Gaussian as the rows of a (2, 2) array, each one standard deviation long.

    The first is the one nearer to x₁. Axis i points towards larger xᵢ.
    """
    values, vectors = np.linalg.eigh(gaussian.cov)
    axes = (vectors * np.sqrt(values.clip(0))).T
    if abs(vectors[0, 0]) <= abs(vectors[0, 1]) + 1e-9:
        axes = axes[::-1]
    for i in range(2):
        if axes[i, i] < 0:
            axes[i] = -axes[i]
    return axes


def shape_handles(gaussian: Gaussian, name: str = "shape", color: str = BLUE, radius: float = RADIUS_95) -> Handles:
    """Return five handles for a 2-D Gaussian: its mean, and then the four ends of its principal axes.

    The ends lie `radius` standard deviations from the mean. `name` comes back as the target of a gesture.
    """
    ends = radius * principal_axes(gaussian)
    points = gaussian.mean + np.vstack([np.zeros(2), ends, -ends])
    return Handles(name, points.T, "Drag to move, turn or stretch", color)


def _furthest(start: float, goal: float, allowed: Callable[[float], bool]) -> float:
    """The allowed value nearest to `goal`, by bisection from a `start` that is allowed."""
    if allowed(goal):
        return goal
    for _ in range(30):
        middle = (start + goal) / 2
        if allowed(middle):
            start = middle
        else:
            goal = middle
    return start


def reshaped(settings: S, gesture: Gesture, keys: str, radius: float = RADIUS_95) -> S:
    """Return the settings after a drag of one of the `shape_handles`, which were made with the same `radius`.

    `keys` names the settings for μ₁, μ₂, s₁, s₂ and ρ, with spaces between. The dragged axis always points at
    the pointer, and stops short of it at a slider's limit. The other axis keeps its length, unless the limits
    rule that out in the new direction.
    """
    names = keys.split()
    if gesture.index == 0:
        return changed(settings, **{names[0]: gesture.x, names[1]: gesture.y})
    mean1, mean2, *shape = (getattr(settings, name) for name in names)
    dragged, other = np.hypot(*principal_axes(Gaussian([mean1, mean2], covariance_2d(*shape))).T)
    if gesture.index in (2, 4):  # an end of the second axis
        dragged, other = other, dragged
    angle = math.atan2(gesture.y - mean2, gesture.x - mean1)
    cos, sin = math.cos(angle), math.sin(angle)
    asked = max(math.hypot(gesture.x - mean1, gesture.y - mean2) / radius, 1e-6)
    declared: dict[str, Any] = kinds(type(settings))
    sliders = [declared[name] for name in names[2:]]

    def shape_of(along: float, across: float) -> tuple[float, float, float]:
        """s₁, s₂ and ρ, from the standard deviations along the dragged axis and across it."""
        s1, s2 = math.hypot(along * cos, across * sin), math.hypot(along * sin, across * cos)
        return s1, s2, (along**2 - across**2) * cos * sin / (s1 * s2)

    def allowed(along: float, across: float) -> bool:
        values = shape_of(along, across)
        return all(slider.low - 1e-9 <= value <= slider.high + 1e-9 for slider, value in zip(sliders, values))

    if not allowed(asked, other):
        circle = min(max(dragged, sliders[0].low), sliders[0].high)  # the radius of an allowed circle
        if not allowed(dragged, other):
            dragged, other = circle, _furthest(circle, other, lambda across: allowed(circle, across))
        asked = _furthest(dragged, asked, lambda along: allowed(along, other))
    return changed(settings, **dict(zip(names[2:], shape_of(asked, other))))
