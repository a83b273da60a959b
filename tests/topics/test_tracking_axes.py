"""On the tracking pages, the axes take in the results and every handle, at any settings."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from tests.topics.helpers import random_settings
from tests.topics.test_every_page import ROUNDS, quick

PATHS = ("tracking", "sigma-points", "mixtures", "messages", "learning")
UNBOUNDED = ("Measurement, 95%", "Linearised likelihood, 95%")  # along what the sensor does not measure


def is_result(trace):
    """Curves, bands and markers. Not guides, labels, or the small dots of a random sample."""
    if trace["type"] != "scatter" or trace["name"] in UNBOUNDED:
        return False
    if trace["mode"] == "markers":
        return np.max(trace["marker"]["size"]) > 3
    return trace["mode"] == "none" or trace.get("meta", {}).get("is_result", False)


def outside(page, settings):
    """The results and handles that leave their axes."""
    found = []
    for panel in page.study(settings).draw(settings, finished_result(page, settings)).panels:
        traces = filter(is_result, panel.traces)
        if page.path == "tracking" and settings.data:  # a band never shrinks a record to a line
            traces = [trace for trace in traces if trace["mode"] != "none"]
        marks = [(trace["name"], (trace["x"], trace["y"])) for trace in traces]
        for name, xy in marks + [(handles.name, handles.xy) for handles in panel.handles]:
            points = np.column_stack([np.ravel(values) for values in xy])
            points = points[(abs(points) < 1e30).all(1)]  # the rest is missing or has diverged, and is not drawn
            for side, values in zip(("xaxis", "yaxis"), points.T):
                low, high = sorted(panel.layout[side]["range"])
                slack = 1e-6 * (high - low)
                if ((values < low - slack) | (values > high + slack)).any():
                    found.append((panel.name, name, side))
    return found


@pytest.mark.parametrize("path", PATHS)
def test_random_settings_stay_in_view(path):
    page, rng = PAGES[path], np.random.default_rng(5)
    for _ in range(ROUNDS):
        settings = quick(random_settings(page, rng))
        assert not outside(page, settings), settings


def test_a_gaussian_near_the_camera_stays_in_view():
    page = PAGES["sigma-points"]
    assert not outside(page, replace(page.start("perspective"), mean2=-0.3))
