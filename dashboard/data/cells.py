"""From columns of text to numbers and times. Each column's index holds its line numbers."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from dashboard.data.limits import Ambiguous
from dashboard.spec.text import quoted

MISSING = {"", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "nil", "missing", "<na>", "?", "."}
MISSING |= {"-", "--", "–", "—", "#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "\\n"}
GAPS = "[ '’\u00a0\u202f]"  # between thousands
NUMBER = rf"[-+−]?(?:\d{{1,3}}(?:(?:[.,]|{GAPS})\d{{3}})+(?:[.,]\d*)?|\d+[.,]?\d*|[.,]\d+)(?:[eE][-+−]?\d+)?"
CLOCK = r"\d{1,3}:\d\d:\d\d(?:[.,]\d+)?|\d\d?:\d\d"
MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DAY_AND_MONTH = r"^(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d)\b"
DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}-\d\d|{DAY_AND_MONTH[1:]}|(?:[A-Za-z]{{3,9}},? )?"
    rf"(?:\d\d?[ .-]+{MONTH}[ .,-]+\d{{2,4}}|{MONTH}[ .-]+(?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})"
)
TIME_OF_DAY = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?(?: ?[A-Z]{1,5})?(?: ?[-+]\d\d?:?\d{0,2})?"
DATE = rf"(?:(?:{DAY})(?:(?:,? +|T){TIME_OF_DAY})?|\d{{8}}T\d{{4,6}}Z?)"
ZONE = r"\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])? ?(?:Z|UTC|GMT|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?)$"
_VALUE = re.compile(f"{NUMBER}|{CLOCK}|{DATE}")


def respelled(cells: pd.Series) -> pd.Series:
    """Full-width digits, and accountants' (3.5) and 3.5-, in the usual spelling."""
    if cells.str.contains("[０-９]").any():
        cells = cells.str.normalize("NFKC")
    if cells.str.contains(r"\d[-)]$").any():
        cells = cells.str.replace(r"^\(([\d.,]+)\)$", r"-\1", regex=True).str.replace(
            r"^([\d.,]+)-$", r"-\1", regex=True
        )
    return cells


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a time."""
    return _VALUE.fullmatch(cell.strip()) is not None


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or says that it is."""
    return cell.strip().lower() in MISSING


def listed(lines: Sequence[int]) -> str:
    """Line numbers for a note."""
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    word = "lines" if len(lines) > 1 else "line"
    return f"{word} {', '.join(map(str, lines[:5]))}{more}"


def shape_of(cells: pd.Series) -> str:
    """The pattern that most of a column follows: NUMBER, CLOCK or DATE, or "" for text."""
    sample = cells.iloc[:: 1 + len(cells) // 500]
    shapes = (shape for shape in (NUMBER, CLOCK, DATE) if 2 * sample.str.fullmatch(shape).sum() >= len(sample))
    return next(shapes, "")


def decimal_marks(cells: pd.Series) -> set[str]:
    """The marks that are surely decimal in a column of numbers. That of 1,234 alone is not sure."""
    marks = set()
    for mark, other in ((".", ","), (",", ".")):
        having = cells[cells.str.contains(mark, regex=False)]
        grouped = rf"[-+−]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{other}]\d*)?"
        if not having.str.fullmatch(grouped).all():
            marks.add(mark)
    return marks


def to_numbers(cells: pd.Series, marks: set[str], usual: set[str], thousands: bool | None) -> pd.Series:
    """Cells that match NUMBER, as floats. `marks` are the column's decimal marks, and `usual` the file's."""
    cells = cells.str.replace(GAPS, "", regex=True).str.replace("−", "-")
    for mark in ".,":
        having = cells[cells.str.contains(mark, regex=False)]
        if mark in marks or having.empty:
            continue
        if having.str.contains(rf"[{mark}].*[.,]").any():
            groups = True  # 1,234,567 or 1,234.5
        elif usual == {mark} or (mark == "." and not usual):
            groups = False
        elif thousands is not None:
            groups = thousands
        else:
            cell, where = having.iloc[0], f"Line {having.index[0]} of {quoted(cells.name)}"
            answers = {False: cell.replace(",", ".") + ", a decimal", True: cell.replace(mark, "") + ", thousands"}
            raise Ambiguous(f"{where} holds {quoted(cell)}: a decimal, or thousands?", "thousands", answers)
        if groups:
            cells = cells.str.replace(mark, "", regex=False)
    cells = cells.str.replace(",", ".", regex=False)
    numbers = cells[cells.str.fullmatch(r"[^.]*\.?[^.]*")].astype(float)
    return numbers[np.isfinite(numbers)]


def to_durations(cells: pd.Series) -> pd.Series:
    """Cells that match CLOCK, as times since midnight."""
    whole = cells.where(cells.str.count(":") == 2, cells + ":00").str.replace(",", ".")
    return pd.to_timedelta(whole, errors="coerce").dropna()


def to_dates(cells: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Cells that match DATE, as times. One offset from UTC is kept; several become UTC."""
    cells = cells.str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True)
    if cells.str.match(DAY_AND_MONTH).any():
        order = r"\4-\3-\1" if _day_is_first(cells, dayfirst) else r"\4-\1-\3"
        cells = cells.str.replace(r"^(\d\d?[/.-]\d\d?[/.-])([0-6]\d)\b", r"\1C20\2", regex=True)
        cells = cells.str.replace(r"^(\d\d?[/.-]\d\d?[/.-])([7-9]\d)\b", r"\1C19\2", regex=True)
        cells = cells.str.replace(r"([/.-])C(\d{4})", r"\1\2", regex=True)  # C kept the century off the group
        cells = cells.str.replace(DAY_AND_MONTH + ",?", order, regex=True)
    cells = cells.str.replace(r" ?(?:UTC|GMT)([-+]\d)", r"\1", regex=True).str.replace(" ?(UTC|GMT)$", "Z", regex=True)
    zoned = cells.str.contains(ZONE)
    if zoned.any() and not zoned.all():
        line = zoned.index[zoned != zoned.iloc[0]][0]
        raise ValueError(f"Only some times in {quoted(cells.name)} have a time zone: see line {line}.")
    if (named := cells.str.contains(r"\d ?[A-Z]{2,4}T$")).any():
        raise ValueError(
            f"Line {named.idxmax()} holds {quoted(cells[named].iloc[0])}. Zones' names are not unique: "
            "write the offset from UTC, such as +01:00."
        )

    with warnings.catch_warnings(action="ignore", category=UserWarning):
        dates = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
        for spelling in (None, "mixed"):  # that of the first cell is quick; then each cell its own
            if dates.isna().any():
                rest = pd.to_datetime(cells[dates.isna()], format=spelling, utc=True, errors="coerce")
                dates = dates.fillna(rest.dt.as_unit("us"))
    dates = dates.dropna()
    if not zoned.any() or dates.empty:
        return dates.dt.tz_localize(None)
    one_offset = cells.str.replace(r"^.*(Z|[-+][\d:]+)$", r"\1", regex=True).nunique() == 1
    return dates.dt.tz_convert(pd.Timestamp(cells[dates.index[0]]).tz or "UTC") if one_offset else dates


def _day_is_first(cells: pd.Series, dayfirst: bool | None) -> bool:
    """Whether dates such as 03/04/2024 begin with the day. A number over 12 settles it, or else `dayfirst` must."""
    over_12 = r"(?:1[3-9]|[23]\d)[/.-]"
    first, second = cells.str.match(over_12 + r"\d\d?[/.-]"), cells.str.match(r"\d\d?[/.-]" + over_12)
    if first.any() and second.any():
        raise ValueError(
            f"In {quoted(cells.name)}, line {first.idxmax()} has the day first and line {second.idxmax()} "
            "the month. Write all dates one way, best as 2024-01-31."
        )
    if first.any() or second.any():
        return bool(first.any())
    if dayfirst is None and not cells.str.match(r"\d\d?\.").all():  # with dots, the day always leads
        question = f"Line {cells.index[0]} holds {quoted(cells.iloc[0])}: is the day or the month first?"
        raise Ambiguous(question, "dayfirst", {True: "day first", False: "month first"})
    return dayfirst is not False


def typed(
    text: pd.DataFrame, separator: str, dayfirst: bool | None, thousands: bool | None
) -> tuple[pd.DataFrame, list[str]]:
    """Each column as numbers, times or text, and a note on any cells that had to count as missing.

    `separator` is the file's: with semicolons, commas are usually decimal. `dayfirst` and `thousands` are the user's
    answers to the questions that `Ambiguous` puts, or None.
    """
    filled = {name: cells[~cells.str.lower().isin(MISSING)] for name, cells in text.items()}
    shapes = {name: shape_of(cells) for name, cells in filled.items()}
    fitting = {name: cells[cells.str.fullmatch(shapes[name])] for name, cells in filled.items() if shapes[name]}
    marks = {name: decimal_marks(cells) for name, cells in fitting.items() if shapes[name] == NUMBER}
    usual = set().union(*marks.values())
    if not usual and separator == ";" and any(fitting[name].str.contains(",").any() for name in marks):
        usual = {","}

    columns, notes = {}, []
    for name, cells in filled.items():
        if shapes[name] == NUMBER:
            values = to_numbers(fitting[name], marks[name], usual, thousands)
        elif shapes[name] == CLOCK:
            values = to_durations(fitting[name])
        elif shapes[name] == DATE:
            values = to_dates(fitting[name], dayfirst)
        else:
            values = cells
        if len(values) < len(cells):
            bad = cells.drop(values.index)
            kind = "numbers" if shapes[name] == NUMBER else "times"
            notes.append(
                f"In {quoted(name)}, cells that are not {kind}, such as {quoted(bad.iloc[0])}, "
                f"count as missing: {listed(bad.index)}."
            )
        columns[name] = values.reindex(text.index)
    return pd.DataFrame(columns), notes
