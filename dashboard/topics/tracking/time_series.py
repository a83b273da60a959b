"""A data set in the order and the units that a filter needs."""

from typing import NamedTuple

import numpy as np

from core.batch import Array
from dashboard.data.dataset import Dataset
from dashboard.data.geography import LocalMap

GRID_STEPS = 200_000  # at most
LONG_GAP = 200  # steps, beyond which a regular grid starts a new sequence


class TimeSeries(NamedTuple):
    """The N rows of a data set, sorted by track and then by time."""

    order: Array  # (N,), the file's row at each place
    times: Array  # (N,)
    values: Array  # (N, M); longitude and latitude have become metres east and north
    starts: Array  # the first row of each track
    labels: list[str]  # one for each column of `values`
    interval: float  # the median time step
    map: LocalMap | None  # between degrees and metres, for geographic data


def time_series_of(data: Dataset) -> TimeSeries:
    """Sort the rows, and project them if they are geographic."""
    order = np.lexsort((data.along, data.groups))
    times, values, labels = data.x[order], data.values[order], data.labels
    if (~np.isnan(values)).sum(axis=0).min() < 2:
        raise ValueError("Each column needs at least two values.")
    local_map = None
    if data.roles.geographic:
        local_map = LocalMap(values)
        values, labels = local_map.to_metres(values), ["east (m)", "north (m)"]

    same_track = np.diff(data.groups[order]) == 0  # (N − 1,), of each row and the next
    starts = np.flatnonzero(np.append(True, ~same_track))
    gaps = np.diff(times)[same_track & (np.diff(times) > 0)]
    interval = float(np.median(gaps)) if len(gaps) else 1.0
    return TimeSeries(order, times, values, starts, labels, interval, local_map)


class EqualSteps(NamedTuple):
    """A time series on a regular grid."""

    sequences: list[Array]  # each (T, M), with NaN where no row falls
    steps: Array  # (N,), the step of each row, in the sequences laid end to end
    inexact: int  # how many rows were moved to the nearest step, or share one


def on_equal_steps(series: TimeSeries) -> EqualSteps:
    """A model with fixed matrices needs equal steps. Rows go to the nearest, and those that meet are averaged."""
    gaps = np.diff(series.times) / series.interval
    starts = np.union1d(series.starts, np.flatnonzero(gaps > LONG_GAP) + 1)
    sequence = np.searchsorted(starts, np.arange(len(series.times)), "right") - 1  # the one that each row is in
    exact = (series.times - series.times[starts][sequence]) / series.interval  # in steps from that sequence's start
    nearest = exact.round().astype(int)
    ends = np.cumsum(np.maximum.reduceat(nearest, starts) + 1)  # of the sequences, laid end to end
    if ends[-1] > GRID_STEPS:
        raise ValueError(
            f"At equal steps these data take {ends[-1]:,}, over EM's limit of {GRID_STEPS:,}. "
            "The tracking page fits the noise levels of up to a million rows."
        )

    steps = nearest + np.append(0, ends[:-1])[sequence]
    sums = np.column_stack([np.bincount(steps, column) for column in np.nan_to_num(series.values).T])
    counts = np.column_stack([np.bincount(steps, column) for column in ~np.isnan(series.values).T])
    means = sums / np.where(counts > 0, counts, np.nan)
    moved, shared = abs(exact - nearest) > 0.2, np.append(False, np.diff(steps) == 0)
    return EqualSteps(np.split(means, ends[:-1]), steps, int((moved | shared).sum()))
