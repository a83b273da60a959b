"""On release, the axes take in the result and every handle."""

import os
from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from tests.topics.helpers import random_settings

ROUNDS = int(os.environ.get("GAUSSLAB_SWEEP", 25))


TESTED = {path: PAGES[path] for path in ("covariance", "norms", "conditioning", "gp", "beta", "gp-kalman")}


MAY_LEAVE = {"Samples", "Mean of x₁ for each x₂", "Data fit", "Complexity", "Their sum, the log-likelihood"}


def scene_of(page, settings):
    return page.study(settings).draw(settings, finished_result(page, settings))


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
    ("path", "changes"),
    [
        ("gp", {"beta": 9.0, "noise": 0.00045}),
        ("gp", {"view": "matrix", "probe1": -9.0}),
        ("conditioning", {"s2": 0.24}),
        ("norms", {"p": 0.2, "reveal": True}),
        ("norms", {"q": np.inf, "a11": 3.0, "a12": 3.0}),
    ],
)
def test_results_far_from_the_presets_are_in_view(path, changes):
    assert not outside(scene_of(PAGES[path], replace(PAGES[path].settings(), **changes)))


@pytest.mark.parametrize("name", TESTED)
def test_random_settings_are_in_view(name):
    page, rng = TESTED[name], np.random.default_rng(3)
    for _ in range(ROUNDS):
        settings = random_settings(page, rng)
        if name == "home":
            settings = replace(settings, track=page.settings().track)  # no gesture adds a measurement
        if name == "gp" and settings.data:
            settings = replace(settings, fit=False)  # takes seconds
        try:
            scene = scene_of(page, settings)
        except ValueError as error:
            assert "is too small for these data" in str(error)
        else:
            assert not outside(scene), settings
