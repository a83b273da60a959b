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
    """A group of points that can be dragged. A drag reaches the study's `touch` as a `page.Gesture`.

    Attributes:
        name: The group's name, which comes back as the gesture's `target`.
        xy: Where the points are.
        tip: The words shown while the pointer is over one.
        color: Their colour.
        along: The directions in which they move: "xy", "x" or "y".
        rule: Whether each has a line across the panel.
        roaming: For many points: only the one nearest the pointer shows its handle.
        editable: Whether a click on empty space adds a point, and a double click removes one.
    """

    name: str
    xy: XY
    tip: str
    color: str
    along: str = "xy"
    rule: bool = False
    roaming: bool = False
    editable: bool = False


@dataclass
class Panel:
    """One Plotly figure.

    Attributes:
        name: Its area in the scene's grid.
        traces: What it draws, from `plot.marks`.
        layout: Its axes and title, from `plot.axes.layout`.
        handles: What can be dragged in it.
    """

    name: str
    traces: list[Trace]
    layout: dict[str, Any]
    handles: list[Handles] = field(default_factory=list)


class Player(NamedTuple):
    """Play, pause and step buttons under the figure. A move reaches the study's `touch` as a "seek" gesture.

    Attributes:
        frame: The current frame, from 1. With `passes`, 0 shows the whole run.
        frames: How many there are.
        label: The words beside the buttons.
        rate: Frames a second.
        passes: The names of one or two passes through the time steps, forwards and then backwards. With them, the
            browser plays by itself: see `plot.marks.revealed`. Without, it asks for each frame to be drawn.
        setting: The name of a slider that shows the same step, and so moves as it plays.
    """

    frame: int
    frames: int
    label: str = ""
    rate: float = 30
    passes: tuple[str, ...] = ()
    setting: str = ""


@dataclass
class Scene:
    """All that a study draws.

    Attributes:
        panels: The figures.
        notes: The sentences, tables and matrices beside them, from `plot.notes`.
        grid: A text for each row, with the name of the panel in each column, as in CSS's grid-template-areas.
            A name is repeated to span cells. "notes" is the place of the notes.
        columns: The relative width of each column.
        rows: The relative height of each row. A row of 0 is as tall as its content.
        player: The player, if the figure has steps.
        summary: The main numbers in a few words, which are shown while this scene is pinned.
    """

    panels: list[Panel]
    notes: list[Note] = field(default_factory=list)
    grid: tuple[str, ...] = ("main notes",)
    columns: tuple[float, ...] = (5, 3)
    rows: tuple[float, ...] = (1,)
    player: Player | None = None
    summary: str = ""


def _packed(value: Any) -> Any:
    """A numpy number as a plain one, or an array in Plotly's base64 form. Values too large to draw become NaN."""
    if isinstance(value, np.generic):
        return value.item()
    array = np.where(abs(value) < 1e30, value, np.nan)
    dtype = "f8" if _needs_double_precision(array) else "f4"
    packed = {"dtype": dtype, "bdata": base64.b64encode(array.astype(dtype).tobytes()).decode()}
    if array.ndim > 1:
        packed["shape"] = ",".join(map(str, array.shape))
    return packed


def _needs_double_precision(array: np.ndarray) -> bool:
    """Single precision halves the message. It serves unless the values are tiny, or far from 0 for their range."""
    low, high = np.fmin.reduce(array, None, initial=np.inf), np.fmax.reduce(array, None, initial=-np.inf)
    if low >= high:  # one value, or none
        return False
    size = max(-low, high)
    return size <= 1e-30 or size >= 50 * (high - low)


def _json(value: Any) -> str:
    return json.dumps(value, default=_packed, allow_nan=False, separators=(",", ":"))


def _with_member(json_object: str, name: str, json_value: str) -> str:
    """A JSON object with one more member, whose value is JSON already and so need not be encoded twice."""
    return f'{json_object.removesuffix("}")},"{name}":{json_value}}}'


def _encoded_panel(panel: Panel) -> str:
    """A panel as JSON, with a digest of its figure, so that the browser redraws only what has changed."""
    figure = _json({"data": panel.traces, "layout": panel.layout})
    handles = []
    for group in panel.handles:
        x, y = np.atleast_1d(*group.xy)
        handles.append(group._asdict() | {"xy": None, "x": x, "y": y})
    rest = _json({"name": panel.name, "digest": zlib.crc32(figure.encode()), "handles": handles})
    return _with_member(rest, "figure", figure)


def encode(scene: Scene) -> str:
    """The scene as the JSON that the chart takes."""
    player = scene.player._asdict() if scene.player else None
    rest = {"notes": scene.notes, "grid": scene.grid, "columns": scene.columns, "rows": scene.rows, "player": player}
    panels = ",".join(map(_encoded_panel, scene.panels))
    return _with_member(_json(rest), "panels", f"[{panels}]")
