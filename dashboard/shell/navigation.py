"""One run of the app: set up the page, and show the one that the address names."""

from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from dashboard.catalogue import PAGES, SECTIONS
from dashboard.shell import home, lectures
from dashboard.shell.session import current_viewer

HERE = Path(__file__).parent
STYLE, PRESENTER_STYLE = ((HERE / name).read_text("utf-8") for name in ("page.css", "presenter.css"))
ICON = (HERE / "icon.svg").read_text("utf-8")

# Viewers are threads. One core each is fair, and small matrices gain nothing from more.
threadpool_limits(1)


def run() -> None:
    """Show the current page."""
    st.set_page_config(page_icon=ICON, layout="wide")
    sections = {
        "": [st.Page(home.show, title="gausslab", default=True)],
        **{
            name: [
                st.Page(f"views/{path.replace('-', '_')}.py", title=PAGES[path].title, url_path=path) for path in paths
            ]
            for name, paths in SECTIONS.items()
        },
    }
    sections[""].append(st.Page(lectures.show, title="Lectures", url_path="lectures"))
    st.session_state.routes = {page.url_path: page for pages in sections.values() for page in pages}
    page = st.navigation(sections, position="top")

    viewer = current_viewer()
    if not viewer.acted and "present" in st.query_params:
        viewer.presenting = st.query_params["present"] == "1"
    st.html(f"<style>{STYLE}{PRESENTER_STYLE if viewer.presenting and page.url_path else ''}</style>")
    page.run()
