"""The smoother: each state, given later measurements too. Its steps are in `kalman`."""

import numpy as np

from core.batch import Array, matmul, matvec
from core.gaussian import Gaussian
from core.roots import RootGaussian, multiply
from core.tracking import fast, kalman
from core.tracking.run import FilterRun, RootRun


def smooth(run: FilterRun, lag: int | None = None) -> Gaussian:
    """p(w_t | x_1…T), or p(w_t | x_1…t+lag): mean (T, D) and cov (T, D, D).

    μ_{t|T} = μ_t + C_t (μ_{t+1|T} − μ₊) and Σ_{t|T} = Σ_t + C_t (Σ_{t+1|T} − Σ₊) C_tᵀ, with the gain
    C_t = Σ_t Ψᵀ Σ₊⁻¹. The run keeps its linearisations, so this is also the extended and the unscented smoother.
    """
    if lag is not None and (not isinstance(lag, int | np.integer) or lag < 0):
        raise ValueError(f"lag must be a whole number, 0 or more, not {lag}")
    lag = None if lag is None or lag >= run.xs.shape[-2] - 1 else int(lag)
    with np.errstate(all="ignore"):  # a diverged run stays NaN
        if not isinstance(run, RootRun):
            return fast.smooth(run, lag)
        states = _states(run, _noises(run, lag))
        return Gaussian.trusted(states.mean, states.cov)


def smooth_pairs(run: FilterRun) -> tuple[Gaussian, Array]:
    """The smoothed states, and Cov(w_{t+1}, w_t | x_1…T) of shape (T − 1, D, D), which EM needs."""
    if not isinstance(run, RootRun):
        return fast.smooth_pairs(run)
    noises, later = _noises(run, None), slice(1, None)
    states = _states(run, noises)
    # The part of w_t that goes with the noise of w_{t+1}.
    shared = multiply(run.history.backward.at(later).matrix, noises.at(later).root)
    shared = multiply(run.history.filtered.at(slice(-1)).root, shared)
    return Gaussian.trusted(states.mean, states.cov), matmul(states.at(later).root, shared.mT)


def _noises(run: RootRun, lag: int | None) -> RootGaussian:
    way = kalman.smooth_noises if run.sequential else fast.smooth_noises
    return way(run.history.backward, lag)


def _states(run: RootRun, noises: RootGaussian) -> RootGaussian:
    """w_t = μ_t + L_t z_t."""
    mean, root = run.history.filtered
    return RootGaussian(mean + matvec(root, noises.mean), multiply(root, noises.root))
