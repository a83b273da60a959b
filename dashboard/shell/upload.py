"""The Your data dialog: a file or pasted text, a preview, and the choice of columns."""

import io
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import streamlit as st

from dashboard.data import limits
from dashboard.data.dataset import PASTED, Roles, pasted_name
from dashboard.data.setting import Data
from dashboard.shell.form import component
from dashboard.shell.session import current_viewer
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.text import as_markdown, quoted

if TYPE_CHECKING:
    import pandas as pd

ROLE_LABELS = {
    "pairs": {"first": "x₁", "second": "x₂"},
    "track": {"along": "Time", "first": "Measurement", "second": "Second measurement", "group": "Track or segment"},
    "curve": {"along": "x", "first": "y"},
}


@dataclass
class _Reading:
    """How far the reading of one file or paste has come. It lasts from one run of the dialog to the next."""

    identity: str
    questions: dict[str, limits.Ambiguous] = field(default_factory=dict)  # by the option that answers each
    sheets: list[str] = field(default_factory=list)
    options: dict[str, Any] | None = None  # with which it was last read, to give `table` or `error`
    table: "pd.DataFrame | None" = None
    error: str = ""


@st.dialog("Your data", width="large")
def dialog(page: Page) -> None:
    """Nothing changes until Use this data is pressed, so a bad file costs nothing."""
    viewer = current_viewer()
    try:
        source = _source()
    except ValueError as error:
        st.error(as_markdown(str(error)))
        return
    if source:
        name, identity, content = source
        table = _read(content, identity)
    elif viewer.table:
        name, identity, table = viewer.table
        if name.startswith(PASTED):
            st.caption("Showing the table that you pasted last.")
        else:
            st.caption(as_markdown(f"Showing {quoted(name)}, which you opened last."))
    else:
        st.caption("Your data stays with you: no other viewer sees it unless you put it in a link.")
        import_module("dashboard.data.roles")  # slow the first time, so do it while a file is being chosen
        return
    if table is None:
        return

    viewer.table = name, identity, table
    _offer(page, table, name, identity)


def _offer(page: Page, table: "pd.DataFrame", name: str, identity: str) -> None:
    """The choice of columns, the button that uses them, notes on what is left out, and the first rows."""
    from dashboard.data.roles import has_columns_of, starting_roles, take_columns

    viewer, kind = current_viewer(), page.kinds["data"]
    assert isinstance(kind, Data)
    # If the page's settings were made for this file, as a link's may be, they stay. Else the page starts afresh.
    state = viewer.state(page)
    if not (state.data and state.data.may_be(name) and has_columns_of(table, state.data)):
        state = State.of(page, "own")

    start = starting_roles(table, kind.needs, state.data)
    roles = _choose_roles(table, start, kind.needs, f"{page.path}-{identity}-{table.attrs.get('options')}")
    try:
        data, notes = take_columns(table, name, roles, kind.needs)
    except ValueError as error:
        data, notes = None, []
        st.error(as_markdown(str(error)))
    label = f"Use these {data.rows:,} rows" if data else "Use this data"
    if st.button(label, type="primary", disabled=data is None, key="use"):
        viewer.notices = []
        viewer.open(page, replace(state, settings=replace(state.settings, data=data)))
        st.rerun()
    for note in table.attrs["notes"] + notes:
        st.caption(as_markdown(note))
    st.dataframe(table.head(6).astype(str).replace(r"\.0$", "", regex=True), hide_index=True, row_height=26)


def _source() -> tuple[str, str, Any] | None:
    """The name, identity and content of the file or the paste. Of the two, the newer counts until the user chooses."""

    def newest(source: str) -> None:
        st.session_state.source = source

    left, right = st.columns(2)
    file = left.file_uploader(
        "A file: CSV, TSV, text, Excel or GPX",
        key="file",
        max_upload_size=limits.MEGABYTES,
        on_change=partial(newest, "The file"),
    )
    with right:
        pasted = str(component("paste")(key="pasted", on_text_change=partial(newest, "The pasted table")).text or "")
    use_file = file is not None
    if file and pasted.strip():
        sources = ["The file", "The pasted table"]
        use_file = st.segmented_control("Read", sources, key="source", required=True) != "The pasted table"
    if file and use_file:
        return file.name, file.file_id, file
    if not pasted.strip():
        return None
    if len(pasted) > limits.PASTE_LETTERS:
        raise ValueError(
            f"A paste may have up to {limits.PASTE_LETTERS:,} characters. Save it as a file, and open that."
        )
    content = pasted.encode(errors="replace")
    return pasted_name(content), pasted_name(content), io.BytesIO(content)


def _read(source: Any, identity: str) -> "pd.DataFrame | None":
    """The table, after any questions that the file raises. It is read once for each set of answers."""
    from dashboard.data import read_table
    from dashboard.data.roles import with_joined_time

    reading = st.session_state.get("reading")
    if reading is None or reading.identity != identity:
        reading = st.session_state.reading = _Reading(identity)
    options: dict[str, Any] = {}
    if len(reading.sheets) > 1:
        options["sheet"] = st.selectbox("Sheet", reading.sheets, key=f"sheet-{identity}")
    for option, asked in reading.questions.items():
        options[option] = _ask(asked, identity)
    if reading.options != options:
        reading.options, reading.table, reading.error = options, None, ""
        try:
            with st.spinner("Reading…"):
                table = read_table(source, **options)
            reading.table = with_joined_time(table)
        except limits.Ambiguous as asked:
            if asked.option not in reading.questions:
                reading.questions[asked.option] = asked.with_traceback(None)
                _ask(asked, identity)
        except ValueError as error:
            reading.error = str(error)
        else:
            if not reading.sheets and len(sheets := table.attrs.get("sheets", [])) > 1:
                reading.sheets, options["sheet"] = sheets, table.attrs["options"]["sheet"]
                st.selectbox("Sheet", sheets, sheets.index(options["sheet"]), key=f"sheet-{identity}")
    if reading.error:
        st.error(as_markdown(reading.error))
    return reading.table


def _ask(asked: limits.Ambiguous, identity: str) -> bool | None:
    """Put the question that an ambiguous file raises. Returns the answer, or None until there is one."""
    label, key = as_markdown(asked.question), f"{asked.option}-{identity}"
    return st.radio(label, asked.answers, None, lambda answer: as_markdown(asked.answers[answer]), key, horizontal=True)


def _choose_roles(table: "pd.DataFrame", guess: Roles, needs: str, key: str) -> Roles:
    """A menu of columns for each role that the page `needs`, starting at `guess`. Returns what is chosen."""
    from dashboard.data.roles import TRACKS, group_labels, numeric_columns, time_columns

    def choose(label: str, role: str, options: list[str], blank: str) -> str:
        start = options.index(getattr(guess, role)) if getattr(guess, role) in options else 0
        return st.selectbox(label, options, start, lambda option: option or blank, f"{role}-{key}") or ""

    numeric = numeric_columns(table)
    offered = {
        "along": ["", *time_columns(table), *numeric],
        "first": numeric or [""],
        "second": ["", *numeric],
        "group": ["", *table],
    }
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for role, label in ROLE_LABELS[needs].items():
            chosen[role] = choose(label, role, offered[role], "Row number" if role == "along" else "None")
        if chosen.get("group"):
            tracks = group_labels(table[chosen["group"]]).unique()[:TRACKS].tolist()
            chosen["pick"] = choose("Use", "pick", ["", *tracks], "All tracks")
    if needs == "track" and chosen["second"]:
        chosen["geographic"] = st.toggle(
            "These are longitude and latitude, in that order", guess.geographic, f"geographic-{key}"
        )
    return Roles(**chosen)
