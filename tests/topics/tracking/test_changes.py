"""What follows from a viewer's changes and gestures on the tracking page, one after another."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard import explore
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.topics import PAGES

TRACKING = PAGES["tracking"]


class Visit:
    """A viewer on one page, opened from a link."""

    def __init__(self, link):
        path, query = links.split(link)
        self.page, self.viewer = PAGES[path], Viewer()
        state, self.notices = links.decode(self.page, query)
        self.viewer.follow(self.page, state, self.notices)

    @property
    def settings(self):
        return self.viewer.state(self.page).settings

    @property
    def scene(self):
        return explore(links.write(self.page, self.viewer.state(self.page))).scene

    @property
    def player(self):
        return self.scene.player

    def set(self, **changes):
        for key, value in changes.items():
            self.viewer.set(self.page, key, value)
        return self

    def gesture(self, kind, index, **more):
        self.viewer.gesture(self.page, {"kind": kind, "index": index, "final": True, **more})
        return self


@pytest.mark.parametrize("frame", [43, 78], ids=["forwards", "backwards"])
def test_the_run_and_the_close_up_show_one_step(frame):
    visit = Visit("tracking").gesture("seek", frame)
    assert visit.set(view="step").player.label == "Step 43: predict"
    assert visit.set(view="run").player.frame == frame
    assert visit.set(view="step").gesture("seek", 3 * 50).player.label == "Step 50: update"
    assert visit.set(view="run").player.frame == {43: 50, 78: 71}[frame]
    assert visit.set(view="compare").set(view="step").player.label == "Step 50: update"


def test_a_link_with_two_steps_keeps_its_figure_and_then_its_step():
    run, close = (Visit(f"tracking?view={view}&step=43&moment=20") for view in ("run", "step"))
    assert (run.player.frame, close.player.label) == (43, "Step 7: measure")
    assert (run.set(view="step").player.label, close.set(view="run").player.frame) == ("Step 43: predict", 7)


def test_a_look_at_the_close_up_leaves_the_whole_run_whole():
    assert Visit("tracking").set(view="step").set(view="run").player.frame == 0


def test_the_step_outlasts_a_change_of_length_or_of_methods():
    assert Visit("tracking?step=78").set(steps=100).player.frame == 201 - 43
    assert Visit("tracking?step=78").set(methods=["filter"]).player.frame == 43
    assert Visit("tracking?step=43").set(steps=20).set(view="step").player.label == "Step 20: predict"


def test_an_outlier_stays_where_it_was_put_when_the_sensor_changes():
    def place(visit):
        (dots,) = [trace for trace in visit.scene.panels[0].traces if trace["name"] == "Measurements"]
        return np.array([dots["x"][9], dots["y"][9]])

    visit = Visit("tracking?sensor=position").gesture("drag", 9, target="measurement", x=-6, y=8)
    for sensor in ("range_bearing", "position"):
        assert place(visit.set(sensor=sensor)) == pytest.approx([-6, 8], abs=0.01)
    direction = place(visit.set(sensor="bearing"))
    assert direction / np.linalg.norm(direction) == pytest.approx([-0.6, 0.8], abs=0.01)


@pytest.mark.parametrize("motion", ["pendulum", "pedestrian"])
def test_another_kind_of_motion_brings_its_noise_and_keeps_an_outlier_in_proportion(motion):
    settings = Visit("tracking?preset=linear&outliers=10_6_0").set(motion=motion).settings
    assert (settings.noise, settings.process) == (TRACKING.start(motion).noise, TRACKING.start(motion).process)
    assert settings.outliers == ((10, pytest.approx(4 * settings.noise), 0),)


def test_a_motion_in_the_same_unit_changes_nothing_else():
    visit = Visit("tracking?preset=linear&outliers=10_6_0")
    expected = replace(visit.settings, motion="damped")
    assert visit.set(motion="damped").settings == expected


@pytest.mark.parametrize(
    ("handle", "x", "expected"), [(0, 9.6, (10, 27)), (0, 50, (36, 1)), (1, 44.4, (24, 21)), (1, 3, (24, 1))]
)
def test_one_end_of_the_occlusion_is_dragged_and_the_other_stays(handle, x, expected):
    settings = Visit("tracking?preset=occlusion").gesture("drag", handle, target="gap", x=x, y=0).settings
    assert (settings.gap_start, settings.gap_length) == expected


def test_the_200_runs_wait_to_be_asked_after_a_change_in_another_view():
    visit = Visit("tracking?preset=compare").set(view="run").gesture("drag", 9, target="measurement", x=-6, y=8)
    assert not visit.set(view="compare").settings.compare


@pytest.mark.parametrize("key", ["guess", "nile"])
def test_reset_keeps_a_learned_model(key):
    learning = explore("learning", preset=key, iterations=10)
    preset, changes = learning.page.handoff.changes(learning.settings, learning.result)
    sent, visit = replace(TRACKING.start(preset), **changes), Visit("tracking")
    visit.viewer.open(TRACKING, State(sent, preset))
    visit.set(noise_factor=3.0).viewer.reset(TRACKING)
    assert visit.settings == sent
