"""The button that asks for a study's slow part."""

import time

import streamlit as st

from dashboard.shell.session import action, current_viewer
from dashboard.spec.page import Page


def job_button(page: Page) -> None:
    """Show it, if the study has a part that runs on request. After Stop, it may go on from there."""
    viewer = current_viewer()
    settings = viewer.state(page).settings
    slow = page.study(settings).slow
    if not (slow and slow.button):
        return
    if slow.wanted(settings) and slow.stopped_at(settings):
        st.button(
            "Continue", type="primary", width="stretch", on_click=action(lambda: viewer.set(page, slow.stopped, 0))
        )
    else:
        ask = action(lambda: viewer.set(page, slow.switch, time.time_ns() if slow.fresh else True))
        running_or_done = slow.wanted(settings) and not slow.fresh
        st.button(slow.button, type="primary", width="stretch", on_click=ask, disabled=running_or_done)
