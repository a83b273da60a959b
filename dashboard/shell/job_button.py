"""The button that asks for a study's slow part."""

import streamlit as st

from dashboard.page import Page
from dashboard.shell.session import action, current_viewer


def job_button(page: Page) -> None:
    """Show it, if the study has a part that runs on request."""
    viewer = current_viewer()
    settings = viewer.state(page).settings
    slow = page.study(settings).slow
    if slow and slow.button:
        ask = action(lambda: viewer.set(page, slow.switch, True))
        st.button(slow.button, type="primary", width="stretch", on_click=ask, disabled=slow.wanted(settings))
