"""What follows from a change on tracking."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime.render import finished_result
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.topics import PAGES
from dashboard.topics.learning.page import to_tracking
from dashboard.topics.tracking.simulation import measured_points
from tests.topics.helpers import drawn, numbers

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
    def player(self):
        return drawn(self.page, self.settings).player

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
        return measured_points(visit.settings, finished_result(TRACKING, visit.settings).xs)[9]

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
    assert replace(visit.settings, motion="damped") == visit.set(motion="damped").settings


def test_the_200_runs_have_the_outlier():
    clean = replace(TRACKING.start("linear"), view="compare", compare=True, methods=("filter",), steps=20)
    dirty = replace(clean, outliers=((10, 100, 0),))
    before, after = (numbers("tracking", each)["filter RMSE"] for each in (clean, dirty))
    gain = numbers("tracking", replace(clean, view="step", moment=30))["gain"][0, 0]
    assert after[:9] == pytest.approx(before[:9]) and after[9] == pytest.approx(100 * gain, rel=0.01)
    assert "Every run has your outlier." in drawn(TRACKING, dirty).notes[-1]["text"]


def test_the_200_runs_wait_to_be_asked_after_a_change_in_another_view():
    visit = Visit("tracking?preset=compare").set(view="run").gesture("drag", 9, target="measurement", x=-6, y=8)
    assert not visit.set(view="compare").settings.compare


@pytest.mark.parametrize("key", ["guess", "nile"])
def test_reset_keeps_a_learned_model(key):
    source = replace(PAGES["learning"].start(key), iterations=3)
    preset, changes = to_tracking(source, finished_result(PAGES["learning"], source))
    sent, visit = replace(TRACKING.start(preset), **changes), Visit("tracking")
    visit.viewer.open(TRACKING, State(sent, preset))
    visit.set(noise_factor=3.0).viewer.reset(TRACKING)
    assert visit.settings == sent
