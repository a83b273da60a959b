"""The tools that every page has."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard.page import Page
from dashboard.shell import export, share, upload
from dashboard.shell.session import action, current_viewer


def toolbar(page: Page, lecture: bool = False) -> None:
    """Undo, Reset, Pin, Share, Export and Present; and on pages that take files, Your data."""
    viewer = current_viewer()
    pinned = viewer.state(page).pinned is not None

    def pin() -> None:
        state = viewer.state(page)
        viewer.open(page, replace(state, pinned=None if pinned else state.settings))

    def present() -> None:
        viewer.presenting = not viewer.presenting

    def tool(label: str, icon: str, change: object = None) -> bool:
        on_click = action(change) if callable(change) else None
        return st.button(label, key=f"tool-{icon}", icon=f":material/{icon}:", type="tertiary", on_click=on_click)

    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="toolbar"):
        if page.own and not lecture and not viewer.presenting and tool("Your data", "upload_file"):
            upload.dialog(page)
        if not viewer.presenting:
            tool("Undo", "undo", partial(viewer.undo, page))
        tool("Reset", "restart_alt", partial(viewer.turn, 0) if lecture else partial(viewer.reset, page))
        tool("Unpin" if pinned else "Pin", "push_pin", pin)
        if tool("Share", "qr_code_2"):
            share.dialog(page)
        if not viewer.presenting and tool("Export", "download"):
            export.dialog(page)
        tool("Exit" if viewer.presenting else "Present", "co_present", present)
