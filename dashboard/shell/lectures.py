"""The lectures page: choose a lecture, or play one."""

from functools import partial

import streamlit as st

from dashboard.lectures.file import SHIPPED, Stop, shipped
from dashboard.lectures.player import LecturePlayer
from dashboard.shell import lecture_editor
from dashboard.shell.session import action, current_viewer, lecture_player
from dashboard.shell.toolbar import toolbar
from dashboard.shell.workspace import figure_and_controls
from dashboard.spec.text import as_markdown, as_text

WITHOUT_WORDS = "This stop is from a lecturer's own file. For its question, load that file under All lectures."
LONG = 420  # characters of a question and its answer, beyond which smaller type leaves room for the figure


def show() -> None:
    """The stop that the viewer stands at, or else the list of lectures."""
    if current_viewer().lecturing:
        _play(lecture_player())
    else:
        _choose()


def start(key: str, position: int = 0) -> None:
    """Play a lecture from one of its stops, or with no `key` leave it."""
    lecture_player().go_to({"lecture": key, "stop": str(position + 1)})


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


def _play(player: LecturePlayer) -> None:
    page, stop = player.page, player.stop or Stop("", WITHOUT_WORDS, "", "")
    count = len(player.lecture.stops) if player.stop else 0

    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(as_text(stop.title or page.title), anchor=False, width="content")
        toolbar(page)
    words, buttons = st.columns([4, 1.15], gap="medium")
    is_long = len(stop.question) + len(stop.answer) > LONG
    with words.container(key="long-words" if is_long else "words").container(key="question", gap=None):
        st.markdown(as_text(stop.question))
        st.container(key="answer").markdown(as_text(stop.answer) if player.revealed else "&nbsp;")
    with buttons.container(horizontal=True, wrap=False):
        asking = bool(stop.answer) and not player.revealed
        first, last = player.position == 0 or count == 0, player.position >= count - 1
        st.button("Back", key="back", disabled=first, on_click=action(partial(player.turn, -1)))
        st.button(
            "Answer" if asking else "Next",
            key="next",
            type="primary",
            width="stretch",
            disabled=last and not asking,
            on_click=action(partial(player.turn, 1)),
        )
    with buttons.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.text(f"Stop {player.position + 1} of {count}" if count else f"Stop {player.position + 1}")
        st.button("All lectures", key="leave", type="tertiary", on_click=action(partial(start, "")))
    with st.container(key="lecture"):
        figure_and_controls(page)
