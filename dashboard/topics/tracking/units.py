"""Settings whose units depend on the sensor or the motion: the outliers, and the noise levels."""

from dataclasses import replace

import numpy as np

from core.batch import Array
from dashboard.spec.settings import changed
from dashboard.topics.tracking.compute import happened
from dashboard.topics.tracking.worlds import MOTIONS, Settings, axes_of, located, with_outliers, world_of


def unit_of(s: Settings) -> str:
    """What the drawn state is measured in."""
    return "the data's own" if s.motion == "learned" else MOTIONS[s.motion].unit


def shifts_to(s: Settings, places: Array, xs: Array) -> Array:
    """What to add to measurements (N, M), in the sensor's units, to draw them at places (N, 2). Gives (N, 2)."""
    if s.sensor in ("range_bearing", "bearing"):
        east, north = (places - (s.sensor_x, s.sensor_y)).T
        turn = (np.arctan2(north, east) - xs[:, -1] + np.pi) % (2 * np.pi) - np.pi  # the short way round
        shifts = np.column_stack([turn] if s.sensor == "bearing" else [np.hypot(east, north) - xs[:, 0], turn])
    else:
        shifts = places[:, -xs.shape[1] :] - xs  # on a time axis, only the height counts
    return np.pad(np.nan_to_num(shifts), ((0, 0), (0, 2 - shifts.shape[1]))).round(3)


def _same_places(before: Settings, after: Settings) -> Array:
    """The outliers' rows for another sensor in the plane, each where it was drawn."""
    steps = np.unique([int(row[0]) for row in before.outliers])
    old, new = (replace(each, steps=int(steps[-1])) for each in (before, after))
    _, states, xs = happened(old)
    ranges = np.hypot(*(states[:, :2] - (old.sensor_x, old.sensor_y)).T)  # a bearing alone gets the true one
    places = located(old, with_outliers(old, xs), ranges[:, None])
    return np.column_stack([steps, shifts_to(new, places[steps - 1], happened(new)[2][steps - 1])])


def _same_deviations(before: Settings, after: Settings) -> Array:
    """The outliers' rows for an unrelated measurement, each as many standard deviations of the noise as it was."""
    old, new = (np.sqrt(world_of(each).model.measurement.cov.diagonal()[:2]) for each in (before, after))
    common, factors = min(len(old), len(new)), np.zeros(2)
    factors[:common] = new[:common] / np.where(old > 0, old, np.inf)[:common]
    return (np.array(before.outliers) * (1, *factors)).round(4)


def in_new_units(before: Settings, after: Settings) -> Settings:
    """`after`, with no number left over from another unit. A new kind of motion brings its own noise levels."""
    same_unit = unit_of(after) == unit_of(before)
    if not same_unit and after.motion != "learned" and (after.noise, after.process) == (before.noise, before.process):
        after = replace(after, noise=MOTIONS[after.motion].noise, process=MOTIONS[after.motion].process)
    if not after.outliers or after.outliers != before.outliers or (same_unit and after.sensor == before.sensor):
        return after
    in_one_plane = same_unit and axes_of(before) == axes_of(after) == 2
    return changed(after, outliers=(_same_places if in_one_plane else _same_deviations)(before, after))
