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

TIME = r"(^|[\W_])(t|ts|year|jahr|day|sec(ond)?s?|ms|step|frame)($|[\W_])|time|date|datum|zeit|epoch|utc|millis"
LONGITUDE = r"(^|[\W_])(lon|lng|long|longitude|längengrad)($|[\W_])"
LATITUDE = r"(^|[\W_])(lat|latitude|breitengrad)($|[\W_])"
GROUP = r"(^|[\W_])(segment|track|trip|run|seq|sequence|series|id|subject|trial)($|[\W_])"
COUNTER = r"^(column 1|id|index|no\.?|nr\.?|n|row|#)$"
TRACKS = 1000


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
    """By type, then by name, then by position."""
    numeric = numeric_columns(table)

    def named(pattern: str, among: list[str]) -> list[str]:
        return [name for name in among if re.search(pattern, name, re.IGNORECASE)]

    labels = [name for name in table if name not in time_columns(table)]
    repeating = (name for name in named(GROUP, labels) if 1 < table[name].nunique() <= min(len(table) / 2, TRACKS))
    group = next(repeating, "") if needs == "track" else ""
    counters = [name for name in named(COUNTER, numeric) if (table[name].diff().dropna() == 1).all()]
    free = [name for name in numeric if name != group]
    if len(free) - len(counters) >= 2:
        free = [name for name in free if name not in counters]

    times = time_columns(table) + named(TIME, free)
    if needs == "pairs":
        untimed = [name for name in free if name not in times]
        return Roles("", *(untimed if len(untimed) > 1 else free)[:2])  # type: ignore[arg-type]
    if not times and len(free) > 1:
        rising = table[free[0]].dropna().is_monotonic_increasing and not named(f"^x$|{LONGITUDE}|{LATITUDE}", free[:1])
        times = (named("^x$", free) or free) if needs == "curve" else free[:1] if rising else []
    along = times[0] if times and free != times[:1] else ""
    rest = [name for name in free if name != along and name not in named(TIME, times)] or [
        n for n in free if n != along
    ]
    if needs == "curve":
        return Roles(along, next(iter(named("^y$", rest) + rest), ""))
    if (lon := named(LONGITUDE, rest)) and (lat := named(LATITUDE, rest)):
        return Roles(along, lon[0], lat[0], group, geographic=True)
    plane = (
        named(r"(^|[\W_])(x|east|easting)($|[\W_])", rest)[:1]
        + named(r"(^|[\W_])(y|north|northing)($|[\W_])", rest)[:1]
    )
    first, second, *_ = [*(plane if len(set(plane)) == 2 else rest[: 2 if len(rest) == 2 else 1]), "", ""]
    return Roles(along, first, second, group)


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
    """The data set, and a note on each kind of row that it lacks."""
    columns = [column for column in (roles.first, roles.second) if column]
    if not roles.first or (needs == "pairs" and not roles.second):
        raise ValueError(f"This page needs {'two columns' if needs == 'pairs' else 'a column'} of numbers.")
    along, clock, offset = _along(table[roles.along]) if roles.along else (np.arange(1.0, len(table) + 1), "", None)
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
    """The column as numbers, the clock that they count on, and the offset of its zone."""
    if is_timedelta64_dtype(column):
        seconds = column.dt.total_seconds()
        midnights = (seconds.ffill().diff() < -20 * 3600).cumsum()  # from 23:59 to 00:00 is forwards
        return (seconds + 86400 * midnights).to_numpy(), "clock", None
    if is_datetime64_any_dtype(column):
        zone = column.dt.tz
        offset = None if zone is None else int(column.dropna().iloc[0].utcoffset().total_seconds() // 60)
        since = column - pd.Timestamp(0, tz=zone and "UTC")
        return (since / pd.Timedelta(milliseconds=1)).to_numpy(), "date", offset
    along = column.to_numpy(float)
    if re.search(TIME + r"|^column \d", str(column.name), re.IGNORECASE):
        for clock in ("s", "ms", "us", "ns"):
            if 3e8 < column.min() * SECONDS_IN[clock] <= column.max() * SECONDS_IN[clock] < 4.2e9:  # 1979 to 2103
                return along, clock, None
    return along, "", None
