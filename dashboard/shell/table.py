"""The widget of a setting that is a table of numbers."""

import streamlit as st

from dashboard.page import Page
from dashboard.settings import Table
from dashboard.shell.session import action, current_viewer


def table(page: Page, key: str, kind: Table, rows: tuple[tuple[float, ...], ...]) -> None:
    """An editable table. It is made anew for each value, since the editor reports edits, not contents."""
    import pandas as pd

    name, columns = f"table-{key}-{hash(rows)}-{len(current_viewer().notices)}", list(kind.columns)

    def edit() -> None:
        edits = st.session_state[name]
        cells = [dict(zip(columns, row)) | edits["edited_rows"].get(i, {}) for i, row in enumerate(rows)]
        cells = [row for i, row in enumerate(cells) if i not in edits["deleted_rows"]] + edits["added_rows"]
        if all(row.get(column) is not None for row in cells for column in columns):  # else wait for the rest
            current_viewer().set(page, key, [[row[column] for column in columns] for row in cells])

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
