"""The widget of a setting that is a table of numbers."""

from importlib import import_module

import streamlit as st

from dashboard.runtime.sheet import Sheet
from dashboard.shell.form import Message, component, form
from dashboard.shell.session import current_viewer
from dashboard.spec.page import Page
from dashboard.spec.settings import Rows, Table

HELP = "Type, or paste rows from a spreadsheet."


def table(page: Page, key: str, kind: Table, rows: Rows) -> None:
    """An editable table. Each entry or paste is one step for Undo."""
    viewer, name = current_viewer(), f"table-{page.path}-{key}"
    sheet: Sheet = st.session_state.setdefault(f"sheet-{name}", Sheet(kind))
    sheet.kind = kind
    if st.session_state.get(f"start-{name}", viewer.fresh_starts) != viewer.fresh_starts:
        sheet.give_up_entries()
    st.session_state[f"start-{name}"] = viewer.fresh_starts
    sheet.follow(rows)

    def act(message: Message) -> Message | None:
        viewer.notices = []
        if step := {"undo": viewer.undo, "redo": viewer.redo}.get(message["kind"]):
            step(page)
            return None
        rows = getattr(viewer.state(page).settings, key)
        sheet.follow(rows)
        note = _edit(sheet, message)
        if sheet.rows != rows:
            viewer.set(page, key, sheet.rows)
        return {"notice": note}

    facts = {"label": kind.label, "columns": list(kind.columns), "most": kind.most, "notices": sheet.notices()}
    form(component("table", "outbox.js"), name, sheet, act, help=kind.help or HELP, **facts)
    import_module("dashboard.data.cells")  # slow the first time, so do it before anything is typed


def _edit(sheet: Sheet, message: Message) -> str:
    """Change the sheet, and give a note if there is one."""
    kind, line, column = message["kind"], str(message["line"])[:40], int(message.get("column", 0))
    if kind == "paste":
        return sheet.paste(line, column, str(message["text"]))
    if kind == "enter":
        sheet.enter(line, column, [[str(message["text"])]])
    elif kind == "restore":
        sheet.restore(line, column)
    elif kind == "remove":
        sheet.remove(line)
    return ""
