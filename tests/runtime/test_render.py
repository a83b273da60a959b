"""A result is computed once for its figure, its equations and its exports, and few are kept."""

import gc
import threading
import weakref
from dataclasses import replace

import pandas as pd
import pytest

from dashboard import explore
from dashboard.runtime import caches, render
from dashboard.runtime.render import Renderer
from dashboard.spec.page import Page, Preset, Slow, Study
from dashboard.spec.scene import Panel, Scene
from dashboard.topics import PAGES

Settings = PAGES["covariance"].settings
FILE = explore("covariance", data=pd.DataFrame({"a": [1, 2, 4], "b": [1, 3, 2]})).settings.data
PUBLIC, PRIVATE = Settings(), Settings(data=FILE)


class Result:
    """Unlike a tuple, it can be followed by a weak reference."""

    def __init__(self, settings, prepared):
        self.text = f"{settings.rho} {prepared}"


def counting_page(slow=None):
    """A page, and a list that gains the settings of each result that it computes."""
    computed = []

    def compute(settings, prepared=None):
        computed.append(settings)
        return Result(settings, prepared)

    def draw(settings, result):
        return Scene([Panel("main", [], {"name": result.text})], summary=result.text)

    study = Study(compute, draw, None, None, (), slow=slow)
    return Page("counting", "", Settings, {"": Preset("", "", {})}, {"shape": study}), computed


@pytest.fixture(autouse=True)
def empty_caches(monkeypatch):
    monkeypatch.setattr(render, "_scenes", caches.Recent(caches.SCENES))
    monkeypatch.setattr(render, "_results", caches.Results())


@pytest.mark.parametrize("slow", [None, Slow(lambda settings, progress: "fit", ("data",), "")], ids=["quick", "slow"])
@pytest.mark.parametrize("settings", [PUBLIC, PRIVATE], ids=["public", "private"])
def test_figure_equations_exports_and_pin_share_one_result(settings, slow, monkeypatch):
    monkeypatch.setattr(render, "PATIENCE", 30)
    (page, computed), renderer = counting_page(slow), Renderer()
    scene = renderer.frame(page, settings).scene
    assert renderer.result(page, settings) is renderer.result(page, settings)
    assert renderer.result(page, settings).text in scene
    assert "Pinned" in renderer.frame(page, settings, pinned=settings).scene
    moved = replace(settings, rho=0.25)
    renderer.frame(page, moved, pinned=settings)
    assert renderer.result(page, moved).text.startswith("0.25")
    assert computed == [settings, moved]


def test_a_class_that_arrives_together_shares_one_result_and_one_scene(monkeypatch):
    (page, computed), encoded = counting_page(), []
    monkeypatch.setattr(render, "encode", lambda scene: encoded.append(scene) or "{}")
    renderers = [Renderer() for _ in range(20)]
    threads = [threading.Thread(target=renderer.frame, args=(page, PUBLIC)) for renderer in renderers]
    with render.drawing():  # so that all wait for their turn
        for thread in threads:
            thread.start()
    for thread in threads:
        thread.join()
    assert len({id(renderer.result(page, PUBLIC)) for renderer in renderers}) == len(computed) == len(encoded) == 1


def test_the_worker_is_passed_over_only_while_results_are_read(monkeypatch):
    (page, computed), renderer, sent = counting_page(), Renderer(), []
    monkeypatch.setattr(render.WORKER, "scene", lambda path, settings: sent.append(settings.rho) or "{}")
    for rho, equations_are_open in [(0.1, True), (0.2, True), (0.3, False), (0.4, False)]:
        renderer.frame(page, replace(PUBLIC, rho=rho))
        if equations_are_open:
            renderer.result(page, replace(PUBLIC, rho=rho))
    assert sent == [0.1, 0.4] and [settings.rho for settings in computed] == [0.1, 0.2, 0.3]


def test_equations_follow_the_figure_of_a_running_job_and_then_its_end(monkeypatch):
    monkeypatch.setattr(render, "PATIENCE", 0.01)
    may_end = threading.Event()

    def prepare(settings, progress):
        progress(0.5, "half")
        may_end.wait(30)
        return "whole"

    (page, computed), renderer = counting_page(Slow(prepare, (), "")), Renderer()
    while "half" not in renderer.frame(page, PRIVATE).scene:
        pass
    assert renderer.result(page, PRIVATE).text.endswith("half") and len(computed) == 1
    may_end.set()
    renderer.watcher.job.done.wait(30)
    assert renderer.result(page, PRIVATE).text.endswith("whole")
    assert "whole" in renderer.frame(page, PRIVATE).scene and len(computed) == 2


def test_a_result_from_a_file_is_its_viewers_alone_and_goes_with_them():
    (page, _), owner, other = counting_page(), Renderer(), Renderer()
    result = weakref.ref(owner.result(page, PRIVATE))
    assert result() is not None and other.result(page, PRIVATE) is not result()
    del owner
    gc.collect()
    assert result() is None


def test_few_results_are_kept_however_many_viewers_there_are(monkeypatch):
    monkeypatch.setattr(caches, "ROWS", 2 * FILE.rows)
    page, _ = counting_page()
    renderers = [Renderer() for _ in range(200)]
    for settings, limit in [(PUBLIC, caches.RESULTS), (PRIVATE, 2)]:
        results = [weakref.ref(each.result(page, replace(settings, rho=i / 200))) for i, each in enumerate(renderers)]
        assert [result() is not None for result in results] == [False] * (200 - limit) + [True] * limit
