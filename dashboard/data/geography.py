"""Longitude and latitude <-> metres, by Vincenty's formulas for geodesics on the WGS 84 ellipsoid.

A geodesic is a great circle on an auxiliary sphere, whose latitude is the reduced latitude. Along it, σ is the
arc, λ the difference in longitude, and α the azimuth at which it crosses the equator.
"""

from typing import NamedTuple

import numpy as np

from core.batch import Array

FLATTENING = 1 / 298.257223563
POLAR_RADIUS = 6378137 * (1 - FLATTENING)  # metres
SETTLED = 1e-15  # radians, or 6 nm
BLOCK = 16_384  # rows at a time, which stay in the processor's cache


class Arc(NamedTuple):
    """A stretch of a great circle on the auxiliary sphere."""

    sigma: Array
    sin_sigma: Array
    cos_sigma: Array
    sin_alpha: Array
    middle: Array  # cos 2σₘ, where σₘ is the arc from the equator to the stretch's middle

    def longitude_excess(self) -> Array:
        """λ less the difference in longitude on the ellipsoid."""
        cos2_alpha = 1 - self.sin_alpha**2
        c = FLATTENING / 16 * cos2_alpha * (4 + FLATTENING * (4 - 3 * cos2_alpha))
        wave = c * self.sin_sigma * (self.middle + c * self.cos_sigma * (2 * self.middle**2 - 1))
        return (1 - c) * FLATTENING * self.sin_alpha * (self.sigma + wave)

    def length(self) -> tuple[Array, Array]:
        """The radius and the Δσ with which the geodesic is radius × (σ − Δσ) metres long."""
        u2 = (1 - self.sin_alpha**2) * (1 / (1 - FLATTENING) ** 2 - 1)
        a = 1 + u2 / 16384 * (4096 + u2 * (-768 + u2 * (320 - 175 * u2)))
        b = u2 / 1024 * (256 + u2 * (-128 + u2 * (74 - 47 * u2)))
        third = b / 6 * self.middle * (4 * self.sin_sigma**2 - 3) * (4 * self.middle**2 - 3)
        second = b / 4 * (self.cos_sigma * (2 * self.middle**2 - 1) - third)
        return POLAR_RADIUS * a, b * self.sin_sigma * (self.middle + second)


class LocalMap:
    """An azimuthal equidistant map round a track's first fix: true metres there, with no jump at ±180°."""

    def __init__(self, degrees: Array) -> None:
        fixes = degrees[~np.isnan(degrees).any(1)]
        if not len(fixes):
            raise ValueError("No row has both a longitude and a latitude.")
        self._longitude = fixes[0, 0]
        self._sin, self._cos = _reduced(fixes[0, 1])

    def to_metres(self, degrees: Array) -> Array:
        """(N, 2) east and north. Half a fix is no fix."""
        return np.vstack([self._project(*part.T) for part in np.array_split(degrees, 1 + len(degrees) // BLOCK)])

    def to_degrees(self, metres: Array) -> Array:
        """(N, 2) longitude and latitude."""
        return np.vstack([self._unproject(*part.T) for part in np.array_split(metres, 1 + len(metres) // BLOCK)])

    def _project(self, longitude: Array, latitude: Array) -> Array:
        """The inverse problem: find the λ at which the geodesic reaches each point."""
        apart, (sin, cos) = np.radians(_wrapped(longitude - self._longitude)), _reduced(latitude)
        turn = apart
        for _ in range(10):
            before, turn = turn, apart + self._arc_to(sin, cos, turn)[0].longitude_excess()
            if not (unsettled := abs(turn - before) > SETTLED).any():
                break
        # Towards the antipode that iteration fails. Bisection does not, once off the antipode's own latitude.
        if (unsettled := unsettled | (abs(apart) > 3.1)).any():
            sin = np.where(unsettled & (abs(sin + self._sin) < 1e-10), sin + 2e-10, sin)
            low, high = apart[unsettled], np.copysign(np.pi, apart[unsettled])
            for _ in range(52):
                half = (low + high) / 2
                excess = self._arc_to(sin[unsettled], cos[unsettled], half)[0].longitude_excess()
                short = abs(half) < abs(apart[unsettled] + excess)
                low, high = np.where(short, half, low), np.where(short, high, half)
            turn[unsettled] = low
        arc, east, north = self._arc_to(sin, cos, turn)
        radius, correction = arc.length()
        return np.column_stack([east, north]) * (radius * (arc.sigma - correction))[:, None]

    def _arc_to(self, sin: Array, cos: Array, turn: Array) -> tuple[Arc, Array, Array]:
        """The arc to a reduced latitude at λ = `turn`, and the east and north parts of its first direction."""
        along = cos * np.cos(turn)
        east, north = cos * np.sin(turn), self._cos * sin - self._sin * along
        sin_sigma, cos_sigma = np.sqrt(east**2 + north**2), self._sin * sin + self._cos * along
        east, north = (part / np.maximum(sin_sigma, 1e-300) for part in (east, north))
        sin_alpha = self._cos * east
        middle = cos_sigma - 2 * self._sin * sin / np.maximum(1 - sin_alpha**2, 1e-15)
        return Arc(np.arctan2(sin_sigma, cos_sigma), sin_sigma, cos_sigma, sin_alpha, middle), east, north

    def _unproject(self, east: Array, north: Array) -> Array:
        """The direct problem: find the σ at which the geodesic has each length."""
        distance = np.hypot(east, north)
        east, north = (part / np.maximum(distance, 1e-300) for part in (east, north))
        from_equator = np.arctan2(self._sin, self._cos * north)
        sigma = distance / POLAR_RADIUS
        for _ in range(10):
            arc = Arc(sigma, np.sin(sigma), np.cos(sigma), self._cos * east, np.cos(2 * from_equator + sigma))
            radius, correction = arc.length()
            sigma = distance / radius + correction
            if not (abs(sigma - arc.sigma) > SETTLED).any():
                break
        up = self._sin * arc.cos_sigma + self._cos * arc.sin_sigma * north
        along, across = self._cos * arc.cos_sigma - self._sin * arc.sin_sigma * north, arc.sin_sigma * east
        latitude = np.arctan2(up, (1 - FLATTENING) * np.hypot(along, across))
        apart = np.arctan2(across, along) - arc.longitude_excess()
        return np.column_stack([_wrapped(self._longitude + np.degrees(apart)), np.degrees(latitude)])


def _reduced(latitude: Array) -> tuple[Array, Array]:
    """The sine and cosine of the reduced latitude β, for degrees: tan β = (1 − f) tan φ."""
    reduced = np.arctan((1 - FLATTENING) * np.tan(np.radians(latitude)))
    return np.sin(reduced), np.cos(reduced)


def _wrapped(degrees: Array) -> Array:
    """The same angles, from −180 to 180."""
    return degrees - 360 * np.rint(degrees / 360)
