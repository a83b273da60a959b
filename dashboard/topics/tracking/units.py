"""Settings whose units depend on the sensor or the motion: the outliers, and the noise levels."""

from dataclasses import replace

import numpy as np

from core.batch import Array
from dashboard.spec.settings import changed
from dashboard.topics.tracking.motions import MOTIONS
from dashboard.topics.tracking.settings import Settings, space_of
from dashboard.topics.tracking.simulation import (
    measured_points,
    outlier_shifts,
    sensor_position,
    simulated_run,
    true_world,
    with_outliers,
)


def in_new_units(before: Settings, after: Settings) -> Settings:
    """`after`, with no number left over from another unit. A motion in other units brings its own noise levels."""
    units = MOTIONS[after.motion].units
    same_units = units == MOTIONS[before.motion].units
    noise_was_set = (after.noise, after.process) != (before.noise, before.process)
    if not same_units and not noise_was_set:
        after = changed(after, **units.default_noise)

    outliers_were_set = after.outliers != before.outliers
    if not after.outliers or outliers_were_set or (same_units and after.sensor == before.sensor):
        return after
    if same_units and space_of(before).axes == space_of(after).axes == 2:
        return changed(after, outliers=_outliers_at_same_points(before, after))
    return changed(after, outliers=_outliers_of_same_size(before, after))


def _outliers_at_same_points(before: Settings, after: Settings) -> Array:
    """The outliers' rows (N, 3) for another sensor in the plane, each where it was drawn."""
    steps = np.unique([int(row[0]) for row in before.outliers])
    old, new = replace(before, steps=int(steps[-1])), replace(after, steps=int(steps[-1]))
    world, states, xs = simulated_run(old)
    true_ranges = np.hypot(*(world.drawn(states) - sensor_position(old)).T)  # for measurements that have no range
    points = measured_points(old, with_outliers(old, xs), true_ranges[:, None])
    return np.column_stack([steps, outlier_shifts(new, simulated_run(new).xs[steps - 1], points[steps - 1])])


def _outliers_of_same_size(before: Settings, after: Settings) -> Array:
    """The outliers' rows (N, 3) for an unrelated sensor, each as many standard deviations of the noise as it was."""
    factors = np.zeros(2)
    for i, (old_sd, new_sd) in enumerate(zip(_noise_sd(before), _noise_sd(after))):
        if old_sd > 0:
            factors[i] = new_sd / old_sd
    return (np.array(before.outliers) * (1, *factors)).round(4)


def _noise_sd(settings: Settings) -> Array:
    """That of the first two values of a measurement, which are those that an outlier shifts."""
    return np.sqrt(true_world(settings).model.measurement.cov.diagonal()[:2])
