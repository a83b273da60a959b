"""Editing the points, on the three pages that have them."""

import numpy as np
import pytest

from dashboard import explore
from dashboard.spec.page import Gesture
from dashboard.topics.gp.points import FIVE
from tests.topics.helpers import checked, view_of
from tests.topics.test_axes import outside


def after(view, *gesture):
    return view.page.study(view.settings).touch(view.settings, Gesture(*gesture))


@pytest.mark.parametrize(
    "link",
    [
        "gp?preset=fitted",
        "gp?preset=kernels&fit=1",
        "gp?preset=prior&fit=1&step=0",
        "gp?preset=plane&fit=1",
        "beta?preset=jump",
        "beta?preset=constant&standardize=1",
        "gp-kalman?preset=filter",
    ],
)
def test_points_can_be_removed_to_the_last_and_added_again(link):
    view = explore(link)
    page, settings = view.page, view.settings
    key = "plane" if "plane" in link else "points"
    removals = [Gesture("remove", key)] * (len(getattr(settings, key)) - page.kinds[key].fewest)
    additions = [Gesture("add", key, 0, x, y) for x, y in ((1, 0), (1, 0), (1, 2), (2, 2))]
    for gesture in removals + additions:
        settings = page.study(settings).touch(settings, gesture)
        view = view_of(page.path, settings)
        scene = checked(view)
        panel = next(panel for panel in scene.panels if any(handles.editable for handles in panel.handles))
        assert np.ptp(panel.layout["yaxis"]["range"]) > 1 and not outside(view)
    assert len(getattr(settings, key)) == page.kinds[key].fewest + 4


def test_an_edit_during_play_leaves_the_later_points_unobserved():
    view = explore("gp", step=3)  # two points are observed
    added, removed = after(view, "add", "points", 0, 1, 7), after(view, "remove", "points", 0)
    assert (added.points, added.step) == ((*FIVE[:2], (1, 7), *FIVE[2:]), 4)
    assert (removed.points, removed.step) == (FIVE[1:], 2)


def test_the_players_last_frame_follows_points_that_are_added_later():
    view = explore("gp")
    assert [after(view, "seek", "", frame).step for frame in (1, 5, 6)] == [1, 5, 0]
