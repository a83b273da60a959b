"""The figure and its equations: the one fragment that reruns while a slider or a handle is held."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from dashboard.chart.bundle import PREVIEW_ROUTE
from dashboard.chart.component import chart_for_this_run
from dashboard.page import Page
from dashboard.render import Unfinished
from dashboard.shell.session import current_viewer, write_address
from dashboard.views.home import PAGE as HOME

GESTURES = ("slide", "drag", "add", "remove", "seek")


def _hear(page: Page, message: Any) -> None:
    """Act on a message from the chart. After a final one, the controls must follow too."""
    viewer = current_viewer()
    if not isinstance(message, dict) or str(message.get("id")) == viewer.answered:
        return
    viewer.answered, kind = str(message.get("id")), message.get("kind")
    if kind == "poll":
        return
    if message.get("final") and kind != "recall":
        viewer.notices = []
    if kind in GESTURES:
        viewer.gesture(page, message)
    elif kind == "undo":
        viewer.undo(page)
    elif kind == "stop":
        viewer.stop_job(page)
    elif kind == "turn":
        viewer.turn(1 if message.get("x") == 1 else -1)
    elif kind == "recall" and isinstance(message.get("memory"), dict):
        viewer.recall(message["memory"])
    if message.get("final") and kind != "seek":
        viewer.acted = True
        st.rerun()


def _wire_facts() -> dict[str, Any]:
    viewer = current_viewer()
    memory = viewer.memory() if viewer.live is None else None
    return {"answered": viewer.answered, "revision": viewer.revision, "session": viewer.id, "memory": memory}


def keep_memory() -> None:
    """On a page with no figure, an unseen chart still lets the tab keep the viewer's state."""
    with st.container(key="unseen"):
        chart_for_this_run()("null", partial(_hear, HOME), **_wire_facts())


@st.fragment(key="stage")
def stage(page: Page, chart: Callable[..., None], lecture: dict[str, str] | None = None) -> None:
    """Draw what the viewer's settings show. `lecture` is what a lecture adds to the address."""
    viewer = current_viewer()
    viewer.acted = False
    state, settings = viewer.state(page), viewer.shown(page)
    study = page.study(settings)
    frame = viewer.renderer.frame(page, settings, state.pinned)
    # Open equations must follow the hand too, and only a rerun redraws them.
    direct = PREVIEW_ROUTE and not (st.session_state.get("equations") and not viewer.presenting)
    chart(
        frame.scene,
        partial(_hear, page),
        problem=frame.problem,
        progress=frame.progress,
        doing=study.slow.doing if study.slow else "",
        stoppable=bool(study.slow and study.slow.switch),
        page=page.path,
        route=PREVIEW_ROUTE[0] if direct else None,
        subject=[
            page.path,
            page.view(settings),
            state.preset,
            hash(getattr(settings, "data", None)),
            lecture and lecture["stop"],
        ],
        present=viewer.presenting and bool(page.path),
        lecture=bool(lecture),
        **_wire_facts(),
    )
    if not page.path:
        return
    if viewer.live is None:
        write_address(page, **(lecture or {}))
    if viewer.presenting:
        return
    section = st.expander("Equations, with the current numbers", key="equations", on_change="rerun")
    if section.open and not frame.problem:
        try:
            for equation in study.equations(settings, viewer.renderer.result(page, settings)):
                section.latex(equation, width="content")
        except Unfinished:
            section.caption("They follow when the figure is ready.")
