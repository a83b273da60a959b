"""The lectures page: choose a lecture, or play one."""

from functools import partial

import streamlit as st

from dashboard.lecture import SHIPPED, Stop, shipped
from dashboard.page import Page
from dashboard.shell import lecture_editor
from dashboard.shell.session import action, current_viewer
from dashboard.shell.toolbar import toolbar
from dashboard.shell.workspace import figure_and_controls
from dashboard.text import as_markdown, as_text

WITHOUT_WORDS = "This stop is from a lecturer's own file. For its question, load that file under All lectures."


def show() -> None:
    """The stop that the viewer stands at, or else the list of lectures."""
    viewer = current_viewer()
    if viewer.lecturing:
        _play(viewer.stop_page)
    else:
        _choose()


def start(key: str, position: int = 0) -> None:
    """Play a lecture from one of its stops, or with no `key` leave it."""
    viewer = current_viewer()
    viewer.go_to_stop({"lecture": key, "stop": str(position + 1)})


def _choose() -> None:
    viewer = current_viewer()
    st.title("Lectures", anchor=False)
    st.markdown(
        "Ten minutes each. **Page Down** reveals the answer and moves on, **Page Up** goes back, "
        "and every figure stays live."
    )
    if viewer.notices:
        st.warning("  \n".join(map(as_markdown, viewer.notices)))
    if st.query_params:
        st.query_params.clear()
    for column, key in zip(st.columns(len(SHIPPED)), SHIPPED):
        with column.container(border=True, height="stretch"):
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                st.subheader(shipped(key).title, anchor=False, width="content")
                st.button("Start", key=f"start-{key}", type="primary", on_click=action(partial(start, key)))
            st.markdown("\n".join(f"1. {stop.title}" for stop in shipped(key).stops))
    lecture_editor.show(partial(start, "own"))


def _play(page: Page) -> None:
    viewer = current_viewer()
    podium = viewer.podium
    stop = podium.stop if podium.stop and podium.stop.opened()[0] is page else None
    count = len(podium.lecture.stops) if stop else 0
    stop = stop or Stop("", WITHOUT_WORDS, "", "")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(as_text(stop.title or page.title), anchor=False, width="content")
        toolbar(page)
    words, buttons = st.columns([4, 1.15], gap="medium")
    with words.container(key="question", gap=None):
        st.markdown(as_text(stop.question))
        st.container(key="answer").markdown(as_text(stop.answer) if podium.revealed else "&nbsp;")
    with buttons.container(horizontal=True, wrap=False):
        asking = bool(stop.answer) and not podium.revealed
        first, last = podium.position == 0 or count == 0, podium.position >= count - 1
        st.button("Back", key="back", disabled=first, on_click=action(partial(viewer.turn, -1)))
        st.button(
            "Answer" if asking else "Next",
            key="next",
            type="primary",
            width="stretch",
            disabled=last and not asking,
            on_click=action(partial(viewer.turn, 1)),
        )
    with buttons.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.text(f"Stop {podium.position + 1} of {count}" if count else f"Stop {podium.position + 1}")
        st.button("All lectures", key="leave", type="tertiary", on_click=action(partial(start, "")))
    with st.container(key="lecture"):
        figure_and_controls(page)
