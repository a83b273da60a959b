"""No setting, gesture or damaged link gives an exception or an empty figure."""

import os
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from dashboard.data.setting import Data
from dashboard.plot.pinned import with_pinned
from dashboard.runtime.render import Renderer
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Gesture
from dashboard.spec.scene import encode
from dashboard.spec.settings import settled
from dashboard.topics import PAGES
from tests.topics.helpers import PRESETS, drawn, random_settings

ROUNDS = int(os.environ.get("GAUSSLAB_SWEEP", 25))
REFUSALS = ("Fitting needs at least two points", "needs points at two or more x", "is too small for these data")


def quick(settings):
    """The same, with long jobs kept short."""
    short = {"iterations": 15} if hasattr(settings, "iterations") else {}
    if getattr(settings, "compare", False) and settings.view == "compare":
        short = {"steps": min(settings.steps, 15), "particles": 20}
    if hasattr(settings, "combine") and settings.data:
        short = {"fit": False}
    return replace(settings, **short, **({"timed": False} if hasattr(settings, "timed") else {}))


def draws_or_refuses(page, settings):
    if getattr(settings, "data", None) and not settings.data.rows:
        assert "Open it under Your data" in Renderer().frame(page, settings).problem
        return None
    try:
        return drawn(page, quick(settings))
    except ValueError as error:
        if not any(words in str(error) for words in REFUSALS):
            raise


@pytest.mark.parametrize(("path", "preset"), PRESETS)
def test_presets_are_valid_plotly_with_labelled_axes(path, preset):
    settings = PAGES[path].start(preset)
    assert settled(settings) == settings
    scene = drawn(PAGES[path], settings)
    for panel in with_pinned(scene, scene).panels:
        figure = go.Figure(panel.traces, panel.layout)
        assert all(axis.title.text or axis.visible is False for axis in (figure.layout.xaxis, figure.layout.yaxis))


@pytest.mark.parametrize("path", PAGES)
def test_random_settings_draw_and_survive_a_link(path):
    page, rng = PAGES[path], np.random.default_rng(0)
    for _ in range(ROUNDS):
        state = State(random_settings(page, rng), next(iter(page.presets)), random_settings(page, rng))
        reopened, notices = links.decode(page, links.split(links.write(page, state))[1])
        assert (reopened.settings, reopened.pinned, notices) == (state.settings, state.pinned, [])
        draws_or_refuses(page, state.settings)


@pytest.mark.parametrize(("path", "preset"), PRESETS)
def test_every_handle_changes_the_figure_within_the_controls(path, preset):
    page, rng = PAGES[path], np.random.default_rng(1)
    settings = quick(page.start(preset))
    scene = drawn(page, settings)
    assert scene.panels
    for panel in scene.panels:
        for handles in panel.handles:
            count, changed = len(np.atleast_1d(next(iter(handles.xy)))), []
            for index in sorted({0, count - 1} if count else ()):
                x, y = (rng.uniform(*sorted(panel.layout[side]["range"])) for side in ("xaxis", "yaxis"))
                after = page.study(settings).touch(settings, Gesture("drag", handles.name, index, x, y))
                assert links.decode(page, links.encode(page, State(after, preset)))[0].settings == after
                changed.append(after != settings and encode(drawn(page, after)))
            assert any(changed) or not count, handles.name


@pytest.mark.parametrize("path", PAGES)
def test_damaged_links_open_with_a_notice(path):
    page, rng = PAGES[path], np.random.default_rng(2)
    junk = ["", "nan", "-inf", "1e999", "-1e9", "1_2", "~", "9" * 5000, "<b>", "file.AAAA", "٣", "1_1~" * 500]
    for _ in range(ROUNDS):
        query = links.encode(page, State.of(page, str(rng.choice(list(page.presets)))))
        text = links.write(page, State.of(page))
        cut, notices = links.decode(page, links.split(text[: rng.integers(len(path) + 5, len(text))])[1])
        assert "cut short" in notices[0] and cut.settings == page.settings()
        for key in rng.choice(list(page.kinds), 3):
            query[key] = str(rng.choice(junk))
        draws_or_refuses(page, links.decode(page, query)[0].settings)


@pytest.mark.parametrize("path", PAGES)
def test_every_setting_can_be_reached(path):
    page = PAGES[path]
    listed = [(*study.controls, *sum(study.folded.values(), ())) for study in page.studies.values()]
    assert all(len(keys) == len(set(keys)) for keys in listed)
    by_preset_or_player = {"view", "step", "moment", "learned", "compare", "timed", "fit", "stopped"}
    missing = {key for key, kind in page.kinds.items() if not isinstance(kind, Data)} - set().union(*listed)
    assert missing <= by_preset_or_player
