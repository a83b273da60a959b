"""A scene is all that the chart shows: panels on a grid, notes, and a player."""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

Trace = dict[str, Any]  # as Plotly takes it
XY = Iterable[Any]  # x and then y, each a number or an array
Note = dict[str, Any]  # see `plot.notes`


class Handles(NamedTuple):
    """Points that can be dragged. Their `name` comes back in the gesture."""

    name: str
    xy: XY
    tip: str
    color: str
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
