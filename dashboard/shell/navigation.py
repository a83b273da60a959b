"""One run of the app: set up the page, and show the one that the address names."""

from functools import partial
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from dashboard.shell import home, lectures, tab, workspace
from dashboard.shell.session import current_viewer, has_arrived, lecture_player, went_back
from dashboard.spec import links
from dashboard.topics import PAGES, SECTIONS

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
            name: [st.Page(partial(workspace.show, path), title=PAGES[path].title, url_path=path) for path in paths]
            for name, paths in SECTIONS.items()
        },
    }
    sections[""].append(st.Page(lectures.show, title="Lectures", url_path="lectures"))
    st.session_state.routes = {page.url_path: page for pages in sections.values() for page in pages}
    page = st.navigation(sections, position="top")

    viewer = current_viewer()
    st.session_state.whole_run_due = True  # until this one has reached its end
    if has_arrived(page.url_path):
        _arrive(page.url_path, st.query_params.to_dict())
    viewer.lecturing = page.url_path == "lectures" and bool(lecture_player().key)
    if page.url_path == "lectures" and not viewer.lecturing:
        viewer.presenting = False
    st.html(f"<style>{STYLE}{PRESENTER_STYLE if viewer.presenting and page.url_path else ''}</style>")
    unseen = st.container(key="unseen-tab")
    with unseen:
        tab.connection()
    page.run()
    with unseen:
        tab.keep_memory("app")
        tab.keep_files()
    st.session_state.whole_run_due = False


def _arrive(path: str, query: dict[str, str]) -> None:
    """Take on the state that the address spells. Without a query, the page is as the viewer left it."""
    viewer = current_viewer()
    viewer.lecturing, viewer.notices = False, []
    viewer.end_gesture()
    if not query:
        if path == "lectures" and went_back():  # to the list. The menu's link goes on with the lecture instead.
            lecture_player().go_to({})
        return
    viewer.presenting = query.get("present") == "1"
    if path == "lectures":
        lecture_player().go_to(query)
    elif path in PAGES:
        viewer.follow(PAGES[path], *links.decode(PAGES[path], query))
