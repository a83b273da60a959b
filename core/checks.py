"""Checks on arguments. Each error names the argument at fault."""

from datetime import date, timedelta

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array, diagonal, matmul, outer
from core.linalg import factor

# How far a correlation matrix may be from symmetric and positive semi-definite, as rounding.
SLACK = 1e-8


def numbers(name: str, value: ArrayLike, rank: int = 0, missing: bool = False) -> Array:
    """A float copy of `value` with at least `rank` axes. NaN passes only if `missing`.

    Lists, masked arrays and pandas objects all serve. A masked entry, None and pandas' NA become NaN.
    """
    try:
        array = _floats(value)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if array.ndim == 0:
        array = array.reshape((1,) * rank)
    if array.ndim < rank:
        raise ValueError(f"{name} must have at least {rank} axes, but has shape {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(array).all():
        if np.isinf(array).any():
            raise ValueError(f"{name} contains an infinity")
        if not missing:
            raise ValueError(f"{name} contains NaN")
    return array


def as_array(name: str, value: ArrayLike) -> Array:
    """`value` as an array. An array of floats passes as it is: it may hold the infinities of a diverged run."""
    if type(value) is np.ndarray and value.dtype == float and value.ndim > 0:
        return value
    return numbers(name, value, 1, missing=True)


def points(name: str, value: ArrayLike, size: int) -> Array:
    """`value` as points (..., size), in which NaN is missing. If `size` is 1, N > 1 points may be a flat list (N,)."""
    array = as_array(name, value)
    if size == 1 and array.ndim == 1 and len(array) > 1:
        return array[:, None]
    if array.shape[-1] != size:
        raise ValueError(f"{name} must have shape (..., {size}), not {array.shape}")
    return array


def series(name: str, value: ArrayLike, rank: int = 1, missing: bool = False) -> Array:
    """`numbers` for one series (T,), which may also come as a table of one column, (T, 1)."""
    array = numbers(name, value, rank, missing)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim > 1:
        raise ValueError(f"{name} must have shape (T,), not {array.shape}")
    return array


def _floats(value: ArrayLike) -> Array:
    if type(value) is np.ndarray or isinstance(value, int | float):
        array, masked = np.asarray(value), None
    else:
        both: np.ma.MaskedArray = np.ma.asarray(value)
        array, masked = np.asarray(both.data), np.ma.getmaskarray(both)
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if any(issubclass(kind, (date, timedelta, np.datetime64, np.timedelta64)) for kind in kinds):
        # As numbers they would count days in one array and microseconds in the next.
        raise TypeError(
            "it holds dates or durations. Give them in a unit of your choice, such as "
            "(dates - start) / np.timedelta64(1, 'D') for days"
        )
    if any(issubclass(kind, (complex, np.complexfloating)) for kind in kinds):
        raise TypeError("it is complex")
    if absent := {kind for kind in kinds if kind.__name__ == "NAType"}:  # pandas' NA, without importing pandas
        array = np.where(np.reshape([type(item) in absent for item in array.flat], array.shape), np.nan, array)
    if masked is not None and masked.any():
        array = np.where(masked, np.nan, array)
    return np.array(array, float, order="F")


def number(name: str, value: float) -> float:
    """`value` as one finite float."""
    array = numbers(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}")
    return float(array)


def positive(name: str, value: float, or_zero: bool = False) -> float:
    """`value` as a finite float above zero, or from zero if `or_zero`."""
    array = numbers(name, value)
    if array.ndim or array < 0 or (array == 0 and not or_zero):
        raise ValueError(f"{name} must be one number, {'0 or more' if or_zero else 'above 0'}, not {value}")
    return float(array)


def probabilities(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Array:
    """An array of the given shape whose last axis holds probabilities."""
    array = numbers(name, value, 1)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    if (array < 0).any() or not np.allclose(array.sum(-1), 1):
        raise ValueError(f"{name} must hold probabilities that sum to 1 along its last axis")
    return array / array.sum(-1, keepdims=True)


def covariance(name: str, value: ArrayLike, size: int | None = None) -> tuple[Array, bool]:
    """A checked (..., size, size) covariance, and whether any matrix in it is singular."""
    cov = numbers(name, value, 2)
    size = size or cov.shape[-1]
    if cov.shape[-2:] != (size, size):
        raise ValueError(f"{name} must have shape (..., {size}, {size}), not {cov.shape}")
    if (diagonal(cov) < 0).any():
        raise ValueError(f"{name} is not positive semi-definite: it has a negative variance")
    deviation = np.sqrt(diagonal(cov))
    scale = outer(deviation, deviation)
    if (abs(cov - cov.mT) > SLACK * scale).any():
        raise ValueError(f"{name} is not symmetric")
    root, _ = factor(cov)
    singular = (diagonal(root) == 0).any(-1)
    if singular.any():
        # A root that reproduces the matrix settles it; eigenvalues decide the rest.
        undecided = singular & (abs(matmul(root, root.mT) - cov) > SLACK * scale).any((-2, -1))
        block, scale = cov[undecided], scale[undecided]
        correlation = block / np.where(scale > 0, scale, 1)
        if (abs(block) > 2 * scale).any() or (np.linalg.eigvalsh(correlation) < -SLACK).any():
            raise ValueError(f"{name} is not positive semi-definite")
    return cov, bool(singular.any())


def common_batch(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    """The shape to which the named batch shapes broadcast."""
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
        raise ValueError(f"the leading axes do not match: {listed}") from None
