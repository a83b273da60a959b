"""The numbers of the messages page: one short chain, solved by the smoother and in three ways that never call it.

Those are sum-product message passing, one linear solve with the joint precision, and Viterbi's algorithm on a grid.
There are T steps, and the state has D = 1 or 2 entries, of which the first is the position.
"""

from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, kalman_filter, messages, motion, sensors, simulate, smooth
from core.batch import Array
from core.tracking.factors import Chain, Joint
from core.tracking.messages import Messages
from dashboard.spec.page import Numbers
from dashboard.topics.messages.settings import Settings

GRID_SIZES = (3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)  # at which Viterbi's error is measured


def chain_model(process_variance: float, noise_sd: float, with_velocity: bool = False) -> StateSpaceModel:
    """A random walk, or else a constant-velocity model, on a line. Its position is measured."""
    if with_velocity:
        size, transition = 2, motion.constant_velocity(1, process_variance)
    else:
        size, transition = 1, motion.brownian(1, process_variance)
    prior = Gaussian(np.zeros(size), 4 * np.eye(size))
    return StateSpaceModel(prior, transition, sensors.position(noise_sd, 1, size))


class SolvedChain(NamedTuple):
    """A series, with each method's answer."""

    times: Array  # (T,): 1 to T
    measurements: Array  # (T,)
    filtered: Gaussian  # by the Kalman filter, with mean (T, D)
    smoothed: Gaussian  # by the smoother
    graph: Chain  # the factor graph
    messages: Messages  # of sum-product: the three that reach each state
    joint: Joint  # the posterior of all the states together, in canonical form
    map_path: Array  # (T, D): its mode, the maximum a posteriori (MAP) path


def solve_chain(settings: Settings) -> SolvedChain:
    """Simulate a fixed random walk, and solve it under the model that `settings` assume."""
    _, xs = simulate(chain_model(process_variance=0.5, noise_sd=1), settings.steps, settings.seed)
    model = chain_model(settings.process, settings.noise, with_velocity=settings.state == "velocity")
    run = kalman_filter(model, xs)
    graph = messages.chain(model, xs)
    joint = messages.joint(graph)
    return SolvedChain(
        times=np.arange(1, settings.steps + 1),
        measurements=xs[:, 0],
        filtered=run.filtered,
        smoothed=smooth(run),
        graph=graph,
        messages=messages.sum_product(graph),
        joint=joint,
        map_path=joint.mode(),
    )


def chain_columns(settings: Settings, result: SolvedChain) -> Numbers:
    """The result as named columns (T,), for the position: each message, their product, the smoother and the mode."""
    columns: Numbers = {"t": result.times, "x": result.measurements}
    for name, message in result.messages._asdict().items():
        columns[f"{name} precision"] = message.precision[:, 0, 0]
        columns[f"{name} information"] = message.information[:, 0]
    product = result.messages.smoothed()
    return columns | {
        "product mean": product.mean[:, 0],
        "product variance": product.variance[:, 0],
        "smoother mean": result.smoothed.mean[:, 0],
        "smoother variance": result.smoothed.variance[:, 0],
        "MAP path": result.map_path[:, 0],
    }


class Viterbi(NamedTuple):
    """The most probable path when the position may take only K values."""

    exact: SolvedChain
    grid: Array  # (K,): those values
    path: Array  # (T,)
    errors: Array  # for each of GRID_SIZES, the largest distance between its path and the exact one


def compute_viterbi(settings: Settings) -> Viterbi:
    """Run Viterbi's algorithm on even grids that span the measurements and the prior's mean, which is 0."""
    exact = solve_chain(settings)
    low, high = min(exact.measurements.min(), 0), max(exact.measurements.max(), 0)
    errors = []
    for size in GRID_SIZES:
        path = messages.viterbi(exact.graph, np.linspace(low, high, size))
        errors.append(abs(path - exact.map_path).max())
    grid = np.linspace(low, high, settings.grid)
    return Viterbi(exact, grid, messages.viterbi(exact.graph, grid)[:, 0], np.array(errors))


def viterbi_columns(settings: Settings, result: Viterbi) -> Numbers:
    """The result as named columns: both paths at each time, and then the error for each size of grid."""
    return {
        "t": result.exact.times,
        "x": result.exact.measurements,
        "MAP path": result.exact.map_path[:, 0],
        "Viterbi path": result.path,
        "K": GRID_SIZES,
        "largest error": result.errors,
    }
