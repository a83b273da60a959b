"""Axes, their ranges, and a panel's layout, as Plotly takes them."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array
from dashboard.plot.theme import GREY, GRID, INK

FONT = '"Source Sans", sans-serif'  # Streamlit's own
CLEAR = "rgba(0,0,0,0)"
LONGEST_POWER = 6  # ticks are written in full from 10⁻⁶ to 10⁶, and beyond that as 2×10⁷


def axis(title: str, span: ArrayLike | None = None, **more: Any) -> dict[str, Any]:
    """Return a Plotly axis with a title. `more` adds or replaces Plotly's own properties.

    `span` is its range, (low, high). Give one: without it Plotly rescales the axis while a slider is moved.
    """
    style = {
        "gridcolor": GRID,
        "zerolinecolor": GRID,
        "tickfont": {"color": GREY},
        "exponentformat": "power",
        "minexponent": LONGEST_POWER,
    }
    if span is not None:
        style["range"] = np.asarray(span, dtype=float).tolist()
    return {"title": {"text": title, "standoff": 6}, **style, **more}


def log_axis(title: str, low: float, high: float) -> dict[str, Any]:
    """Return an axis from 10^low to 10^high, for values that the caller draws as their log₁₀.

    Ticks are at powers of ten, and on a short axis also at 2 and 5 times those.
    """
    decades_per_tick = max(1, math.ceil((high - low) / 6))
    first_power = math.floor(low / decades_per_tick) * decades_per_tick
    powers = range(first_power, math.ceil(high) + 1, decades_per_tick)
    multiples = (1, 2, 5) if high - low < 2.6 else (1,)
    ticks = [multiple * 10.0**power for power in powers for multiple in multiples]
    text = [f"{tick:g}" if 1e-3 <= tick < 1e5 else _power_of_ten(tick) for tick in ticks]
    return axis(title, (low, high), tickvals=np.log10(ticks).tolist(), ticktext=text, zeroline=False)


def _power_of_ten(value: float) -> str:
    """Such as 2·10⁵, in Plotly's markup."""
    mantissa, power = f"{value:.0e}".split("e")
    return f"{mantissa}·10<sup>{int(power)}</sup>".removeprefix("1·").replace("-", "−")


def layout(x: dict[str, Any], y: dict[str, Any], title: str = "", equal: bool = False, **more: Any) -> dict[str, Any]:
    """Return a panel's Plotly layout, given its two axes (see `axis`) and perhaps a title.

    With `equal`, a unit is as long on both axes. `more` adds or replaces Plotly's own properties.
    """
    margin = {
        "l": _left_margin(y),
        "r": 12,
        "t": 28 if title else 8,
        "b": 42 if x.get("visible", True) else 6,
    }
    if equal:
        y = y | {"scaleanchor": "x"}
    if title:
        more = {"title": {"text": title, "x": 0, "xref": "paper", "font": {"size": 15}}} | more
    return {
        "xaxis": x,
        "yaxis": y,
        "margin": margin,
        "font": {"size": 13, "color": INK, "family": FONT},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": False,  # the chart draws one legend for all panels
        **more,
    }


def _left_margin(y: dict[str, Any]) -> int:
    """Pixels for the title and the tick labels of a y axis, in coarse steps so that the panel seldom moves.

    Plotly's own `automargin` would move it with every change of a label.
    """
    if not y.get("visible", True):
        return 6
    if "ticktext" in y:
        characters = max((len(re.sub("<.*?>", "", text)) for text in y["ticktext"]), default=0)
    elif "range" in y:
        characters = _tick_label_length(*sorted(y["range"]))
    else:
        characters = 0
    steps = math.ceil(max(0, characters - 5) / 3)  # the usual margin fits five characters, and each step three more
    return 56 + 21 * steps


def _tick_label_length(low: float, high: float) -> int:
    """About how many characters the longest tick label has, on an axis from `low` to `high` with up to ten ticks."""
    if not 0 < high - low < math.inf:
        return 0
    first_power = math.floor(math.log10(max(-low, high)))  # the powers of ten of a label's first and last digits
    last_power = math.floor(math.log10(high - low) - math.log10(5))
    sign = "−" if low < 0 else ""
    if abs(first_power) > LONGEST_POWER:
        return len(f"{sign}{1:.{max(0, first_power - last_power)}f}×10{first_power}")
    separator = "," if first_power >= 4 else ""  # Plotly writes 5000, but 50,000
    return len(f"{sign}{10.0**first_power:{separator}.{max(0, -last_power)}f}")


def span(*values: ArrayLike, pad: float = 0.06) -> tuple[float, float]:
    """Return a range (low, high) that holds all the finite `values`, which may have any shapes.

    Each end gets a margin of `pad` times the width, and is then rounded outwards, so that it seldom changes.
    """
    finite = _finite(*values)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    width = high - low
    if width <= 1e-12 * max(abs(low), 1e-280):  # the values are all equal, up to rounding
        width = 0.1 * abs(low)
    if width == 0:
        width = 1
    step = 2.0 ** math.floor(math.log2(width / 10))
    return math.floor((low - pad * width) / step) * step, math.ceil((high + pad * width) / step) * step


def reach(usual: tuple[float, float], *values: ArrayLike) -> tuple[float, float]:
    """Return the `usual` range (low, high) of an axis, widened if need be to hold the finite `values` (any shapes).

    An end moves only when it must, in steps that each take it √2 times as far from the middle of the usual range.
    """
    finite = _finite(usual, *values)
    low, high = usual
    middle, half_width = (low + high) / 2, (high - low) / 2

    def rounded_up(distance: float) -> float:
        return half_width * 2 ** (math.ceil(2 * math.log2(distance / half_width)) / 2)

    if finite.min() < low:
        low = middle - rounded_up(middle - finite.min())
    if finite.max() > high:
        high = middle + rounded_up(finite.max() - middle)
    return float(low), float(high)


def _finite(*values: ArrayLike) -> Array:
    """The finite entries of all the arrays, as one flat array."""
    flat = np.concatenate([np.ravel(value) for value in values])
    return flat[np.isfinite(flat)]
