"""The training points that the GP pages share, and their centring and scaling."""

from typing import Any, NamedTuple

import numpy as np

from core.batch import Array
from dashboard.spec.settings import Table, Toggle

FIVE = ((-2.0, 4.1), (-1.0, 0.9), (0.0, 2.0), (3.5, 12.3), (4.0, 15.8))  # the textbook example, as (x, y)
POINTS = Table("Points", {"x": (-1000, 1000), "y": (-1e6, 1e6)})
STANDARDIZE = Toggle(
    "Centre and scale y",
    help="Off, the prior has mean 0, whatever the data. On, y is shifted to mean 0 and scaled to variance 1 first.",
)


class Points(NamedTuple):
    """Training points. The GP is conditioned on (y − centre) / scale."""

    x: Array  # (N,), or (N, 2) for two inputs
    y: Array  # (N,), in its own units
    centre: float = 0.0
    scale: float = 1.0

    @property
    def scaled(self) -> Array:
        """(y − centre) / scale, of shape (N,)."""
        return (self.y - self.centre) / self.scale


def points_of(s: Any) -> Points:
    """Return the points of the data set if there is one, and else those of the table.

    `s` is the settings of a page that has `data`, `points` and `standardize`.
    """
    if s.data:
        x, y = s.data.x, s.data.values[:, 0]
    else:
        x, y = np.reshape(s.points, (-1, 2)).T
    if np.isnan(y).any():
        raise ValueError("This page needs a y in every row.")
    if not s.standardize or len(y) == 0:
        return Points(x, y)
    if np.ptp(y) == 0:  # a constant cannot be scaled to variance 1
        return Points(x, y, centre=float(y[0]))
    return Points(x, y, centre=float(y.mean()), scale=float(y.std()))


def x_range(x: Array, low: float = -5, high: float = 7) -> tuple[float, float]:
    """Return the range of x to draw: from `low` to `high`, widened to whole numbers that hold all of `x` (N,)."""
    low = min(low, np.floor(x.min(initial=0) - 0.2))
    high = max(high, np.ceil(x.max(initial=0) + 0.2))
    return float(low), float(high)
