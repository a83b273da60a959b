"""The viewer of this browser tab, and the address bar."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import streamlit as st

from dashboard import links
from dashboard.page import Page
from dashboard.viewer import Viewer

F = TypeVar("F", bound=Callable[..., Any])


def current_viewer() -> Viewer:
    """Made on first use."""
    if "viewer" not in st.session_state:
        st.session_state.viewer = Viewer()
    return st.session_state.viewer


def action(change: Callable[..., None], rerun: str | None = "app") -> Callable[..., None]:
    """A widget's callback that changes the viewer's state, and then reruns the page or one fragment."""

    @wraps(change)
    def callback(*arguments: Any) -> None:
        viewer = current_viewer()
        viewer.acted, viewer.notices = True, []
        try:
            change(*arguments)
        except ValueError as error:
            viewer.notices = [str(error)]
        if rerun:
            st.rerun("app" if viewer.notices else rerun)

    return callback


def new_address() -> dict[str, str] | None:
    """The query, if it is news: a link was opened, or the browser went back or forward."""
    viewer, query = current_viewer(), st.query_params.to_dict()
    acted, viewer.acted = viewer.acted, False
    return query if query and not acted and query != viewer.address else None


def write_address(page: Page, /, **extra: str) -> None:
    """Keep the address bar equal to the committed state."""
    viewer = current_viewer()
    extra |= {"present": "1"} if viewer.presenting else {}
    viewer.address = links.encode(page, viewer.state(page), **extra)
    if st.query_params.to_dict() != viewer.address:
        st.query_params.from_dict(viewer.address)


def go_to(path: str) -> None:
    """Open another page, in the state that the viewer holds for it."""
    st.switch_page(st.session_state.routes[path])
