"""Axes take in the result and every handle, and no gesture leaves a page without its figure."""

import os
from dataclasses import replace

import numpy as np
import pytest

from dashboard.plot.axes import reach
from dashboard.runtime.render import finished_result
from dashboard.shell.home_figure import PAGE as HOME
from dashboard.spec.page import Gesture
from dashboard.spec.settings import changed
from dashboard.topics import PAGES
from tests.pages.helpers import drawn, random_settings

ROUNDS = int(os.environ.get("GAUSSLAB_SWEEP", 25))
TESTED = {path: PAGES[path] for path in ("covariance", "norms", "conditioning", "gp", "beta", "gp-kalman")}
TESTED["home"] = HOME
# A random cloud, a line without end, and the tails of the log-likelihood, which fall by thousands.
MAY_LEAVE = {"Samples", "Mean of x₁ for each x₂", "Fit", "Complexity", "Their sum, the log-likelihood"}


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


def test_an_axis_moves_only_the_end_that_it_must_and_in_coarse_steps():
    assert reach((-5, 5), [-5, 4.9, np.nan], []) == (-5, 5)
    assert reach((-5, 5), 5.1) == reach((-5, 5), 7) == pytest.approx((-5, 5 * np.sqrt(2)))
    assert reach((0, 2), -14.5) == (-15, 2)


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


@pytest.mark.parametrize("p", [0.1, 0.2, 0.5, 2])
def test_the_radius_can_reach_the_norm_while_the_image_stays_large(p):
    page = PAGES["norms"]
    settings = replace(page.settings(), p=p, q=np.inf, a11=3.0, a12=3.0, a21=3.0, a22=3.0, reveal=True)
    norm = 6 * 2 ** (1 / p)  # of the image (6, 6) of a corner
    assert page.kinds["radius"].highest(settings) >= norm - 1e-9
    scene = scene_of(page, changed(settings, radius=norm))
    assert scene.notes[-1]["text"] == "Your r is right."
    assert scene.panels[0].layout["xaxis"]["range"][1] < 12


def test_a_dragged_column_keeps_its_direction_at_the_limit():
    page = PAGES["norms"]
    after = page.study(page.settings()).touch(page.settings(), Gesture("drag", "column1", 0, 5, -2.5))
    assert (after.a11, after.a21) == (3, -1.5)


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
