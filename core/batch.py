"""Products of many small matrices at once.

Batch axes come first in every shape, but lie innermost in memory (Fortran order). A product of
2,000 matrices of 4×4 is then 64 long vector operations, not 2,000 tiny ones.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # floats, or whole numbers used as indices
Mask = NDArray[np.bool_]
FEW = 2000  # entries, below which the cheapest call wins, whatever its layout


def matmul(a: Array, b: Array) -> Array:
    """A B, for shapes (..., I, J) and (..., J, K)."""
    if a.ndim == b.ndim == 2:
        return a.dot(b)
    if a.size < FEW and b.size < FEW:
        return a @ b
    if b.ndim == 2:
        return matmul(b.T, a.mT).mT
    if a.ndim == 2:  # one matrix for the whole batch: BLAS multiplies it into long rows
        rows = b.T
        return (a @ rows.reshape(*rows.shape[:2], -1)).reshape(len(rows), len(a), *rows.shape[2:]).T
    return np.einsum("...ij,...jk->...ik", a, b, order="F")


def matvec(a: Array, v: Array) -> Array:
    """A v, for shapes (..., I, J) and (..., J)."""
    if a.ndim == 2:
        return a.dot(v) if v.ndim == 1 else (a @ v.T.reshape(a.shape[1], -1)).reshape(len(a), *v.shape[-2::-1]).T
    return np.einsum("...ij,...j->...i", a, v, order="F")


def sandwich(a: Array, cov: Array) -> Array:
    """A Σ Aᵀ, for shapes (..., I, J) and (..., J, J)."""
    if a.ndim == cov.ndim == 2:
        return a.dot(cov).dot(a.T)
    return matmul(matmul(a, cov), a.mT)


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


def by_step(array: Array, rank: int) -> Array:
    """A view with the last batch axis first. `rank` is 1 for vectors, 2 for matrices."""
    time = array.ndim - 1 - rank
    return array.transpose(time, *range(time), *range(time + 1, array.ndim))


def stack(steps: list[Array], rank: int) -> Array:
    """Join arrays of one shape along a new last batch axis. `rank` is 1 for vectors, 2 for matrices."""
    joined = np.array([step.T for step in steps]).T
    return np.moveaxis(joined, -1, -1 - rank)
