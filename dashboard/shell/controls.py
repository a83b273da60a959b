"""Settings <-> widgets. The viewer holds the settings; a widget only shows one and reports a change."""

from dataclasses import replace
from typing import Any

import streamlit as st

from dashboard.figures.notes import plain
from dashboard.page import Page
from dashboard.settings import Choice, Kind, Ladder, Seed, Several, Slider, Table, Toggle, changed
from dashboard.shell.session import action, current_viewer

PILL_LETTERS = 30  # a choice whose labels are longer in all becomes a drop-down


def _commit(page: Page, key: str, value: Any) -> None:
    viewer = current_viewer()
    settings = viewer.state(page).settings
    exact = isinstance(page.kinds[key], Ladder)  # its rungs may include a value from a link
    viewer.commit(page, replace(settings, **{key: value}) if exact else changed(settings, **{key: value}))


def control(page: Page, key: str) -> None:
    """The widget of one setting, if the other settings call for it."""
    viewer, kind = current_viewer(), page.kinds[key]
    settings = viewer.state(page).settings
    if not kind.when(settings):
        return
    value, name = getattr(settings, key), f"{page.path}--{key}"
    if isinstance(kind, Table):
        return _table(page, key, kind, value)
    shown = list(value) if isinstance(kind, Several) else value
    if name not in st.session_state or st.session_state[name] != shown:
        st.session_state[name] = shown

    # A slider changes no other control, so only the figure is redrawn.
    study = page.study(settings)
    quick = isinstance(kind, Slider | Ladder) and not (study.slow and study.slow.button and key in study.slow.needs)
    on_change = action(lambda: _commit(page, key, st.session_state[name]), "stage" if quick else "app")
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
            max_value=number(kind.high),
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


def _table(page: Page, key: str, kind: Table, rows: tuple[tuple[float, ...], ...]) -> None:
    """An editable table. It is made anew for each value, since the editor reports edits, not contents."""
    import pandas as pd

    name, columns = f"table-{key}-{hash(rows)}-{len(current_viewer().notices)}", list(kind.columns)

    def edit() -> None:
        edits = st.session_state[name]
        cells = [dict(zip(columns, row)) | edits["edited_rows"].get(i, {}) for i, row in enumerate(rows)]
        cells = [row for i, row in enumerate(cells) if i not in edits["deleted_rows"]] + edits["added_rows"]
        if all(row.get(column) is not None for row in cells for column in columns):  # else wait for the rest
            _commit(page, key, [[row[column] for column in columns] for row in cells])

    ranges = {
        c: st.column_config.NumberColumn(min_value=low, max_value=high, required=True)
        for c, (low, high) in kind.columns.items()
    }
    st.caption(kind.label)
    frame = pd.DataFrame(list(rows), columns=columns, dtype=float)
    st.data_editor(
        frame,
        key=name,
        column_config=ranges,
        num_rows="dynamic",
        hide_index=True,
        row_height=28,
        on_change=action(edit),
    )


@st.fragment
def controls(page: Page) -> None:
    """The main controls, and the others in sections that are built only when opened."""
    viewer = current_viewer()
    settings = viewer.state(page).settings
    study = page.study(settings)
    for key in study.controls:
        control(page, key)
    if study.slow and study.slow.button:
        ask = action(lambda: _commit(page, study.slow.switch, True))  # type: ignore[union-attr]
        st.button(
            study.slow.button, type="primary", width="stretch", on_click=ask, disabled=study.slow.wanted(settings)
        )
    for title, keys in study.folded.items():
        if any(page.kinds[key].when(settings) for key in keys) and not viewer.presenting:
            section = st.expander(title, key=f"fold-{page.path}-{title}", on_change="rerun")
            with section:
                for key in keys if section.open else ():
                    control(page, key)
