"""One step of the filter with every intermediate result, for showing it. Whole runs do not come this way."""

import numpy as np

from core.batch import Array, Mask
from core.conditional import Conditional
from core.gaussian import Gaussian
from core.roots import triangular_inverse
from core.tracking import kalman
from core.tracking.fast.steps import Step, covariance_step
from core.tracking.linearize import Linearization

__all__ = ["Step", "filter_step"]


def filter_step(
    state: Gaussian,
    transition: Conditional | None,
    measurement: Conditional,
    x: Array,
    linearize: Linearization,
    seen: Mask | None,
) -> Step:
    """Move `state` through `transition` (None at the first step), update it with x (..., M), and return the `Step`.

    Only the coordinates that are `seen` (..., M) count; None is all of them. Where covariances would lose digits,
    the step is taken in square-root form.
    """
    step = covariance_step(state, transition, measurement, x, linearize, seen)
    if step.is_accurate():
        return step
    into = None if transition is None else transition.in_root_form()
    x = x if seen is None else np.where(seen, x, np.nan)
    update = kalman.step(state.in_root_form(), into, measurement.in_root_form(), x, linearize)
    predicted, filtered = (Gaussian.trusted(each.mean, each.cov) for each in (update.predicted, update.filtered))
    innovation, root = update.innovation
    return step._replace(
        predicted=predicted,
        innovation=innovation,
        innovation_root=root,
        whitener=triangular_inverse(root),
        gain=update.gain,
        filtered=filtered.broadcast(filtered.mean.shape[:-1]),
    )
