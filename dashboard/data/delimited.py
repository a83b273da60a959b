"""From delimited text to a grid of cells, whose index holds the line numbers."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import pandas as pd

from dashboard.data import limits
from dashboard.data.cells import is_missing, is_value, listed
from dashboard.data.limits import Ambiguous
from dashboard.spec.text import quoted

COMMENT = re.compile(r"^[ \t]*(?:#(?!N/?A|NV|DIV|VALUE|NUM|\d+[,;\t])|//|%).*", re.MULTILINE)
SAMPLE = 300  # lines from which the layout is judged
WHITESPACE, NO_SEPARATOR = " ", "\x1f"


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    line = line.replace("\t", " ").strip() if separator == WHITESPACE else line
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def read_grid(text: str, one_column: bool | None) -> tuple[pd.DataFrame, str, list[str]]:
    """The cells, the separator, and notes on what was skipped."""
    limits.check_shape(max(text.count("\n"), text.count("\r")), 1, spare=1000)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text, comments = _without_comments(text)
    lines = list(islice((found[0] for found in re.finditer(r"(?m)^.*\S.*$", text)), SAMPLE))
    if not lines:
        raise ValueError("The file has no rows: it is empty, or holds only comments.")
    separator = _separator(lines, one_column)
    widths = [len(split(line, separator)) for line in lines]
    width = Counter(widths[::-1]).most_common(1)[0][0]
    limits.check_shape(text.count("\n"), max(widths), spare=1000)

    last = split(text[text.rfind("\n") + 1 :], separator)
    is_short = 0 < len(last) < min(widths[-6:-1], default=0)
    if is_short and any(re.match(r"[-+]?\d", cell) for cell in last):
        raise ValueError(f"The file seems to be cut: its last line has {len(last)} of {width} cells.")
    grid = _parse(text, separator, max(widths) + 1)

    # numpy and gnuplot write the header as a comment, just above the data.
    start = grid.index[(grid != "").any(axis=1).argmax()]
    if start - 1 in comments and any(map(is_value, grid.loc[start])):
        names = split(comments[start - 1].strip().lstrip("#/%").strip(), separator)
        if len(names) == width and not any(map(is_value, names)) and (width > 1 or " " not in names[0]):
            grid.loc[start - 1, : width - 1] = [name.strip() for name in names]
            del comments[start - 1]
    notes = [f"Comments were skipped: {listed(list(comments))}."] if comments else []
    return grid, separator, notes


def _without_comments(text: str) -> tuple[str, dict[int, str]]:
    """The text with its comment lines emptied, and those lines by number."""
    comments, line, counted = {}, 1, 0
    for found in COMMENT.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        comments[line] = found[0]
    return COMMENT.sub("", text), comments


def _separator(lines: list[str], one_column: bool | None) -> str:
    """What divides the cells of these lines. `one_column` says whether 1,5 is one number, if the user has said."""

    def score(separator: str) -> float:
        """The share of cells that are values, if the separator divides most lines."""
        rows = [split(line, separator) for line in lines[-SAMPLE // 2 :] if re.search(r"\d", line)]
        if separator != NO_SEPARATOR and 2 * sum(len(row) > 1 for row in rows) <= len(rows):
            return 0
        cells = [cell for row in rows for cell in row if not is_missing(cell)]
        if 2 * sum(any(map(is_value, row)) for row in rows) < len(rows):  # most rows would have no value
            return 0
        return sum(map(is_value, cells)) / max(len(cells), 1)

    # Tabs and semicolons are seldom anything else. Commas and spaces may lie inside a number or a date.
    for separator in "\t;|":
        if score(separator):
            return separator
    body = [line for line in lines if is_value(line)]
    best = max((",", WHITESPACE, NO_SEPARATOR), key=score)
    if best == "," and body and lines[-len(body) :] == body and len(body) < len(lines):
        # Every row could be one number with a decimal comma, and the line above them has no comma.
        above = lines[-len(body) - 1]
        if "," not in above and all(line.count(",") <= 1 for line in body):
            if one_column is None and len(above.split()) > 2:
                question = f"Is {quoted(body[0])} one number with a decimal comma, or two numbers?"
                raise Ambiguous(question, "one_column", {True: "one number", False: "two numbers"})
            return "," if one_column is False else NO_SEPARATOR
    return best if score(best) else ","


def _parse(text: str, separator: str, width: int) -> pd.DataFrame:
    """The grid of cells, `width` wide. It is read in parts, so that the cells never all exist as Python strings."""
    try:
        parts = pd.read_csv(
            io.BytesIO((f"x{separator}" * (width - 1) + "x\n" + text).encode()),  # a first row sets the width
            sep=r"\s+" if separator == WHITESPACE else separator,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=1 + 500_000 // width,
        )
        grid = pd.concat(part.fillna("").apply(lambda cells: cells.str.strip()) for part in parts)
    except pd.errors.ParserError as error:
        if found := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise ValueError(f"Line {int(found[1]) - 1} has {found[2]} cells, more than the others.") from None
        raise ValueError("The file seems to be cut or damaged: a quotation mark is never closed.") from None
    return grid.iloc[1:].copy()
