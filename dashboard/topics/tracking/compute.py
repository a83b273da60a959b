"""One simulated run, tracked by each chosen estimator, and how well each did."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import FilterRun, Gaussian, StateSpaceModel, diagnostics
from core.batch import Array
from core.tracking.particle import ParticleRun
from dashboard.spec.page import Numbers
from dashboard.topics.tracking.estimators import ESTIMATORS
from dashboard.topics.tracking.motions import MOTIONS, World
from dashboard.topics.tracking.settings import Settings
from dashboard.topics.tracking.simulation import filter_model, simulated_run, with_occlusion, with_outliers

PRIOR_SEED_OFFSET = 10_000  # past the largest seed, so that the prior's draw shares no random numbers with a run


class Estimate(NamedTuple):
    """One estimator's result."""

    states: Gaussian  # mean (..., T, D)
    filter_run: FilterRun | ParticleRun  # the forward pass behind it


def estimate_states(
    settings: Settings, model: StateSpaceModel, xs: Array, methods: tuple[str, ...], seed: int
) -> dict[str, Estimate]:
    """The estimate of each of `methods`, by key, from measurements (..., T, M). A forward pass is run only once."""
    filter_runs, estimates = {}, {}
    for key in methods:
        estimator = ESTIMATORS[key]
        if estimator.run_filter not in filter_runs:
            filter_runs[estimator.run_filter] = estimator.run_filter(settings, model, xs, seed)
        filter_run = filter_runs[estimator.run_filter]
        estimates[key] = Estimate(estimator.states(settings, filter_run), filter_run)
    return estimates


class Run(NamedTuple):
    """A simulated run and its estimates."""

    world: World
    model: StateSpaceModel  # the one that the estimators use
    states: Array  # the truth, (T, D)
    xs: Array  # (T, M), with the outliers, and NaN in the occlusion
    estimates: dict[str, Estimate]


def one_run(settings: Settings, methods: tuple[str, ...] | None = None) -> Run:
    """Simulate the world, and track its measurements with each of `methods`: by default, those that are chosen."""
    if methods is None:
        methods = settings.methods
    world, states, xs = simulated_run(settings)
    if not (abs(states) < 1e100).all():
        raise ValueError("This model's state grows without bound, so it cannot be simulated for so many steps.")
    xs = with_occlusion(settings, with_outliers(settings, xs))
    model = filter_model(settings)
    model = replace(
        model, initial=MOTIONS[settings.motion].filter_prior(model.start, settings.seed + PRIOR_SEED_OFFSET)
    )
    return Run(world, model, states, xs, estimate_states(settings, model, xs, methods, settings.seed))


class Score(NamedTuple):
    """How one estimator did, on the coordinates that are drawn."""

    drawn: Gaussian  # its estimate of those coordinates, with mean (T, axes)
    rmse: float  # NaN if it diverged
    coverage: float  # the share of steps at which its 95% region holds the truth
    log_likelihood: float


def scores(run: Run) -> dict[str, Score]:
    """The score of each of the run's estimates, by key."""
    truth, scored = run.world.drawn(run.states), {}
    with np.errstate(all="ignore"):
        for key, estimate in run.estimates.items():
            drawn = run.world.drawn_estimate(estimate.states)
            scored[key] = Score(
                drawn,
                rmse=float(diagnostics.rmse(drawn, truth)),
                coverage=float(diagnostics.coverage(drawn, truth)),
                log_likelihood=float(estimate.filter_run.log_likelihood),
            )
    return scored


def run_numbers(settings: Settings, run: Run) -> Numbers:
    """The table's columns: every measurement, state and estimate at every step, and then each estimator's score."""
    table: Numbers = {"step": np.arange(1, settings.steps + 1)}
    for i, column in enumerate(run.xs.T, 1):
        table[f"measurement {i}"] = column
    for i, column in enumerate(run.states.T, 1):
        table[f"truth {i}"] = column
    for key, estimate in run.estimates.items():
        for i, (mean, sd) in enumerate(zip(estimate.states.mean.T, estimate.states.deviation.T), 1):
            table[f"{key} mean {i}"] = mean
            table[f"{key} sd {i}"] = sd
    scored = scores(run)
    table["method"] = list(scored)
    table["RMSE"] = [score.rmse for score in scored.values()]
    table["coverage"] = [score.coverage for score in scored.values()]
    table["log-likelihood"] = [score.log_likelihood for score in scored.values()]
    return table
