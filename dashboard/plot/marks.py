"""The few kinds of trace that all figures are made of.

A trace is a dict, as Plotly takes it, and one with a `name` enters the legend. `xy` is always a pair: x (N,) and
y (N,), or two numbers for one point.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import Gaussian, radius_holding
from core.batch import Array
from dashboard.plot.theme import GREY, INK, SEQUENTIAL, Style, faint
from dashboard.spec.scene import XY, Trace

DRAWN = 3000  # the most points of a line; longer series are thinned
DOTS = 2000  # the same for markers
RADIUS_95 = radius_holding(0.95, 2)  # 2.45: the Mahalanobis radius that holds 95% of a 2-D Gaussian
DEVIATIONS_95 = radius_holding(0.95, 1)  # 1.96: the same in 1-D


def _scatter(xy: XY, mode: str, name: str, **more: Any) -> Trace:
    """A Plotly scatter trace. Only one with a name answers to the pointer."""
    x, y = xy
    points = {"x": np.ravel(x).astype(float), "y": np.ravel(y).astype(float)}
    hover = "x+y" if name else "skip"
    return {"type": "scatter", **points, "mode": mode, "name": name, "hoverinfo": hover, **more}


def line(xy: XY, style: Style, name: str = "", fill: float = 0, is_result: bool = True) -> Trace:
    """Return a curve through `xy`, in which NaN is a break.

    `fill` is the opacity of the area inside it. If `is_result`, it stays in grey when the viewer pins the figure.
    """
    trace = _scatter(xy, "lines", name, line=style._asdict(), meta={"is_result": is_result})
    if fill:
        trace |= {"fill": "toself", "fillcolor": faint(style.color, fill), "hoveron": "points"}
    return trace


def guide(xy: XY, style: Style, name: str = "", fill: float = 0) -> Trace:
    """Return a `line` that is not a result, and so does not stay when the viewer pins the figure."""
    return line(xy, style, name, fill, is_result=False)


def joined(curves: ArrayLike) -> tuple[Array, Array]:
    """Return x and y, each flat, of `curves` (..., points, 2) put end to end with NaN between them.

    One trace draws much faster than many.
    """
    curves = np.asarray(curves, dtype=float)
    broken = np.concatenate([curves, np.full((*curves.shape[:-2], 1, 2), np.nan)], -2)
    return broken[..., 0].ravel(), broken[..., 1].ravel()


def ellipse(gaussian: Gaussian, style: Style, name: str = "", fill: float = 0, points: int = 65) -> Trace:
    """Return a `line` of so many `points` round the 95% region of a 2-D Gaussian, or round that of each in a batch."""
    return line(joined(gaussian.ellipse(RADIUS_95, points)), style, name, fill)


def dots(xy: XY, color: str, name: str = "", size: Any = 6, **marker: Any) -> Trace:
    """Return markers at `xy`. `size` is in pixels: one number, or (N,).

    `marker` may give Plotly's `symbol`, `opacity` and `line`.
    """
    return _scatter(xy, "markers", name, marker={"color": color, "size": size, **marker})


def cloud(xy: XY, color: str, name: str = "", size: float = 4) -> Trace:
    """Return plain `dots` at `xy` that the pointer ignores, for when there are many."""
    return dots(xy, color, name, size) | {"hoverinfo": "skip"}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, name: str = "", opacity: float = 0.16) -> Trace:
    """Return the shaded area between the curves `low` and `high` over `x`. Each is (N,), or one number."""
    x, low, high = np.broadcast_arrays(x, low, high)
    edge = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
    return _scatter(edge, "none", name, fill="toself", fillcolor=faint(color, opacity), hoverinfo="skip")


def words(xy: XY, text: Sequence[str], color: str = INK, at: str = "middle center") -> Trace:
    """Return the N labels of `text` at the N points of `xy`. `at` is Plotly's `textposition`."""
    return _scatter(xy, "text", "", text=list(text), textposition=at, textfont={"color": color})


def heatmap(
    x: ArrayLike, y: ArrayLike, z: ArrayLike, low: float, high: float, scale: Any = SEQUENTIAL, smooth: bool = True
) -> Trace:
    """Return a heatmap of `z` (M, N) over `x` (N,) and `y` (M,).

    The Plotly colour `scale` runs from the value `low` to `high`. With `smooth`, colours blend between cells.
    """
    grid = {"x": np.asarray(x, float), "y": np.asarray(y, float), "z": np.asarray(z, float)}
    colors = {"zmin": float(low), "zmax": float(high), "colorscale": scale, "showscale": False}
    return {"type": "heatmap", **grid, **colors, "zsmooth": "fast" if smooth else False, "hoverinfo": "x+y+z"}


def with_scale(trace: Trace) -> Trace:
    """Return the heatmap `trace` with a colour bar. Its layout needs a right margin of about 60."""
    bar = {"thickness": 10, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickfont": {"color": GREY}}
    return trace | {"showscale": True, "colorbar": bar}


def revealed(trace: Trace, when: str, per: int = 1, every: int = 1) -> Trace:
    """Return `trace` marked so that the player shows only part of it at each frame.

    The trace has `per` points for each `every` time steps. `when` is "forwards" (up to the filter's step),
    "backwards" (from the smoother's step on), or "filter" or "smoother" (that step alone).
    """
    reveal = {"when": when, "per": per, "every": every, "band": trace["mode"] == "none"}
    return trace | {"meta": trace.get("meta", {}) | {"reveal": reveal}}


def extremes(*series: Array, most: int = DRAWN) -> Array:
    """Return the sorted indices of about `most` points at which to draw one or more `series`, each (N,).

    A long series is cut into equal segments, and each keeps its lowest and its highest point, so no spike is lost.
    """
    count = len(series[0])
    if count <= most:
        return np.arange(count)
    segment_count = most // (2 * len(series))
    length = math.ceil(count / segment_count)
    starts = np.arange(0, count, length)
    padding = len(starts) * length - count
    kept = [np.array([0, count - 1])]
    for values in series:
        segments = np.pad(values, (0, padding), "edge").reshape(-1, length)
        missing = np.isnan(segments)
        kept.append(starts + np.where(missing, np.inf, segments).argmin(1))
        kept.append(starts + np.where(missing, -np.inf, segments).argmax(1))
    return np.unique(np.concatenate(kept).clip(max=count - 1))


def scattered(*series: Array) -> Array:
    """Return the sorted indices of the points to draw of a cloud, whose coordinates `series` are each (N,).

    Of more than DOTS points, it keeps evenly spaced ones and the `extremes`.
    """
    count = len(series[0])
    if count <= DOTS:
        return np.arange(count)
    evenly_spaced = np.arange(0, count, 1 + 2 * count // DOTS)
    return np.union1d(evenly_spaced, extremes(*series, most=DOTS // 8))


def arrow(start: ArrayLike, end: ArrayLike, style: Style, name: str = "") -> Trace:
    """Return an arrow from the point `start` (2,) to the point `end` (2,)."""
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 12], "color": style.color, "line": {"width": 0}}
    return guide(np.array([start, end]).T, style, name) | {"mode": "lines+markers", "marker": head}


def bell(gaussian: Gaussian, ends: tuple[float, float]) -> tuple[Array, Array]:
    """Return x (N,) and the density (N,) of a 1-D Gaussian, between `ends` (low, high).

    Extra points lie near the mean, so that the curve is smooth however narrow it is.
    """
    near = gaussian.mean[0] + gaussian.deviation[0] * np.linspace(-4.5, 4.5, 91)
    x = np.union1d(np.linspace(*ends, 61), near.clip(*ends))
    return x, gaussian.density(x[:, None])
