"""The smoother: each state, given later measurements too. Its steps are in `kalman`."""

import numpy as np

from core.gaussian import Gaussian
from core.tracking.run import FilterRun


def smooth(run: FilterRun, lag: int | None = None) -> Gaussian:
    """p(w_t | x_1…T), or p(w_t | x_1…t+lag): mean (T, D) and cov (T, D, D).

    μ_{t|T} = μ_t + G_t (μ_{t+1|T} − μ₊) and Σ_{t|T} = Σ_t + G_t (Σ_{t+1|T} − Σ₊) G_tᵀ, with the gain G_t = Σ_t Ψᵀ
    Σ₊⁻¹. The run keeps its linearisations, so this is also the extended and the unscented smoother.

    `run` is a result of `kalman_filter`. With a `lag`, each state is conditioned on the next `lag` measurements
    only.
    """
    if lag is not None and (not isinstance(lag, int | np.integer) or lag < 0):
        raise ValueError(f"lag must be a whole number, 0 or more, not {lag}")
    with np.errstate(all="ignore"):  # a diverged run stays NaN
        return run.smoothed(None if lag is None else int(lag))
