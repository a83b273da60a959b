"""Marks for a filter's estimates and innovations."""

import numpy as np

from core import Gaussian
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.theme import Style
from dashboard.spec.scene import Trace

HUGE = 1e30  # a value beyond this has diverged, and is not drawn


def over_time(times: Array, estimate: Gaussian, style: Style, name: str, opacity: float = 0.13) -> list[Trace]:
    """The 95% band and the mean of the first coordinate."""
    mean, half = estimate.mean[:, 0], marks.DEVIATIONS_95 * estimate.deviation[:, 0]
    known = np.isfinite(mean + half)
    if not known.all():  # a band cannot have breaks, so it closes up where nothing is known
        last = np.maximum.accumulate(np.where(known, np.arange(len(mean)), known.argmax()))
        edges = times[last], mean[last] - half[last], mean[last] + half[last]
    else:
        edges = times, mean - half, mean + half
    return [marks.band(*edges, style.color, opacity=opacity), marks.line((times, mean), style, name)]


def extent(estimate: Gaussian) -> Array:
    """The lower and then the upper corners (2T, axes) of the boxes round an estimate's 95% regions, for axes."""
    with np.errstate(all="ignore"):
        half = (marks.DEVIATIONS_95 if estimate.size == 1 else marks.RADIUS_95) * estimate.deviation
        corners = np.vstack([estimate.mean - half, estimate.mean + half])
    return np.where(abs(corners) < HUGE, corners, np.nan)


def innovation_dots(times: Array, values: Array, limit: float, color: str, size: float) -> list[Trace]:
    """Innovations (N,) in standard deviations. Those beyond `limit` are drawn at it, as crosses."""
    far = abs(values) > limit
    name = f"Innovation beyond {limit:g}σ" if far.any() else ""
    crosses = marks.dots((times[far], limit * np.sign(values[far])), color, name, 8, symbol="x") | {"hoverinfo": "skip"}
    return [marks.cloud((times, np.where(far, np.nan, values)), color, size=size), crosses]


def thin(style: Style) -> Style:
    """The look of a method's ellipses."""
    return Style(style.color, width=0.9)
