"""The numbers as CSV, and the figure as one HTML file."""

import csv
import html
import io
from collections.abc import Iterable
from itertools import zip_longest

import numpy as np

from dashboard.chart.bundle import chart_script, frame_json, plotly_script
from dashboard.page import Numbers, Page
from dashboard.text import as_cell


def as_csv(numbers: Numbers) -> bytes:
    """A column for each name. A missing value is an empty cell, and so is the rest of a short column."""
    columns = [np.ravel(column) for column in numbers.values()]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_cell, numbers))
    for start in range(0, max(map(len, columns)), 20_000):  # in parts, to bound the memory
        writer.writerows(zip_longest(*(_cells(column[start : start + 20_000]) for column in columns)))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads µ and °


def _cells(column: np.ndarray) -> Iterable[object]:
    if column.dtype.kind in "UO":
        return map(as_cell, column.tolist())
    return np.where(np.isnan(column), None, column.astype(object))  # type: ignore[call-overload]


def as_html(page: Page, scene: str) -> bytes:
    """A page that needs no server and no network. It zooms and plays, but does not recompute."""
    frame = frame_json(scene, page=page.path).replace("<", "\\u003c")  # so that no text can end the script
    title = html.escape(page.title)
    start = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<body style="margin: 1rem 1.5rem; font-family: system-ui, sans-serif; color: #1c2430; --gl-height: 84vh">
<h2>{title}</h2><main></main>
<script>"""
    end = f";\n{chart_script()}\ngausslab.show(document.querySelector('main'), {frame});</script>"
    return start.encode() + plotly_script() + end.encode()
