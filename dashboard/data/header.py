"""Finding the table in a grid of cells: its header, and the rows that hold data."""

import re

import numpy as np
import pandas as pd

from dashboard.data.cells import CLOCK, DATE, MISSING, NUMBER, is_missing, is_value, listed, respelled
from dashboard.spec.text import quoted

UNIT = re.compile(r"|[\[(].*[\])]|[-%°]|[kcmµn]?(?:m|s|g|V|A|N|Pa|Hz|W)(?:/s[²2]?|/h)?|°?[CFK]|deg|rad|sec|min|h")
SUMMARY = r"(?i)(?:totals?|sum|summe|mean|average|avg|median|std|stdev|sd|min|max|count):?"


def find_table(grid: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows of data under their names, still as text, and a note on each thing left out."""
    filled = grid != ""
    used = filled.any(axis=1)
    if not used.any():
        raise ValueError("The file is empty.")
    blank = grid.index[~used & used.cummax() & used[::-1].cummax()[::-1]]
    grid = grid.loc[used, filled.any()].apply(respelled)

    top = grid.head(300)
    values, absent = top.map(is_value).to_numpy(bool), top.map(is_missing).to_numpy(bool)
    if not values.any():
        raise ValueError(f"The file has no rows of numbers. It begins {quoted(' '.join(top.iloc[0]))}.")
    body = values.any(1)
    numeric = 2 * values[body].sum(0) >= np.maximum((~absent[body]).sum(0), 1)
    numeric = numeric if numeric.any() else values.any(0)
    header, start = _header(top, values[:, numeric], ~(values | absent)[:, numeric])

    above = [line for line in top.index[:start] if line != header]
    names = top.loc[header] if header is not None else pd.Series("", top.columns)
    grid = grid.iloc[start:]
    has_value = grid.loc[:, numeric].apply(lambda cells: cells.str.fullmatch(f"{NUMBER}|{CLOCK}|{DATE}")).any(axis=1)
    words = grid[~has_value].loc[:, numeric].apply(lambda cells: ~cells.str.lower().isin(MISSING)).any(axis=1)
    tail = grid.tail(6).iloc[::-1, 0]
    totals = tail.index[(tail.str.fullmatch(SUMMARY) | tail.index.isin(words.index)).cummin() & has_value[tail.index]]
    wordy = words.index[words].tolist()
    summaries = sorted(totals) if len(totals) < len(tail) else []
    grid = grid.drop(wordy + summaries)
    skipped = {
        "Lines outside the table were skipped": above,
        "Lines with words in place of numbers were skipped": wordy,
        "Summary rows were skipped": summaries,
    }
    notes = [f"{why}: {listed(lines)}." for why, lines in skipped.items() if lines]
    if len(blank):
        notes.append(f"Empty lines and comments hold no row: {listed(blank)}.")
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    return _named(grid, names, header is not None), notes


def _header(top: pd.DataFrame, values: np.ndarray, words: np.ndarray) -> tuple[int | None, int]:
    """The header's line, if any, and the position of the first row of data.

    `top` is the grid's first rows. `values` and `words` (rows, columns of numbers) say which cells hold a number or a
    time, and which hold other text. The data begin with the first run of three rows that are full of values.
    """
    count = values.sum(1)
    is_data = (count >= np.median(count[count > 0])) & ~words.any(1)
    in_a_row = np.convolve(is_data, np.ones(3), "full")[2:]
    if is_data.any():
        longest = in_a_row[is_data].max()
        first = int(np.argmax(is_data & (in_a_row == longest)))
    else:
        first = int(count.argmax())
    filled = (top != "").sum(axis=1).to_numpy()
    starts_empty = (top.iloc[:, 0] == "").to_numpy()  # as a column of row numbers is, and a title never
    # A header fills over half as many cells as the data do, or just half if its first is empty.
    wide_enough = np.where(starts_empty, 2 * filled >= filled[first], 2 * filled > filled[first])
    candidates = [i for i in range(first) if words[i].any() and not count[i] and wide_enough[i]]
    # A header may hold a number or two, such as a year, if it lies just above the data.
    if not candidates and first > 0:
        mostly_words = 2 * words[first - 1].sum() >= words.shape[1]
        if mostly_words and filled[first - 1] >= filled[first]:
            candidates = [first - 1]
    if not candidates:
        return None, int(np.argmax((count > 0) & (~words.any(1) | (np.arange(len(top)) >= first))))
    # An unusable row amid the data is no header if rows of data lie between it and an earlier one.
    if filled[candidates[0]] >= filled[first]:
        candidates = [i for i in candidates if not is_data[candidates[0] : i].any()]
    last = candidates[-1]
    if len(candidates) > 1 and candidates[-2] == last - 1 and _is_units(top.iloc[last]):
        last -= 1
    start = last + 1
    if _is_units(top.iloc[start]):
        start += 1
    return top.index[last], start


def _is_units(row: pd.Series) -> bool:
    """Whether a row holds only units, as the one under a header may."""
    return all(UNIT.fullmatch(cell) for cell in row)


def _named(grid: pd.DataFrame, names: pd.Series, has_header: bool) -> pd.DataFrame:
    """Give each column a name of its own, and refuse rows that spill past the last one."""
    filled = grid != ""
    kept = filled.any() | (names != "")
    grid, names, filled = grid.loc[:, kept], names[kept].tolist(), filled.loc[:, kept]
    if has_header and len(names) > 1 and not names[-1]:
        first = grid.iloc[0].tolist()
        for i in range(len(first) - 1):  # spaces split "2024-01-31 12:00" in two, under one name
            if re.fullmatch(DATE, first[i]) and re.fullmatch(CLOCK, first[i + 1]):
                grid.isetitem(i, grid.iloc[:, i] + " " + grid.iloc[:, i + 1])
                return _named(
                    grid.drop(columns=grid.columns[i + 1]), pd.Series(names[:-1], grid.columns.delete(i + 1)), True
                )
    spill = grid.iloc[:, -1][filled.iloc[:, -1]]
    if (
        not names[-1]
        and any(map(is_value, spill.head(20)))
        and (has_header or 2 * len(spill) < len(grid))
        and (len(spill) < len(grid) or all(names[:-1]))
    ):
        raise ValueError(
            f"Line {spill.index[0]} has more cells than the {'header has names' if has_header else 'others'}. "
            "If commas mark decimals, separate the cells with semicolons."
        )
    return grid.set_axis(unique_names(names), axis=1)


def unique_names(names: list[str]) -> list[str]:
    """The columns' names, each short, on one line and different from the others. An empty one is numbered."""
    unique: list[str] = []
    for position, name in enumerate(names, 1):
        name = " ".join(name.split())[:80] or f"column {position}"
        while name in unique:
            name += f" ({position})"
        unique.append(name)
    return unique
