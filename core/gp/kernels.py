"""Covariance functions. Kernels add and multiply: `Bell() * Periodic() + Linear()`.

To add a kernel, subclass `Stationary`, declare each hyperparameter with its `Role`, and write
`correlation`. Checking and fitting follow from the declarations.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from core import checks
from core.batch import Array


class Role(Enum):
    """What a hyperparameter measures, from which a fit takes its search range."""

    VARIANCE = auto()  # in squared units of y
    SLOPE_VARIANCE = auto()  # in squared units of y per x
    LENGTH = auto()  # in units of x
    SQUARED_LENGTH = auto()
    PERIOD = auto()
    SHAPE = auto()  # a pure number


def hyperparameter(default: float, role: Role) -> Any:
    """Declare a positive field of a kernel."""
    return field(default=default, metadata={"role": role})


def as_points(name: str, x: ArrayLike, missing: bool = False) -> Array:
    """Inputs of shape (N,) or (N, D), as (N, D). NaN passes only if `missing`."""
    points = checks.numbers(name, x, 1, missing)
    if points.ndim > 2:
        raise ValueError(f"{name} must have shape (N,) or (N, D), not {points.shape}")
    return points.reshape(len(points), -1)


class Pairs:
    """Pairs of inputs (..., D). Distances come from differences, so epoch times lose no digits."""

    def __init__(self, first: Array, second: Array) -> None:
        self.first, self.second = first, second

    @cached_property
    def distance(self) -> Array:
        """The Euclidean distance r of each pair."""
        if self.first.shape[-1] == 1:
            return abs(self.first[..., 0] - self.second[..., 0])
        return np.sqrt(((self.first - self.second) ** 2).sum(-1))


class AllPairs(Pairs):
    """Every one of N inputs with every one of M."""

    def __init__(self, first: Array, second: Array) -> None:
        super().__init__(first[:, None], second[None])

    @cached_property
    def distance(self) -> Array:
        """The (N, M) distances."""
        return cdist(self.first[:, 0], self.second[0])


@dataclass(frozen=True)
class Kernel:
    """K(x, x′), the covariance of f(x) and f(x′)."""

    def __post_init__(self) -> None:
        for item in fields(self):
            if "role" in item.metadata:
                value = checks.positive(item.name, getattr(self, item.name))
                object.__setattr__(self, item.name, value)

    def on(self, pairs: Pairs) -> Array:
        """The covariance of each pair."""
        raise NotImplementedError

    def __call__(self, x: ArrayLike, other: ArrayLike | None = None) -> Array:
        """Return the (N, M) covariances between x, (N,) or (N, D), and `other`, (M,) or (M, D), by default x."""
        first = as_points("x", x)
        second = first if other is None else as_points("other", other)
        if first.shape[1] != second.shape[1]:
            raise ValueError(f"x has {first.shape[1]} dimensions, but other has {second.shape[1]}")
        return self.on(AllPairs(first, second))

    def __add__(self, other: "Kernel") -> "Sum":
        return Sum(self, other)

    def __mul__(self, other: "Kernel") -> "Product":
        return Product(self, other)

    def hyperparameters(self) -> list[tuple[float, Role]]:
        """Every hyperparameter's value and role, in a fixed order."""
        return [(getattr(self, item.name), item.metadata["role"]) for item in fields(self)]

    def with_values(self, values: Iterator[float]) -> Self:
        """The same kind of kernel, with hyperparameters taken in order from `values`."""
        changes: dict[str, Any] = {item.name: next(values) for item in fields(self)}
        return replace(self, **changes)

    def scaled(self, factor: float) -> Self:
        """factor × K."""
        amplitudes = (Role.VARIANCE, Role.SLOPE_VARIANCE)
        return self.with_values(
            value * factor if role in amplitudes else value for value, role in self.hyperparameters()
        )


@dataclass(frozen=True)
class Stationary(Kernel):
    """variance × correlation(r), for the distance r. A subclass declares `variance` last."""

    def correlation(self, r: Array) -> Array:
        """The correlation at distance r; it is 1 at r = 0."""
        raise NotImplementedError

    def on(self, pairs: Pairs) -> Array:
        cov = self.correlation(pairs.distance)
        cov *= self.variance  # type: ignore[attr-defined]
        return cov


def decay(exponent: Array) -> Array:
    """exp(exponent), in place, cut to 0 below 10⁻¹⁰⁰: arithmetic on tinier numbers is very slow."""
    far = exponent < -230
    np.exp(np.maximum(exponent, -230, out=exponent), out=exponent)
    exponent[far] = 0
    return exponent


@dataclass(frozen=True)
class Bell(Stationary):
    """K_β = exp(−r²/β), the squared exponential with length √(β/2). The default is K₁."""

    beta: float = hyperparameter(2.0, Role.SQUARED_LENGTH)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def correlation(self, r: Array) -> Array:
        return decay(r * r * (-1 / self.beta))


@dataclass(frozen=True)
class Laplacian(Stationary):
    """exp(−r/ℓ), the Matérn kernel of order ½. The default is K₂."""

    length: float = hyperparameter(2.0, Role.LENGTH)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def correlation(self, r: Array) -> Array:
        return decay(r * (-1 / self.length))


@dataclass(frozen=True)
class Matern32(Stationary):
    """(1 + s) exp(−s), with s = √3 r/ℓ: functions with one derivative."""

    length: float = hyperparameter(1.0, Role.LENGTH)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def correlation(self, r: Array) -> Array:
        s = r * (np.sqrt(3) / self.length)
        return (1 + s) * decay(-s)


@dataclass(frozen=True)
class Matern52(Stationary):
    """(1 + s + s²/3) exp(−s), with s = √5 r/ℓ: functions with two derivatives."""

    length: float = hyperparameter(1.0, Role.LENGTH)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def correlation(self, r: Array) -> Array:
        s = r * (np.sqrt(5) / self.length)
        return (1 + s + s * s / 3) * decay(-s)


@dataclass(frozen=True)
class RationalQuadratic(Stationary):
    """(1 + r²/(2αℓ²))^−α: a mixture of squared exponentials of many lengths."""

    length: float = hyperparameter(1.0, Role.LENGTH)
    alpha: float = hyperparameter(1.0, Role.SHAPE)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def correlation(self, r: Array) -> Array:
        return decay(-self.alpha * np.log1p((r / self.length) ** 2 / (2 * self.alpha)))


@dataclass(frozen=True)
class Periodic(Kernel):
    """exp(−2 Σ_d sin²(π (x_d − x′_d)/period) / ℓ²).

    It goes axis by axis, since with the Euclidean distance it would be a kernel in 1-D only.
    """

    period: float = hyperparameter(1.0, Role.PERIOD)
    length: float = hyperparameter(1.0, Role.SHAPE)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def on(self, pairs: Pairs) -> Array:
        # sin(a − b) = sin a cos b − cos a sin b, so that a grid of pairs needs few sines.
        a, b = (np.pi / self.period * np.fmod(x, self.period) for x in (pairs.first, pairs.second))
        sines = np.sin(a) * np.cos(b) - np.cos(a) * np.sin(b)
        return self.variance * decay(np.einsum("...d,...d->...", sines, sines) * (-2 / self.length**2))


@dataclass(frozen=True)
class Linear(Kernel):
    """variance × xᵀx′: straight lines through the origin."""

    variance: float = hyperparameter(1.0, Role.SLOPE_VARIANCE)

    def on(self, pairs: Pairs) -> Array:
        return self.variance * np.einsum("...d,...d->...", pairs.first, pairs.second)


@dataclass(frozen=True)
class Combination(Kernel):
    """Two kernels made one."""

    left: Kernel
    right: Kernel

    def hyperparameters(self) -> list[tuple[float, Role]]:
        return self.left.hyperparameters() + self.right.hyperparameters()

    def with_values(self, values: Iterator[float]) -> Self:
        return type(self)(self.left.with_values(values), self.right.with_values(values))


class Sum(Combination):
    """The kernel of a sum of two independent functions."""

    def on(self, pairs: Pairs) -> Array:
        return self.left.on(pairs) + self.right.on(pairs)

    def scaled(self, factor: float) -> Self:
        return type(self)(self.left.scaled(factor), self.right.scaled(factor))


class Product(Combination):
    """The kernel of a product of two independent functions."""

    def on(self, pairs: Pairs) -> Array:
        return self.left.on(pairs) * self.right.on(pairs)

    def scaled(self, factor: float) -> Self:
        return type(self)(self.left.scaled(factor), self.right)
