"""The few kinds of trace that all figures are made of. A trace with a name enters the legend."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import Gaussian, radius_holding
from core.batch import Array
from dashboard.plot.theme import GREY, INK, SEQUENTIAL, Style, faint
from dashboard.spec.scene import XY, Trace

DRAWN, DOTS = 3000, 2000  # points of a line, and markers; longer series are thinned
RADIUS_95 = radius_holding(0.95, 2)
DEVIATIONS_95 = radius_holding(0.95, 1)


def _scatter(xy: XY, mode: str, name: str, **more: Any) -> Trace:
    x, y = xy
    points = {"x": np.ravel(x).astype(float), "y": np.ravel(y).astype(float)}
    hover = "x+y" if name else "skip"
    return {"type": "scatter", **points, "mode": mode, "name": name, "hoverinfo": hover, **more}


def line(xy: XY, style: Style, name: str = "", fill: float = 0, is_result: bool = True) -> Trace:
    """A curve, in which NaN is a break. `fill` is the opacity inside it; a result stays when pinned."""
    filled = {"fill": "toself", "fillcolor": faint(style.color, fill), "hoveron": "points"} if fill else {}
    return _scatter(xy, "lines", name, line=style._asdict(), meta={"is_result": is_result}, **filled)


def guide(xy: XY, style: Style, name: str = "", fill: float = 0) -> Trace:
    """A line that is not a result, and so does not stay when pinned."""
    return line(xy, style, name, fill, is_result=False)


def joined(curves: ArrayLike) -> tuple[Array, Array]:
    """x and y of curves (..., points, 2), end to end with breaks: one trace draws much faster than many."""
    curves = np.asarray(curves, dtype=float)
    broken = np.concatenate([curves, np.full((*curves.shape[:-2], 1, 2), np.nan)], -2)
    return broken[..., 0].ravel(), broken[..., 1].ravel()


def ellipse(gaussian: Gaussian, style: Style, name: str = "", fill: float = 0, points: int = 65) -> Trace:
    """The 95% region of a 2-D Gaussian, or of each in a batch."""
    return line(joined(gaussian.ellipse(RADIUS_95, points)), style, name, fill)


def dots(xy: XY, color: str, name: str = "", size: Any = 6, **marker: Any) -> Trace:
    """Markers. `marker` may give Plotly's `symbol`, `opacity` and `line`."""
    return _scatter(xy, "markers", name, marker={"color": color, "size": size, **marker})


def cloud(xy: XY, color: str, name: str = "", size: float = 4) -> Trace:
    """Many plain dots, which the pointer ignores."""
    return dots(xy, color, name, size) | {"hoverinfo": "skip"}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, name: str = "", opacity: float = 0.16) -> Trace:
    """The area between two curves."""
    x, low, high = np.broadcast_arrays(x, low, high)
    edge = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
    return _scatter(edge, "none", name, fill="toself", fillcolor=faint(color, opacity), hoverinfo="skip")


def words(xy: XY, text: Sequence[str], color: str = INK, at: str = "middle center") -> Trace:
    """Labels at points."""
    return _scatter(xy, "text", "", text=list(text), textposition=at, textfont={"color": color})


def heatmap(
    x: ArrayLike, y: ArrayLike, z: ArrayLike, low: float, high: float, scale: Any = SEQUENTIAL, smooth: bool = True
) -> Trace:
    """z (len(y), len(x)) in colour, from `low` to `high`."""
    grid = {"x": np.asarray(x, float), "y": np.asarray(y, float), "z": np.asarray(z, float)}
    colors = {"zmin": float(low), "zmax": float(high), "colorscale": scale, "showscale": False}
    return {"type": "heatmap", **grid, **colors, "zsmooth": smooth and "fast", "hoverinfo": "x+y+z"}


def with_scale(trace: Trace) -> Trace:
    """A heatmap with its colour bar. Its layout needs a right margin of about 60."""
    bar = {"thickness": 10, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickfont": {"color": GREY}}
    return trace | {"showscale": True, "colorbar": bar}


def revealed(trace: Trace, when: str, per: int = 1, every: int = 1) -> Trace:
    """Let the player show part of a trace that has `per` points for `every` so many steps.

    `when` is "forwards" (up to the filter's step), "backwards" (from the smoother's step on), or
    "filter" or "smoother" (that step alone).
    """
    reveal = {"when": when, "per": per, "every": every, "band": trace["mode"] == "none"}
    return trace | {"meta": trace.get("meta", {}) | {"reveal": reveal}}


def extremes(*series: Array, most: int = DRAWN) -> Array:
    """Which points of long series (N,) to draw: each stretch keeps its lowest and its highest."""
    count = len(series[0])
    if count <= most:
        return np.arange(count)
    length = -(-count // (most // (2 * len(series))))
    kept = [np.array([0, count - 1])]
    for values in series:
        stretches = np.pad(values, (0, -count % length), "edge").reshape(-1, length)
        for signed in (stretches, -stretches):
            kept.append(np.where(np.isnan(signed), np.inf, signed).argmin(1) + np.arange(0, count, length))
    return np.unique(np.concatenate(kept).clip(max=count - 1))


def scattered(*series: Array) -> Array:
    """Which points of a large cloud to draw: evenly spaced ones, and the extremes of each stretch."""
    count = len(series[0])
    return (
        np.arange(count)
        if count <= DOTS
        else np.union1d(extremes(*series, most=DOTS // 8), np.arange(0, count, 1 + 2 * count // DOTS))
    )


def arrow(start: ArrayLike, end: ArrayLike, style: Style, name: str = "") -> Trace:
    """A line from one point to another, with a head."""
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 12], "color": style.color, "line": {"width": 0}}
    return guide(np.array([start, end]).T, style, name) | {"mode": "lines+markers", "marker": head}


def bell(gaussian: Gaussian, ends: tuple[float, float]) -> tuple[Array, Array]:
    """x and density of a 1-D Gaussian between `ends`, with enough points however narrow it is."""
    near = gaussian.mean[0] + gaussian.deviation[0] * np.linspace(-4.5, 4.5, 91)
    x = np.union1d(np.linspace(*ends, 61), near.clip(*ends))
    return x, gaussian.density(x[:, None])
