"""p-norms, their unit balls, and the norms that they induce on matrices.

p may be any positive number or ∞. Below 1 the ball is not convex, and ‖·‖_p is a quasi-norm.
"""

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array


def p_norm(vectors: ArrayLike, p: float) -> Array:
    """‖x‖_p = (Σ|xᵢ|^p)^(1/p), (...), of `vectors` (..., D)."""
    _check_order("p", p)
    sizes = abs(checks.numbers("vectors", vectors, 1, missing=True))
    largest = sizes.max(-1)
    if p == np.inf:
        return largest
    # Dividing by the largest entry first keeps the powers from overflowing.
    return largest * ((sizes / np.where(largest > 0, largest, 1)[..., None]) ** p).sum(-1) ** (1 / p)


def unit_ball(p: float, per_quadrant: int = 64) -> Array:
    """The closed curve ‖x‖_p = 1 in the plane, (4 × per_quadrant + 1, 2), with its corners exact."""
    _check_order("p", p)
    quadrant = _on_sphere(np.linspace(0, 1, per_quadrant + 1)[:-1], p)
    turned = quadrant[:, ::-1] * (-1, 1)
    return np.vstack([quadrant, turned, -quadrant, -turned, quadrant[:1]])


def induced_norm(matrix: ArrayLike, source: float, target: float) -> tuple[float, Array]:
    """Return max ‖Ax‖_target / ‖x‖_source for `matrix` A (M, D), and an x (D,) with ‖x‖_source = 1 that attains it.

    It is the radius of the smallest target ball around the image of the unit source ball. Closed
    forms serve any matrix; the other cases search the whole unit sphere, and need two columns.
    """
    a = checks.numbers("matrix", matrix, 2)
    if a.ndim != 2:
        raise ValueError(f"matrix must have 2 axes, but has shape {a.shape}")
    _check_order("source", source)
    _check_order("target", target)

    if source <= min(1, target):  # the best column
        candidates = np.eye(a.shape[1])
    elif source == target == 2:  # the top singular vector
        candidates = np.linalg.svd(a)[2][:1]
    elif target == np.inf:  # the best row, met by its Hölder dual
        rows = a / abs(a).max() if a.any() else np.ones_like(a)
        rows = rows[rows.any(1)]
        candidates = np.sign(rows) * (abs(rows) / abs(rows).max(1, keepdims=True)) ** (1 / (source - 1))
    elif a.shape[1] == 2:
        candidates = _local_maxima(a, source, target)
    else:
        raise ValueError(f"matrix must have 2 columns for this source and target, not {a.shape[1]}")

    candidates = candidates / p_norm(candidates, source)[:, None]
    stretch = p_norm(candidates @ a.T, target)
    return float(stretch.max()), candidates[stretch.argmax()]


def _local_maxima(a: Array, source: float, target: float) -> Array:
    """Candidates from a scan of two quadrants (x and −x stretch alike), each zoomed in on."""
    found = []
    for signs in ((1, 1), (1, -1)):
        grid = np.linspace(0, 1, 1025)
        stretch = np.pad(p_norm((_on_sphere(grid, source) * signs) @ a.T, target), 1, constant_values=-1)
        peaks = np.flatnonzero((stretch[1:-1] >= stretch[:-2]) & (stretch[1:-1] >= stretch[2:]))
        best, width = grid[peaks[np.argsort(-stretch[1:-1][peaks])[:8]]], grid[1]
        for _ in range(7):
            near = (best[:, None] + np.linspace(-width, width, 65)).clip(0, 1)
            stretch = p_norm((_on_sphere(near, source) * signs) @ a.T, target)
            best, width = near[np.arange(len(best)), stretch.argmax(1)], width / 32
        found.append(_on_sphere(best, source) * signs)
    return np.vstack(found)


def _on_sphere(share: Array, p: float) -> Array:
    """Points of the unit sphere's first quadrant, as `share` goes from 0 to 1."""
    direction = np.stack([np.sin(np.pi / 2 * (1 - share)), np.sin(np.pi / 2 * share)], -1)
    direction **= max(1, 2 / p)  # a pointed ball needs its samples close to the axes
    return direction / p_norm(direction, p)[..., None]


def _check_order(name: str, p: float) -> None:
    if not p > 0:
        raise ValueError(f"{name} must be above 0, or infinity, not {p}")
