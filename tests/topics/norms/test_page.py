"""The norms page."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime.render import finished_result
from dashboard.spec.page import Gesture
from dashboard.spec.settings import changed
from dashboard.topics import PAGES


def scene_of(page, settings):
    return page.study(settings).draw(settings, finished_result(page, settings))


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
