"""The Kalman filter, with the EKF and UKF as choices of linearisation. Its steps are in `kalman`."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.mixture import Mixture
from core.tracking import fast, kalman
from core.tracking.linearize import Linearization, Taylor
from core.tracking.model import StateSpaceModel
from core.tracking.run import FilterRun, History, RootRun


def kalman_filter(
    model: StateSpaceModel,
    xs: ArrayLike,
    linearize: Linearization | None = None,
    method: Literal["auto", "sequential"] = "auto",
) -> FilterRun:
    """Filter xs by `model`, and return a `FilterRun`.

    xs is (T, M) or (runs, T, M), or (T,) if M is 1. NaN marks a missing value. Nonlinear parts of the model are
    linearised by `linearize`: `Taylor()`, the default, or `Unscented()`.

    `method="sequential"` is the plain loop of `kalman`. `"auto"` is the quickest way that gives the same answer.
    """
    if isinstance(model.initial, Mixture):
        raise ValueError("model.initial is a Mixture: use mixture_filter")
    if method not in ("auto", "sequential"):
        raise ValueError(f"method must be 'auto' or 'sequential', not {method!r}")
    data = model.check_data(xs, runs=True)
    batch = checks.common_batch(initial=model.initial.mean.shape[:-1], xs=data.shape[:-2])
    data = np.broadcast_to(data, (*batch, *data.shape[-2:]))
    start, linearize = model.initial.broadcast(batch), linearize or Taylor()
    if method == "auto":
        return fast.kalman_filter(start, model.transition, model.measurement, data, linearize)

    with np.errstate(all="ignore"):  # divergence is reported by the result, not by warnings
        history = History.empty(data, start.size)
        parts = start.in_root_form(), model.transition.in_root_form(), model.measurement.in_root_form()
        for t, update in enumerate(kalman.filter_steps(*parts, data, linearize)):
            history.put(t, update)
        return RootRun(data, history, kalman.smooth_whitened)
