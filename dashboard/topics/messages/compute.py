"""One short chain, solved by the smoother and in three ways that never call it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, kalman_filter, messages, motion, sensors, simulate, smooth
from core.batch import Array
from core.tracking.factors import Chain, Joint
from core.tracking.messages import Messages
from dashboard.spec.page import Numbers
from dashboard.spec.settings import Choice, LogSlider, Seed, Slider, decades

GRID_SIZES = (3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", {"messages": "Messages", "precision": "Precision", "viterbi": "Viterbi"}).at("messages")
    step: int = Slider("Time t", 1, 16, 1, up_to="steps").at(6)
    process: float = LogSlider(
        "Process noise the model expects", decades(0.01, 10), help="It scales the covariance Σₚ."
    ).at(0.3)
    noise: float = LogSlider("Measurement noise (sd) the model expects", decades(0.1, 5)).at(1.0)
    steps: int = Slider("Length T", 2, 16, 1).at(16)
    state: str = Choice(
        "State",
        {"position": "Position", "velocity": "With velocity"},
        lambda s: ["position", "velocity"][: 1 + (s.view == "precision")],
    ).at("position")
    grid: int = Slider("Grid states K", 2, 128, 1).at(8)
    seed: int = Seed().at(4)


class Solved(NamedTuple):
    xs: Array  # (T,)
    filtered: Gaussian
    smoothed: Gaussian
    graph: Chain
    passed: Messages
    joint: Joint
    path: Array  # the joint's mode, (T, D)


def chain_model(process: float, noise: float, size: int) -> StateSpaceModel:
    """A random walk, or with two states a constant velocity, whose position is measured."""
    moving = motion.brownian(1, process) if size == 1 else motion.constant_velocity(1, process)
    return StateSpaceModel(Gaussian(np.zeros(size), 4 * np.eye(size)), moving, sensors.position(noise, 1, size))


def solved(s: Settings) -> Solved:
    """The data always come from one random walk; the sliders change only the model."""
    _, xs = simulate(chain_model(0.5, 1, 1), s.steps, s.seed)
    model = chain_model(s.process, s.noise, 2 if s.state == "velocity" else 1)
    run, graph = kalman_filter(model, xs), messages.chain(model, xs)
    joint = messages.joint(graph)
    return Solved(xs[:, 0], run.filtered, smooth(run), graph, messages.sum_product(graph), joint, joint.mode())


def solved_numbers(s: Settings, result: Solved) -> Numbers:
    """For the position at each step."""
    product, passed = result.passed.smoothed(), result.passed
    table: Numbers = {"t": np.arange(1, s.steps + 1), "x": result.xs}
    for name, message in zip(passed._fields, passed):
        table |= {f"{name} precision": message.precision[:, 0, 0], f"{name} information": message.information[:, 0]}
    return table | {
        "product mean": product.mean[:, 0],
        "product variance": product.variance[:, 0],
        "smoother mean": result.smoothed.mean[:, 0],
        "smoother variance": result.smoothed.variance[:, 0],
        "MAP path": result.path[:, 0],
    }


class OnGrid(NamedTuple):
    exact: Solved
    states: Array  # (K,)
    path: Array  # (T,)
    errors: Array  # the largest distance from the exact path, for each of GRID_SIZES


def on_grid(s: Settings) -> OnGrid:
    """Viterbi on K states that span the data and the prior's mean."""
    exact = solved(s)
    grids = [np.linspace(min(exact.xs.min(), 0), max(exact.xs.max(), 0), size) for size in (s.grid, *GRID_SIZES)]
    path, *others = (messages.viterbi(exact.graph, grid)[:, 0] for grid in grids)
    return OnGrid(exact, grids[0], path, abs(np.array(others) - exact.path[:, 0]).max(1))


def grid_numbers(s: Settings, result: OnGrid) -> Numbers:
    """Both paths, then the error against K."""
    paths = {"x": result.exact.xs, "MAP path": result.exact.path[:, 0], "Viterbi path": result.path}
    return {"t": np.arange(1, s.steps + 1), **paths, "K": GRID_SIZES, "largest error": result.errors}
