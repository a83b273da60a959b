"""The chain as a graphical model: sum-product, the joint solve, and Viterbi on a grid.

All three work on the factors exp(−½ wᵀKw + hᵀw) and never compute a gain, so that their
agreement with the smoother is evidence. They need covariances that are not singular.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array
from core.gaussian import Gaussian
from core.linalg import cholesky, inverse
from core.summary import summary
from core.tracking.factors import Chain, Factor, factors_of, joint
from core.tracking.model import StateSpaceModel


def chain(model: StateSpaceModel, xs: ArrayLike) -> Chain:
    """Return the factor graph of a linear `model`, with the measurements held at xs (T, M)."""
    initial, transition, measurement = model.linear_parts("a factor graph")
    data = model.check_data(xs)
    if transition.exact or measurement.exact or not cholesky(initial.cov).diagonal().all():
        raise ValueError("a factor graph needs initial.cov, transition.cov and measurement.cov to be positive definite")
    return factors_of(initial, transition, measurement, data)


class Messages(NamedTuple):
    """What arrives at each w_t: from the past, from x_t, and from the future."""

    forward: Factor
    measurement: Factor
    backward: Factor

    def filtered(self) -> Gaussian:
        """forward × measurement."""
        return self.forward.times(self.measurement).normalized()

    def smoothed(self) -> Gaussian:
        """forward × measurement × backward."""
        return self.forward.times(self.measurement).times(self.backward).normalized()

    def __repr__(self) -> str:
        return summary(self, "forward", "measurement", "backward")


def sum_product(graph: Chain) -> Messages:
    """Pass messages along the chain in both directions. Return the three that arrive at each of the T states."""
    steps, size = graph.measurements.information.shape
    early, late = slice(size), slice(size, None)

    def send(message: Factor, pair: Factor, source: slice, to: slice) -> Factor:
        """∫ message(source) pair(source, to) d source, by a Schur complement."""
        weight = pair.precision[to, source] @ inverse(pair.precision[source, source] + message.precision)
        return Factor(
            pair.precision[to, to] - weight @ pair.precision[source, to],
            pair.information[to] - weight @ (pair.information[source] + message.information),
        )

    forward, backward = [graph.prior], [Factor(np.zeros((size, size)), np.zeros(size))]
    for t, back in zip(range(steps - 1), range(steps - 1, 0, -1)):
        forward.append(send(forward[-1].times(graph.measurements.at(t)), graph.transitions.at(t), early, late))
        ahead = backward[-1].times(graph.measurements.at(back))
        backward.append(send(ahead, graph.transitions.at(back - 1), late, early))
    past, future = (Factor(*map(np.array, zip(*series))) for series in (forward, backward[::-1]))
    return Messages(past, graph.measurements, future)


def viterbi(graph: Chain, grid: ArrayLike) -> Array:
    """Return the most probable path (T, D) among K allowed states, `grid` (K,) or (K, D), in O(TK²)."""
    steps, size = graph.measurements.information.shape
    states = checks.numbers("grid", grid, 1)
    states = states.reshape(len(states), -1)
    if states.shape[1] != size:
        raise ValueError(f"grid must have shape (K, {size}), not {np.shape(grid)}")
    whole = joint(graph)
    unary = Factor(whole.diagonal[:, None], whole.information[:, None]).log_at(states)  # (T, K)
    score, predecessors = unary[0], []
    for t in range(1, steps):
        scores = score - states @ whole.below[t - 1] @ states.T  # [to, from]
        predecessors.append(scores.argmax(1))
        score = scores.max(1) + unary[t]
    path = [int(score.argmax())]
    for predecessor in reversed(predecessors):
        path.append(predecessor[path[-1]])
    return states[path[::-1]]
