"""The estimators compared over 200 runs, by their error and their consistency.

NEES is the normalised estimation error squared, (w − μ)ᵀΣ⁻¹(w − μ). A consistent estimator's covariance matches its
errors, and its NEES then averages the size of the state.
"""

from typing import NamedTuple

import numpy as np

from core import diagnostics, simulate
from core.batch import Array
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.tracking.compute import estimate_states
from dashboard.topics.tracking.estimators import ESTIMATORS
from dashboard.topics.tracking.settings import Settings
from dashboard.topics.tracking.simulation import filter_model, true_world, with_occlusion, with_outliers

RUNS = 200


class ManyRuns(NamedTuple):
    """The truth of each run, and each estimator's results, by key."""

    truth: Array  # (RUNS, T, axes)
    means: dict[str, Array]  # (RUNS, T, axes)
    nees: dict[str, Array]  # (RUNS, T), of the whole state


def many_runs(settings: Settings, progress: Progress) -> ManyRuns:
    """Simulate and track the runs. Each starts from its own draw of the prior, with the same occlusion and outliers."""
    world, model = true_world(settings), filter_model(settings)
    means, nees = {}, {}
    with np.errstate(all="ignore"):
        states, xs = simulate(world.model, settings.steps, settings.seed, RUNS)
        xs = with_occlusion(settings, with_outliers(settings, xs))
        for finished, key in enumerate(settings.methods):
            batch_means, batch_nees = [], []
            for batch in np.array_split(np.arange(RUNS), ESTIMATORS[key].batches):
                first = int(batch[0])
                progress((finished + first / RUNS) / len(settings.methods))
                estimate = estimate_states(settings, model, xs[batch], (key,), settings.seed + first)[key].states
                batch_means.append(world.drawn(estimate.mean))
                batch_nees.append(diagnostics.nees(estimate, states[batch]))
            means[key] = np.concatenate(batch_means).astype(np.float32)
            nees[key] = np.concatenate(batch_nees).astype(np.float32)
        return ManyRuns(world.drawn(states), means, nees)


class Averages(NamedTuple):
    """One estimator's errors, over the runs in which it did not diverge."""

    rmse: Array  # (T,)
    nees: Array  # (T,)
    overall_rmse: float  # over runs and steps
    median_rmse: float  # that of the median run
    diverged: int  # how many runs are left out


def _averages(truth: Array, means: Array, nees: Array) -> Averages:
    with np.errstate(all="ignore"):
        squared_errors = ((means - truth) ** 2).sum(axis=-1)  # (RUNS, T)
        finite = np.isfinite(squared_errors + nees).all(axis=1)  # (RUNS,)
        count = finite.sum()
        mean_squared = squared_errors[finite].sum(axis=0, dtype=float) / count
        mean_nees = nees[finite].sum(axis=0, dtype=float) / count
        median_squared = np.median(squared_errors[finite].mean(axis=1)) if count else np.nan
        return Averages(
            rmse=np.sqrt(mean_squared),
            nees=mean_nees,
            overall_rmse=np.sqrt(mean_squared.mean()),
            median_rmse=np.sqrt(median_squared),
            diverged=int(RUNS - count),
        )


class Comparison(NamedTuple):
    """The runs and their averages."""

    runs: ManyRuns | None  # None until they are asked for
    averages: dict[str, Averages]
    state_size: int
    band: tuple[float, float]  # holds a consistent estimator's mean NEES at 95% of the steps


def compare(settings: Settings, runs: ManyRuns | None) -> Comparison:
    """Each estimator's RMSE and mean NEES at each step, if the runs have been made."""
    averages = {}
    if runs is not None:
        averages = {key: _averages(runs.truth, runs.means[key], runs.nees[key]) for key in runs.means}
    state_size = true_world(settings).model.start.size
    return Comparison(runs, averages, state_size, diagnostics.chi2_band(state_size, RUNS))


def comparison_numbers(settings: Settings, result: Comparison) -> Numbers:
    """The table's columns: the averages over the runs, at each step."""
    table: Numbers = {"step": np.arange(1, settings.steps + 1), "NEES band": result.band}
    for key, averages in result.averages.items():
        table[f"{key} RMSE"] = averages.rmse
        table[f"{key} NEES"] = averages.nees
        table[f"{key} diverged"] = averages.diverged
    return table
