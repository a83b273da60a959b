"""A catalogue of measurements. Noise levels are standard deviations; angles are in radians.

Each function returns a measurement p(x|w), for a `StateSpaceModel`.
"""

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, identity
from core.conditional import LinearGaussian, NonlinearGaussian


def position(noise: float, axes: int, size: int) -> LinearGaussian:
    """The first M = `axes` of D = `size` states, directly."""
    return LinearGaussian(np.eye(axes, size), noise**2 * np.eye(axes))


def range_bearing(at: ArrayLike, range_noise: float, bearing_noise: float) -> NonlinearGaussian:
    """The distance and direction (M = 2) of the first two states, seen from the point `at` (2,)."""
    origin = checks.numbers("at", at, 1)
    if origin.shape[-1] != 2:
        raise ValueError(f"at must have shape (2,), not {origin.shape}")

    # Transposing puts the coordinates first. For a single state they are then plain numbers, which are quicker.
    def function(w: Array) -> Array:
        across, up = (checks.as_array("w", w)[..., :2] - origin).T
        return np.array([np.hypot(across, up), np.arctan2(up, across)]).T

    def jacobian(w: Array) -> Array:
        w = checks.as_array("w", w)
        across, up = (w[..., :2] - origin).T
        squared = across * across + up * up + 1e-300  # on top of the sensor the slope is then 0, not 0 / 0
        distance, slope = squared**0.5, np.zeros((w.shape[-1], 2, *across.shape))
        slope[0, 0], slope[1, 0] = across / distance, up / distance
        slope[0, 1], slope[1, 1] = -up / squared, across / squared
        return slope.T

    return NonlinearGaussian(function, np.diag([range_noise**2, bearing_noise**2]), jacobian, angles=[1])


def bearing(at: ArrayLike, noise: float) -> NonlinearGaussian:
    """The direction alone (M = 1) of the first two states, seen from the point `at` (2,)."""
    both = range_bearing(at, 1, noise)
    function, jacobian = both.function, both.jacobian
    assert jacobian is not None
    return NonlinearGaussian(lambda w: function(w)[..., 1:], noise**2, lambda w: jacobian(w)[..., 1:, :], [0])


def sine(noise: float) -> NonlinearGaussian:
    """The sine (M = 1) of the first state: how far a pendulum has swung sideways."""

    def jacobian(w: Array) -> Array:
        w = checks.as_array("w", w)
        return np.cos(w[..., None, :1]) * identity(w.shape[-1])[:1]

    return NonlinearGaussian(lambda w: np.sin(checks.as_array("w", w)[..., :1]), noise**2, jacobian)


def perspective(noise: float, coordinates: int = 4) -> NonlinearGaussian:
    """A camera's view x = u / (1 + w) of the state (u, w): by default u = (u₁, v₁, u₂, v₂), a box.

    M is `coordinates`, and D is one more.
    The Jacobian is [I, −u / (1 + w)] / (1 + w). Nothing can be seen unless 1 + w is positive, so
    elsewhere the result is NaN, and a filter that goes there has diverged.
    """

    def distance(state: Array) -> Array:
        return np.where(state[..., -1:] > -1, 1 + state[..., -1:], np.nan)

    def function(state: Array) -> Array:
        state = checks.as_array("w", state)
        return state[..., :-1] / distance(state)

    def jacobian(state: Array) -> Array:
        state = checks.as_array("w", state)
        slope = np.empty((*state.shape[:-1], coordinates, coordinates + 1))
        slope[..., :-1], slope[..., -1] = identity(coordinates), -function(state)
        return slope / distance(state)[..., None]

    return NonlinearGaussian(function, noise**2 * np.eye(coordinates), jacobian)
