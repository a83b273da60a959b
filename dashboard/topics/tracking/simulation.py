"""From the settings to a simulated run: the two models, the true states, and the measurements."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, simulate
from core.batch import Array
from dashboard.topics.tracking.motions import MOTIONS, World
from dashboard.topics.tracking.sensors import RING_RADIUS, SENSORS, Point
from dashboard.topics.tracking.settings import Settings


def true_world(settings: Settings) -> World:
    """The world from which the states and the measurements are drawn."""
    return MOTIONS[settings.motion].world(settings, process_factor=1, noise_factor=1)


def filter_model(settings: Settings) -> StateSpaceModel:
    """The model that the estimators use: the world's, with the viewer's factors on its two noise levels."""
    return MOTIONS[settings.motion].world(settings, settings.process_factor, settings.noise_factor).model


class SimulatedRun(NamedTuple):
    """One draw from a world."""

    world: World
    states: Array  # (T, D)
    xs: Array  # (T, M), before the outliers and the occlusion


def simulated_run(settings: Settings) -> SimulatedRun:
    """A run that starts exactly at the motion's first state."""
    world = true_world(settings)
    prior = world.model.start
    known_start = Gaussian.trusted(prior.mean, np.zeros_like(prior.cov))
    with np.errstate(all="ignore"):
        states, xs = simulate(replace(world.model, initial=known_start), settings.steps, settings.seed)
    return SimulatedRun(world, states, xs)


def with_outliers(settings: Settings, xs: Array) -> Array:
    """Measurements (..., T, M) with the outliers added. An outlier shifts the first two values of its step."""
    shifted = xs.copy()
    for step, *shift in settings.outliers:
        if step < xs.shape[-2] + 1:
            shifted[..., int(step) - 1, :2] += shift[: xs.shape[-1]]
    return shifted


def occluded_steps(settings: Settings) -> range:
    """The steps of the run, counted from 1, at which nothing is measured."""
    return range(settings.gap_start, min(settings.gap_start + settings.gap_length, settings.steps + 1))


def with_occlusion(settings: Settings, xs: Array) -> Array:
    """Measurements (..., T, M) with NaN at the occluded steps."""
    steps, hidden = occluded_steps(settings), xs.copy()
    hidden[..., steps.start - 1 : steps.stop - 1, :] = np.nan
    return hidden


def sensor_position(settings: Settings) -> Point:
    """Where the sensor stands in the plane."""
    fixed_at = SENSORS[settings.sensor].fixed_at
    return (settings.sensor_x, settings.sensor_y) if fixed_at is None else fixed_at


def measured_points(settings: Settings, xs: Array, distance: float | Array = RING_RADIUS) -> Array:
    """The points (T, 2) at which measurements (T, M) are drawn in the plane.

    One that is only a direction is put at `distance` from the sensor: a number, or (T, 1).
    """
    return SENSORS[settings.sensor].to_points(xs, sensor_position(settings), distance)


def outlier_shifts(settings: Settings, xs: Array, points: Array) -> Array:
    """The outliers (N, 2), in the sensor's units, that make measurements (N, M) appear at `points` (N, 2)."""
    shifts = np.nan_to_num(SENSORS[settings.sensor].shifts_to(xs, sensor_position(settings), points))
    return np.pad(shifts, ((0, 0), (0, 2 - shifts.shape[1]))).round(3)
