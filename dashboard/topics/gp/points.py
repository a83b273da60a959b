"""The points that the gp and beta pages share, and their centring and scaling."""

from typing import Any, NamedTuple

import numpy as np

from core.batch import Array
from dashboard.spec.settings import Table, Toggle

FIVE = ((-2.0, 4.1), (-1.0, 0.9), (0.0, 2.0), (3.5, 12.3), (4.0, 15.8))
POINTS = Table("Points", {"x": (-1000, 1000), "y": (-1e6, 1e6)})
STANDARDIZE = Toggle(
    "Centre and scale y",
    help="Off, the prior has mean 0, whatever the data. On, y is shifted to mean 0 and scaled to variance 1 first.",
)


class Points(NamedTuple):
    """The GP sees (y − centre) / scale."""

    x: Array
    y: Array
    centre: float = 0.0
    scale: float = 1.0

    @property
    def scaled(self) -> Array:
        """y as the GP sees it."""
        return (self.y - self.centre) / self.scale


def points_of(s: Any) -> Points:
    """From the data set if there is one, and else from the table."""
    x, y = (s.data.x, s.data.values[:, 0]) if s.data else np.reshape(s.points, (-1, 2)).T
    if np.isnan(y).any():
        raise ValueError("This page needs a y in every row.")
    if not (s.standardize and len(y)):
        return Points(x, y)
    return Points(x, y, float(y.mean()), float(y.std())) if np.ptp(y) else Points(x, y, float(y[0]))


def window(x: Array, low: float = -5, high: float = 7) -> tuple[float, float]:
    """The range of x to draw: the usual one, widened if points lie outside it."""
    return float(min(low, np.floor(x.min(initial=0) - 0.2))), float(max(high, np.ceil(x.max(initial=0) + 0.2)))
