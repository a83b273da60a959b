"""The second process, which computes a crowd's figures."""

import os
import time
from dataclasses import replace

import pytest

from dashboard.runtime import render, viewer
from dashboard.runtime.worker import Worker
from dashboard.spec.scene import encode
from dashboard.topics import PAGES
from tests.topics.helpers import PRESETS


@pytest.fixture
def worker(monkeypatch):
    """One that a crowd has started."""
    worker = Worker()
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(viewer, "CROWD", 1)
    for module in (render, viewer):
        monkeypatch.setattr(module, "WORKER", worker)
    viewer.Viewer()
    for _ in range(1200):
        if process := worker.process:
            break
        time.sleep(0.05)
    yield worker
    process.kill()
    process.wait()


def here(page, settings):
    study = page.study(settings)
    return encode(study.draw(settings, study.result(settings)))


def test_it_draws_what_the_server_would_and_ends_with_the_server(worker):
    for path, preset in PRESETS:
        page, settings = PAGES[path], PAGES[path].start(preset)
        if not ((slow := page.study(settings).slow) and slow.wanted(settings)):
            assert worker.scene(path, settings) == here(page, settings), preset
    worker.process.stdin.close()
    assert worker.process.wait(30) == 0


def test_viewers_get_its_refusals_and_never_notice_its_end(worker):
    page, renderer = PAGES["covariance"], render.Renderer()
    assert "not positive semi-definite" in renderer.frame(page, replace(page.settings(), rho=2)).problem
    assert worker.scene(page.path, page.settings())
    worker.process.kill()
    worker.process.wait()
    settings = replace(page.settings(), rho=0.123)
    assert renderer.frame(page, settings).scene == here(page, settings) and worker.process is None
