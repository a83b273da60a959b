"""The layers, the command, the jobs and the viewer."""

import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

import dashboard
from dashboard import cli
from dashboard.runtime import jobs
from dashboard.runtime.viewer import Viewer
from dashboard.shell.share import is_local
from dashboard.spec.text import as_markdown, as_text
from dashboard.topics import PAGES

ROOT = Path(dashboard.__file__).parents[1]


def test_the_pages_load_without_the_heavy_libraries():
    code = "import sys, dashboard.topics; print({'streamlit', 'pandas', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_the_command_listens_locally_unless_asked():
    assert cli.parse(["--server.port", "9"]) == (["--server.port", "9"], None)
    assert cli.parse(["--room", "10.1.2.3"]) == (["--server.address=0.0.0.0", "--browser.serverAddress=10.1.2.3"], None)
    assert all(map(is_local, ["http://localhost:1/", "http://127.0.0.2/", "http://[::1]/", "http://0.0.0.0/"]))
    assert not any(map(is_local, ["http://10.1.2.3:1/", "https://example.org/"]))


def test_users_text_is_never_markup():
    assert as_markdown("No “![a](b) `c`” *here*") == r"No `![a](b) 'c'` \*here\*"
    assert as_text("![a](b) $x$").replace("\u2060", "") == r"\!\[a\]\(b\) \$x\$"


def test_viewers_share_one_job_and_it_ends_when_they_leave():
    starts, first, second = [], jobs.Watcher(), jobs.Watcher()

    def endless(progress):
        starts.append(threading.get_ident())
        while True:
            progress(0.5, "so far")
            time.sleep(0.002)

    job = first.watch("endless", endless, keep=False)
    assert second.watch("endless", endless, keep=False) is job
    first.leave()
    assert not job.wait(0.4) and job.result == "so far"
    second.leave()
    assert job.wait(10) and len(starts) == 1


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
