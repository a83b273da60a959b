"""A catalogue of transitions. States list positions first, then velocities.

`dt` is one interval, or T − 1 of them, of any length from 0. `density` is the spectral density q of the
white noise that drives the motion. `axes` is the number of dimensions of space. Each function returns a
transition whose `matrix` and `cov` are (D, D), or (T − 1, D, D) with many intervals.
"""

from collections.abc import Callable
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, symmetric
from core.conditional import LinearGaussian, NonlinearGaussian

TERMS = 22  # of a Taylor series, which then is exact to rounding over a short step

# A pendulum's steps, in radians of a small swing's phase: √gravity × dt.
SHORT_SWING, SUBSTEP, LONGEST_SWING = 0.32, 0.02, 2000


def brownian(dt: ArrayLike, density: float, axes: int = 1) -> LinearGaussian:
    """A random walk, with D = `axes`: Ψ = I and Σ_p = q dt I."""
    dt = _intervals(dt, density)
    return LinearGaussian.trusted(
        np.eye(axes), _per_axis([[density * dt]], axes), np.zeros(axes), _is_singular(dt, density)
    )


def constant_velocity(dt: ArrayLike, density: float, axes: int = 1) -> LinearGaussian:
    """White-noise acceleration, D = 2 `axes`: Ψ = [[1, dt], [0, 1]] and Σ_p = q [[dt³/3, dt²/2], [dt²/2, dt]]."""
    dt = _intervals(dt, density)
    one, velocity_variance = np.ones_like(dt), density * dt
    matrix = _per_axis([[one, dt], [np.zeros_like(dt), one]], axes)
    cov = _per_axis(
        [
            [velocity_variance * dt * dt / 3, velocity_variance * dt / 2],
            [velocity_variance * dt / 2, velocity_variance],
        ],
        axes,
    )
    return LinearGaussian.trusted(matrix, cov, np.zeros(2 * axes), _is_singular(dt, density))


def damped(dt: ArrayLike, density: float, axes: int = 1, friction: float = 0.3) -> LinearGaussian:
    """Velocity that decays, with D = 2 `axes`: acceleration = −friction × velocity + noise."""
    return discretize(np.kron([[0, 1], [0, -friction]], np.eye(axes)), dt, density)


def oscillating(dt: ArrayLike, density: float, axes: int = 1, frequency: float = 0.6) -> LinearGaussian:
    """A mass on a spring, with D = 2 `axes`: acceleration = −frequency² × position + noise."""
    return discretize(np.kron([[0, 1], [-(frequency**2), 0]], np.eye(axes)), dt, density)


def turning(dt: ArrayLike, density: float, rate: float = 0.25) -> LinearGaussian:
    """In the plane, with D = 4, a velocity that turns left at `rate` radians per unit of time."""
    drift = np.eye(4, k=2)
    drift[2, 3], drift[3, 2] = -rate, rate
    return discretize(drift, dt, density)


def pendulum(dt: ArrayLike, density: float, gravity: float = 9.81) -> NonlinearGaussian:
    """The state is (angle, rate), and acceleration = −gravity × sin(angle) + noise.

    A short step (0.1 s at the default gravity) is one Euler step, with the rate first, which keeps the
    energy from growing. A longer one is integrated in substeps, and gathers the noise of a small swing.
    """
    dt = _intervals(dt, density)
    phase = np.sqrt(abs(checks.number("gravity", gravity))) * dt
    if (phase > LONGEST_SWING).any():
        raise ValueError(f"dt = {dt.max():g} is over the limit of {LONGEST_SWING / (2 * np.pi):.0f} swings in a step")
    cov = constant_velocity(dt, density).cov
    if (long := phase > SHORT_SWING).any():
        cov[long] = discretize(np.array([[0, 1], [-gravity, 0]]), dt[long], density).cov
    return _Pendulum(dt, cov, gravity)


class _Pendulum(NonlinearGaussian):
    """With many intervals, `at(t)` has the function of step t, and the whole has that of the first."""

    dt: Array
    gravity: float

    def __init__(self, dt: Array, cov: Array, gravity: float) -> None:
        function, jacobian = _swing(float(dt.flat[0]), gravity)
        super().__init__(function, cov, jacobian)
        vars(self).update(dt=dt, gravity=gravity)

    def at(self, time: Any) -> NonlinearGaussian:
        if not self.batch or not self.dt[time].size:
            return super().at(time)
        return _Pendulum(self.dt[time], self.cov[time], self.gravity)


def _swing(dt: float, gravity: float) -> tuple[Callable[[Array], Array], Callable[[Array], Array]]:
    """The function and the Jacobian of one step. Each stage changes the rate, and then the angle."""
    stages = [(dt, dt)]  # for how long each changes
    if (phase := abs(gravity) ** 0.5 * dt) > SHORT_SWING:  # the leapfrog method
        count = ceil(phase / SUBSTEP)
        h = dt / count
        stages = [(h / 2, h), *[(h, h)] * (count - 1), (h / 2, 0)]

    def function(w: Array) -> Array:
        angle, rate = checks.as_array("w", w).T
        for rate_dt, angle_dt in stages:
            rate = rate - gravity * rate_dt * np.sin(angle)
            angle = angle + angle_dt * rate
        return np.array([angle, rate]).T

    def jacobian(w: Array) -> Array:
        w = checks.as_array("w", w)
        angle, rate = w[..., :1], w[..., 1:]
        angle_slope, rate_slope = np.eye(2)
        for rate_dt, angle_dt in stages:
            rate_slope = rate_slope - gravity * rate_dt * np.cos(angle) * angle_slope
            angle_slope = angle_slope + angle_dt * rate_slope
            rate = rate - gravity * rate_dt * np.sin(angle)
            angle = angle + angle_dt * rate
        return np.stack([angle_slope, rate_slope], -2)

    return function, jacobian


def discretize(drift: ArrayLike, dt: ArrayLike, density: float) -> LinearGaussian:
    """The exact step of dw/dt = A w + noise on the velocities: Ψ = exp(A dt) and Σ_p = q ∫ Ψ G Ψᵀ dt.

    A is `drift` (D, D), and the diagonal G picks the velocities. Each interval is halved until Taylor series serve,
    and then doubled back by Σ_p ← Ψ Σ_p Ψᵀ + Σ_p and Ψ ← Ψ². That only adds, so a long step loses no digits.
    """
    drift, dt = checks.numbers("the motion's friction, frequency or rate", drift, 2), _intervals(dt, density)
    intervals, which = np.unique(dt, return_inverse=True)
    fastest = abs(np.linalg.eigvals(drift)).max()
    halvings = np.ceil(np.log2(np.maximum(2 * fastest * intervals, 1)))
    matrix, cov = _short_steps(drift, intervals / 2**halvings)
    with np.errstate(all="ignore"):
        for done in range(int(halvings.max())):
            more = halvings > done
            half = matrix[more]
            cov[more] += half @ cov[more] @ half.mT
            matrix[more] = half @ half
    if not np.isfinite(cov).all():
        raise ValueError(f"dt = {dt.max():g} is too long: this motion grows without bound, and overflows")
    return LinearGaussian(matrix[which], density * symmetric(cov)[which])


def _short_steps(drift: Array, intervals: Array) -> tuple[Array, Array]:
    """Ψ = Σₙ (A h)ⁿ / n! and Σ_p / q = Σₙ Gₙ hⁿ⁺¹ / (n + 1)!, with G₀ = G and Gₙ₊₁ = A Gₙ + Gₙ Aᵀ, for each h."""
    size, unit = len(drift), intervals.max() or 1.0  # powers of h / unit cannot overflow
    step = drift * unit
    driven = np.diag(np.where(np.arange(size) < size // 2, 0, 1))  # G: noise enters the velocities
    moves, noises = [np.eye(size)], [unit * driven]
    for n in range(1, TERMS):
        moves.append(step @ moves[-1] / n)
        product = step @ noises[-1]
        noises.append((product + product.T) / (n + 1))
    powers = np.vander(intervals / unit, TERMS + 1, increasing=True)
    return np.tensordot(powers[:, :-1], moves, 1), np.tensordot(powers[:, 1:], noises, 1)


def _intervals(dt: ArrayLike, density: float) -> Array:
    checks.positive("density", density, or_zero=True)
    intervals = checks.series("dt", dt, rank=0)
    if (intervals < 0).any():
        raise ValueError("dt must be one interval or a list of intervals, none of them negative")
    return intervals


def _is_singular(dt: Array, density: float) -> bool:
    return density == 0 or not dt.all()


def _per_axis(blocks: list[list[Array]], axes: int) -> Array:
    """The Kronecker product of a small matrix, whose entries may vary with time, and the identity."""
    size = len(blocks) * axes
    matrix = np.zeros((*np.shape(blocks[0][0]), size, size), order="F")
    for i, j, axis in np.ndindex(len(blocks), len(blocks), axes):
        matrix[..., i * axes + axis, j * axes + axis] = blocks[i][j]
    return matrix
