"""The numbers of the mixtures page: filtering from a prior of K Gaussians, and with dynamics that switch."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import (
    Gaussian,
    LinearGaussian,
    Mixture,
    StateSpaceModel,
    enumerate_regimes,
    greedy_regimes,
    imm_filter,
    kalman_filter,
    mixture_filter,
    motion,
    sensors,
    simulate,
)
from core.batch import Array
from core.tracking.switching import Enumeration, MixtureRun
from dashboard.spec.page import Numbers
from dashboard.topics.mixtures.settings import MEASUREMENT_COUNT, MOST_ENUMERATED_STEPS, Settings

LEFT, RIGHT = 0, 1  # the two regimes: which way the object turns


class MixturePrior(NamedTuple):
    """Two filters on the same data. Each series has T = MEASUREMENT_COUNT + 1 steps, and step 0 is the prior."""

    truth: Array  # (T, 2)
    measurements: Array  # (T,): of x alone, and NaN at step 0
    mixture: MixtureRun  # the exact filter, with a Kalman filter and a weight for each component
    single: Gaussian  # one Kalman filter, started from the prior's mean and covariance; its mean is (T, 2)
    single_log_likelihood: float


def prior_of(settings: Settings) -> Mixture:
    """The mixture that the table of components spells, with its weights scaled to sum to 1."""
    rows = np.array(settings.components)
    means, weights = rows[:, :2], rows[:, 2]
    return Mixture(weights / weights.sum(), Gaussian(means, settings.component_sd**2 * np.eye(2)))


def compute_mixture_prior(settings: Settings) -> MixturePrior:
    """Simulate a point that circles the origin, and filter it. Only x is measured, so y shows as it turns into x."""
    cos, sin = np.cos(settings.turn), np.sin(settings.turn)
    true_model = StateSpaceModel(
        initial=Gaussian([2.2, 3.2], np.zeros((2, 2))),
        transition=LinearGaussian([[cos, -sin], [sin, cos]], 0.004 * np.eye(2)),
        measurement=sensors.position(settings.noise, 1, 2),
    )
    truth, xs = simulate(true_model, MEASUREMENT_COUNT + 1, settings.seed)
    xs[0] = np.nan  # so that the estimate at step 0 is the prior itself

    prior = prior_of(settings)
    mixture = mixture_filter(replace(true_model, initial=prior), xs)
    single = kalman_filter(replace(true_model, initial=prior.collapse()), xs)
    return MixturePrior(truth, xs[:, 0], mixture, single.filtered, float(single.log_likelihood))


def mixture_prior_columns(settings: Settings, result: MixturePrior) -> Numbers:
    """The result as named columns (T,): the measurement, the truth, both filters' means, and each weight."""
    columns: Numbers = {"t": np.arange(len(result.truth)), "measured x": result.measurements}
    columns |= position_columns("true", result.truth)
    columns |= position_columns("mixture", result.mixture.filtered.mean)
    columns |= position_columns("single Gaussian", result.single.mean)
    for component, weights in enumerate(result.mixture.weights.T, start=1):
        columns[f"weight {component}"] = weights
    return columns


class Switching(NamedTuple):
    """A track of T steps whose turn switches, and three answers. The state is (x, y) and then the velocity."""

    true_regimes: Array  # (T,): LEFT or RIGHT
    truth: Array  # (T, 2): positions
    measurements: Array  # (T, 2)
    turns: list[LinearGaussian]  # the transition of each regime
    greedy_regimes: Array  # (T,): the best regime at each step, never revised
    greedy: Gaussian  # the Kalman filter under those choices, with mean (T, 4)
    imm: MixtureRun  # the interacting multiple model (IMM) filter
    exact: Enumeration | None  # from all 2ᵀ sequences of regimes, or None if they are too many


def compute_switching(settings: Settings) -> Switching:
    """Simulate an object that turns left and right by turns, and estimate its regime and its state at each step."""
    turns = [motion.turning(1, 0.002, settings.turn), motion.turning(1, 0.002, -settings.turn)]
    start = Gaussian([0, 0, 0.8, -0.6], np.diag([0.1, 0.1, 0.01, 0.01]))
    sensor = sensors.position(settings.noise, 2, 4)

    true_regimes = (np.arange(settings.steps) // settings.switch_every) % 2
    true_turns = [turns[regime] for regime in true_regimes[1:]]  # no transition leads into the first step
    true_transition = LinearGaussian([turn.matrix for turn in true_turns], [turn.cov for turn in true_turns])
    states, xs = simulate(StateSpaceModel(start, true_transition, sensor), settings.steps, settings.seed)

    models = [StateSpaceModel(start, turn, sensor) for turn in turns]
    stay = settings.stay_probability
    regime_transitions = [[stay, 1 - stay], [1 - stay, stay]]
    regime_prior = [0.5, 0.5]
    choices, greedy = greedy_regimes(models, regime_transitions, regime_prior, xs)
    imm = imm_filter(models, regime_transitions, regime_prior, xs)
    exact = None
    if settings.steps <= MOST_ENUMERATED_STEPS:
        exact = enumerate_regimes(models, regime_transitions, regime_prior, xs)
    return Switching(true_regimes, states[:, :2], xs, turns, choices, greedy, imm, exact)


def switching_columns(settings: Settings, result: Switching) -> Numbers:
    """The result as named columns (T,): what each method says of the regime, and then the positions."""
    columns: Numbers = {
        "t": np.arange(1, settings.steps + 1),
        "true regime": result.true_regimes,
        "greedy regime": result.greedy_regimes,
        "IMM P(right)": result.imm.weights[:, RIGHT],
    }
    if result.exact is not None:
        columns["exact P(right)"] = result.exact.weights[:, RIGHT]
        columns["max-marginal left"] = result.exact.max_marginals[:, LEFT]
        columns["max-marginal right"] = result.exact.max_marginals[:, RIGHT]
    columns |= position_columns("true", result.truth)
    columns |= position_columns("measured", result.measurements)
    columns |= position_columns("greedy", result.greedy.mean)
    columns |= position_columns("IMM", result.imm.filtered.mean)
    return columns


def position_columns(name: str, states: Array) -> Numbers:
    """The columns "<name> x" and "<name> y", from the first two entries of `states` (T, D)."""
    return {f"{name} x": states[:, 0], f"{name} y": states[:, 1]}
