"""Beliefs with several hypotheses: a mixture prior, and dynamics that switch between regimes.

In a switching model the regime r_t follows a Markov chain, switch[i, j] = P(next is j | now i),
from `mode_prior` at the first step. Regime r_t picks the model that makes w_t and measures it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array
from core.conditional import cut_loose
from core.gaussian import Gaussian
from core.mixture import Mixture, collapse, log_of, normalize
from core.tracking.filtering import kalman_filter
from core.tracking.linearize import Linearization, Taylor
from core.tracking.loop import filter_step
from core.tracking.model import StateSpaceModel
from core.tracking.run import log_evidence

SEQUENCE_LIMIT = 2**16  # regime sequences that may be enumerated: 16 steps of two regimes


@dataclass(frozen=True, eq=False)
class MixtureRun:
    """p(w_t | x_1…t) as a mixture of K Gaussians at each step."""

    weights: Array  # (T, K)
    components: Gaussian  # mean (T, K, D)
    log_likelihood: float

    @property
    def filtered(self) -> Gaussian:
        """The mixture's mean (T, D) and covariance."""
        return collapse(self.weights, self.components)


def mixture_filter(model: StateSpaceModel, xs: ArrayLike, linearize: Linearization | None = None) -> MixtureRun:
    """Filter from a prior of K Gaussians. Each is updated alone, and weighted by its own likelihood."""
    if not isinstance(model.initial, Mixture) or model.initial.weights.ndim > 1:
        raise ValueError("model.initial must be one Mixture")
    run = kalman_filter(replace(model, initial=model.initial.components), model.check_data(xs), linearize)
    evidence = np.where(np.isnan(run.log_likelihoods), -np.inf, run.log_likelihoods).T.cumsum(0)
    log_weights, totals = normalize(log_of(model.initial.weights) + evidence)
    components = Gaussian.trusted(run.filtered.mean.swapaxes(0, 1), run.filtered.cov.swapaxes(0, 1))
    return MixtureRun(np.exp(log_weights), components, float(totals[-1]))


class _Regimes:
    """The checked arguments of a switching model, and one filter step under each regime."""

    def __init__(
        self,
        models: Sequence[StateSpaceModel],
        switch: ArrayLike,
        mode_prior: ArrayLike,
        xs: ArrayLike,
        linearize: Linearization | None,
    ) -> None:
        shapes = {(model.start.mean.shape, type(model.initial)) for model in models}
        if len(shapes) != 1 or models[0].start.mean.ndim > 1:
            raise ValueError("models must each start from one Gaussian, all of one dimension")
        self.models, self.linearize = models, linearize or Taylor()
        self.xs, *_ = [model.check_data(xs) for model in models]
        self.log_switch = log_of(checks.probabilities("switch", switch, (len(models), len(models))))
        self.log_prior = log_of(checks.probabilities("mode_prior", mode_prior, (len(models),)))

    def step(self, t: int, states: Sequence[Gaussian] | None) -> tuple[Gaussian, Array]:
        """Advance states[k] under regime k. The results and their log-likelihoods gain a last batch axis."""
        x, seen, steps = self.xs[t], ~np.isnan(self.xs[t]), []
        with np.errstate(all="ignore"):
            for k, model in enumerate(self.models):
                state, into = (model.start, None) if states is None else (states[k], model.transition.at(t - 1))
                sensor = model.measurement.at(t)
                steps.append(filter_step(state, into, sensor, x, self.linearize, None if seen.all() else seen))
            innovation = np.stack([step.innovation for step in steps], -2)
            evidence = log_evidence(
                x, innovation, cut_loose(np.stack([step.innovation_cov for step in steps], -3), seen)
            )
        return _stacked([step.filtered for step in steps]), evidence


def _stacked(states: Sequence[Gaussian], axis: int = -1) -> Gaussian:
    """Join Gaussians along a new batch axis, the last (−1) or the first (0)."""
    mean = np.stack([state.mean for state in states], axis and -2)
    return Gaussian.trusted(mean, np.stack([state.cov for state in states], axis and -3))


def imm_filter(
    models: Sequence[StateSpaceModel],
    switch: ArrayLike,
    mode_prior: ArrayLike,
    xs: ArrayLike,
    linearize: Linearization | None = None,
) -> MixtureRun:
    """Interacting multiple models: before each step, each regime starts from a blend of all K estimates."""
    regimes = _Regimes(models, switch, mode_prior, xs, linearize)
    log_ahead, starts = regimes.log_prior, None
    weights, components, total = [], [], 0.0
    for t in range(len(regimes.xs)):
        states, evidence = regimes.step(t, starts)
        log_weights, gain = normalize(log_ahead + evidence)
        weights.append(np.exp(log_weights))
        components.append(states)
        total += float(gain)

        # origins[j, i] = P(now i | next j). A regime that cannot come next may start anywhere.
        joint = regimes.log_switch.T + log_weights
        reachable = np.isfinite(joint).any(1)
        origins, log_ahead = normalize(np.where(reachable[:, None], joint, log_weights))
        log_ahead[~reachable] = -np.inf
        blended = collapse(np.exp(origins), states)
        starts = [blended[k] for k in range(len(models))]
    return MixtureRun(np.array(weights), _stacked(components, 0), total)


def greedy_regimes(
    models: Sequence[StateSpaceModel], switch: ArrayLike, mode_prior: ArrayLike, xs: ArrayLike
) -> tuple[Array, Gaussian]:
    """Commit at each step to the regime that then looks best. Returns the choices (T,) and estimates."""
    regimes = _Regimes(models, switch, mode_prior, xs, None)
    log_ahead, starts = regimes.log_prior, None
    choices, estimates = [], []
    for t in range(len(regimes.xs)):
        states, evidence = regimes.step(t, starts)
        choices.append(int(np.argmax(log_ahead + evidence)))
        estimates.append(states[choices[-1]])
        log_ahead, starts = regimes.log_switch[choices[-1]], [estimates[-1]] * len(models)
    return np.array(choices), _stacked(estimates, 0)


@dataclass(frozen=True, eq=False)
class Enumeration:
    """Exact answers, from one Kalman filter for every sequence of regimes."""

    weights: Array  # (T, K): P(r_t | x_1…t), which IMM approximates
    filtered: Gaussian  # the mean and covariance of p(w_t | x_1…t)
    marginals: Array  # (T, K): P(r_t | x_1…T)
    max_marginals: Array  # (T, K): the probability of the best sequence with r_t = k, given x_1…T
    log_likelihood: float

    @property
    def best(self) -> Array:
        """The most probable sequence, (T,)."""
        return self.max_marginals.argmax(1)


def enumerate_regimes(
    models: Sequence[StateSpaceModel], switch: ArrayLike, mode_prior: ArrayLike, xs: ArrayLike
) -> Enumeration:
    """Follow all K^T sequences as one growing batch. At most `SEQUENCE_LIMIT` are allowed."""
    regimes = _Regimes(models, switch, mode_prior, xs, None)
    count, steps, size = len(models), len(regimes.xs), models[0].start.size
    if steps * np.log2(count) > np.log2(SEQUENCE_LIMIT):
        raise ValueError(
            f"xs has {steps} steps, and {count}^{steps} regime sequences are over the limit of "
            f"{SEQUENCE_LIMIT:,}. imm_filter has no limit."
        )
    log_ahead, starts = regimes.log_prior, None
    weights, filtered = [], []
    for t in range(steps):
        # Sequences are numbered in base K, the latest regime being the last digit.
        states, evidence = regimes.step(t, starts)
        states = Gaussian.trusted(states.mean.reshape(-1, size), states.cov.reshape(-1, size, size))
        log_joint = (log_ahead + evidence).reshape(-1, count)
        log_posterior, total = normalize(log_joint.ravel())
        posterior = np.exp(log_posterior)
        weights.append(posterior.reshape(-1, count).sum(0))
        filtered.append(collapse(posterior, states))
        log_ahead, starts = (log_joint[..., None] + regimes.log_switch).reshape(-1, count), [states] * count

    by_regime = [posterior.reshape(count**t, count, -1) for t in range(steps)]
    marginals = np.array([table.sum((0, 2)) for table in by_regime])
    max_marginals = np.array([table.max((0, 2)) for table in by_regime])
    return Enumeration(np.array(weights), _stacked(filtered, 0), marginals, max_marginals, float(total))
