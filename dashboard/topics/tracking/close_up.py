"""One step of the Kalman filter or the EKF, with all that it computes on the way."""

from typing import NamedTuple

import numpy as np

from core import Gaussian, Taylor
from core.batch import Mask
from core.linalg import inverse
from core.tracking.single_step import Step, filter_step
from dashboard.spec.page import Numbers
from dashboard.topics.tracking.compute import Run, one_run
from dashboard.topics.tracking.estimators import KALMAN_FILTER
from dashboard.topics.tracking.settings import Settings
from dashboard.topics.tracking.timeline import Phase, close_up_step


class CloseUp(NamedTuple):
    """One step of a run."""

    run: Run
    time: int  # the step's index, from 0
    phase: Phase
    previous: Gaussian  # the estimate before this step; at the first step, the prior
    step: Step
    information_form: Gaussian  # the same update as `step.filtered`, computed the other way


def close_up(settings: Settings) -> CloseUp:
    """Filter the run, and repeat the step at which the close-up's player stands."""
    run = one_run(settings, (KALMAN_FILTER,))
    number, phase = close_up_step(settings)
    time = number - 1
    if time == 0:
        previous, transition = run.model.start, None
    else:
        previous, transition = run.estimates[KALMAN_FILTER].states[time - 1], run.model.transition
    x = run.xs[time]
    measured = ~np.isnan(x)
    with np.errstate(all="ignore"):
        step = filter_step(previous, transition, run.model.measurement, x, Taylor(), measured)
        return CloseUp(run, time, phase, previous, step, _update_in_information_form(step, measured))


def _update_in_information_form(step: Step, measured: Mask) -> Gaussian:
    """Σ = (ΦᵀΣₘ⁻¹Φ + Σ₊⁻¹)⁻¹ and μ = Σ(ΦᵀΣₘ⁻¹(x − μₘ) + Σ₊⁻¹μ₊), over the coordinates (M,) that are `measured`."""
    sensor, predicted = step.measurement.observing(measured), step.predicted
    weighted = sensor.matrix.T @ inverse(sensor.cov)  # ΦᵀΣₘ⁻¹
    precision = inverse(predicted.cov)  # Σ₊⁻¹
    centred = step.innovation + sensor.matrix @ predicted.mean  # x − μₘ, with any angle wrapped
    cov = inverse(weighted @ sensor.matrix + precision)
    return Gaussian.trusted(cov @ (weighted @ centred + precision @ predicted.mean), cov)


def close_up_numbers(settings: Settings, result: CloseUp) -> Numbers:
    """The table's columns: each Gaussian of the step, the innovation and the gain. Matrices are listed row by row."""
    step = result.step
    table: Numbers = {"step": result.time + 1, "measurement": result.run.xs[result.time]}
    stages = {
        "previous": result.previous,
        "predicted": step.predicted,
        "gain-form": step.filtered,
        "information-form": result.information_form,
    }
    for name, gaussian in stages.items():
        table[f"{name} mean"] = gaussian.mean
        table[f"{name} covariance"] = gaussian.cov
    table["innovation"] = step.innovation
    table["gain"] = step.gain
    return table
