"""Settings <-> widgets. The viewer holds the settings; a widget only shows one and reports a change."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.plot.notes import plain
from dashboard.shell.job_button import job_button
from dashboard.shell.mirror import mirror
from dashboard.shell.session import action, current_viewer, redraw
from dashboard.shell.table import table
from dashboard.spec.page import Page
from dashboard.spec.settings import Choice, Kind, LogSlider, Seed, Several, Slider, Table, Toggle

PILL_LETTERS = 30  # a choice whose labels are longer in all becomes a drop-down


def _choices(kind: Kind, settings: Any) -> Any:
    """What a control offers that depends on other settings: its options, or its highest value."""
    if isinstance(kind, Choice):
        return kind.keys(settings)
    return kind.highest(settings) if isinstance(kind, Slider) else None


def surroundings(page: Page, apart_from: str = "") -> tuple[Any, ...]:
    """All that the page shows round its figure. While this stays the same, only the figure need be redrawn."""
    viewer = current_viewer()
    state, desk = viewer.state(page), viewer.shown_desk
    settings, study = state.settings, page.study(state.settings)
    keys = [key for keys in (study.controls, *study.folded.values()) for key in keys if page.kinds[key].when(settings)]
    values = {key: (getattr(settings, key), _choices(page.kinds[key], settings)) for key in keys if key != apart_from}
    job = study.slow and study.slow.button and (study.slow.wanted(settings), study.slow.stopped_at(settings))
    hint = page.hint(state.preset, settings)
    return hint, values, job, desk.can_redo(page), tuple(viewer.notices)


def _set(page: Page, key: str, value: Any, crossed: bool) -> None:
    """Commit a control's value, and redraw as little as will do."""
    before = surroundings(page, apart_from=key)
    action(current_viewer().set, rerun=False)(page, key, value)
    as_shown = not crossed and getattr(current_viewer().state(page).settings, key) == value
    is_slider = isinstance(page.kinds[key], Slider | LogSlider)
    if is_slider and as_shown and surroundings(page, apart_from=key) == before:
        redraw("stage")
    redraw()


def control(page: Page, key: str) -> None:
    """The widget of one setting, if the other settings call for it."""
    viewer, kind = current_viewer(), page.kinds[key]
    settings = viewer.shown(page)
    if not kind.when(settings):
        return
    value, name = getattr(settings, key), f"{page.path}--{key}"
    if isinstance(kind, Table):
        return table(page, key, kind, value)
    on_change = mirror().on_change(name, partial(_set, page, key))
    common: dict[str, Any] = {"label": kind.label, "key": name, "help": kind.help, "on_change": on_change}
    if isinstance(kind, LogSlider):
        last = viewer.renderer.last_step(page, settings, key)
        mirror().show(name, min(value, last))
        choices = viewer.slider_positions[page.path, key] = kind.including(value, max(last, 1))
        st.select_slider(options=choices, value=min(value, last), format_func=plain, disabled=last == 0, **common)
    else:
        mirror().show(name, list(value) if isinstance(kind, Several) else value)
        _widget(kind, value, settings, common)


def _widget(kind: Kind, value: Any, settings: Any, common: dict[str, Any]) -> None:
    if isinstance(kind, Seed):
        st.number_input(min_value=int(kind.low), max_value=int(kind.high), value=value, required=True, **common)
    elif isinstance(kind, Slider):
        number = type(kind.step)
        st.slider(
            min_value=number(kind.low),
            max_value=number(kind.highest(settings)),
            value=number(value),
            step=kind.step,
            format="%g" if number is float else "%d",
            **common,
        )
    elif isinstance(kind, Toggle):
        st.toggle(value=value, **common)
    elif isinstance(kind, Several):
        st.pills(
            options=list(kind.options),
            format_func=kind.options.__getitem__,
            default=list(value),
            selection_mode="multi",
            wrap=True,
            **common,
        )
    elif isinstance(kind, Choice):
        choice: dict[str, Any] = {"options": kind.keys(settings), "format_func": kind.options.__getitem__}
        if sum(len(kind.options[key]) + 2 for key in kind.keys(settings)) <= PILL_LETTERS:
            st.segmented_control(default=value, required=True, **choice, **common)
        else:
            st.selectbox(index=kind.keys(settings).index(value), filter_mode=None, **choice, **common)


@st.fragment(key="controls")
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
    mirror().send_stamp()
