"""The local map, against Karney's geodesics."""

import numpy as np
import pytest
from geographiclib.geodesic import Geodesic
from numpy.testing import assert_allclose

from dashboard.data.geography import BLOCK, LocalMap

ORIGINS = [(0, 0), (13.4, 52.5), (179.999, -40), (350, 89.9)]


def geodesics(origin, degrees):
    """The length and the first azimuth, in radians, of the way to each point."""
    found = [Geodesic.WGS84.Inverse(origin[1], origin[0], latitude, longitude) for longitude, latitude in degrees]
    return np.array([(way["s12"], np.radians(way["azi1"])) for way in found]).T


def scattered(centre, spread):
    return (centre + np.multiply(spread, np.random.default_rng(0).normal(size=(40, 2)))).clip((-720, -90), (720, 90))


@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize(("spread", "metres"), [(0, 0), (1e-4, 1e-8), (1, 1e-5), (60, 0.01)])
def test_metres_follow_the_geodesic_and_lead_back(origin, spread, metres):
    local, degrees = LocalMap(np.array([origin], float)), scattered(origin, spread)
    length, azimuth = geodesics(origin, degrees)
    mapped = local.to_metres(degrees)
    assert_allclose(mapped, np.column_stack([length * np.sin(azimuth), length * np.cos(azimuth)]), 0, metres)
    assert_allclose(local.to_metres(local.to_degrees(mapped)), mapped, 0, 1e-5)
    assert (abs(local.to_degrees(mapped)) <= (180, 90)).all()


@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize("spread", [0, 0.4, (0.5, 0)])
def test_the_far_side_of_the_earth_has_its_place(origin, spread):
    local, degrees = LocalMap(np.array([origin], float)), scattered((origin[0] - 180, -origin[1]), spread)
    mapped = local.to_metres(degrees)
    assert_allclose(np.hypot(*mapped.T), geodesics(origin, degrees)[0], 0, 0.2)
    assert max(geodesics(point, [back])[0, 0] for point, back in zip(degrees, local.to_degrees(mapped))) < 0.5


def test_a_long_track_keeps_its_order_and_half_a_fix_is_no_fix():
    degrees = np.column_stack([np.linspace(10, 11, 2 * BLOCK + 3), np.full(2 * BLOCK + 3, 50.0)])
    degrees[0, 0] = degrees[7, 1] = np.nan
    local = LocalMap(degrees)
    back = local.to_degrees(local.to_metres(degrees))
    degrees[[0, 7]] = np.nan
    assert_allclose(back, degrees, 0, 1e-12)
