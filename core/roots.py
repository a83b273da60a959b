"""Gaussians held by square roots of their covariances.

A covariance keeps 16 digits of its largest part, so 10²⁰ + 1 loses the 1. A root L, with LLᵀ = Σ,
writes the variables as w = μ + Lz, where z is independent standard normal noise. Each row of L is a
variable and each column a source of noise. To add noises is to put their columns side by side, and
[10¹⁰, 1] loses nothing.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dtrtri

from core.batch import Array, diagonal, identity, matmul, matvec
from core.linalg import factor

# A sum that is this small beside its terms has cancelled. What is left is rounding, and is set to 0:
# beside a very wide variable, or an exact measurement, it would pass for information.
CANCELLED = 1e-12
FAR_NARROWER = 1e-4  # as a ratio of deviations
SMALLEST = 1e-150  # a deviation below this has a variance that underflows


class RootGaussian(NamedTuple):
    """w = mean + root z, with z ~ N(0, I). The shapes are (..., D) and (..., D, K)."""

    mean: Array
    root: Array

    @property
    def cov(self) -> Array:
        """Σ = LLᵀ, (..., D, D)."""
        return matmul(self.root, self.root.mT)

    def at(self, time: Any) -> "RootGaussian":
        """One step of a series, or a slice of steps."""
        return RootGaussian(self.mean[..., time, :], self.root[..., time, :, :])

    def put(self, time: Any, value: "RootGaussian") -> None:
        """Overwrite one step of a series, or a slice of steps."""
        self.mean[..., time, :], self.root[..., time, :, :] = value


class RootConditional(NamedTuple):
    """x = offset + matrix w + root z, with z ~ N(0, I). The shapes are (M, D), (M, K) and (M,).

    Any of the three may have leading axes, of which the last is time.
    """

    matrix: Array
    root: Array
    offset: Array

    def function(self, w: Array) -> Array:
        """The mean of x: (..., D) -> (..., M)."""
        return matvec(self.matrix, w) + self.offset

    def map(self, change: Callable[[Array, int], Array]) -> "RootConditional":
        """Apply `change(array, rank)` to each part that varies with time."""
        matrix, root, offset = self
        return RootConditional(
            change(matrix, 2) if matrix.ndim > 2 else matrix,
            change(root, 2) if root.ndim > 2 else root,
            change(offset, 1) if offset.ndim > 1 else offset,
        )

    def at(self, time: Any) -> "RootConditional":
        """One step, or a slice of steps."""
        return self.map(lambda array, rank: array[..., time, :, :] if rank == 2 else array[..., time, :])

    def put(self, time: Any, value: "RootConditional") -> None:
        """Overwrite one step of a series, or a slice of steps."""
        self.matrix[..., time, :, :], self.root[..., time, :, :], self.offset[..., time, :] = value


def multiply(a: Array, b: Array) -> Array:
    """A B, for shapes (..., I, J) and (..., J, K), with exactly 0 wherever the terms cancel."""
    product = matmul(a, b)
    return np.where(abs(product) < CANCELLED * matmul(abs(a), abs(b)), 0, product)


def blocks(*rows: Sequence[Array | None]) -> Array:
    """One matrix from rows of blocks, whose batch axes broadcast. None is a block of zeros."""
    heights = [next(block.shape[-2] for block in row if block is not None) for row in rows]
    widths = [next(block.shape[-1] for block in column if block is not None) for column in zip(*rows)]
    batches = {block.shape[:-2] for row in rows for block in row if block is not None}
    batch = batches.pop() if len(batches) == 1 else np.broadcast_shapes(*batches)
    whole, top = np.zeros((*batch, sum(heights), sum(widths)), order="F"), 0
    for row, height in zip(rows, heights):
        left = 0
        for block, width in zip(row, widths):
            if block is not None:
                whole[..., top : top + height, left : left + width] = block
            left += width
        top += height
    return whole


def square_root(cov: Array) -> Array:
    """A root of Σ (..., D, D) to compute with: no rounding is left as a column, and wide variables come first."""
    root, deviations = factor(cov, margin=1e-2)[0], np.sqrt(abs(diagonal(cov)))
    if (deviations < FAR_NARROWER * deviations.max(-1, keepdims=True)).any():
        return triangularize(root, groups=cov.shape[-1:])
    return root


def triangularize(root: Array, groups: Sequence[int] = ()) -> Array:
    """The lower triangular L (..., N, N) with the same covariance as `root` (..., N, K).

    This is a QR factorisation of the transpose. For each variable in turn, a Householder reflection
    gathers its noise into its largest source, which is then set aside as a column of L. Choosing the
    largest keeps the digits of small sources beside huge ones (Powell and Reid's pivoting).
    A variable that earlier ones determine gets a zero column.

    `groups` are the sizes of the first diagonal blocks. Within one, a far wider variable is taken
    early, so that its noise stays in one column. That block of L is triangular in the order taken.
    """
    count, batch = root.shape[-2], root.shape[:-2]
    # Sources come first, then variables, then one axis for the whole batch.
    rows = np.array(root.T, order="C").reshape(root.shape[-1], count, -1)
    terms = abs(rows)  # for each entry, the largest term that has gone into it
    each, lower = np.arange(rows.shape[-1]), np.zeros((count, *rows.shape[1:]))
    group_left = [left for size in groups for left in range(size, 0, -1)] + [1] * count
    swaps = []
    for j in range(count):
        lengths = np.sqrt(np.einsum("knb,knb->nb", rows[:, : group_left[j]], rows[:, : group_left[j]]))
        length = lengths[0]
        if group_left[j] > 1 and (length < (wide := FAR_NARROWER * lengths.max(0))).any():
            chosen = (lengths >= wide).argmax(0)
            for array in (rows, terms, lower[:, j:]):
                _swap(array, chosen)
            length = lengths[chosen, each]
            swaps.append((j, chosen))
        length[length < SMALLEST] = 0
        lower[j, j] = length
        if j < count - 1:
            lower[j, j + 1 :], rows, terms = _reflect(rows[:, 0], length, rows[:, 1:], terms[:, 1:], each)
    for j, chosen in reversed(swaps):
        _swap(lower[:, j:], chosen)
        _swap(lower[j:].swapaxes(0, 1), chosen)
    return lower.reshape(count, count, *batch[::-1]).T


def _reflect(row: Array, length: Array, rows: Array, terms: Array, each: Array) -> tuple[Array, Array, Array]:
    """Take the noise of one variable, `row` (K, B), out of the other `rows` (K, N, B).

    Returns how much of it each had, (N, B), and what is left of `rows` and of their `terms`.
    """
    determined = length == 0
    unit = row / np.where(determined, np.inf, length)
    size = abs(unit)
    along, along_terms = np.einsum("knb,kb->nb", rows, unit), np.einsum("knb,kb->nb", terms, size)
    along[abs(along) < CANCELLED * along_terms] = 0

    largest = size.argmax(0)
    peak, source = unit[largest, each], rows[largest, :, each].T
    rows = rows - unit[:, None] * ((along + np.sign(peak) * source) / (1 + abs(peak)))
    rows[largest, :, each] = np.where(determined, source, 0).T
    terms = np.maximum(terms, size[:, None] * along_terms)
    cancelled = abs(rows) < CANCELLED * terms
    rows[cancelled] = terms[cancelled] = 0
    return along, rows, terms


def _swap(array: Array, other: Array) -> None:
    """In (K, N, B), exchange variable 0 with variable `other` (B,)."""
    each = np.arange(len(other))
    array[:, 0], array[:, other, each] = array[:, other, each], array[:, 0].copy()


def triangular_inverse(lower: Array) -> Array:
    """W = L⁻¹, for an L (..., N, N) that is triangular in some order. A zero column of L gives a zero row of W."""
    pivots, eye = diagonal(lower), identity(lower.shape[-1])
    if lower.ndim == 2 and pivots.all() and not np.triu(lower, 1).any():
        return dtrtri(lower, 1)[0]
    pivots, others = np.where(pivots == 0, np.inf, pivots)[..., None], np.where(eye, 0, lower)
    inverse = np.divide(eye, pivots, order="F")
    for _ in range(len(eye) - 1):  # each round of substitution settles one more row
        inverse = (eye - matmul(others, inverse)) / pivots
    return inverse
