"""From a table to a data set: guessing which column is what, and taking those columns."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_float_dtype, is_timedelta64_dtype

from dashboard.data.dataset import SECONDS_IN, Dataset, Roles
from dashboard.data.reader import read_table
from dashboard.data.setting import checked
from dashboard.spec.text import quoted

# Patterns for the names of columns.
TIME = r"(^|[\W_])(t|ts|year|jahr|day|sec(ond)?s?|ms|step|frame)($|[\W_])|time|date|datum|zeit|epoch|utc|millis"
LONGITUDE = r"(^|[\W_])(lon|lng|long|longitude|längengrad)($|[\W_])"
LATITUDE = r"(^|[\W_])(lat|latitude|breitengrad)($|[\W_])"
EAST = r"(^|[\W_])(x|east|easting)($|[\W_])"
NORTH = r"(^|[\W_])(y|north|northing)($|[\W_])"
GROUP = r"(^|[\W_])(segment|track|trip|run|seq|sequence|series|id|subject|trial)($|[\W_])"
COUNTER = r"^(column 1|id|index|no\.?|nr\.?|n|row|#)$"
TRACKS = 1000  # the most in one file


def with_joined_time(table: pd.DataFrame) -> pd.DataFrame:
    """If days and times of day are in separate columns, put their sum first."""
    days = [name for name, cells in table.items() if is_datetime64_any_dtype(cells)]
    clocks = [name for name, cells in table.items() if is_timedelta64_dtype(cells)]
    if days and clocks and table[days[0]].dropna().dt.normalize().equals(table[days[0]].dropna()):
        name = f"{days[0]} + {clocks[0]}"
        return table.assign(**{name: table[days[0]] + table[clocks[0]]})[list(dict.fromkeys([name, *table]))]
    return table


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that can be measurements."""
    return [name for name, cells in table.items() if is_float_dtype(cells) and cells.notna().any()]


def time_columns(table: pd.DataFrame) -> list[str]:
    """The columns of dates or times of day."""
    return [name for name, cells in table.items() if is_datetime64_any_dtype(cells) or is_timedelta64_dtype(cells)]


def guess_roles(table: pd.DataFrame, needs: str) -> Roles:
    """Which column is what, for a page that `needs` "pairs", a "track" or a "curve".

    The columns' types count first, then their names, and then their order.
    """
    group = _group_column(table) if needs == "track" else ""
    numeric = numeric_columns(table)
    free = [name for name in numeric if name != group]
    counters = [name for name in _named(COUNTER, numeric) if (table[name].diff().dropna() == 1).all()]
    if len(free) - len(counters) >= 2:
        free = [name for name in free if name not in counters]
    times = time_columns(table) + _named(TIME, free)
    has_x_and_y = needs == "curve" and {"x", "y"} <= {name.lower() for name in free}
    if table.attrs.get("index") in free and not has_x_and_y:  # a DataFrame's index
        times.append(table.attrs["index"])

    if needs == "pairs":
        untimed = [name for name in free if name not in times]
        first, second = _first_two(untimed if len(untimed) > 1 else free)
        return Roles("", first, second)

    along = _along_column(table, needs, times, free)
    values = [name for name in free if name != along]
    if untimed := [name for name in values if name not in _named(TIME, values)]:
        values = untimed
    if needs == "curve":
        first, _ = _first_two(_named("^y$", values) + values)
        return Roles(along, first)

    longitudes, latitudes = _named(LONGITUDE, values), _named(LATITUDE, values)
    if longitudes and latitudes:
        return Roles(along, longitudes[0], latitudes[0], group, geographic=True)
    easts, norths = _named(EAST, values), _named(NORTH, values)
    if easts and norths and easts[0] != norths[0]:
        return Roles(along, easts[0], norths[0], group)
    first, second = _first_two(values)
    if len(values) > 2:  # nothing says that the first two belong together
        second = ""
    return Roles(along, first, second, group)


def _named(pattern: str, names: list[str]) -> list[str]:
    """The names in which the pattern is found."""
    return [name for name in names if re.search(pattern, name, re.IGNORECASE)]


def _first_two(names: list[str]) -> tuple[str, str]:
    """The first two names, with "" for any that is lacking."""
    padded = [*names, "", ""]
    return padded[0], padded[1]


def _group_column(table: pd.DataFrame) -> str:
    """The first column that is named like a track's label and whose values repeat, or ""."""
    times = time_columns(table)
    for name in _named(GROUP, list(table)):
        if name not in times and 1 < table[name].nunique() <= min(len(table) / 2, TRACKS):
            return name
    return ""


def _along_column(table: pd.DataFrame, needs: str, times: list[str], free: list[str]) -> str:
    """The column for time or x, or "" to number the rows. `free` are the columns of numbers that have no role yet."""
    if times:
        return "" if free == times[:1] else times[0]  # the only column of numbers must be the measurement
    if len(free) < 2:
        return ""
    if needs == "curve":
        return (_named("^x$", free) + free)[0]
    is_a_position = _named(f"^x$|{LONGITUDE}|{LATITUDE}", free[:1])
    if table[free[0]].dropna().is_monotonic_increasing and not is_a_position:
        return free[0]
    return ""


def has_columns_of(table: pd.DataFrame, data: Dataset) -> bool:
    """Whether the table has all the columns that `data` was taken from."""
    roles = data.roles
    return all(column in table for column in (roles.along, roles.first, roles.second, roles.group) if column)


def starting_roles(table: pd.DataFrame, needs: str, named: Dataset | None) -> Roles:
    """The columns to use until the user chooses: those of `named`, the file that a link asks for, or else a guess."""
    if named is not None and named.roles.first and has_columns_of(table, named):
        return named.roles
    return guess_roles(table, needs)


def group_labels(column: pd.Series) -> pd.Series:
    """Each row's track, as text."""
    return column.astype(str).str.removesuffix(".0").str.slice(0, 80).fillna("(none)")


def take_columns(table: pd.DataFrame, name: str, roles: Roles, needs: str) -> tuple[Dataset, list[str]]:
    """The data set called `name` that `roles` pick from the table, and a note on each kind of row left out."""
    columns = [column for column in (roles.first, roles.second) if column]
    if not roles.first or (needs == "pairs" and not roles.second):
        raise ValueError(f"This page needs {'two columns' if needs == 'pairs' else 'a column'} of numbers.")
    if roles.along:
        along, clock, offset = _along(table[roles.along])
    else:
        along, clock, offset = np.arange(1.0, len(table) + 1), "", None
    values = table[columns].to_numpy(float)
    labels = group_labels(table[roles.group]) if roles.group else pd.Series("", table.index)

    kept, notes = np.ones(len(table), bool), []
    reasons = {f"with no {quoted(roles.along)}": np.isnan(along)}
    if roles.pick:
        reasons = {"of other tracks": (labels != roles.pick).to_numpy(), **reasons}
    if needs != "track":  # a filter steps over a missing value, and estimates it
        reasons["with a missing value"] = np.isnan(values).any(1)
    for reason, dropped in reasons.items():
        if count := int((dropped & kept).sum()):
            notes.append(f"Rows {reason} are left out: {count:,}.")
        kept &= ~dropped
    if (~np.isnan(values[kept])).sum(0).min() < 2:
        raise ValueError("The chosen columns have fewer than two rows of numbers.")
    groups, names = pd.factorize(labels[kept])
    if len(names) > TRACKS:
        raise ValueError(f"{quoted(roles.group)} names over {TRACKS:,} tracks, which is the limit. Pick one.")
    options = tuple(table.attrs.get("options", {}).items())
    data = Dataset(name[:200], roles, along[kept], values[kept], groups, tuple(names), clock, offset, options=options)
    return checked(data), notes


def load(path: str, roles: Roles | None = None, needs: str = "track", **options: Any) -> Dataset:
    """A file as a page takes it, with guessed columns unless `roles` names them."""
    table = with_joined_time(read_table(path, **options))
    return take_columns(table, Path(path).name, roles or guess_roles(table, needs), needs)[0]


def _along(column: pd.Series) -> tuple[np.ndarray, str, int | None]:
    """The column as numbers, the clock that they count on (see `Dataset.clock`), and its zone's offset in minutes."""
    if is_timedelta64_dtype(column):
        seconds = column.dt.total_seconds()
        midnights = (seconds.ffill().diff() < -20 * 3600).cumsum()  # from 23:59 to 00:00 is forwards
        return (seconds + 86400 * midnights).to_numpy(), "clock", None
    if is_datetime64_any_dtype(column):
        epoch, offset = pd.Timestamp(0), None
        if column.dt.tz is not None:
            epoch = pd.Timestamp(0, tz="UTC")
            offset = int(column.dropna().iloc[0].utcoffset().total_seconds() // 60)
        return ((column - epoch) / pd.Timedelta(milliseconds=1)).to_numpy(), "date", offset
    along = column.to_numpy(float)
    if re.search(TIME + r"|^column \d", str(column.name), re.IGNORECASE):
        for clock in ("s", "ms", "us", "ns"):
            if 3e8 < column.min() * SECONDS_IN[clock] <= column.max() * SECONDS_IN[clock] < 4.2e9:  # 1979 to 2103
                return along, clock, None
    return along, "", None
