"""Conditional Gaussians p(x|w), and the one operation under every filter: reversing them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, Mask, diagonal, identity, matmul, matvec, outer, sandwich
from core.gaussian import Gaussian, ruled_out
from core.reversal import Reversal, reversal
from core.roots import RootConditional, square_root
from core.summary import summary


@dataclass(frozen=True, init=False, eq=False)
class LinearGaussian:
    """p(x|w) = N(offset + matrix w, cov), with shapes (M,), (M, D) and (M, M).

    Any of the three may have a leading time axis.
    """

    matrix: Array
    cov: Array
    offset: Array
    exact: bool  # cov is singular, so part of x follows from w without noise

    def __init__(self, matrix: ArrayLike, cov: ArrayLike, offset: ArrayLike | None = None) -> None:
        matrix = checks.numbers("matrix", matrix, 2)
        size = matrix.shape[-2]
        cov, exact = checks.covariance("cov", cov, size)
        offset = np.zeros(size) if offset is None else checks.numbers("offset", offset, 1)
        if offset.shape[-1] != size:
            raise ValueError(f"offset must have shape (..., {size}), not {offset.shape}")
        batch = checks.common_batch(matrix=matrix.shape[:-2], cov=cov.shape[:-2], offset=offset.shape[:-1])

        def stretched(array: Array, rank: int) -> Array:
            """A time axis of length 1, beside a longer one, serves every step."""
            return array if array.shape[:-rank] == batch else np.broadcast_to(array, batch + array.shape[-rank:])

        vars(self).update(vars(LinearGaussian.trusted(matrix, cov, offset, exact).map(stretched)))

    @staticmethod
    def trusted(matrix: Array, cov: Array, offset: Array, exact: bool = False) -> "LinearGaussian":
        """Wrap computed arrays, with no check and no copy."""
        conditional = object.__new__(LinearGaussian)
        fields = conditional.__dict__
        fields["matrix"], fields["cov"], fields["offset"], fields["exact"] = matrix, cov, offset, exact
        return conditional

    @property
    def batch(self) -> tuple[int, ...]:
        """The leading axes; () if nothing varies with time."""
        shapes = {self.matrix.shape[:-2], self.cov.shape[:-2], self.offset.shape[:-1]}
        return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)

    def function(self, w: ArrayLike) -> Array:
        """Return the mean of x, (..., M), for w (..., D)."""
        if type(w) is not np.ndarray or w.shape[-1:] != self.matrix.shape[-1:]:
            w = checks.points("w", w, self.matrix.shape[-1])
        return matvec(self.matrix, w) + self.offset

    def map(self, change: Callable[[Array, int], Array]) -> "LinearGaussian":
        """Apply `change(array, rank)` to each part that varies with time."""
        matrix, cov, offset = self.matrix, self.cov, self.offset
        return LinearGaussian.trusted(
            change(matrix, 2) if matrix.ndim > 2 else matrix,
            change(cov, 2) if cov.ndim > 2 else cov,
            change(offset, 1) if offset.ndim > 1 else offset,
            self.exact,
        )

    def at(self, time: Any) -> "LinearGaussian":
        """One step, or a slice of steps."""
        if self.matrix.ndim == self.cov.ndim == 2 and self.offset.ndim == 1:
            return self
        return self.map(lambda array, rank: array[..., time, :, :] if rank == 2 else array[..., time, :])

    def in_root_form(self) -> RootConditional:
        """The same conditional, with a square root in place of `cov`."""
        return RootConditional(self.matrix, square_root(self.cov), self.offset)

    def observing(self, seen: Mask) -> "LinearGaussian":
        """Return the conditional in which each output that is not `seen` (..., M) is N(0, 1), independent of w."""
        matrix = np.asfortranarray(np.where(seen[..., None], self.matrix, 0))
        return LinearGaussian.trusted(
            matrix, identity_where_missing(self.cov, seen), np.where(seen, self.offset, 0), self.exact
        )

    def __repr__(self) -> str:
        return summary(self, "matrix", "cov", "offset")


def identity_where_missing(cov: Array, seen: Mask) -> Array:
    """`cov` (..., M, M) with the rows and columns of the identity where `seen` (..., M) is false."""
    return np.where(outer(seen, seen), cov, identity(seen.shape[-1]))


@dataclass(frozen=True, init=False, eq=False)
class NonlinearGaussian:
    """p(x|w) = N(function(w), cov).

    `function` maps (..., D) to (..., M), and `jacobian` maps (..., D) to (..., M, D); without it,
    central differences serve. `angles` lists the outputs that wrap at ±π. `cov` may have a leading
    time axis.
    """

    function: Callable[[Array], Array]
    cov: Array
    jacobian: Callable[[Array], Array] | None
    angles: tuple[int, ...]
    exact: bool

    def __init__(
        self,
        function: Callable[[Array], Array],
        cov: ArrayLike,
        jacobian: Callable[[Array], Array] | None = None,
        angles: Sequence[int] = (),
    ) -> None:
        if not callable(function):
            raise ValueError("function must be callable")
        if jacobian is not None and not callable(jacobian):
            raise ValueError("jacobian must be callable or None")
        cov, exact = checks.covariance("cov", cov)
        if any(index not in range(cov.shape[-1]) for index in angles):
            raise ValueError(f"angles must list outputs from 0 to {cov.shape[-1] - 1}, not {angles}")
        vars(self).update(function=function, cov=cov, jacobian=jacobian, angles=tuple(angles), exact=exact)

    @property
    def batch(self) -> tuple[int, ...]:
        """The leading axes; () if nothing varies with time."""
        return self.cov.shape[:-2]

    def at(self, time: Any) -> "NonlinearGaussian":
        """One step, or a slice of steps."""
        if self.cov.ndim == 2:
            return self
        step = object.__new__(NonlinearGaussian)
        vars(step).update(vars(self), cov=self.cov[..., time, :, :])
        return step

    def in_root_form(self) -> "NonlinearGaussian":
        """Itself: it takes that form when it is linearised."""
        return self

    def nearest(self, x: Array, expected: Array) -> Array:
        """x (..., M), with each angle moved by whole turns to lie nearest to `expected`."""
        return expected + self.wrap(x - expected) if self.angles else x

    def wrap(self, difference: Array) -> Array:
        """Bring the angles of a difference (..., M) into −π to π, in place."""
        outputs = difference.T
        for index in self.angles:
            outputs[index] -= 2 * np.pi * np.rint(outputs[index] / (2 * np.pi))
        return difference

    def __repr__(self) -> str:
        return summary(self, "function", "cov", "jacobian", "angles")


Conditional = LinearGaussian | NonlinearGaussian


def predict(prior: Gaussian, conditional: LinearGaussian) -> Gaussian:
    """Return p(x) = ∫ p(x|w) p(w) dw = N(b + Aμ, AΣAᵀ + C), whose mean is (..., M).

    `prior` is N(μ, Σ), with mean (..., D). `conditional` is N(b + Aw, C), with A of shape (M, D).
    """
    matrix = conditional.matrix
    mean = matvec(matrix, prior.mean) + conditional.offset
    return Gaussian.trusted(mean, sandwich(matrix, prior.cov) + conditional.cov)


def reverse(prior: Gaussian, conditional: LinearGaussian) -> tuple[Gaussian, LinearGaussian]:
    """Turn `prior` p(w) and `conditional` p(x|w) into p(x) and p(w|x), and return those.

    For D states and M outputs, p(x) has mean (..., M). The matrix of p(w|x) is the gain K = ΣAᵀS⁻¹, (..., D, M).
    """
    step = reversal(prior.cov, conditional.matrix, conditional.cov, conditional.exact)
    expected = conditional.function(prior.mean)
    backward = LinearGaussian.trusted(step.gain, step.cov, prior.mean - matvec(step.gain, expected), conditional.exact)
    return Gaussian.trusted(expected, step.innovation_cov), backward


def update(prior: Gaussian, conditional: LinearGaussian, x: ArrayLike) -> Gaussian:
    """Return p(w|x), with mean (..., D), from `prior` p(w), `conditional` p(x|w) and x (..., M).

    It is the reversed conditional, evaluated at x. NaN marks a missing coordinate. An x that the prior and a
    singular noise rule out raises a ValueError.
    """
    x = checks.numbers("x", x, 1, missing=True)
    if conditional.matrix.shape[-2] == 1:
        x = checks.points("x", x, 1)
    if conditional.matrix.shape[-2:] != (x.shape[-1], prior.size):
        shape = conditional.matrix.shape[-2:]
        raise ValueError(f"x has {x.shape[-1]} coordinates and prior {prior.size}, but matrix is {shape}")
    seen = ~np.isnan(x)
    batch = checks.common_batch(prior=prior.mean.shape[:-1], conditional=conditional.batch, x=x.shape[:-1])
    if seen.all():
        step = reversal(prior.cov, conditional.matrix, conditional.cov, conditional.exact)
    else:
        step = reversal(prior.broadcast(batch).cov, conditional.matrix, conditional.cov, conditional.exact, seen)
    innovation = np.where(seen, x - conditional.function(prior.mean), 0)
    if conditional.exact and _impossible(prior, conditional, x, step):
        raise ValueError("x is impossible: it has no noise, and contradicts itself or the prior")
    mean = prior.mean + matvec(step.gain, innovation)
    return Gaussian.trusted(mean, step.cov).broadcast(batch)


def _impossible(prior: Gaussian, conditional: LinearGaussian, x: Array, step: Reversal) -> bool:
    """Whether a coordinate of x that the prior and the other coordinates determine has another value."""
    determined = ~np.isnan(x) & (diagonal(step.whitener) == 0)
    x, matrix = np.nan_to_num(x), conditional.matrix
    # Each row is an output, less its regression on the outputs that were used.
    relations = identity(x.shape[-1]) - matmul(matmul(step.innovation_cov, step.whitener.mT), step.whitener)
    variances = matvec(matmul(relations, matrix) ** 2, prior.variance) + matvec(relations**2, diagonal(conditional.cov))
    size = matvec(abs(relations), abs(x) + matvec(abs(matrix), abs(prior.mean)))
    residual = matvec(relations, x - conditional.function(prior.mean))
    return bool((determined & ruled_out(residual, np.sqrt(variances), size)).any())
