"""Products of many small matrices at once.

Batch axes come first in every shape, but lie innermost in memory (Fortran order). A product of
2,000 matrices of 4×4 is then 64 long vector operations, not 2,000 tiny ones. Where one matrix
serves the whole batch, BLAS multiplies it into those long rows.
"""

from functools import cache
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # floats, or whole numbers used as indices
Mask = NDArray[np.bool_]
FEW = 800  # entries, below which the cheapest call wins, whatever its layout


def matmul(a: Array, b: Array) -> Array:
    """A B, for shapes (..., I, J) and (..., J, K)."""
    if b.ndim == 2:
        return a.dot(b) if a.ndim == 2 else matvec(b.T, a)
    if a.ndim == 2:
        rows = b.T
        if b.ndim == 3:
            return (a @ rows).T
        return (a @ rows.reshape(*rows.shape[:2], -1)).reshape(len(rows), len(a), *rows.shape[2:]).T
    if a.size < FEW and b.size < FEW:
        return a @ b
    return np.einsum("...ij,...jk->...ik", a, b)


def matvec(a: Array, v: Array) -> Array:
    """A v, for shapes (..., I, J) and (..., J)."""
    if a.ndim > 2:
        return np.einsum("...ij,...j->...i", a, v)
    if v.ndim == 1:
        return a.dot(v)
    rows = v.T
    if v.ndim == 2:
        return a.dot(rows).T
    return a.dot(rows.reshape(len(rows), -1)).reshape(len(a), *rows.shape[1:]).T


def sandwich(a: Array, cov: Array) -> Array:
    """A Σ Aᵀ, for shapes (..., I, J) and (..., J, J)."""
    if a.ndim == cov.ndim == 2:
        return a.dot(cov).dot(a.T)
    return matmul(matmul(a, cov), a.mT)


def symmetric(matrix: Array) -> Array:
    """(A + Aᵀ) / 2, for shape (..., D, D)."""
    return 0.5 * (matrix + matrix.mT)


def outer(u: Array, v: Array) -> Array:
    """u vᵀ, for shapes (..., I) and (..., J)."""
    return u[..., :, None] * v[..., None, :]


def diagonal(matrix: Array) -> Array:
    """The diagonal of (..., D, D), as (..., D)."""
    return matrix.diagonal(0, -2, -1)


@cache
def identity(size: int) -> Array:
    """A shared, read-only identity matrix."""
    eye = np.eye(size)
    eye.flags.writeable = False
    return eye


def allocate(batch: tuple[int, ...], shapes: list[tuple[int, ...]]) -> list[Array]:
    """An empty (*batch, *shape) array for each shape. They share one block, which the system supplies faster."""
    ends = list(accumulate(map(prod, shapes)))
    block = np.empty((*batch, ends[-1]), order="F")
    return [
        block[..., end - prod(shape) : end].reshape((*batch, *shape), order="F") for shape, end in zip(shapes, ends)
    ]


def by_step(array: Array, rank: int) -> Array:
    """A view with the last batch axis first. `rank` is 1 for vectors, 2 for matrices."""
    time = array.ndim - 1 - rank
    return array.transpose(time, *range(time), *range(time + 1, array.ndim))


def stack(steps: list[Array], rank: int) -> Array:
    """Join arrays of one shape along a new last batch axis. `rank` is 1 for vectors, 2 for matrices."""
    joined = np.array([step.T for step in steps]).T
    return np.moveaxis(joined, -1, -1 - rank)
