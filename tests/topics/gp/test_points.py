"""Editing the points."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.spec.page import Gesture
from dashboard.topics import PAGES
from tests.topics.helpers import drawn

TESTED = {path: PAGES[path] for path in ("covariance", "norms", "conditioning", "gp", "beta", "gp-kalman")}


MAY_LEAVE = {"Samples", "Mean of x₁ for each x₂", "Data fit", "Complexity", "Their sum, the log-likelihood"}


def outside(scene):
    """The panel and the name of each trace or group of handles that leaves its axes."""
    found = []
    for panel in scene.panels:
        marks = [(handles.name, *handles.xy) for handles in panel.handles]
        close_up = panel.name == "main" and any(other.name == "whole" for other in scene.panels)
        for trace in panel.traces[:1] if close_up else panel.traces:
            home_samples = trace.get("mode") == "markers" and not scene.notes
            if trace.get("name") not in MAY_LEAVE and trace.get("cliponaxis", True) and not home_samples:
                marks.append((trace.get("name"), trace["x"], trace["y"]))
        for name, *xy in marks:
            for side, values in zip(("xaxis", "yaxis"), xy):
                low, high = sorted(panel.layout.get("scene", panel.layout)[side]["range"])
                if (abs(np.asarray(values) - (low + high) / 2) > 0.502 * (high - low)).any():
                    found.append((panel.name, name, side))
    return found


@pytest.mark.parametrize(
    ("path", "preset", "changes"),
    [
        ("gp", "fitted", {}),
        ("gp", "kernels", {"fit": True}),
        ("gp", "prior", {"fit": True, "step": 0}),
        ("gp", "plane", {"fit": True}),
        ("beta", "jump", {}),
        ("beta", "constant", {"standardize": True}),
        ("gp-kalman", "filter", {}),
    ],
)
def test_points_can_be_removed_to_the_last_and_added_again(path, preset, changes):
    page = PAGES[path]
    settings = replace(page.start(preset), **changes)
    key = "plane" if preset == "plane" else "points"
    removals = [Gesture("remove", key)] * (len(getattr(settings, key)) - page.kinds[key].fewest)
    additions = [Gesture("add", key, 0, x, y) for x, y in ((1, 0), (1, 0), (1, 2), (2, 2))]
    for gesture in removals + additions:
        settings = page.study(settings).touch(settings, gesture)
        scene = drawn(page, settings)
        panel = next(panel for panel in scene.panels if any(handles.editable for handles in panel.handles))
        assert np.ptp(panel.layout["yaxis"]["range"]) > 1 and not outside(scene)
