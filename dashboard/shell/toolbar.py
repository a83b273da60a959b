"""The tools that every page has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard.shell import export, share, upload
from dashboard.shell.session import action, current_viewer, lecture_player
from dashboard.spec.page import Page


def toolbar(page: Page) -> None:
    """Undo, Redo, Reset, Pin, Share, Export and Present; and on pages that take files, Your data."""
    viewer = current_viewer()
    pinned, data = viewer.state(page).pinned is not None, viewer.state(page).data
    lacks_file = data is not None and not data.rows

    def pin() -> None:
        state = viewer.state(page)
        viewer.open(page, replace(state, pinned=state.settings if state.pinned is None else None))

    def present() -> None:
        viewer.presenting = not viewer.presenting

    def tool(label: str, icon: str, change: Callable[[], None], disabled: bool = False) -> None:
        key, icon = f"tool-{icon}", f":material/{icon}:"
        st.button(label, key=key, icon=icon, type="tertiary", on_click=action(change), disabled=disabled)

    def opens(dialog: Callable[[Page], None]) -> Callable[[], None]:
        """A click that is only read off the button is lost if another change reruns the page first."""
        return lambda: st.session_state.update(dialog=dialog)

    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="toolbar"):
        if lacks_file or (page.own and not viewer.lecturing and not viewer.presenting):
            tool("Your data", "upload_file", opens(upload.dialog))
        if not viewer.presenting:
            tool("Undo", "undo", partial(viewer.undo, page))  # never greyed, or a first change would redraw the page
            tool("Redo", "redo", partial(viewer.redo, page), not viewer.shown_desk.can_redo(page))
        tool("Reset", "restart_alt", lecture_player().reset if viewer.lecturing else partial(viewer.reset, page))
        tool("Unpin" if pinned else "Pin", "push_pin", pin)
        tool("Share", "qr_code_2", opens(share.dialog))
        if not viewer.presenting:
            tool("Export", "download", opens(export.dialog))
        tool("Exit" if viewer.presenting else "Present", "co_present", present)
    if dialog := st.session_state.pop("dialog", None):
        dialog(page)
