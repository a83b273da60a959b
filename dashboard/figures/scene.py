"""A scene is all that the chart shows: panels on a grid, notes, and a player."""

import base64
import json
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dashboard.figures.theme import BLUE, GREY, GRID, INK

Trace = dict[str, Any]  # as Plotly takes it
XY = Iterable[Any]  # x and then y, each a number or an array
Note = dict[str, Any]  # see `notes`
FONT = '"Source Sans", sans-serif'  # Streamlit's own
CLEAR = "rgba(0,0,0,0)"


class Handles(NamedTuple):
    """Points that can be dragged. Their `name` comes back in the gesture."""

    name: str
    xy: XY
    tip: str
    color: str = BLUE
    along: str = "xy"  # or "x", or "y"
    rule: bool = False  # with a line across the panel
    roaming: bool = False  # many points, of which only the one near the pointer shows a handle
    editable: bool = False  # a click on empty space adds one, and a double click removes one


@dataclass
class Panel:
    """One Plotly figure. `name` is its area in the scene's grid."""

    name: str
    traces: list[Trace]
    layout: dict[str, Any]
    handles: list[Handles] = field(default_factory=list)


class Player(NamedTuple):
    """Frames 1 to `frames`. With `passes`, the browser plays them alone; else it asks for each."""

    frame: int
    frames: int
    label: str = ""
    rate: float = 30  # frames a second
    passes: tuple[str, ...] = ()  # the first runs forwards through the steps, the second backwards
    setting: str = ""  # the key of a slider that shows the same step, and must follow


@dataclass
class Scene:
    """`grid` has a row of area names for each of `rows`; "notes" is the area of the notes."""

    panels: list[Panel]
    notes: list[Note] = field(default_factory=list)
    grid: tuple[str, ...] = ("main notes",)
    columns: tuple[float, ...] = (5, 3)
    rows: tuple[float, ...] = (1,)  # 0 is as tall as its content
    player: Player | None = None
    summary: str = ""  # the headline numbers, which are shown when this scene is pinned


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


def _packed(value: Any) -> Any:
    """An array in Plotly's base64 form. Single precision serves unless it lies far from 0."""
    if isinstance(value, np.generic):
        return value.item()
    array = np.where(abs(value) < 1e30, value, np.nan)
    low, high = np.fmin.reduce(array, None, initial=np.inf), np.fmax.reduce(array, None, initial=-np.inf)
    dtype = "f8" if low < high and not 1e-30 < max(-low, high) < 50 * (high - low) else "f4"
    packed = {"dtype": dtype, "bdata": base64.b64encode(array.astype(dtype).tobytes()).decode()}
    return packed | {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else packed


def _json(value: Any) -> str:
    return json.dumps(value, default=_packed, allow_nan=False, separators=(",", ":"))


def encode(scene: Scene) -> str:
    """The scene as JSON. Each figure has a digest, so that the browser redraws only what changed."""
    panels = []
    for panel in scene.panels:
        figure = _json({"data": panel.traces, "layout": panel.layout})
        handles = [
            group._asdict() | {"xy": None} | dict(zip("xy", np.atleast_1d(*group.xy))) for group in panel.handles
        ]
        rest = _json({"name": panel.name, "digest": zlib.crc32(figure.encode()), "handles": handles})
        panels.append(f'{rest[:-1]},"figure":{figure}}}')
    parts = {key: getattr(scene, key) for key in ("notes", "grid", "columns", "rows")}
    rest = _json(parts | {"player": scene.player and scene.player._asdict()})
    return f'{rest[:-1]},"panels":[{",".join(panels)}]}}'
