"""A drag that meets a limit stops there, and keeps its direction."""

from dataclasses import replace

import numpy as np
import pytest

from core import covariance_2d
from dashboard.plot.marks import RADIUS_95
from dashboard.shell.home_figure import PAGE as HOME
from dashboard.spec.page import Gesture
from dashboard.topics import PAGES

SHAPES = [
    (PAGES["covariance"], "correlated", "shape", "mean1 mean2 s1 s2 rho", 2),
    (PAGES["conditioning"], "slice", "shape", "mean1 mean2 s1 s2 rho", RADIUS_95),
    (PAGES["conditioning"], "product", "likelihood", "x1 x2 noise1 noise2 noise_rho", RADIUS_95),
    (PAGES["sigma-points"], next(iter(PAGES["sigma-points"].presets)), "shape", "mean1 mean2 s1 s2 rho", RADIUS_95),
    (HOME, "home", "shape", "mean1 mean2 s1 s2 rho", RADIUS_95),
]


def dragged(page, settings, *gesture):
    return page.study(settings).touch(settings, Gesture("drag", *gesture))


@pytest.mark.parametrize(("page", "preset", "target", "keys", "radius"), SHAPES)
def test_an_axis_points_at_the_pointer_wherever_that_is(page, preset, target, keys, radius):
    rng, settings = np.random.default_rng(0), page.start(preset)
    for _ in range(300):
        angle, distance = rng.uniform(0, 2 * np.pi), 10 ** rng.uniform(-2, 1.3)
        along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        mean = [getattr(settings, key) for key in keys.split()[:2]]
        settings = dragged(page, settings, target, int(rng.integers(1, 5)), *(mean + distance * radius * along))
        s1, s2, rho = (getattr(settings, key) for key in keys.split()[2:])
        # An eigenvector has along·Σ·across = 0, up to what the sliders' steps of 0.01 do to Σ.
        assert abs(along @ covariance_2d(s1, s2, rho) @ across) < 0.005 * (s1 + s2 + s1 * s2) + 1e-4


def test_past_the_limit_nothing_more_changes():
    page = PAGES["covariance"]
    start = replace(page.settings(), s1=1.0, s2=0.5, rho=0.0)
    near, far = (dragged(page, start, "shape", 1, 2 * step, step) for step in (2.5, 9))
    assert near == far and far.s1 == 2
    assert np.sqrt(np.linalg.eigvalsh(covariance_2d(far.s1, far.s2, far.rho))[0]) == pytest.approx(0.5, abs=0.01)


def test_a_thin_ellipse_stops_at_the_limit_of_rho():
    page = PAGES["covariance"]
    start = replace(page.settings(), s1=1.0, s2=1.0, rho=0.9)
    after = dragged(page, start, "shape", 2, -0.001, 0.001)
    assert after.rho == 0.99
    assert np.linalg.eigvalsh(covariance_2d(after.s1, after.s2, after.rho))[1] == pytest.approx(1.9, abs=0.02)
