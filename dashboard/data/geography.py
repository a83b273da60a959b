"""Longitude and latitude <-> metres."""

import numpy as np

from core.batch import Array


class LocalMap:
    """An azimuthal equidistant map round a track's first fix: true metres there, with no seam at ±180°."""

    def __init__(self, degrees: Array) -> None:
        from pyproj import Proj

        fixes = degrees[~np.isnan(degrees).any(1)]
        if not len(fixes):
            raise ValueError("No row has both a longitude and a latitude.")
        self._map = Proj(proj="aeqd", lon_0=fixes[0, 0], lat_0=fixes[0, 1], ellps="WGS84")

    def to_metres(self, degrees: Array) -> Array:
        """(N, 2) east and north. Half a fix is no fix."""
        metres = np.column_stack(self._map(*np.nan_to_num(degrees).T))
        return np.where(np.isnan(degrees).any(1, keepdims=True), np.nan, metres)

    def to_degrees(self, metres: Array) -> Array:
        """(N, 2) longitude and latitude."""
        return np.column_stack(self._map(metres[:, 0], metres[:, 1], inverse=True))
