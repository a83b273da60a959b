"""A pinned result, drawn in grey under the present one."""

from dataclasses import replace

from dashboard.plot.notes import sentence
from dashboard.plot.theme import GREY, faint
from dashboard.spec.scene import Panel, Scene, Trace


def with_ghost(scene: Scene, pinned: Scene) -> Scene:
    """`scene` over the lines of `pinned`, in each panel that has the same axes in both."""
    old = {_axes(panel): panel for panel in pinned.panels}
    panels = []
    for panel in scene.panels:
        traces = old[_axes(panel)].traces if _axes(panel) in old else []
        ghosts = [_faded(trace) for trace in traces if trace.get("meta", {}).get("ghost")]
        panels.append(replace(panel, traces=ghosts + panel.traces))
    return replace(scene, panels=panels, notes=[*scene.notes, sentence(f"Pinned, in grey: {pinned.summary}")])


def _axes(panel: Panel) -> tuple[str, ...]:
    titles = (panel.layout.get(side, {}).get("title", {}).get("text", "") for side in ("xaxis", "yaxis"))
    return (panel.name, *titles)


def _faded(trace: Trace) -> Trace:
    style = trace["line"] | {"color": faint(GREY, 0.6), "width": trace["line"]["width"] + 0.6}
    return trace | {"line": style, "name": "Pinned", "fill": "none", "meta": {}, "hoverinfo": "skip"}
