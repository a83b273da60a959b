"""A pinned result, drawn in grey under the present one."""

from dataclasses import replace

from dashboard.plot.notes import sentence
from dashboard.plot.theme import GREY, faint
from dashboard.spec.scene import Panel, Scene, Trace


def with_pinned(scene: Scene, pinned: Scene) -> Scene:
    """Return `scene` with the result lines of `pinned` under it in grey, and a note with the pinned summary.

    A panel gets the lines only if it has the same name and axis titles in both scenes.
    """
    pinned_traces = {_identity(panel): panel.traces for panel in pinned.panels}
    panels = []
    for panel in scene.panels:
        traces = pinned_traces.get(_identity(panel), [])
        grey_lines = [_in_grey(trace) for trace in traces if trace.get("meta", {}).get("is_result")]
        panels.append(replace(panel, traces=grey_lines + panel.traces))
    return replace(scene, panels=panels, notes=[*scene.notes, sentence(f"Pinned, in grey: {pinned.summary}")])


def _identity(panel: Panel) -> tuple[str, ...]:
    """The panel's name and the titles of its two axes."""
    titles = (panel.layout.get(side, {}).get("title", {}).get("text", "") for side in ("xaxis", "yaxis"))
    return (panel.name, *titles)


def _in_grey(trace: Trace) -> Trace:
    """A copy of a line that is grey, a little wider, and ignored by the pointer and the player."""
    style = trace["line"] | {"color": faint(GREY, 0.6), "width": trace["line"]["width"] + 0.6}
    return trace | {"line": style, "name": "Pinned", "fill": "none", "meta": {}, "hoverinfo": "skip"}
