"""The numbers on gp."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.topics import PAGES
from tests.topics.helpers import numbers


def preset(path, key, **changes):
    return numbers(path, replace(PAGES[path].start(key), **changes))


def test_the_five_points_give_the_published_table():
    table = preset("gp", "kernels")
    at = np.abs(table["x"] - 3).argmin()
    published = {
        "k1": (7.976245, 0.248895, -138.884941),
        "k2": (9.519063, 0.461950, -132.173362),
        "bell": (2.441462, 0.966572, -166.652099),
    }
    for key, expected in published.items():
        found = table[f"{key} mean"][at], table[f"{key} variance of y"][at], table[f"{key} log marginal likelihood"]
        assert found == pytest.approx(expected, abs=1e-6)


def test_the_co2_forecast_keeps_rising_and_keeps_its_season():
    forecast = preset("gp", "co2")["GP mean"][-200:]
    assert forecast[-12:].mean() > forecast[:12].mean() + 10
    assert 4 < np.ptp(forecast[-12:]) < 9
