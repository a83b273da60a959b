"""From an Excel workbook to a grid of cells, whose index holds the row numbers."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from dashboard.data import limits
from dashboard.data.cells import is_value
from dashboard.spec.text import quoted

Sheets = dict[str, Iterable[Iterable[Any]]]
EMPTY, WORDS, FEW_NUMBERS, TABLE = range(4)  # what a sheet may hold, from the least useful
DAMAGED = "The file is not a whole Excel workbook: it may be cut, locked, or of another kind. Save it as .xlsx or CSV."


def read_grid(raw: bytes, sheet: str | None) -> tuple[pd.DataFrame, list[str], str]:
    """The cells of `sheet`, or of the first that has a table of numbers; all sheets' names; and its own."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            sheets = _new_sheets(raw) if raw.startswith(b"PK") else _old_sheets(raw)
            if sheet is not None and sheet not in sheets:
                raise _Refused(f"The workbook has no sheet {quoted(sheet)}.")
            found: tuple[list[list[str]], str] = [], ""
            best = -1
            for name in sheets if sheet is None else [sheet]:
                rows = list(_text_rows(sheets[name]))
                rank = _rank(rows)
                if rank > best:
                    found, best = (rows, name), rank
                if rank == TABLE:
                    break
    except _Refused as error:
        raise ValueError(str(error)) from None
    except Exception as error:  # a damaged archive fails in many ways, in three libraries
        raise ValueError(DAMAGED) from error
    rows, name = found
    width = max(map(len, rows), default=0)
    padded = [row + [""] * (width - len(row)) for row in rows]
    return pd.DataFrame(padded, range(1, len(rows) + 1), dtype=str), list(sheets), name


def _rank(rows: list[list[str]]) -> int:
    """What a sheet holds, from EMPTY to TABLE."""
    with_values = sum(any(map(is_value, row)) for row in rows[:300])
    if with_values > 2:
        return TABLE
    if with_values > 0:
        return FEW_NUMBERS
    return WORDS if any(rows) else EMPTY


class _Refused(Exception):
    """A refusal with its own message, told apart from the libraries' errors."""


def _within(check: Any, *sizes: Any) -> None:
    """Run one of the checks in `limits`, so that its message reaches the user."""
    try:
        check(*sizes)
    except ValueError as error:
        raise _Refused(str(error)) from None


def _new_sheets(raw: bytes) -> Sheets:
    """The sheets of an .xlsx file. Their rows are streamed, so that one far-off cell does not cost a rectangle."""
    import openpyxl

    unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(raw)).infolist())
    _within(limits.check_bytes, unpacked, "Unpacked, the workbook")
    sheets = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write wrong ones
    return {sheet.title: sheet.iter_rows(values_only=True) for sheet in sheets}


def _old_sheets(raw: bytes) -> Sheets:
    """The sheets of an .xls file."""
    import xlrd

    book = xlrd.open_workbook(file_contents=raw, ragged_rows=True, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    return {sheet.name: (map(value, row) for row in sheet.get_rows()) for sheet in book.sheets()}


def _as_text(cell: Any) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return f"{cell:.17e}"  # with an exponent, a true number such as 1.234 can never pass for thousands
    return str(cell).strip()


def _text_rows(rows: Iterable[Iterable[Any]]) -> Iterator[list[str]]:
    """Each row as text, without the empty cells at its end."""
    width = 0
    for count, row in enumerate(rows, 1):
        cells = [_as_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        if cells:
            _within(limits.check_shape, count, width, 1000)
        yield cells
