"""From the settings to a simulated run: the two models, the true states, and the measurements."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, simulate
from core.batch import Array
from dashboard.topics.tracking.motions import MOTIONS, World
from dashboard.topics.tracking.sensors import RING_RADIUS, SENSORS, Point
from dashboard.topics.tracking.settings import Settings


def true_world(s: Settings) -> World:
    """The world from which the states and the measurements are drawn."""
    return MOTIONS[s.motion].world(s, process_factor=1, noise_factor=1)


def filter_model(s: Settings) -> StateSpaceModel:
    """The model that the estimators use: the world's, with the viewer's factors on its two noise levels."""
    return MOTIONS[s.motion].world(s, s.process_factor, s.noise_factor).model


class SimulatedRun(NamedTuple):
    """One draw from a world."""

    world: World
    states: Array  # (T, D)
    xs: Array  # (T, M), before the outliers and the occlusion


def simulated_run(s: Settings) -> SimulatedRun:
    """A run that starts exactly at the motion's first state."""
    world = true_world(s)
    prior = world.model.start
    known_start = Gaussian.trusted(prior.mean, np.zeros_like(prior.cov))
    with np.errstate(all="ignore"):
        states, xs = simulate(replace(world.model, initial=known_start), s.steps, s.seed)
    return SimulatedRun(world, states, xs)


def with_outliers(s: Settings, xs: Array) -> Array:
    """Measurements (..., T, M) with the outliers added. An outlier shifts the first two values of its step."""
    shifted = xs.copy()
    for step, *shift in s.outliers:
        if step < xs.shape[-2] + 1:
            shifted[..., int(step) - 1, :2] += shift[: xs.shape[-1]]
    return shifted


def occluded_steps(s: Settings) -> range:
    """The steps of the run, counted from 1, at which nothing is measured."""
    return range(s.gap_start, min(s.gap_start + s.gap_length, s.steps + 1))


def with_occlusion(s: Settings, xs: Array) -> Array:
    """Measurements (..., T, M) with NaN at the occluded steps."""
    steps, hidden = occluded_steps(s), xs.copy()
    hidden[..., steps.start - 1 : steps.stop - 1, :] = np.nan
    return hidden


def sensor_position(s: Settings) -> Point:
    """Where the sensor stands in the plane."""
    fixed_at = SENSORS[s.sensor].fixed_at
    return (s.sensor_x, s.sensor_y) if fixed_at is None else fixed_at


def measured_points(s: Settings, xs: Array, distance: float | Array = RING_RADIUS) -> Array:
    """The points (T, 2) at which measurements (T, M) are drawn in the plane.

    One that is only a direction is put at `distance` from the sensor: a number, or (T, 1).
    """
    return SENSORS[s.sensor].to_points(xs, sensor_position(s), distance)


def outlier_shifts(s: Settings, xs: Array, points: Array) -> Array:
    """The outliers (N, 2), in the sensor's units, that make measurements (N, M) appear at `points` (N, 2)."""
    shifts = np.nan_to_num(SENSORS[s.sensor].shifts_to(xs, sensor_position(s), points))
    return np.pad(shifts, ((0, 0), (0, 2 - shifts.shape[1]))).round(3)
