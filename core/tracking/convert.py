"""Other libraries' linear models as a `StateSpaceModel`. Only attributes are read, so none of them is imported."""

from typing import Any

import numpy as np

from core.batch import Array, matmul, symmetric
from core.conditional import LinearGaussian, predict
from core.gaussian import Gaussian
from core.tracking.model import StateSpaceModel

DIFFUSE = 1e30  # the variance that stands for an unknown start


def from_filterpy(kf: Any) -> StateSpaceModel:
    """The model of a `filterpy.kalman.KalmanFilter`, with no control input.

    Its `x` and `P` are the state one step before the first measurement, so they are predicted once.
    """
    _require(kf, "a filterpy KalmanFilter", "x", "P", "F", "Q", "H", "R", "alpha")
    if kf.alpha != 1:
        raise ValueError("kf has a fading memory (alpha is not 1), which no state-space model describes")
    transition = LinearGaussian(np.atleast_2d(kf.F), kf.Q)
    start = predict(Gaussian(np.ravel(kf.x), kf.P), transition)
    return StateSpaceModel(start, transition, LinearGaussian(np.atleast_2d(kf.H), kf.R))


def from_pykalman(kf: Any, steps: int | None = None) -> StateSpaceModel:
    """The model of a `pykalman.KalmanFilter`, with that library's defaults for the parts that it lacks.

    pykalman ignores what a time axis holds beyond the data. Give `steps`, the data's length, to do the same.
    """
    _require(kf, "a pykalman KalmanFilter", "n_dim_state", "n_dim_obs", "transition_matrices")
    size, outputs = kf.n_dim_state, kf.n_dim_obs

    def part(name: str, default: Array, count: int | None = None) -> Array:
        value = getattr(kf, name)
        array = default if value is None else np.array(value, float, ndmin=default.ndim)
        return array[:count] if array.ndim > default.ndim else array

    def conditional(name: str, rows: int, count: int | None) -> LinearGaussian:
        return LinearGaussian(
            part(f"{name}_matrices", np.eye(rows, size), count),
            part(f"{name}_covariance", np.eye(rows), count),
            part(f"{name}_offsets", np.zeros(rows), count),
        )

    return StateSpaceModel(
        Gaussian(part("initial_state_mean", np.zeros(size)), part("initial_state_covariance", np.eye(size))),
        conditional("transition", size, None if steps is None else steps - 1),
        conditional("observation", outputs, steps),
    )


def from_statsmodels(results: Any) -> StateSpaceModel:
    """The model in the results of a statsmodels state-space model's `fit`, `filter` or `smooth`.

    An exactly diffuse start becomes a variance of 10³⁰. The states then agree. The log-likelihood
    differs in the first steps, as it does where statsmodels leaves those out.
    """
    _require(results, "the result of a statsmodels state-space model's fit, filter or smooth", "filter_results")
    system = results.filter_results

    def by_time(name: str, count: int | None = None) -> Array:
        """statsmodels puts time last, with a length of 1 for a constant."""
        array = np.moveaxis(getattr(system, name), -1, 0)
        return array[0] if len(array) == 1 else array[:count]

    cov = symmetric(system.initial_state_cov)
    if system.initial_diffuse_state_cov is not None:
        cov = cov + DIFFUSE * system.initial_diffuse_state_cov
    if system.filter_timing:
        raise ValueError("results start from a filtered state (timing_init_filtered), which is not supported")
    selection = by_time("selection", -1)  # the last transition leads beyond the data
    noise = matmul(matmul(selection, by_time("state_cov", -1)), selection.mT)
    return StateSpaceModel(
        Gaussian(system.initial_state, cov),
        LinearGaussian(by_time("transition", -1), noise, by_time("state_intercept", -1)),
        LinearGaussian(by_time("design"), by_time("obs_cov"), by_time("obs_intercept")),
    )


def _require(source: Any, kind: str, *names: str) -> None:
    for name in names:
        if not hasattr(source, name):
            raise ValueError(f"expected {kind}, but {type(source).__name__} has no `{name}`")
