"""A data set in the order and the units that a filter needs."""

from typing import NamedTuple

import numpy as np

from core.batch import Array
from dashboard.data.dataset import Dataset
from dashboard.data.geography import LocalMap

GRID_STEPS = 200_000  # at most
LONG_GAP = 200  # steps, beyond which a regular grid starts a new sequence


class Record(NamedTuple):
    """Sorted by track, then by time."""

    order: Array  # the file's row at each place
    times: Array
    values: Array  # (N, M); longitude and latitude have become metres east and north
    starts: Array  # of the tracks
    labels: list[str]
    interval: float  # the median time step
    map: LocalMap | None


def record_of(data: Dataset) -> Record:
    """Sort the rows, and project them if they are geographic."""
    order = np.lexsort((data.along, data.groups))
    times, values, same = data.x[order], data.values[order], np.diff(data.groups[order]) == 0
    if (~np.isnan(values)).sum(0).min() < 2:
        raise ValueError("Each column needs at least two values.")
    local = LocalMap(values) if data.roles.geographic else None
    gaps = np.diff(times)[same & (np.diff(times) > 0)]
    return Record(
        order,
        times,
        local.to_metres(values) if local else values,
        np.flatnonzero(np.append(True, ~same)),
        ["east (m)", "north (m)"] if local else data.labels,
        float(np.median(gaps)) if len(gaps) else 1.0,
        local,
    )


class Gridded(NamedTuple):
    sequences: list[Array]  # each (T, M), with NaN where no row falls
    places: Array  # of each row of the record, in the sequences laid end to end
    inexact: int  # rows that were moved to the nearest step, or that share one


def gridded(record: Record) -> Gridded:
    """A model with fixed matrices needs equal steps. Rows go to the nearest; those that meet are averaged."""
    gaps = np.diff(record.times) / record.interval
    starts = np.union1d(record.starts, np.flatnonzero(gaps > LONG_GAP) + 1)
    sequence = np.searchsorted(starts, np.arange(len(record.times)), "right") - 1
    exact = (record.times - record.times[starts][sequence]) / record.interval
    steps = exact.round().astype(int)
    ends = np.cumsum(np.maximum.reduceat(steps, starts) + 1)
    if ends[-1] > GRID_STEPS:
        raise ValueError(
            f"At equal steps these data take {ends[-1]:,}, over EM's limit of {GRID_STEPS:,}. "
            "The tracking page fits the noise levels of up to a million rows."
        )
    places, seen = steps + np.append(0, ends[:-1])[sequence], ~np.isnan(record.values)
    sums, counts = (
        np.column_stack([np.bincount(places, column) for column in table.T])
        for table in (np.nan_to_num(record.values), seen)
    )
    inexact = (abs(exact - steps) > 0.2) | np.append(False, np.diff(places) == 0)
    return Gridded(np.split(sums / np.where(counts > 0, counts, np.nan), ends[:-1]), places, int(inexact.sum()))
