"""A catalogue of transitions. States list positions first, then velocities.

`density` is the spectral density q of the white noise that drives the motion.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import expm

from core import checks
from core.batch import Array, symmetric
from core.conditional import LinearGaussian, NonlinearGaussian


def brownian(dt: ArrayLike, density: float, axes: int = 1) -> LinearGaussian:
    """A random walk: Ψ = I and Σ_p = q dt I. `dt` is one interval, or T − 1 of them."""
    dt = _intervals(dt, density)
    return LinearGaussian.trusted(np.eye(axes), _per_axis([[density * dt]], axes), np.zeros(axes), _still(dt, density))


def constant_velocity(dt: ArrayLike, density: float, axes: int = 1) -> LinearGaussian:
    """White-noise acceleration: Ψ = [[1, dt], [0, 1]] and Σ_p = q [[dt³/3, dt²/2], [dt²/2, dt]]."""
    dt = _intervals(dt, density)
    one, kick = np.ones_like(dt), density * dt
    matrix = _per_axis([[one, dt], [0 * one, one]], axes)
    cov = _per_axis([[kick * dt * dt / 3, kick * dt / 2], [kick * dt / 2, kick]], axes)
    return LinearGaussian.trusted(matrix, cov, np.zeros(2 * axes), _still(dt, density))


def damped(dt: float, density: float, axes: int = 1, friction: float = 0.3) -> LinearGaussian:
    """Velocity that decays: acceleration = −friction × velocity + noise."""
    return discretize(np.kron([[0, 1], [0, -friction]], np.eye(axes)), dt, density)


def oscillating(dt: float, density: float, axes: int = 1, frequency: float = 0.6) -> LinearGaussian:
    """A mass on a spring: acceleration = −frequency² × position + noise."""
    return discretize(np.kron([[0, 1], [-(frequency**2), 0]], np.eye(axes)), dt, density)


def turning(dt: float, density: float, rate: float = 0.25) -> LinearGaussian:
    """In the plane, a velocity that turns left at `rate` radians per unit of time."""
    drift = np.eye(4, k=2)
    drift[2, 3], drift[3, 2] = -rate, rate
    return discretize(drift, dt, density)


def pendulum(dt: float, density: float, gravity: float = 9.81) -> NonlinearGaussian:
    """The state is (angle, rate). The rate is stepped first, which keeps the energy from growing."""

    def function(w: Array) -> Array:
        moved = np.empty(w.shape)
        moved[..., 1] = w[..., 1] - gravity * dt * np.sin(w[..., 0])
        moved[..., 0] = w[..., 0] + dt * moved[..., 1]
        return moved

    def jacobian(w: Array) -> Array:
        pull = -gravity * dt * np.cos(w[..., 0])
        return np.array([[1, dt], [0, 1]]) + pull[..., None, None] * np.array([[dt, 0], [1, 0]])

    return NonlinearGaussian(function, constant_velocity(dt, density).cov, jacobian)


def discretize(drift: Array, dt: float, density: float) -> LinearGaussian:
    """The exact step of dw/dt = drift w + noise on the velocities, by Van Loan's matrix exponential."""
    size = len(drift)
    driven = np.diag(np.arange(size) >= size // 2).astype(float)
    both = expm(np.block([[-drift, driven], [np.zeros((size, size)), drift.T]]) * _intervals(dt, density))
    matrix = both[size:, size:].T
    cov = density * matrix @ both[:size, size:]
    return LinearGaussian(matrix, symmetric(cov))


def _intervals(dt: ArrayLike, density: float) -> Array:
    checks.positive("density", density, or_zero=True)
    intervals = checks.numbers("dt", dt)
    if intervals.ndim > 1 or (intervals < 0).any():
        raise ValueError("dt must be one interval or a list of intervals, none of them negative")
    return intervals


def _still(dt: Array, density: float) -> bool:
    return density == 0 or not dt.all()


def _per_axis(blocks: list[list[Array]], axes: int) -> Array:
    """The Kronecker product of a small matrix, whose entries may vary with time, and the identity."""
    size = len(blocks) * axes
    matrix = np.zeros((*np.shape(blocks[0][0]), size, size), order="F")
    for i, j, axis in np.ndindex(len(blocks), len(blocks), axes):
        matrix[..., i * axes + axis, j * axes + axis] = blocks[i][j]
    return matrix
