"""The one reader of users' files."""

import os
import re
from typing import IO

import pandas as pd

from dashboard.data import cells, delimited, gpx, header, limits, workbook
from dashboard.spec.text import decoded, quoted

WORKBOOK_SIGNS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    dayfirst: bool | None = None,
    thousands: bool | None = None,
    one_column: bool | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, a whitespace table, an Excel workbook or GPX, from a path or an uploaded file.

    Columns come out as floats, times or text. `attrs["notes"]` says what was skipped and why. A file
    that cannot be read raises ValueError. So does an ambiguous one, naming the option that settles it.

    Args:
        source: A path, or a file that is open in binary mode.
        dayfirst: Whether 03/04/2024 is the 3rd of April.
        thousands: Whether 1,234 is over a thousand.
        one_column: Whether a line 1,5 is one number with a decimal comma.
        sheet: The sheet of a workbook to read. By default, the first that holds a table of numbers.
    """
    raw = _bytes(source)
    if not raw.strip():
        raise ValueError("The file is empty.")
    sheets: list[str] = []
    if raw.startswith(WORKBOOK_SIGNS):
        grid, sheets, sheet = workbook.read_grid(raw, sheet)
        separator = ""
        notes = [f"Only the sheet {quoted(sheet)} was read."] if len(sheets) > 1 else []
    else:
        text = decoded(raw)
        if not text or re.search(r"[\x00-\x08\x0e-\x19]", text):
            raise ValueError("The file is binary, or damaged. Give CSV, TSV, plain text, an Excel workbook or GPX.")
        if re.search(r"<(\w+:)?gpx\b", text[:5000]):
            return _noted(*gpx.read_points(text))
        grid, separator, notes = delimited.read_grid(text.rstrip("\x1a"), one_column)

    text_table, skipped = header.find_table(grid)
    limits.check_shape(*text_table.shape)
    table, unreadable = cells.typed(text_table, separator, dayfirst, thousands)
    options = {"dayfirst": dayfirst, "thousands": thousands, "one_column": one_column, "sheet": sheet}
    table.attrs = {"sheets": sheets, "options": {key: value for key, value in options.items() if value is not None}}
    return _noted(table, notes + skipped + unreadable)


def _bytes(source: str | os.PathLike[str] | IO[bytes]) -> bytes:
    """The file's content. No more is read than it takes to refuse a file that is too large."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return _bytes(file)
    source.seek(0)
    raw = source.read(limits.MEGABYTES * 2**20 + 1)
    limits.check_bytes(len(raw))
    return raw


def _noted(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The table with its rows numbered from 0, and its notes attached."""
    table = table.reset_index(drop=True)
    table.attrs["notes"] = notes
    return table
