"""The Export dialog."""

from collections.abc import Callable

import streamlit as st

from dashboard.chart.standalone import as_html
from dashboard.data.export import as_csv
from dashboard.runtime.render import Unfinished
from dashboard.runtime.script import as_script
from dashboard.shell.session import current_viewer
from dashboard.spec.page import Page
from dashboard.spec.text import as_markdown


@st.dialog("Export")
def dialog(page: Page) -> None:
    """Pictures are composed in the browser. The other files are made when asked for."""
    viewer = current_viewer()
    state = viewer.state(page)
    settings, frame = state.settings, viewer.renderer.frame(page, state.settings, state.pinned)
    try:
        result = viewer.renderer.result(page, settings)
    except (Unfinished, ValueError) as error:
        st.warning(as_markdown(str(error)))
        return

    def download(label: str, suffix: str, mime: str, make: Callable[[], str | bytes]) -> None:
        """A button for a file, whose content `make` gives when it is pressed."""
        name = f"gausslab-{page.path}.{suffix}"
        st.download_button(label, make, name, mime, key=f"export-{suffix}", on_click="ignore", width="stretch")

    st.caption("The figure")
    with st.container(horizontal=True):
        st.button("PNG", key="export-png", width="stretch")
        st.button("SVG", key="export-svg", width="stretch")
        download("HTML", "html", "text/html", lambda: as_html(page, frame.scene))
    st.caption("The numbers")
    with st.container(horizontal=True):
        download("CSV", "csv", "text/csv", lambda: as_csv(page.study(settings).numbers(settings, result)))
        download("Python script", "py", "text/x-python", lambda: as_script(page, settings))
