"""On release, the axes take in the results and every handle, at any settings."""

import numpy as np
import pytest

from dashboard import explore
from dashboard.topics import PAGES, SECTIONS
from tests.topics.helpers import ROUNDS, quick, random_settings, view_of

MAY_LEAVE = {"Samples", "Mean of x₁ for each x₂", "Data fit", "Complexity", "Their sum, the log-likelihood"}
UNBOUNDED = ("Measurement, 95%", "Linearised likelihood, 95%")  # along what the sensor does not measure


def is_result(trace):
    """Curves, bands and markers. Not guides, labels, or the small dots of a random sample."""
    if trace["type"] != "scatter" or trace["name"] in UNBOUNDED:
        return False
    if trace["mode"] == "markers":
        return np.max(trace["marker"]["size"]) > 3
    return trace["mode"] == "none" or trace.get("meta", {}).get("is_result", False)


def traces_to_show(view, panel):
    """The traces that the panel's axes must take in."""
    if view.page.path in SECTIONS["Tracking"]:
        traces = list(filter(is_result, panel.traces))
        if view.page.path == "tracking" and view.settings.data:  # a band never shrinks a record to a line
            return [trace for trace in traces if trace["mode"] != "none"]
        return traces
    is_close_up = panel.name == "main" and any(other.name == "whole" for other in view.scene.panels)
    traces = panel.traces[:1] if is_close_up else panel.traces
    return [trace for trace in traces if trace.get("name") not in MAY_LEAVE and trace.get("cliponaxis", True)]


def outside(view):
    """The panel, the name and the axis of each trace or group of handles that leaves its axes."""
    found = []
    for panel in view.scene.panels:
        marks = [(trace.get("name"), (trace["x"], trace["y"])) for trace in traces_to_show(view, panel)]
        for name, xy in marks + [(handles.name, handles.xy) for handles in panel.handles]:
            x, y = map(np.ravel, xy)
            if len(x) == len(y):  # a point that is missing or has diverged is not drawn
                is_drawn = (abs(x) < 1e30) & (abs(y) < 1e30)
                x, y = x[is_drawn], y[is_drawn]
            for side, values in (("xaxis", x), ("yaxis", y)):
                low, high = sorted(panel.layout.get("scene", panel.layout)[side]["range"])
                slack = 0.002 * (high - low)  # about a pixel
                if ((values < low - slack) | (values > high + slack)).any():
                    found.append((panel.name, name, side))
    return found


@pytest.mark.parametrize(
    "link",
    [
        "gp?beta=9&noise=0.00045",
        "gp?view=matrix&probe1=-9",
        "conditioning?s2=0.24",
        "norms?p=0.2&reveal=1",
        "norms?q=inf&a11=3&a12=3",
        "sigma-points?preset=perspective&mean2=-0.3",
    ],
)
def test_results_far_from_the_presets_are_in_view(link):
    view = explore(link)
    assert not any("ignored" in warning.lower() for warning in view.warnings)
    assert not outside(view)


@pytest.mark.parametrize("path", PAGES)
def test_random_settings_are_in_view(path):
    rng = np.random.default_rng(5 if path in SECTIONS["Tracking"] else 3)
    for _ in range(ROUNDS):
        view = view_of(path, quick(random_settings(PAGES[path], rng)))
        if "is too small for these data" not in view.problem:
            assert not outside(view), view.link
