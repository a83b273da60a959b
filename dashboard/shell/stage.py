"""The figure and its equations: the one fragment that reruns while a slider or a handle is held."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from dashboard.chart.bundle import PREVIEW_ROUTE
from dashboard.runtime.render import Unfinished
from dashboard.shell.controls import surroundings
from dashboard.shell.session import current_viewer, lecture_player, redraw, write_address
from dashboard.shell.tab import memory_facts
from dashboard.spec.page import Page

GESTURES = ("slide", "drag", "add", "remove", "seek")


def _hear(page: Page, message: Any) -> None:
    """Act on a message from the chart, and redraw what it has changed."""
    viewer, lectures = current_viewer(), lecture_player()
    if not isinstance(message, dict) or str(message.get("id")) == viewer.answered:
        return
    # Streamlit may end a run wherever its session is read. So none is between marking a message and acting on it.
    before, kind = surroundings(page), message.get("kind")
    viewer.answered = str(message.get("id"))
    if kind != "turn" and message.get("page") != page.path:  # it was sent before the viewer left that page
        return
    if message.get("final"):
        viewer.notices = []
    if kind in GESTURES:
        viewer.gesture(page, message)
    elif kind == "cancel":
        viewer.end_gesture()
    elif kind == "undo":
        viewer.undo(page)
    elif kind == "redo":
        viewer.redo(page)
    elif kind == "stop":
        viewer.stop_job(page)
    elif kind == "turn" and viewer.lecturing:
        lectures.turn(1 if message.get("x") == 1 else -1)
    if message.get("final") and (kind not in ("seek", "cancel") or surroundings(page) != before):
        redraw()
    if message.get("controls") and page.path:  # a slider shows the player's step, or ends at a job's last one
        redraw("stage", "controls")


@st.fragment(key="stage")
def stage(page: Page, chart: Callable[..., None]) -> None:
    """Draw what the viewer's settings show."""
    viewer = current_viewer()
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
        subject=viewer.subject(page),
        present=viewer.presenting and bool(page.path),
        lecture=viewer.lecturing,
        answered=viewer.answered,
        revision=viewer.revision,
        session=viewer.id,
        memory=memory_facts() if viewer.live is None else None,
    )
    if not page.path:
        return
    if viewer.live is None:
        write_address(page)
    if viewer.presenting:
        return
    section = st.expander("Equations, with the current numbers", key="equations", on_change="rerun")
    if section.open and not frame.problem:
        try:
            for equation in study.equations(settings, viewer.renderer.result(page, settings)):
                section.latex(equation, width="content")
        except Unfinished:
            section.caption("They follow when the figure is ready.")
