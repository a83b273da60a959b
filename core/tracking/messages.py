"""The chain as a graphical model: sum-product, the joint solve, and Viterbi on a grid.

All three work on the factors exp(−½ wᵀKw + hᵀw) and never call the filter, so that their
agreement with the smoother is evidence. They need covariances that are not singular.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solveh_banded

from core import checks
from core.batch import Array, matmul, matvec
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.linalg import inverse
from core.tracking.model import StateSpaceModel


class Factor(NamedTuple):
    """exp(−½ wᵀKw + hᵀw), up to a constant. K may be singular: K = 0 says nothing at all."""

    precision: Array  # K, (..., D, D)
    information: Array  # h, (..., D)

    def times(self, other: "Factor") -> "Factor":
        """The product of two factors, whose exponents add."""
        return Factor(self.precision + other.precision, self.information + other.information)

    def at(self, t: int) -> "Factor":
        """One of a series of factors."""
        return Factor(self.precision[t], self.information[t])

    def log_at(self, w: Array) -> Array:
        """The exponent at points w (..., D)."""
        return (w * (self.information - 0.5 * matvec(self.precision, w))).sum(-1)

    def normalized(self) -> Gaussian:
        """The Gaussian N(K⁻¹h, K⁻¹)."""
        cov = inverse(self.precision)
        return Gaussian.trusted(matvec(cov, self.information), cov)


class Chain(NamedTuple):
    """The factors of p(w_1…T, x_1…T), with x held at the data."""

    prior: Factor  # on w_1
    measurements: Factor  # T of them, each on w_t
    transitions: Factor  # T − 1 of them, each on the pair (w_t, w_{t+1})


def chain(model: StateSpaceModel, xs: ArrayLike) -> Chain:
    """The factor graph of a linear model."""
    initial, transition, measurement = model.linear_parts("a factor graph")
    data = model.check_data(xs)
    if transition.exact or measurement.exact:
        raise ValueError("a factor graph needs transition.cov and measurement.cov to be positive definite")
    steps, size = len(data), initial.size

    def factors(part: LinearGaussian, matrix: Array, value: Array, count: int) -> Factor:
        """N(value; matrix w, part.cov) as a function of w."""
        weighted = matmul(matrix.mT, inverse(part.cov))
        width = matrix.shape[-1]
        precision = np.broadcast_to(matmul(weighted, matrix), (count, width, width))
        return Factor(precision, np.broadcast_to(matvec(weighted, value), (count, width)))

    sensor = measurement.observing(~np.isnan(data))
    pair = np.concatenate(np.broadcast_arrays(-transition.matrix, np.eye(size)), -1)
    return Chain(
        Factor(*initial.canonical()[:2]),
        factors(sensor, sensor.matrix, np.nan_to_num(data) - sensor.offset, steps),
        factors(transition, pair, transition.offset, steps - 1),
    )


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


def sum_product(graph: Chain) -> Messages:
    """Pass messages along the chain in both directions."""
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
        news = backward[-1].times(graph.measurements.at(back))
        backward.append(send(news, graph.transitions.at(back - 1), late, early))
    past, future = (Factor(*map(np.array, zip(*series))) for series in (forward, backward[::-1]))
    return Messages(past, graph.measurements, future)


class Joint(NamedTuple):
    """The posterior over all states at once. Its precision is block-tridiagonal."""

    diagonal: Array  # (T, D, D)
    below: Array  # (T − 1, D, D): the blocks (t + 1, t)
    information: Array  # (T, D)

    def precision(self) -> Array:
        """The whole (TD, TD) matrix."""
        steps, size = self.information.shape
        blocks, t = np.zeros((steps, size, steps, size)), np.arange(steps)
        blocks[t, :, t], blocks[t[1:], :, t[:-1]], blocks[t[:-1], :, t[1:]] = (self.diagonal, self.below, self.below.mT)
        return blocks.reshape(steps * size, -1)

    def mode(self) -> Array:
        """The most probable path (T, D), by a banded solve in O(T)."""
        steps, size = self.information.shape
        bands = np.zeros((2 * size, steps, size))
        for i, j in np.ndindex(size, size):
            bands[size + i - j, :-1, j] = self.below[:, i, j]
            if i >= j:
                bands[i - j, :, j] = self.diagonal[:, i, j]
        bands = bands.reshape(2 * size, -1)[: steps * size]
        return solveh_banded(bands, self.information.ravel(), lower=True).reshape(steps, size)


def joint(graph: Chain) -> Joint:
    """Multiply all the factors."""
    diagonal, information = (np.array(part) for part in graph.measurements)
    size = information.shape[1]
    diagonal[0] += graph.prior.precision
    information[0] += graph.prior.information
    for steps, half in ((slice(-1), slice(size)), (slice(1, None), slice(size, None))):
        diagonal[steps] += graph.transitions.precision[:, half, half]
        information[steps] += graph.transitions.information[:, half]
    return Joint(diagonal, graph.transitions.precision[:, size:, :size], information)


def viterbi(graph: Chain, grid: ArrayLike) -> Array:
    """The most probable path (T, D) among K allowed states, `grid` (K,) or (K, D), in O(TK²)."""
    steps, size = graph.measurements.information.shape
    states = checks.numbers("grid", grid, 1)
    states = states.reshape(len(states), -1)
    if states.shape[1] != size:
        raise ValueError(f"grid must have shape (K, {size}), not {np.shape(grid)}")
    whole = joint(graph)
    alone = Factor(whole.diagonal[:, None], whole.information[:, None]).log_at(states)  # (T, K)
    score, origins = alone[0], []
    for t in range(1, steps):
        routes = score - states @ whole.below[t - 1] @ states.T  # [to, from]
        origins.append(routes.argmax(1))
        score = routes.max(1) + alone[t]
    path = [int(score.argmax())]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return states[path[::-1]]
