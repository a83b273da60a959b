"""Marks for a filter's estimates and innovations."""

import numpy as np

from core import Gaussian
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.theme import Style
from dashboard.spec.scene import Trace

HUGE = 1e30  # a value beyond this has diverged, and is not drawn


def over_time(times: Array, estimate: Gaussian, style: Style, name: str, opacity: float = 0.13) -> list[Trace]:
    """Return two traces, the 95% band and the mean, of the first coordinate of an estimate.

    `times` is (T,), and `estimate` a batch of T Gaussians. `opacity` is that of the band.
    """
    mean, half_width = estimate.mean[:, 0], marks.DEVIATIONS_95 * estimate.deviation[:, 0]
    low, high = mean - half_width, mean + half_width
    # A band cannot have breaks, so a step with no finite estimate repeats the last step that has one.
    finite = np.isfinite(high)
    steps = np.maximum.accumulate(np.where(finite, np.arange(len(mean)), finite.argmax()))
    band = marks.band(times[steps], low[steps], high[steps], style.color, opacity=opacity)
    return [band, marks.line((times, mean), style, name)]


def extent(estimate: Gaussian) -> Array:
    """Return the corners (2T, D) of the boxes round the 95% regions of T Gaussians, to set axes by.

    The T lower corners come first. An entry that has diverged is NaN.
    """
    radius = marks.DEVIATIONS_95 if estimate.size == 1 else marks.RADIUS_95
    with np.errstate(all="ignore"):
        half_width = radius * estimate.deviation
        corners = np.vstack([estimate.mean - half_width, estimate.mean + half_width])
    return np.where(abs(corners) < HUGE, corners, np.nan)


def innovation_dots(times: Array, values: Array, limit: float, color: str, size: float) -> list[Trace]:
    """Return two traces for innovations `values` (N,), in standard deviations, at `times` (N,).

    The first has dots for those within ±`limit`. The second has crosses for the others, drawn at the limit.
    """
    far = abs(values) > limit
    name = f"Innovation beyond {limit:g}σ" if far.any() else ""
    crosses = marks.dots((times[far], limit * np.sign(values[far])), color, name, 8, symbol="x") | {"hoverinfo": "skip"}
    return [marks.cloud((times, np.where(far, np.nan, values)), color, size=size), crosses]


def thin(style: Style) -> Style:
    """Return `style` as a thin solid line, as a method's ellipses are drawn."""
    return Style(style.color, width=0.9)
