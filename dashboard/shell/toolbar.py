"""The tools that every page has."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard.page import Page
from dashboard.shell import export, share, upload
from dashboard.shell.session import action, current_viewer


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

    def tool(label: str, icon: str, change: object = None, disabled: bool = False) -> bool:
        on_click = action(change) if callable(change) else None
        key, icon = f"tool-{icon}", f":material/{icon}:"
        return st.button(label, key=key, icon=icon, type="tertiary", on_click=on_click, disabled=disabled)

    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="toolbar"):
        takes_file = lacks_file or (page.own and not viewer.lecturing and not viewer.presenting)
        if takes_file and tool("Your data", "upload_file"):
            upload.dialog(page)
        if not viewer.presenting:
            tool("Undo", "undo", partial(viewer.undo, page), not viewer.shown_desk.can_undo(page))
            tool("Redo", "redo", partial(viewer.redo, page), not viewer.shown_desk.can_redo(page))
        tool("Reset", "restart_alt", partial(viewer.reset, page))
        tool("Unpin" if pinned else "Pin", "push_pin", pin)
        if tool("Share", "qr_code_2"):
            share.dialog(page)
        if not viewer.presenting and tool("Export", "download"):
            export.dialog(page)
        tool("Exit" if viewer.presenting else "Present", "co_present", present)
