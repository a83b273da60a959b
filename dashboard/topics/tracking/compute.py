"""Simulated tracking: one run of every chosen method, one step in close-up, and 200 runs."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from core import (
    FilterRun,
    Gaussian,
    StateSpaceModel,
    Taylor,
    Unscented,
    diagnostics,
    kalman_filter,
    particle_filter,
    simulate,
    smooth,
)
from core.batch import Array
from core.linalg import inverse
from core.tracking.loop import Step, filter_step
from core.tracking.particle import ParticleRun
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.tracking.timeline import close_up_step
from dashboard.topics.tracking.worlds import Settings, World, belief_of, occluded, with_outliers, world_of

RUNS = 200
CLOUD = 100  # particles drawn at each step


class Estimate(NamedTuple):
    states: Gaussian
    source: FilterRun | ParticleRun  # the filter behind it


def estimates(
    s: Settings, model: StateSpaceModel, xs: Array, methods: tuple[str, ...], seed: int
) -> dict[str, Estimate]:
    """Each method's answer. A smoother shares its filter's run."""
    run = cache(lambda linearize: kalman_filter(model, xs, linearize))
    found = {}
    for key in methods:
        if key == "particles":
            cloud = particle_filter(model, xs, s.particles, seed, keep=CLOUD * (xs.ndim == 2))
            found[key] = Estimate(cloud.filtered, cloud)
        else:
            source = run(Unscented(s.a0) if key in ("ukf", "uks") else Taylor(5 if key == "iekf" else 1))
            smoothing = key in ("smoother", "uks", "lag")
            found[key] = Estimate(
                smooth(source, s.lag if key == "lag" else None) if smoothing else source.filtered, source
            )
    return found


def happened(s: Settings) -> tuple[World, Array, Array]:
    """The world, its states, and its measurements before any is hidden or moved."""
    world = world_of(s)
    start = world.model.start
    exactly = replace(world.model, initial=Gaussian.trusted(start.mean, 0 * start.cov))
    with np.errstate(all="ignore"):
        return world, *simulate(exactly, s.steps, s.seed)


class Run(NamedTuple):
    world: World
    model: StateSpaceModel  # as the filters believe it
    states: Array  # the truth, (T, D)
    xs: Array  # (T, M)
    estimates: dict[str, Estimate]


def one_run(s: Settings, methods: tuple[str, ...] | None = None) -> Run:
    """The filters' first guess is off by as much as they doubt it, so that their doubt is honest."""
    world, states, xs = happened(s)
    if not (abs(states) < 1e100).all():
        raise ValueError("This model's state grows without bound, so it cannot be simulated for so many steps.")
    model = belief_of(s)
    if s.motion != "learned":
        model = replace(model, initial=Gaussian.trusted(model.start.sample(1, s.seed + 10_000)[0], model.start.cov))
    xs = occluded(s, with_outliers(s, xs))
    return Run(world, model, states, xs, estimates(s, model, xs, s.methods if methods is None else methods, s.seed))


class Score(NamedTuple):
    drawn: Gaussian  # the estimate of what is drawn
    rmse: float  # NaN if it diverged
    coverage: float  # of its 95% region
    log_likelihood: float


def scores(run: Run) -> dict[str, Score]:
    """How each method did, on the coordinates that are drawn."""
    truth, found = run.world.drawn(run.states), {}
    with np.errstate(all="ignore"):
        for key, (states, source) in run.estimates.items():
            drawn = states.transform(run.world.shown, run.world.origin)
            found[key] = Score(
                drawn,
                float(diagnostics.rmse(drawn, truth)),
                float(diagnostics.coverage(drawn, truth)),
                float(source.log_likelihood),
            )
    return found


def run_numbers(s: Settings, run: Run) -> Numbers:
    """Every state at every step, then each method's scores."""
    table: Numbers = {"step": np.arange(1, s.steps + 1)}
    table |= {f"measurement {i}": x for i, x in enumerate(run.xs.T, 1)} | {
        f"truth {i}": w for i, w in enumerate(run.states.T, 1)
    }
    for key, (states, _) in run.estimates.items():
        for i, (mean, deviation) in enumerate(zip(states.mean.T, states.deviation.T), 1):
            table |= {f"{key} mean {i}": mean, f"{key} sd {i}": deviation}
    scored = scores(run)
    table["method"], table["RMSE"] = list(scored), [score.rmse for score in scored.values()]
    table["coverage"] = [score.coverage for score in scored.values()]
    return table | {"log-likelihood": [score.log_likelihood for score in scored.values()]}


class CloseUp(NamedTuple):
    run: Run
    time: int  # from 0
    phase: int  # 0 is the prediction, 1 the measurement, and 2 the update
    before: Gaussian
    step: Step
    by_information: Gaussian  # the same update, in information form


def close_up(s: Settings) -> CloseUp:
    """One step of the Kalman filter or the EKF."""
    run = one_run(s, ("filter",))
    number, phase = close_up_step(s)
    time = number - 1
    before = run.estimates["filter"].states[time - 1] if time else run.model.start
    seen = ~np.isnan(run.xs[time])
    with np.errstate(all="ignore"):
        step = filter_step(
            before, run.model.transition if time else None, run.model.measurement, run.xs[time], Taylor(), seen
        )
        sensor, ahead = step.measurement.observing(seen), step.predicted
        weighted, prior = sensor.matrix.T @ inverse(sensor.cov), inverse(ahead.cov)
        cov = inverse(weighted @ sensor.matrix + prior)
        mean = cov @ (weighted @ (step.innovation + sensor.matrix @ ahead.mean) + prior @ ahead.mean)
    return CloseUp(run, time, phase, before, step, Gaussian.trusted(mean, cov))


def close_up_numbers(s: Settings, result: CloseUp) -> Numbers:
    """Matrices are listed row by row."""
    step = result.step
    table: Numbers = {"step": result.time + 1, "measurement": result.run.xs[result.time]}
    stages = {
        "previous": result.before,
        "predicted": step.predicted,
        "gain-form": step.filtered,
        "information-form": result.by_information,
    }
    for name, gaussian in stages.items():
        table |= {f"{name} mean": gaussian.mean, f"{name} covariance": gaussian.cov}
    return table | {"innovation": step.innovation, "gain": step.gain}


class Trials(NamedTuple):
    truth: Array  # (RUNS, T, axes)
    means: dict[str, Array]  # the same shape, for each method
    nees: dict[str, Array]  # (RUNS, T), of the whole state


def trials(s: Settings, progress: Progress) -> Trials:
    """Each run starts from its own draw of the filters' prior. All have the same occlusion and outliers."""
    world, model = world_of(s), belief_of(s)
    means, nees = {}, {}
    with np.errstate(all="ignore"):
        states, xs = simulate(world.model, s.steps, s.seed, RUNS)
        xs = occluded(s, with_outliers(s, xs))
        for done, key in enumerate(s.methods):
            parts = []
            for runs in np.array_split(np.arange(RUNS), 50 if key == "particles" else 1):
                progress((done + runs[0] / RUNS) / len(s.methods))
                found = estimates(s, model, xs[runs], (key,), s.seed + int(runs[0]))[key].states
                parts.append((world.drawn(found.mean), diagnostics.nees(found, states[runs])))
            means[key], nees[key] = (np.concatenate(part).astype(np.float32) for part in zip(*parts))
        return Trials(world.drawn(states), means, nees)


class Verdict(NamedTuple):
    """Over the runs that did not diverge."""

    rmse: Array  # (T,)
    nees: Array  # (T,)
    overall: float  # the RMSE over runs and steps
    typical: float  # the median run's RMSE
    diverged: int


class Comparison(NamedTuple):
    trials: Trials | None  # until they are asked for
    verdicts: dict[str, Verdict]
    size: int  # of the state, which an honest NEES averages
    band: tuple[float, float]  # holds 95% of honest averages


def compared(s: Settings, done: Trials | None) -> Comparison:
    """RMSE and NEES at each step."""
    verdicts, size = {}, world_of(s).model.start.size
    with np.errstate(all="ignore"):
        for key, means in done.means.items() if done else ():
            assert done
            squared = ((means - done.truth) ** 2).sum(-1)
            kept = np.isfinite(squared + done.nees[key]).all(1)
            rmse, nees = (values[kept].sum(0, float) / kept.sum() for values in (squared, done.nees[key]))
            typical = np.median(squared[kept].mean(1)) if kept.any() else np.nan
            verdicts[key] = Verdict(np.sqrt(rmse), nees, np.sqrt(rmse.mean()), np.sqrt(typical), int((~kept).sum()))
    return Comparison(done, verdicts, size, diagnostics.chi2_band(size, RUNS))


def comparison_numbers(s: Settings, result: Comparison) -> Numbers:
    """Averages over the runs, at each step."""
    table: Numbers = {"step": np.arange(1, s.steps + 1), "NEES band": result.band}
    for key, verdict in result.verdicts.items():
        table |= {f"{key} RMSE": verdict.rmse, f"{key} NEES": verdict.nees, f"{key} diverged": verdict.diverged}
    return table
