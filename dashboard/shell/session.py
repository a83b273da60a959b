"""The viewer of this browser tab, its actions, and the address bar."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.lectures.player import LecturePlayer
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.spec.page import Page


def current_viewer() -> Viewer:
    """Made on first use."""
    if "viewer" not in st.session_state:
        st.session_state.viewer = Viewer()
    return st.session_state.viewer


def lecture_player() -> LecturePlayer:
    """The viewer's lectures, made on first use."""
    if "lecture_player" not in st.session_state:
        st.session_state.lecture_player = LecturePlayer(current_viewer())
    return st.session_state.lecture_player


def redraw(*fragments: str) -> NoReturn:
    """From a callback, rerun these fragments or, with none, the whole page.

    Streamlit drops a whole run that is still due if a later callback asks for less, so it is asked for again.
    """
    if not fragments:
        st.session_state.whole_run_due = True
    st.rerun("app" if st.session_state.get("whole_run_due") else list(fragments))


def action(change: Callable[..., None], rerun: bool = True) -> Callable[..., None]:
    """A widget's callback that changes the viewer's state, and then reruns the page unless told not to."""

    @wraps(change)
    def callback(*arguments: Any) -> None:
        viewer = current_viewer()
        viewer.notices = []
        try:
            change(*arguments)
        except ValueError as error:
            viewer.notices = [str(error)]
        if rerun:
            redraw()

    return callback


def went_back() -> bool:
    """Whether this run is for the browser's Back or Forward."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def has_arrived(path: str) -> bool:
    """Whether the browser has just come to this address: by a link, from another page, or by Back or Forward.

    At any other time its query may be older than the viewer's state, since it is sent with every message.
    """
    arrived = st.session_state.get("path") != path or went_back()
    st.session_state.path = path
    return arrived


def write_address(page: Page) -> None:
    """Keep the address bar equal to the committed state."""
    viewer = current_viewer()
    extra = lecture_player().place() if viewer.lecturing else {}
    if viewer.presenting:
        extra["present"] = "1"
    address = links.encode(page, viewer.state(page), **extra)
    # The browser's query may be older than the last one written, and equal to this only by coming back to it.
    if st.query_params.to_dict() != address or st.session_state.get("address") != address:
        st.query_params.from_dict(address)
        st.session_state.address = address


def go_to(path: str) -> None:
    """Open another page, in the state that the viewer holds for it."""
    st.switch_page(st.session_state.routes[path])
