"""Settings <-> widgets. The viewer holds the settings; a widget only shows one and reports a change."""

from typing import Any

import streamlit as st

from dashboard.figures.notes import plain
from dashboard.page import Page
from dashboard.settings import Choice, Kind, Ladder, Seed, Several, Slider, Table, Toggle
from dashboard.shell.job_button import job_button
from dashboard.shell.session import action, current_viewer
from dashboard.shell.table import table

PILL_LETTERS = 30  # a choice whose labels are longer in all becomes a drop-down


def control(page: Page, key: str) -> None:
    """The widget of one setting, if the other settings call for it."""
    viewer, kind = current_viewer(), page.kinds[key]
    settings = viewer.state(page).settings
    if not kind.when(settings):
        return
    value, name = getattr(settings, key), f"{page.path}--{key}"
    if isinstance(kind, Table):
        return table(page, key, kind, value)
    shown = list(value) if isinstance(kind, Several) else value
    if name not in st.session_state or st.session_state[name] != shown:
        st.session_state[name] = shown

    # A slider changes no other control, so only the figure is redrawn.
    study = page.study(settings)
    quick = isinstance(kind, Slider | Ladder) and not (study.slow and study.slow.button and key in study.slow.needs)
    on_change = action(lambda: viewer.set(page, key, st.session_state[name]), "stage" if quick else "app")
    common: dict[str, Any] = {"label": kind.label, "key": name, "help": kind.help, "on_change": on_change}
    if isinstance(kind, Ladder):
        viewer.rungs[page.path, key] = kind.including(value)
        st.select_slider(options=viewer.rungs[page.path, key], format_func=plain, **common)
    else:
        _widget(kind, settings, common)


def _widget(kind: Kind, settings: Any, common: dict[str, Any]) -> None:
    if isinstance(kind, Seed):
        st.number_input(min_value=int(kind.low), max_value=int(kind.high), required=True, **common)
    elif isinstance(kind, Slider):
        number = type(kind.step)
        st.slider(
            min_value=number(kind.low),
            max_value=number(kind.highest(settings)),
            step=kind.step,
            format="%g" if number is float else "%d",
            **common,
        )
    elif isinstance(kind, Toggle):
        st.toggle(**common)
    elif isinstance(kind, Several):
        st.pills(
            options=list(kind.options),
            format_func=kind.options.__getitem__,
            selection_mode="multi",
            wrap=True,
            **common,
        )
    elif isinstance(kind, Choice):
        choice: dict[str, Any] = {"options": kind.keys(settings), "format_func": kind.options.__getitem__}
        if sum(len(kind.options[key]) + 2 for key in kind.keys(settings)) <= PILL_LETTERS:
            st.segmented_control(required=True, **choice, **common)
        else:
            st.selectbox(filter_mode=None, **choice, **common)


@st.fragment
def controls(page: Page) -> None:
    """The main controls, and the others in sections that are built only when opened."""
    viewer = current_viewer()
    settings = viewer.state(page).settings
    study = page.study(settings)
    for key in study.controls:
        control(page, key)
    job_button(page)
    for title, keys in study.folded.items():
        if any(page.kinds[key].when(settings) for key in keys) and not viewer.presenting:
            section = st.expander(title, key=f"fold-{page.path}-{title}", on_change="rerun")
            with section:
                for key in keys if section.open else ():
                    control(page, key)
