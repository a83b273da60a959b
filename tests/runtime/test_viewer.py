"""Gestures, previews and shared scenes."""

from dataclasses import replace

import pytest

from dashboard.runtime.viewer import Viewer
from dashboard.topics import PAGES


def test_a_preview_changes_nothing_and_a_late_frame_is_ignored():
    viewer, page = Viewer(), PAGES["covariance"]
    message = {"kind": "slide", "target": "rho", "x": 5, "revision": 0}
    assert viewer.preview(page, message).scene != viewer.renderer.frame(page, page.settings()).scene
    assert viewer.shown(page) == page.settings()
    viewer.gesture(page, message | {"final": True})
    viewer.gesture(page, message | {"x": -0.5})
    assert viewer.shown(page).rho == 0.99


@pytest.mark.parametrize(
    "junk", [{"x": "a"}, {"x": float("nan")}, {"index": 99}, {"index": -1}, {"x": []}, {"x": 10**400}]
)
def test_a_senseless_message_changes_nothing(junk):
    viewer, page = Viewer(), PAGES["gp"]
    viewer.gesture(page, {"kind": "drag", "target": "points", "final": True} | junk)
    assert viewer.shown(page) == page.settings()


def test_viewers_of_one_pinned_link_share_its_scene():
    page = PAGES["covariance"]
    now, pinned = replace(page.settings(), rho=0.11), replace(page.settings(), rho=-0.77)
    first, second, other = (Viewer().renderer.frame(page, now, pin).scene for pin in (pinned, pinned, now))
    assert first is second and "0.77" in first and "0.77" not in other
    assert "Pinned" not in Viewer().renderer.frame(page, now).scene


def test_a_bundled_record_stays_on_its_own_page():
    viewer, page = Viewer(), PAGES["gp"]
    viewer.commit(page, page.start("co2"))
    viewer.commit(PAGES["beta"], replace(viewer.state(PAGES["beta"]).settings, noise=0.5))
    assert viewer.state(PAGES["beta"]).settings.data is None and viewer.state(page).settings == page.start("co2")
