"""The numbers of the norms page: p-norm balls, and the norm that they induce on a 2×2 matrix.

Each view has a result, a function that computes it from the settings, and one that lists it as the columns of the
CSV export. Nothing here draws. The exported script is a copy of these functions.
"""

import math
from typing import NamedTuple

import numpy as np

from core import induced_norm, unit_ball
from core.batch import Array
from dashboard.spec.page import Numbers
from dashboard.topics.norms.settings import Settings, matrix_of

GALLERY_ORDERS = (*(quarter / 4 for quarter in range(1, 21)), math.inf)  # 0.25, 0.5, …, 5 and ∞


class InducedNorm(NamedTuple):
    """A matrix, what it does to the unit q-ball, and its norm."""

    matrix: Array  # A, (2, 2)
    ball: Array  # (N, 2): points x with ‖x‖_q = 1, in order round the origin
    image: Array  # (N, 2): Ax for each of them
    norm: float  # the largest ‖Ax‖_p on that ball
    maximizer: Array  # (2,): an x that attains it


def compute_induced_norm(settings: Settings) -> InducedNorm:
    """‖A‖ = max ‖Ax‖_p / ‖x‖_q, for the matrix and the two orders in `settings`."""
    matrix = matrix_of(settings)
    ball = unit_ball(settings.q)
    norm, maximizer = induced_norm(matrix, source=settings.q, target=settings.p)
    return InducedNorm(matrix, ball, ball @ matrix.T, norm, maximizer)


def induced_norm_columns(settings: Settings, result: InducedNorm) -> Numbers:
    """The result as named columns, which may differ in length: the norm, its x, the ball and its image."""
    return {
        "induced norm": result.norm,
        "attained at": result.maximizer,
        "x1": result.ball[:, 0],
        "x2": result.ball[:, 1],
        "Ax1": result.image[:, 0],
        "Ax2": result.image[:, 1],
    }


class Gallery(NamedTuple):
    """K unit balls: one for each of GALLERY_ORDERS, and last the one for the slider's p."""

    orders: Array  # (K,)
    balls: Array  # (K, N, 2): points x with ‖x‖_p = 1


def compute_gallery(settings: Settings) -> Gallery:
    """The unit balls of the gallery, and that of `settings.p`."""
    orders = np.array([*GALLERY_ORDERS, settings.p])
    balls = np.array([unit_ball(p, per_quadrant=32) for p in orders])
    return Gallery(orders, balls)


def gallery_columns(settings: Settings, result: Gallery) -> Numbers:
    """The result as named columns, with a row for each point of each ball."""
    points_per_ball = result.balls.shape[1]
    return {
        "p": np.repeat(result.orders, points_per_ball),
        "x1": result.balls[..., 0],
        "x2": result.balls[..., 1],
    }
