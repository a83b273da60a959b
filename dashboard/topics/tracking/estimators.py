"""The filters and smoothers of a simulated run. To add one, add a record to ESTIMATORS, and its style to plot/theme.py.

The page's Settings list these records, so this file cannot import that class, and types `settings` as Any.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from core import (
    FilterRun,
    Gaussian,
    LinearGaussian,
    StateSpaceModel,
    Taylor,
    Unscented,
    kalman_filter,
    particle_filter,
    smooth,
)
from core.batch import Array
from core.tracking.particle import ParticleRun
from dashboard.plot.theme import METHODS, Style

PARTICLES_DRAWN = 100  # at each step
ITERATIONS = 5  # of the iterated EKF, at each step

PREDICT = r"\text{Predict: }\mu_+=\mu_p+\Psi\mu_{t-1},\quad\Sigma_+=\Sigma_p+\Psi\Sigma_{t-1}\Psi^\top"
UPDATE = (
    r"\text{Update: }K=\Sigma_+\Phi^\top(\Sigma_m+\Phi\Sigma_+\Phi^\top)^{-1},"
    r"\quad\mu_t=\mu_++K(x_t-\mu_m-\Phi\mu_+),\quad\Sigma_t=(I-K\Phi)\Sigma_+"
)
RTS_SMOOTHER = (
    r"\text{RTS smoother: }C_t=\Sigma_t\Psi^\top\Sigma_+^{-1},\quad\mu_{t|T}=\mu_t+C_t(\mu_{t+1|T}-\mu_+),"
    r"\quad\Sigma_{t|T}=\Sigma_t+C_t(\Sigma_{t+1|T}-\Sigma_+)C_t^\top"
)
SIGMA_POINTS = (
    r"\text{UKF's sigma points: }\mu\text{ with weight }a_0,"
    r"\quad\mu\pm\sqrt{\tfrac D{1-a_0}}\,L_j\text{ with weight }\tfrac{1-a_0}{2D},\quad LL^\top=\Sigma"
)


def _extended_filter(settings: Any, model: StateSpaceModel, xs: Array, seed: int) -> FilterRun:
    return kalman_filter(model, xs, Taylor())


def _iterated_filter(settings: Any, model: StateSpaceModel, xs: Array, seed: int) -> FilterRun:
    return kalman_filter(model, xs, Taylor(ITERATIONS))


def _unscented_filter(settings: Any, model: StateSpaceModel, xs: Array, seed: int) -> FilterRun:
    return kalman_filter(model, xs, Unscented(settings.a0))


def _bootstrap_filter(settings: Any, model: StateSpaceModel, xs: Array, seed: int) -> ParticleRun:
    is_one_run = xs.ndim == 2  # the particles of many runs are never drawn
    return particle_filter(model, xs, settings.particles, seed, keep=PARTICLES_DRAWN if is_one_run else 0)


class Estimator(NamedTuple):
    """All that the page knows about one filter or smoother."""

    label: str  # of its button
    name: str  # in legends and tables; {lag} stands for that setting
    style: Style
    equations: tuple[str, ...]  # LaTeX
    # Its forward pass, from the settings, a model, measurements (..., T, M) and a seed. Estimators may share one.
    run_filter: Callable[[Any, StateSpaceModel, Array, int], FilterRun | ParticleRun]
    # Its estimates (..., T, D), from the settings and the result of that pass.
    states: Callable[[Any, Any], Gaussian] = lambda settings, run: run.filtered
    settings: tuple[str, ...] = ()  # those that only some estimators read, and whose controls it brings into view
    runs_backwards: bool = False  # it has a backward pass over the whole run, which the player shows
    linear_name: str = ""  # its name on a linear model, if that differs
    linear_equivalent: str = ""  # the key of the estimator that gives the same result on a linear model
    batches: int = 1  # the 200 runs are split into this many, to bound the memory and to report progress


ESTIMATORS = {
    "filter": Estimator(
        label="Filter",
        name="EKF",
        linear_name="Kalman filter",
        style=METHODS["filter"],
        equations=(PREDICT, UPDATE),
        run_filter=_extended_filter,
    ),
    "smoother": Estimator(
        label="Smoother",
        name="EKF smoother",
        linear_name="Kalman smoother",
        style=METHODS["smoother"],
        equations=(PREDICT, UPDATE, RTS_SMOOTHER),
        run_filter=_extended_filter,
        states=lambda settings, run: smooth(run),
        runs_backwards=True,
    ),
    "ukf": Estimator(
        label="UKF",
        name="UKF",
        style=METHODS["ukf"],
        equations=(PREDICT, UPDATE, SIGMA_POINTS),
        run_filter=_unscented_filter,
        settings=("a0",),
        linear_equivalent="filter",
    ),
    "uks": Estimator(
        label="UKF smoother",
        name="UKF smoother",
        style=METHODS["uks"],
        equations=(PREDICT, UPDATE, RTS_SMOOTHER, SIGMA_POINTS),
        run_filter=_unscented_filter,
        states=lambda settings, run: smooth(run),
        settings=("a0",),
        runs_backwards=True,
        linear_equivalent="smoother",
    ),
    "iekf": Estimator(
        label="Iterated EKF",
        name="Iterated EKF",
        style=METHODS["iekf"],
        equations=(
            PREDICT,
            UPDATE,
            rf"\text{{Iterated EKF: update {ITERATIONS} times from }}\mu_+,\Sigma_+"
            r"\text{, each time with }\Phi\text{ and }\mu_m\text{ from the tangent at the latest }\mu_t",
        ),
        run_filter=_iterated_filter,
        linear_equivalent="filter",
    ),
    "particles": Estimator(
        label="Particles",
        name="Particles",
        style=METHODS["particles"],
        equations=(
            r"\text{Particles: }w_t^{(i)}\sim p(w_t\mid w_{t-1}^{(i)}),"
            r"\quad a_t^{(i)}\propto a_{t-1}^{(i)}\,p(x_t\mid w_t^{(i)}),"
            r"\quad\text{effective sample size}=1\big/\textstyle\sum_i\big(a_t^{(i)}\big)^2",
        ),
        run_filter=_bootstrap_filter,
        settings=("particles",),
        batches=50,
    ),
    "lag": Estimator(
        label="Fixed lag",
        name="Lag {lag} smoother",
        style=METHODS["lag"],
        equations=(
            PREDICT,
            UPDATE,
            RTS_SMOOTHER,
            r"\text{Fixed lag: }p(w_t\mid x_1,\dots,x_{t+\text{lag}})"
            r"\text{, which is the RTS smoother run back from step }t+\text{lag}",
        ),
        run_filter=_extended_filter,
        states=lambda settings, run: smooth(run, settings.lag),
        settings=("lag",),
    ),
}
KALMAN_FILTER, KALMAN_SMOOTHER = "filter", "smoother"  # the keys of those that the close-up and a user's data show


def is_linear(model: StateSpaceModel) -> bool:
    """Whether both the transition and the measurement are linear, so that nothing needs linearising."""
    return isinstance(model.transition, LinearGaussian) and isinstance(model.measurement, LinearGaussian)


def estimator_names(model: StateSpaceModel, lag: int) -> dict[str, str]:
    """What each estimator is called on this model, by key. On a linear model the EKF is the Kalman filter."""
    names = {}
    for key, estimator in ESTIMATORS.items():
        if estimator.linear_name and is_linear(model):
            names[key] = estimator.linear_name
        else:
            names[key] = estimator.name.format(lag=lag)
    return names


def filter_behind(key: str) -> str:
    """The key of the filter whose forward pass this estimator uses: the first record that has that pass."""
    run_filter = ESTIMATORS[key].run_filter
    return next(other for other, estimator in ESTIMATORS.items() if estimator.run_filter is run_filter)
