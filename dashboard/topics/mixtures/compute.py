"""Several hypotheses at once: a prior of K Gaussians, and dynamics that switch."""

from dataclasses import dataclass, replace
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
from dashboard.spec.settings import Choice, LogSlider, Rows, Seed, Slider, Table, Toggle, decades

STEPS = 24  # of the run from a mixture prior
ENUMERATED = 14  # steps, up to which the page tries every sequence of regimes


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", {"prior": "Mixture prior", "switching": "Switching"}).at("prior")
    step: int = Slider("Measurements seen", 0, STEPS, 1).at(4)
    components: Rows = Table("Components of the prior", {"x": (-6, 6), "y": (-6, 6), "weight": (0.01, 100)}, 1, 6).at(
        ((2.0, 3.0, 1.0), (2.0, -3.0, 1.0), (-3.0, 0.5, 1.0))
    )
    spread: float = Slider("Spread (sd) of each component", 0.1, 2.0, 0.01).at(0.45)
    noise: float = LogSlider("Measurement noise (sd)", decades(0.05, 5)).at(1.5)
    turn: float = Slider("Turn per step (radians)", 0.0, 0.8, 0.01).at(0.05)
    single: bool = Toggle("Show a single Gaussian").at(True)
    stay: float = Slider("Chance of staying that the filters expect", 0.5, 0.99, 0.01).at(0.8)
    steps: int = Slider(
        "Steps", 3, 60, 1, help=f"The exact answers need all 2ᵀ sequences, and stop at {ENUMERATED} steps."
    ).at(12)
    every: int = Slider("The truth switches every", 2, 20, 1).at(4)
    seed: int = Seed().at(6)


class Resolving(NamedTuple):
    """Index 0 of each series is the prior, before any measurement."""

    truth: Array  # (STEPS + 1, 2)
    xs: Array
    mixture: MixtureRun
    single: Gaussian  # the Kalman filter from one Gaussian with the prior's mean and covariance
    log_likelihoods: tuple[float, float]


def resolving(s: Settings) -> Resolving:
    """A point circles the origin, and only its x is measured: y shows only as it turns into x."""
    cos, sin = np.cos(s.turn), np.sin(s.turn)
    world = StateSpaceModel(
        Gaussian([2.2, 3.2], np.zeros((2, 2))),
        LinearGaussian([[cos, -sin], [sin, cos]], 0.004 * np.eye(2)),
        sensors.position(s.noise, 1, 2),
    )
    truth, xs = simulate(world, STEPS + 1, s.seed)
    xs[0] = np.nan
    rows = np.array(s.components)
    prior = Mixture(rows[:, 2] / rows[:, 2].sum(), Gaussian(rows[:, :2], s.spread**2 * np.eye(2)))
    mixture = mixture_filter(replace(world, initial=prior), xs)
    single = kalman_filter(replace(world, initial=prior.collapse()), xs)
    return Resolving(truth, xs[:, 0], mixture, single.filtered, (mixture.log_likelihood, float(single.log_likelihood)))


def resolving_numbers(s: Settings, result: Resolving) -> Numbers:
    """Weights and means at each step."""
    table: Numbers = {"t": np.arange(STEPS + 1), "measured x": result.xs}
    means = {"true": result.truth, "mixture": result.mixture.filtered.mean, "single Gaussian": result.single.mean}
    for name, mean in means.items():
        table |= {f"{name} x": mean[:, 0], f"{name} y": mean[:, 1]}
    return table | {f"weight {k}": weights for k, weights in enumerate(result.mixture.weights.T, 1)}


class Switching(NamedTuple):
    regimes: Array  # the true ones: 0 turns left and 1 right
    truth: Array  # positions
    xs: Array
    turns: list[LinearGaussian]
    choices: Array  # greedy
    greedy: Gaussian
    imm: MixtureRun
    exact: Enumeration | None


def switching(s: Settings) -> Switching:
    """Ψ₁ turns left and Ψ₂ turns right."""
    turns = [motion.turning(1, 0.002, rate) for rate in (s.turn, -s.turn)]
    start, sensor = (Gaussian([0, 0, 0.8, -0.6], np.diag([0.1, 0.1, 0.01, 0.01])), sensors.position(s.noise, 2, 4))
    regimes = np.arange(s.steps) // s.every % 2
    true_turns = LinearGaussian([turns[r].matrix for r in regimes[1:]], [turns[r].cov for r in regimes[1:]])
    states, xs = simulate(StateSpaceModel(start, true_turns, sensor), s.steps, s.seed)
    problem = (
        [StateSpaceModel(start, turn, sensor) for turn in turns],
        [[s.stay, 1 - s.stay], [1 - s.stay, s.stay]],
        [0.5, 0.5],
        xs,
    )
    exact = enumerate_regimes(*problem) if s.steps <= ENUMERATED else None
    return Switching(regimes, states[:, :2], xs, turns, *greedy_regimes(*problem), imm_filter(*problem), exact)


def switching_numbers(s: Settings, result: Switching) -> Numbers:
    """Regime 0 turns left, and 1 right."""
    table: Numbers = {
        "t": np.arange(1, s.steps + 1),
        "true regime": result.regimes,
        "greedy regime": result.choices,
        "IMM P(right)": result.imm.weights[:, 1],
    }
    if result.exact:
        left, right = result.exact.max_marginals.T
        table |= {"exact P(right)": result.exact.weights[:, 1], "max-marginal left": left, "max-marginal right": right}
    for name, mean in {
        "true": result.truth,
        "measured": result.xs,
        "greedy": result.greedy.mean,
        "IMM": result.imm.filtered.mean,
    }.items():
        table |= {f"{name} x": mean[:, 0], f"{name} y": mean[:, 1]}
    return table
