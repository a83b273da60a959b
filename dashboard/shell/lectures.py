"""The lectures page: choose a lecture, or play one."""

from functools import partial

import streamlit as st

from dashboard import links
from dashboard.catalogue import PAGES
from dashboard.lecture import SHIPPED, Stop, shipped
from dashboard.shell import lecture_editor
from dashboard.shell.session import action, current_viewer, new_address
from dashboard.shell.stage import keep_memory
from dashboard.shell.toolbar import toolbar
from dashboard.shell.workspace import figure_and_controls
from dashboard.text import as_markdown, as_text, quoted


def show() -> None:
    """The stop that the viewer stands at, or else the list of lectures."""
    viewer = current_viewer()
    if query := new_address():
        _follow(query)
    if stop := viewer.podium.stop:
        _play(stop)
    else:
        _choose()


def _follow(query: dict[str, str]) -> None:
    """Go to the stop that a link names, in the state that it spells if it spells one."""
    viewer = current_viewer()
    podium, key, number = viewer.podium, query.get("lecture", ""), query.get("stop", "1")
    podium.key = key if key in (*SHIPPED, "own") else ""
    podium.position = int(number) - 1 if number.isdecimal() and len(number) < 4 and int(number) else 999
    podium.revealed = query.get("answer") == "1"
    if podium.stop:
        page, state, notices = podium.stop.opened()
        viewer.follow(page, *(links.decode(page, query) if query.get("page") == page.path else (state, notices)))
    elif key == "own" and query.get("page") in PAGES:
        # After a reload, the tab gives the lecture back. In another browser there is only this figure.
        page = PAGES[query["page"]]
        viewer.follow(page, *links.decode(page, query))
        st.session_state.stranded = page.path
    elif key:
        viewer.notices = [f"The link was ignored: there is no stop {quoted(number)} in a lecture {quoted(key)}."]


def start(key: str, position: int = 0) -> None:
    """Play a lecture from one of its stops."""
    viewer = current_viewer()
    viewer.podium.key, viewer.podium.position, viewer.podium.revealed = key, position, False
    viewer.turn(0)


def _choose() -> None:
    viewer = current_viewer()
    viewer.presenting = False
    st.title("Lectures", anchor=False)
    st.markdown(
        "Ten minutes each. **Page Down** reveals the answer and moves on, **Page Up** goes back, "
        "and every figure stays live."
    )
    if viewer.notices:
        st.warning("  \n".join(map(as_markdown, viewer.notices)))
    if path := st.session_state.get("stranded"):
        st.info("This link is to a stop of a lecturer's own file. Load that file below, or open the figure alone.")
        st.page_link(st.session_state.routes[path], label="Open the figure")
    elif st.query_params:
        st.query_params.clear()
        viewer.address = {}
    for column, key in zip(st.columns(len(SHIPPED)), SHIPPED):
        with column.container(border=True, height="stretch"):
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                st.subheader(shipped(key).title, anchor=False, width="content")
                st.button("Start", key=f"start-{key}", type="primary", on_click=action(partial(start, key)))
            st.markdown("\n".join(f"1. {stop.title}" for stop in shipped(key).stops))
    lecture_editor.show(partial(start, "own"))
    keep_memory()


def _play(stop: Stop) -> None:
    viewer = current_viewer()
    podium, page = viewer.podium, PAGES[links.split(stop.link)[0]]
    st.session_state.pop("stranded", None)
    count = len(podium.lecture.stops)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(as_text(stop.title or page.title), anchor=False, width="content")
        toolbar(page, lecture=True)
    words, buttons = st.columns([4, 1.15], gap="medium")
    with words.container(key="question", gap=None):
        st.markdown(as_text(stop.question))
        st.container(key="answer").markdown(as_text(stop.answer) if podium.revealed else "&nbsp;")
    with buttons.container(horizontal=True, wrap=False):
        asking = bool(stop.answer) and not podium.revealed
        last = podium.position == count - 1
        st.button("Back", key="back", disabled=not podium.position, on_click=action(partial(viewer.turn, -1)))
        st.button(
            "Answer" if asking else "Next",
            key="next",
            type="primary",
            width="stretch",
            disabled=last and not asking,
            on_click=action(partial(viewer.turn, 1)),
        )
    with buttons.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.text(f"Stop {podium.position + 1} of {count}")
        st.button("All lectures", key="leave", type="tertiary", on_click=action(partial(start, "")))
    with st.container(key="lecture"):
        place = {
            "lecture": podium.key,
            "stop": str(podium.position + 1),
            "answer": str(int(podium.revealed)),
            "page": page.path,
        }
        figure_and_controls(page, place)
