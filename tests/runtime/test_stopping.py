"""Stop ends a job's work, and EM goes on from where it stopped."""

import time
from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime import jobs
from dashboard.runtime.render import Renderer
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.spec.scene import encode
from dashboard.topics import PAGES
from dashboard.topics.learning.compute import em_steps
from tests.topics.helpers import drawn

LEARNING = PAGES["learning"]


def ignore(share, partial=None):
    pass


def endless(settings, progress):
    while True:
        progress(0.5)
        time.sleep(0.002)


def with_endless_runs():
    """The tracking page, with a comparison that only Stop can end."""
    page = PAGES["tracking"]
    study = replace(page.studies["compare"], slow=replace(page.studies["compare"].slow, prepare=endless))
    return replace(page, studies={**page.studies, "compare": study})


def show(viewer, page):
    return viewer.renderer.frame(page, viewer.state(page).settings, viewer.state(page).pinned)


@pytest.mark.parametrize("way", ["stop_job", "undo"])
def test_going_back_to_a_cached_figure_ends_the_job(way):
    page, viewer = with_endless_runs(), Viewer()
    viewer.set(page, "view", "compare")
    show(viewer, page)
    viewer.set(page, "compare", True)
    assert show(viewer, page).progress is not None
    job = viewer.renderer.watcher.job
    getattr(viewer, way)(page)
    assert show(viewer, page).progress is None and job.done.wait(10)


def test_stop_ends_the_job_of_a_pinned_figure():
    page, viewer = with_endless_runs(), Viewer()
    viewer.open(page, links.State(page.start("radar"), "radar", page.start("compare")))
    assert show(viewer, page).progress is not None
    job = viewer.renderer._pin_watcher.job
    viewer.stop_job(page)
    assert job.done.wait(10) and show(viewer, page).progress is None


def test_a_reloaded_tab_does_not_keep_a_stopped_job_going(monkeypatch):
    monkeypatch.setattr(jobs, "GRACE", 0.05)
    gone, present = jobs.Watcher(), jobs.Watcher()
    for watcher in (gone, present):
        job = watcher.watch("reloaded", lambda progress: endless(None, progress), keep=False)
    present.leave()
    assert job.done.wait(10)


def test_stopped_em_keeps_its_limit_travels_in_a_link_and_goes_on():
    viewer = Viewer()
    viewer.open(LEARNING, links.decode(LEARNING, {"preset": "eight", "system": "spiral", "iterations": "2000"})[0])
    while show(viewer, LEARNING) and len(viewer.renderer.watcher.job.result or ()) < 10:
        pass
    viewer.stop_job(LEARNING)
    state, frame = viewer.state(LEARNING), show(viewer, LEARNING)
    reopened = links.decode(LEARNING, links.encode(LEARNING, state))[0].settings
    assert reopened.iterations == 2000 and f"Stopped at iteration {reopened.stopped}," in frame.scene
    assert frame.scene == encode(drawn(LEARNING, reopened))
    assert viewer.renderer.last_step(LEARNING, reopened, "iteration") == reopened.stopped

    first = viewer.renderer.watcher.job.result[0]
    viewer.set(LEARNING, "iteration", 3.0)
    viewer.set(LEARNING, "stopped", 0)
    while show(viewer, LEARNING) and len(steps := viewer.renderer.watcher.job.result or ()) <= reopened.stopped + 1:
        pass
    viewer.renderer.watcher.leave()
    assert steps[0] is first and viewer.state(LEARNING).settings.iteration == np.inf


@pytest.mark.parametrize(
    "changes",
    [{"learn": ("measurement.cov",)}, {"iterations": 12}, {"length": 10, "missing": 0.6, "seed": 3, "iterations": 150}],
    ids=["converges", "meets the limit", "is degenerate"],
)
def test_em_that_goes_on_ends_as_if_it_had_never_stopped(changes):
    settings = replace(LEARNING.start("eight"), sequences=1, **{"iterations": 60} | changes)
    whole = em_steps(settings, ignore)
    for stop in (1, len(whole) // 2, len(whole) - 2):
        resumed = em_steps(settings, ignore, whole[: stop + 1])
        assert [(step.log_likelihood, step.converged) for step in resumed] == [
            (step.log_likelihood, step.converged) for step in whole
        ]


def test_the_iteration_slider_ends_where_em_does():
    renderer, settings = Renderer(), replace(LEARNING.start("guess"), learn=("measurement.cov",))
    while renderer.frame(LEARNING, settings).progress is not None:
        pass
    end = renderer.last_step(LEARNING, settings, "iteration")
    assert LEARNING.kinds["iteration"].including(500, end)[-1] == drawn(LEARNING, settings).player.frames - 1 < 300
    assert renderer.last_step(LEARNING, replace(settings, fit=False), "iteration") == 0
