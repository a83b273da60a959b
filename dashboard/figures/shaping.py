"""A 2-D Gaussian that can be shaped by hand: its handles, and what dragging one of them asks for."""

import numpy as np

from core import Gaussian
from core.batch import Array
from dashboard.figures.marks import RADIUS_95
from dashboard.figures.scene import Handles
from dashboard.figures.theme import BLUE
from dashboard.page import Gesture


def principal_axes(gaussian: Gaussian) -> Array:
    """The two axes as rows, each one standard deviation long. The first is the one nearer to x₁."""
    values, vectors = np.linalg.eigh(gaussian.cov)
    order = [0, 1] if abs(vectors[0, 0]) > abs(vectors[0, 1]) + 1e-9 else [1, 0]
    axes = (vectors * np.sqrt(values.clip(0))).T[order]
    return axes * np.where(axes.diagonal() < 0, -1, 1)[:, None]


def shape_handles(gaussian: Gaussian, name: str = "shape", color: str = BLUE, radius: float = RADIUS_95) -> Handles:
    """The mean, and then the four ends of the axes."""
    ends = radius * principal_axes(gaussian)
    return Handles(
        name, (gaussian.mean + np.vstack([np.zeros(2), ends, -ends])).T, "Drag to move, turn or stretch", color
    )


def reshaped(gaussian: Gaussian, gesture: Gesture, keys: str, radius: float = RADIUS_95) -> dict[str, float]:
    """The changes that a drag asks for. `keys` names the settings of μ₁, μ₂, s₁, s₂ and ρ."""
    names = keys.split()
    if gesture.index == 0:
        return dict(zip(names, (gesture.x, gesture.y)))
    held = (np.array([gesture.x, gesture.y]) - gaussian.mean) / radius
    held = held if held.any() else np.array([1e-6, 0])
    other = np.linalg.norm(principal_axes(gaussian)[gesture.index % 2])
    across = other * np.array([-held[1], held[0]]) / np.linalg.norm(held)
    cov = np.outer(held, held) + np.outer(across, across)
    s1, s2 = np.sqrt(cov.diagonal())
    return dict(zip(names[2:], (s1, s2, cov[0, 1] / (s1 * s2))))
