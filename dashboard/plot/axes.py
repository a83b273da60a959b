"""Axes, their ranges, and a panel's layout, as Plotly takes them."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dashboard.plot.theme import GREY, GRID, INK

FONT = '"Source Sans", sans-serif'  # Streamlit's own
CLEAR = "rgba(0,0,0,0)"


def axis(title: str, span: ArrayLike | None = None, **more: Any) -> dict[str, Any]:
    """A labelled axis. It always gets a `span`, so that it holds still."""
    style = {
        "gridcolor": GRID,
        "zerolinecolor": GRID,
        "tickfont": {"color": GREY},
        "exponentformat": "power",
        "minexponent": 6,
    }
    ends = {} if span is None else {"range": np.asarray(span, dtype=float).tolist()}
    return {"title": {"text": title, "standoff": 6}, **style, **ends, **more}


def log_axis(title: str, low: float, high: float) -> dict[str, Any]:
    """An axis for values that are drawn as their log₁₀, from 10^low to 10^high."""
    every = max(1, math.ceil((high - low) / 6))
    powers = range(math.floor(low / every) * every, math.ceil(high) + 1, every)
    ticks = [lead * 10.0**power for power in powers for lead in ((1, 2, 5) if high - low < 2.6 else (1,))]
    text = [f"{tick:g}" if 1e-3 <= tick < 1e5 else _power_of_ten(tick) for tick in ticks]
    return axis(title, (low, high), tickvals=np.log10(ticks).tolist(), ticktext=text, zeroline=False)


def _power_of_ten(value: float) -> str:
    lead, power = f"{value:.0e}".split("e")
    return f"{lead}·10<sup>{int(power)}</sup>".removeprefix("1·").replace("-", "−")


def layout(x: dict[str, Any], y: dict[str, Any], title: str = "", equal: bool = False, **more: Any) -> dict[str, Any]:
    """A panel's layout. With `equal`, a unit is as long on both axes."""
    left, bottom = (56 if y.get("visible", True) else 6), (42 if x.get("visible", True) else 6)
    return {
        "xaxis": x,
        "yaxis": y | {"scaleanchor": "x"} if equal else y,
        **({"title": {"text": title, "x": 0, "xref": "paper", "font": {"size": 15}}} if title else {}),
        "margin": {"l": left, "r": 12, "t": 28 if title else 8, "b": bottom},
        "font": {"size": 13, "color": INK, "family": FONT},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": False,  # the chart draws one legend for all panels
        **more,
    }


def span(*values: ArrayLike, pad: float = 0.06) -> tuple[float, float]:
    """A range round the finite `values`, widened to round numbers so that it seldom changes."""
    joined = np.concatenate([np.ravel(value) for value in values])
    joined = joined[np.isfinite(joined)]
    low, high = (float(joined.min()), float(joined.max())) if joined.size else (0.0, 0.0)
    width = high - low if high - low > 1e-12 * max(abs(low), 1e-280) else 0.1 * abs(low) or 1
    notch = 2.0 ** math.floor(math.log2(width / 10))
    return math.floor((low - pad * width) / notch) * notch, math.ceil((high + pad * width) / notch) * notch


def reach(usual: tuple[float, float], *values: ArrayLike) -> tuple[float, float]:
    """The `usual` range of an axis, or a wider one if the finite `values` leave it.

    An end moves only when it must, in steps that each take it √2 times as far from the usual middle.
    """
    joined = np.concatenate([np.ravel(value) for value in (usual, *values)])
    joined = joined[np.isfinite(joined)]
    middle, half = (usual[0] + usual[1]) / 2, (usual[1] - usual[0]) / 2

    def moved(distance: float) -> float:
        return half * 2 ** (math.ceil(2 * math.log2(distance / half)) / 2)

    low = middle - moved(middle - joined.min()) if joined.min() < usual[0] else usual[0]
    high = middle + moved(joined.max() - middle) if joined.max() > usual[1] else usual[1]
    return float(low), float(high)
