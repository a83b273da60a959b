"""Reading a page as `explore` gives it: its columns, its words, its marks, and what a gesture does to it."""

import json

import numpy as np

from dashboard.spec.page import Gesture


def column(view, name):
    """A column of the table, without the empty cells that end a short one."""
    values = view.table[name]
    return values.loc[: values.last_valid_index()].to_numpy(float)


def columns(view, *names):
    """Columns of one length side by side, (N, len(names))."""
    return np.column_stack([column(view, name) for name in names])


def matrix(view, name):
    """A square matrix, which the table lists row by row."""
    values = column(view, name)
    return values.reshape(round(len(values) ** 0.5), -1)


def words(view):
    """All the notes beside the figure, as one text."""
    return json.dumps(view.scene.notes, ensure_ascii=False)


def table_rows(view):
    """The cells of the table beside the figure, by the first cell of each row."""
    (table,) = (note for note in view.scene.notes if note["type"] == "table")
    return {row[0]: row[1:] for row in table["rows"]}


def as_numbers(cells):
    """Numbers as the notes write them."""
    return [float(cell.replace("−", "-").removesuffix("%")) for cell in cells]


def drawn_points(view, name):
    """The points (N, 2) of the one trace whose name in the legend starts with `name`."""
    traces = (trace for panel in view.scene.panels for trace in panel.traces)
    (trace,) = (trace for trace in traces if trace.get("name", "").startswith(name))
    return np.column_stack([trace["x"], trace["y"]])


def after_gesture(view, kind, target="", index=0, x=0.0, y=0.0):
    """The settings after a gesture on the figure."""
    return view.page.study(view.settings).touch(view.settings, Gesture(kind, target, index, x, y))
