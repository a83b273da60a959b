"""Filters with several hypotheses: a mixture prior, and dynamics that switch between regimes.

In a switching model the regime r_t follows a Markov chain, switch[i, j] = P(next is j | now i),
from `mode_prior` at the first step. Regime r_t picks the model that makes w_t and measures it.

A hypothesis whose estimate stops being finite gets a weight of 0. If all do, the results are NaN from there on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array
from core.gaussian import Gaussian
from core.mixture import Mixture, Weight, collapse
from core.summary import summary
from core.tracking.filtering import kalman_filter
from core.tracking.linearize import Linearization
from core.tracking.model import StateSpaceModel
from core.tracking.regimes import Hypotheses, Regimes, evidence, stacked, state_angles

SEQUENCE_LIMIT = 2**16  # regime sequences that may be enumerated: 16 steps of two regimes


@dataclass(frozen=True, eq=False)
class MixtureRun:
    """p(w_t | x_1…t) as a mixture of K Gaussians at each step."""

    weights: Array  # (T, K)
    components: Gaussian  # mean (T, K, D)
    log_likelihood: float
    angles: tuple[int, ...] = ()  # the states that wrap

    @property
    def filtered(self) -> Gaussian:
        """The mixture's mean (T, D) and covariance."""
        return collapse(self.weights, self.components, self.angles)

    def __repr__(self) -> str:
        return summary(self, "log_likelihood", "weights", "components")


def mixture_filter(model: StateSpaceModel, xs: ArrayLike, linearize: Linearization | None = None) -> MixtureRun:
    """Filter xs (T, M) by a `model` whose initial state is a mixture of K Gaussians, and return a `MixtureRun`.

    Each component is updated alone, and weighted by its own likelihood. `linearize` is as in `kalman_filter`.
    """
    if not isinstance(model.initial, Mixture) or model.initial.weights.ndim > 1:
        raise ValueError("model.initial must be one Mixture")
    run = kalman_filter(replace(model, initial=model.initial.components), model.check_data(xs), linearize)
    steps = evidence(run.log_likelihoods, run.innovation_factors[0], ~np.isnan(run.xs), run.filtered)
    cumulative = Weight(steps.log.T.cumsum(0), steps.exact.T.cumsum(0))
    weights, totals = Weight.of(model.initial.weights).times(cumulative).normalized()
    components = Gaussian.trusted(run.filtered.mean.swapaxes(0, 1), run.filtered.cov.swapaxes(0, 1))
    return MixtureRun(weights, components, float(totals.log[-1]), state_angles(model))


def imm_filter(
    models: Sequence[StateSpaceModel],
    switch: ArrayLike,
    mode_prior: ArrayLike,
    xs: ArrayLike,
    linearize: Linearization | None = None,
) -> MixtureRun:
    """The interacting multiple model (IMM) filter. Return a `MixtureRun` with a component for each regime.

    `models` are the K regimes, `switch` is (K, K), `mode_prior` is (K,), and xs is (T, M). Before each step, each
    regime starts from a mixture of all K estimates. `linearize` is as in `kalman_filter`.
    """
    regimes = Regimes(models, switch, mode_prior, xs, linearize)
    regime_prior, starts, switch_into = regimes.prior, regimes.starts, regimes.switch.map(np.transpose)
    weights, components, log_likelihood = [], [], 0.0
    for t in range(len(regimes.xs)):
        updated, likelihood = regimes.step(t, starts)
        joint = regime_prior.times(likelihood)
        posterior, total = joint.normalized()
        weights.append(posterior)
        components.append(updated.states)
        log_likelihood += float(total.log)
        if total.log > -np.inf:
            joint = Weight(joint.log - total.log, joint.exact)

        # mixing[j, i] = P(now i | next j). A regime that cannot come next may start anywhere.
        mixing, regime_prior = switch_into.times(joint).normalized()
        mixed = updated.mixed(np.where(np.isnan(mixing), posterior, mixing), regimes.angles)
        starts = [mixed.pick(k) for k in range(len(models))]
    return MixtureRun(np.array(weights), stacked(components), log_likelihood, regimes.angles)


def greedy_regimes(
    models: Sequence[StateSpaceModel], switch: ArrayLike, mode_prior: ArrayLike, xs: ArrayLike
) -> tuple[Array, Gaussian]:
    """Keep only the most probable regime at each step. Return the choices (T,) and the estimates, with mean (T, D).

    `models` are the K regimes, `switch` is (K, K), `mode_prior` is (K,), and xs is (T, M).
    """
    regimes = Regimes(models, switch, mode_prior, xs, None)
    regime_prior, starts = regimes.prior, regimes.starts
    choices, estimates = [], []
    for t in range(len(regimes.xs)):
        updated, likelihood = regimes.step(t, starts)
        weights, total = regime_prior.times(likelihood).normalized()
        if total.log > -np.inf:
            choice = int(weights.argmax())
            estimate = updated.pick(choice)
        else:  # no regime explains the measurement, so the Markov chain alone decides
            choice = int(regime_prior.log.argmax())
            estimate = Hypotheses(Gaussian.trusted(updated.states.mean[0] * np.nan, updated.states.cov[0] * np.nan))
        choices.append(choice)
        estimates.append(estimate.states)
        regime_prior, starts = regimes.switch.map(itemgetter(choice)), [estimate] * len(models)
    return np.array(choices), stacked(estimates)


@dataclass(frozen=True, eq=False)
class Enumeration:
    """Exact answers, from one Kalman filter for every sequence of regimes."""

    weights: Array  # (T, K): P(r_t | x_1…t), which IMM approximates
    filtered: Gaussian  # the mean and covariance of p(w_t | x_1…t)
    marginals: Array  # (T, K): P(r_t | x_1…T)
    max_marginals: Array  # (T, K): the probability of the best sequence with r_t = k, given x_1…T
    log_likelihood: float
    sequences: Array  # (K^T,): P(r_1…T | x_1…T), with the sequences numbered in base K

    @property
    def best(self) -> Array:
        """The most probable sequence, (T,). Of several that tie, it is the first."""
        if self.log_likelihood == -np.inf:
            raise ValueError("no sequence of regimes can explain xs")
        steps, count = self.weights.shape
        return self.sequences.argmax() // count ** np.arange(steps)[::-1] % count

    def __repr__(self) -> str:
        return summary(self, "log_likelihood", "filtered", "weights", "marginals", "max_marginals", "sequences")


def enumerate_regimes(
    models: Sequence[StateSpaceModel], switch: ArrayLike, mode_prior: ArrayLike, xs: ArrayLike
) -> Enumeration:
    """Filter all K^T sequences of regimes as one growing batch, and return an `Enumeration`.

    `models` are the K regimes, `switch` is (K, K), `mode_prior` is (K,), and xs is (T, M). At most `SEQUENCE_LIMIT`
    sequences are allowed.
    """
    regimes = Regimes(models, switch, mode_prior, xs, None)
    count, steps = len(models), len(regimes.xs)
    if steps * np.log2(count) > np.log2(SEQUENCE_LIMIT):
        raise ValueError(
            f"xs has {steps} steps, and {count}^{steps} regime sequences are over the limit of "
            f"{SEQUENCE_LIMIT:,}. imm_filter has no limit."
        )
    regime_prior, starts = regimes.prior, regimes.starts
    weights, filtered = [], []
    for t in range(steps):
        # Sequences are numbered in base K, the latest regime being the last digit.
        updated, likelihood = regimes.step(t, starts)
        updated = updated.flattened()
        joint = regime_prior.times(likelihood).map(np.ravel)
        posterior, total = joint.normalized()
        weights.append(posterior.reshape(-1, count).sum(0))
        filtered.append(collapse(posterior, updated.states, regimes.angles))
        regime_prior = joint.map(lambda part: part.reshape(-1, count, 1)).times(regimes.switch)
        regime_prior, starts = regime_prior.map(lambda part: part.reshape(-1, count)), [updated] * count

    by_regime = [posterior.reshape(count**t, count, -1) for t in range(steps)]
    marginals = np.array([table.sum((0, 2)) for table in by_regime])
    max_marginals = np.array([table.max((0, 2)) for table in by_regime])
    return Enumeration(np.array(weights), stacked(filtered), marginals, max_marginals, float(total.log), posterior)
