"""Editing, saving and loading the viewer's own lecture."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard.lecture import LETTERS, SHIPPED, STOPS, Lecture, shipped
from dashboard.shell.session import action, current_viewer
from dashboard.text import decoded


def show(play: Callable[[int], None]) -> None:
    """`play` starts the lecture at a stop."""
    own = current_viewer().podium.own

    def take(lecture: Lecture) -> None:
        """Add to what is there, so that nothing is lost."""
        if len(own.stops) + len(lecture.stops) > STOPS:
            raise ValueError(f"A lecture has up to {STOPS} stops. Remove some first.")
        own.title = own.title if own.stops else lecture.title
        own.stops += lecture.stops

    def load() -> None:
        if file := st.session_state.lecture_file:
            take(Lecture.loads(decoded(file.read(1_000_001))))

    st.subheader("Your own lecture", anchor=False)
    st.markdown(
        "On any page, **Share** › **Add to my lecture** makes the figure a stop. "
        "It lasts while this tab is open, so save it."
    )
    if own.stops:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _field("Title of the lecture", "own-title", own.title, partial(setattr, own, "title"))
            st.download_button(
                "Save", own.dumps, "lecture.toml", "application/toml", on_click="ignore", icon=":material/download:"
            )
            st.button("Start", key="start-own", type="primary", on_click=action(partial(play, 0)))
    for position in range(len(own.stops)):
        _stop(own, position, play)
    left, right = st.columns(2)
    left.file_uploader(
        "Load a lecture file, after any stops above", key="lecture_file", max_upload_size=1, on_change=action(load)
    )
    right.caption("Or begin from a copy of")
    with right.container(horizontal=True):
        for key in SHIPPED:
            st.button(shipped(key).title, key=f"copy-{key}", on_click=action(partial(take, shipped(key))))


def _field(label: str, key: str, value: str, store: Callable[[str], None], show_label: bool = True) -> None:
    st.session_state[key] = value
    on_change = action(lambda: store(st.session_state[key]), None)
    st.text_input(
        label,
        key=key,
        max_chars=LETTERS,
        on_change=on_change,
        placeholder=label,
        label_visibility="visible" if show_label else "collapsed",
    )


def _stop(own: Lecture, position: int, play: Callable[[int], None]) -> None:
    stops = own.stops

    def edit(part: str, text: str) -> None:
        stops[position] = stops[position]._replace(**{part: text})

    def move(by: int | None) -> None:
        if position < len(stops):
            stop = stops.pop(position)
            if by is not None:
                stops.insert(position + by, stop)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"{position + 1}.", width=24)
        for part in ("title", "question", "answer"):
            _field(
                part.capitalize(), f"own-{part}-{position}", getattr(stops[position], part), partial(edit, part), False
            )
        for label, change, disabled in (
            ("Up", partial(move, -1), position == 0),
            ("Down", partial(move, 1), position == len(stops) - 1),
            ("Remove", partial(move, None), False),
            ("Show", partial(play, position), False),
        ):
            st.button(
                label, key=f"{label.lower()}-{position}", type="tertiary", disabled=disabled, on_click=action(change)
            )
