"""The numbers as CSV."""

import csv
import io
from collections.abc import Iterable
from itertools import zip_longest

import numpy as np

from dashboard.spec.page import Numbers
from dashboard.spec.text import as_cell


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
    """Text that no spreadsheet takes for a formula, or numbers with None for NaN."""
    if column.dtype.kind in "UO":
        return map(as_cell, column.tolist())
    return np.where(np.isnan(column), None, column.astype(object))  # type: ignore[call-overload]
