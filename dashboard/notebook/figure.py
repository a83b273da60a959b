"""A scene as one Plotly figure. In the browser each panel is a figure of its own, which `chart/` lays out."""

import math
from typing import Any, NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from dashboard.plot.axes import FONT
from dashboard.plot.theme import INK, PAPER
from dashboard.spec.scene import Panel, Player, Scene, Trace
from dashboard.spec.text import as_label

WIDTH, HEIGHT = 900, 560  # pixels for the panels, which their margins are measured against; the width may stretch
GAP_X, GAP_Y = 30, 12  # pixels between neighbouring panels


class Area(NamedTuple):
    """Where a panel's axes lie, as shares of the figure from its lower left corner."""

    x: tuple[float, float]
    y: tuple[float, float]


def as_figure(scene: Scene) -> Figure:
    """The scene's panels on its grid, at the player's current step, under one legend. The notes are left out."""
    layout: dict[str, Any] = {
        "template": "none",
        "height": HEIGHT + 50,
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
        "font": {"size": 13, "color": INK, "family": FONT},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "showlegend": True,
        "annotations": [],
        "shapes": [],
    }
    traces, in_legend = [], set()
    for number, panel in enumerate(scene.panels, 1):
        suffix = str(number) if number > 1 else ""  # Plotly's axes are x, x2, x3, ...
        area = _area(scene, panel)
        layout |= _axes(panel, area, suffix)
        if "title" in panel.layout:
            layout["annotations"].append(_title(panel, area))
        layout["shapes"] += _rules(panel, suffix)
        for trace in panel.traces:
            trace = _placed(_at_current_step(trace, scene.player), panel, area, suffix)
            name = as_label(trace.get("name", ""))
            is_first = name != "" and name not in in_legend and np.size(trace["x"]) > 0
            if is_first:
                in_legend.add(name)
            traces.append(trace | {"name": name, "legendgroup": name, "showlegend": is_first})
    return Figure(traces, layout)


def _area(scene: Scene, panel: Panel) -> Area:
    """The panel's cells of the grid, less its margins. Rows and columns that hold only notes take no room."""
    cells = np.array([row.split() for row in scene.grid])
    has_panel = np.isin(cells, [each.name for each in scene.panels])
    widths = np.where(has_panel.any(axis=0), scene.columns, 0)
    heights = np.where(has_panel.any(axis=1), scene.rows, 0)
    x_edges = np.cumsum([0, *widths]) / widths.sum()
    y_edges = 1 - np.cumsum([0, *heights]) / heights.sum()

    rows, columns = np.nonzero(cells == panel.name)
    left, right = x_edges[columns.min()], x_edges[columns.max() + 1]
    top, bottom = y_edges[rows.min()], y_edges[rows.max() + 1]
    if left > 0:
        left += GAP_X / WIDTH
    if top < 1:
        top -= GAP_Y / HEIGHT
    margin = panel.layout["margin"]
    left, right = left + margin["l"] / WIDTH, right - margin["r"] / WIDTH
    top, bottom = top - margin["t"] / HEIGHT, bottom + margin["b"] / HEIGHT
    return Area((left, right), (bottom, top))


def _axes(panel: Panel, area: Area, suffix: str) -> dict[str, Any]:
    """The panel's part of the layout: a pair of axes, or a 3-D scene."""
    if "scene" in panel.layout:
        return {f"scene{suffix}": panel.layout["scene"] | {"domain": area._asdict()}}
    x = panel.layout["xaxis"] | {"domain": area.x, "anchor": f"y{suffix}"}
    y = panel.layout["yaxis"] | {"domain": area.y, "anchor": f"x{suffix}"}
    if "scaleanchor" in y:
        y["scaleanchor"] = f"x{suffix}"
    return {f"xaxis{suffix}": x, f"yaxis{suffix}": y}


def _title(panel: Panel, area: Area) -> dict[str, Any]:
    """A figure has one title, so a panel's is an annotation over its upper left corner."""
    title = panel.layout["title"]
    place = {"xref": "paper", "x": area.x[0], "xanchor": "left", "yref": "paper", "y": area.y[1], "yanchor": "bottom"}
    return {"text": title["text"], "font": title.get("font"), "showarrow": False, **place}


def _rules(panel: Panel, suffix: str) -> list[dict[str, Any]]:
    """The lines across a panel that some handles have. They mark values, so they belong in a still figure too."""
    lines = []
    for handles in panel.handles:
        if not handles.rule:
            continue
        style = {"type": "line", "line": {"color": handles.color, "width": 2}, "opacity": 0.7}
        for x, y in np.broadcast(*handles.xy):
            if handles.along == "x":
                ends = {"xref": f"x{suffix}", "x0": x, "x1": x, "yref": f"y{suffix} domain", "y0": 0, "y1": 1}
            else:
                ends = {"yref": f"y{suffix}", "y0": y, "y1": y, "xref": f"x{suffix} domain", "x0": 0, "x1": 1}
            lines.append(style | ends)
    return lines


def _placed(trace: Trace, panel: Panel, area: Area, suffix: str) -> Trace:
    """The trace on its panel's axes, with any colour bar beside that panel. `meta` is for the live chart only."""
    trace = {key: value for key, value in trace.items() if key != "meta"}
    if "colorbar" in trace:
        bottom, top = area.y
        trace["colorbar"] = trace["colorbar"] | {"x": area.x[1], "y": bottom, "yanchor": "bottom", "len": top - bottom}
    if "scene" in panel.layout:
        return trace | {"scene": f"scene{suffix}"}
    return trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def _at_current_step(trace: Trace, player: Player | None) -> Trace:
    """The part of a trace that the player shows: see `plot.marks.revealed`. `chart/traces.js` does this live."""
    reveal = trace.get("meta", {}).get("reveal")
    if not reveal:
        return trace
    points = len(trace["x"])
    length = points // 2 if reveal["band"] else points
    steps = _steps_shown(reveal["when"], player, every_step=points * reveal["every"])
    start, end = (min(math.ceil(step / reveal["every"]) * reveal["per"], length) for step in steps)
    shown = np.arange(start, end)
    if reveal["band"]:  # its second edge runs backwards
        shown = np.concatenate([shown, points - 1 - shown[::-1]])
    return trace | {"x": trace["x"][shown], "y": trace["y"][shown]}


def _steps_shown(when: str, player: Player | None, every_step: int) -> tuple[int, int]:
    """The first step to show, and the one after the last. `every_step` is at least the number of steps."""
    whole, nothing = (0, every_step), (0, 0)
    if not (player and player.passes and player.frame):  # the whole run
        return whole if when in ("forwards", "backwards") else nothing
    steps = player.frames // len(player.passes)
    if player.frame <= steps:
        step = player.frame - 1
        shown = {"forwards": (0, step + 1), "filter": (step, step + 1)}
    else:
        step = 2 * steps - player.frame
        shown = {"forwards": whole, "backwards": (step, every_step), "smoother": (step, step + 1)}
    return shown.get(when, nothing)
