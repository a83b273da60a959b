"""A linear chain as a product of factors exp(−½ wᵀKw + hᵀw), and their joint precision, which is banded."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded

from core.batch import Array, identity, matmul, matvec
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.linalg import definite_inverse, inverse
from core.summary import summary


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

    def __repr__(self) -> str:
        return summary(self, "precision", "information")


class Chain(NamedTuple):
    """The factors of p(w_1…T, x_1…T), with x held at the data."""

    prior: Factor  # on w_1
    measurements: Factor  # T of them, each on w_t
    transitions: Factor  # T − 1 of them, each on the pair (w_t, w_{t+1})

    def __repr__(self) -> str:
        return summary(self, "prior", "measurements", "transitions")


def factors_of(initial: Gaussian, transition: LinearGaussian, measurement: LinearGaussian, xs: Array) -> Chain:
    """The chain for xs (T, M). It is right only if no covariance is singular."""
    steps, size = len(xs), initial.size

    def factors(part: LinearGaussian, matrix: Array, value: Array, count: int) -> Factor:
        """N(value; matrix w, part.cov) as a function of w."""
        weighted = matmul(matrix.mT, definite_inverse(part.cov))
        width = matrix.shape[-1]
        precision = np.broadcast_to(matmul(weighted, matrix), (count, width, width))
        return Factor(precision, np.broadcast_to(matvec(weighted, value), (count, width)))

    seen = ~np.isnan(xs)
    sensor = measurement if seen.all() else measurement.observing(seen)
    pair = np.empty((*transition.matrix.shape[:-1], 2 * size), order="F")
    pair[..., :size], pair[..., size:] = -transition.matrix, identity(size)
    precision = definite_inverse(initial.cov)
    return Chain(
        Factor(precision, matvec(precision, initial.mean)),
        factors(sensor, sensor.matrix, np.where(seen, xs, 0) - sensor.offset, steps),
        factors(transition, pair, transition.offset, steps - 1),
    )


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

    def bands(self) -> Array:
        """The lower triangle as LAPACK stores it, (2D, TD): each column, from its diagonal downwards."""
        steps, size = self.information.shape
        columns = np.zeros((steps, size, 2 * size))
        for j in range(size):
            columns[:, j, : size - j] = self.diagonal[:, j:, j]
            columns[:-1, j, size - j : 2 * size - j] = self.below[:, :, j]
        return columns.reshape(-1, 2 * size).T

    def mode(self) -> Array:
        """The most probable path (T, D), by a banded solve in O(T)."""
        information = self.information.ravel()
        return solveh_banded(self.bands()[: len(information)], information, lower=True).reshape(self.information.shape)

    def __repr__(self) -> str:
        return summary(self, "diagonal", "below", "information")


def joint(graph: Chain) -> Joint:
    """Multiply all the factors of `graph`, and return the posterior over all T states."""
    diagonal, information = (np.array(part, order="F") for part in graph.measurements)
    size = information.shape[1]
    diagonal[0] += graph.prior.precision
    information[0] += graph.prior.information
    for steps, half in ((slice(-1), slice(size)), (slice(1, None), slice(size, None))):
        diagonal[steps] += graph.transitions.precision[:, half, half]
        information[steps] += graph.transitions.information[:, half]
    return Joint(diagonal, graph.transitions.precision[:, size:, :size], information)
