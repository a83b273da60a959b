"""Filtering, smoothing and EM: each problem solved by `core` and by a peer, which must agree."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from core import (
    Gaussian,
    LinearGaussian,
    StateSpaceModel,
    Unscented,
    em,
    kalman_filter,
    motion,
    sensors,
    simulate,
    smooth,
)

Pair = tuple[Callable[[], np.ndarray], Callable[[], np.ndarray]]  # ours, and the peer's


def problem(
    steps: int, size: int = 4, irregular: bool = False, runs: int | None = None
) -> tuple[StateSpaceModel, np.ndarray]:
    """Constant velocity with 4 states, or else a random stable model. Half the states are measured, 10% missing."""
    rng, outputs = np.random.default_rng(steps + size), max(1, size // 2)
    moving = motion.constant_velocity(rng.uniform(0.05, 0.2, steps - 1) if irregular else 0.1, 1, 2)
    if size != 4:
        moving = LinearGaussian(0.97 * np.linalg.qr(rng.standard_normal((size, size)))[0], 0.1 * np.eye(size))
    model = StateSpaceModel(Gaussian(np.zeros(size), np.eye(size)), moving, sensors.position(0.5, outputs, size))
    xs = rng.standard_normal((*([runs] if runs else []), steps, outputs)).cumsum(-2) / 10
    xs[rng.random(xs.shape[:-1]) < 0.1] = np.nan
    return model, xs


def ours(model: StateSpaceModel, xs: np.ndarray, linearize: Unscented | None = None) -> Callable[[], np.ndarray]:
    """The smoothed means."""
    return lambda: smooth(kalman_filter(model, xs, linearize)).mean


def beside_statsmodels(steps: int, size: int = 4, irregular: bool = False) -> Pair:
    """It is asked for the smoothed states and covariances only, and its set-up is not timed."""
    from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV, KalmanSmoother

    model, xs = problem(steps, size, irregular)
    start, moving, sensor = model.linear_parts("the benchmark")
    peer = KalmanSmoother(xs.shape[1], size, smoother_output=SMOOTHER_STATE | SMOOTHER_STATE_COV)
    peer.bind(xs.copy())
    for name, matrix in (("transition", moving.matrix), ("state_cov", moving.cov)):
        peer[name] = np.moveaxis(np.concatenate([matrix, matrix[-1:]]), 0, -1) if irregular else matrix
    peer["design"], peer["obs_cov"], peer["selection"] = sensor.matrix, sensor.cov, np.eye(size)
    peer.initialize_known(start.mean, start.cov)
    return ours(model, xs), lambda: peer.smooth().smoothed_state.T


def beside_filterpy(steps: int) -> Pair:
    """Its batch filter and RTS smoother."""
    from filterpy.kalman import KalmanFilter

    model, xs = problem(steps)
    start, moving, sensor = model.linear_parts("the benchmark")
    rows = np.empty(steps, object)
    rows[:] = [None if np.isnan(x).any() else x for x in xs]

    def theirs() -> np.ndarray:
        peer = KalmanFilter(4, 2)
        peer.x, peer.P, peer.F, peer.Q, peer.H, peer.R = (
            start.mean,
            start.cov,
            moving.matrix,
            moving.cov,
            sensor.matrix,
            sensor.cov,
        )
        return peer.rts_smoother(*peer.batch_filter(rows, update_first=True)[:2])[0]

    return ours(model, xs), theirs


def beside_simdkalman(runs: int, steps: int) -> Pair:
    """Smoothed states with covariances, and nothing else."""
    import simdkalman

    model, xs = problem(steps, runs=runs)
    start, moving, sensor = model.linear_parts("the benchmark")
    peer = simdkalman.KalmanFilter(moving.matrix, moving.cov, sensor.matrix, sensor.cov)
    return ours(model, xs), lambda: peer.smooth(xs, start.mean, start.cov, observations=False).states.mean


def unscented_beside_filterpy(runs: int | None, steps: int = 200) -> Pair:
    """filterpy does not redraw its sigma points before an update, so the two agree only closely."""
    from filterpy.kalman import JulierSigmaPoints, UnscentedKalmanFilter

    start, moving = Gaussian([50, 0, 0.5, 0.5], np.eye(4) / 4), motion.constant_velocity(0.1, 0.02, 2)
    model = StateSpaceModel(start, moving, sensors.range_bearing((0, 0), 0.5, 0.02))
    xs = simulate(model, steps, 0, runs)[1]
    xs[..., 0, :] = np.nan  # filterpy predicts before its first update

    def one(rows: np.ndarray) -> np.ndarray:
        peer = UnscentedKalmanFilter(
            4,
            2,
            0.1,
            lambda w: np.array([np.hypot(w[0], w[1]), np.arctan2(w[1], w[0])]),
            lambda w, dt: moving.matrix @ w,
            JulierSigmaPoints(4, 2),
        )
        peer.x, peer.P, peer.Q, peer.R = start.mean, start.cov, moving.cov, model.measurement.cov
        return peer.rts_smoother(*peer.batch_filter(rows[1:]))[0]

    mine = ours(model, xs, Unscented(1 / 3))
    return lambda: mine()[..., 1:, :], lambda: np.array([one(rows) for rows in xs]) if runs else one(xs)


def em_beside_pykalman(steps: int, iterations: int = 3) -> Pair:
    """Some iterations on both matrices and both noises. Ours also filters once more, for the last likelihood."""
    import pykalman

    model, xs = problem(steps)
    start, moving, sensor = model.linear_parts("the benchmark")
    parts = ("transition.matrix", "measurement.matrix", "transition.cov", "measurement.cov")
    names = ["transition_matrices", "observation_matrices", "transition_covariance", "observation_covariance"]

    def theirs() -> np.ndarray:
        peer = pykalman.KalmanFilter(
            moving.matrix, sensor.matrix, moving.cov, sensor.cov, np.zeros(4), np.zeros(2), start.mean, start.cov
        )
        return peer.em(np.ma.masked_invalid(xs), n_iter=iterations, em_vars=names).transition_covariance

    return lambda: list(islice(em(model, [xs], parts), iterations + 1))[-1].model.transition.cov, theirs
