"""No setting, gesture or damaged link gives an exception or an empty figure."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard import explore
from dashboard.data.setting import Data
from dashboard.notebook.figure import as_figure
from dashboard.plot.pinned import with_pinned
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Gesture
from dashboard.spec.scene import encode
from dashboard.spec.settings import link_keys, settled
from dashboard.topics import PAGES
from tests.topics.helpers import PRESETS, ROUNDS, checked, drawn, quick, random_settings, view_of

REFUSALS = (
    "under Your data",
    "Fitting needs at least two points",
    "needs points at two or more x",
    "is too small for these data",
)


def draws_or_refuses(view):
    if not any(words in view.problem for words in REFUSALS):
        checked(view)


@pytest.mark.parametrize(("path", "preset"), PRESETS)
def test_presets_are_valid_plotly_with_labelled_axes(path, preset):
    view = explore(f"{path}?preset={preset}")
    assert view.settings == PAGES[path].start(preset)  # so no value of the preset is ruled out by another
    scene = checked(view)
    figure = as_figure(with_pinned(scene, scene))
    assert len(figure.data) >= sum(len(panel.traces) for panel in scene.panels) > 0
    for axis in (*figure.select_xaxes(), *figure.select_yaxes()):
        assert axis.title.text or axis.visible is False or figure.data[0].type == "surface"


@pytest.mark.parametrize("path", PAGES)
def test_random_settings_draw_and_survive_a_link(path):
    page, rng = PAGES[path], np.random.default_rng(0)
    for _ in range(ROUNDS):
        state = State(settled(quick(random_settings(page, rng))), next(iter(page.presets)), random_settings(page, rng))
        reopened, notices = links.decode(page, links.split(links.write(page, state))[1])
        assert (reopened.settings, reopened.pinned, notices) == (state.settings, state.pinned, [])
        draws_or_refuses(explore(links.write(page, replace(state, pinned=None))))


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
                changed.append(encode(drawn(page, after)) != encode(scene))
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
        for key in rng.choice(list(link_keys(page.settings).values()), 3):
            query[key] = str(rng.choice(junk))
        draws_or_refuses(view_of(path, quick(links.decode(page, query)[0].settings)))


@pytest.mark.parametrize("path", PAGES)
def test_every_setting_can_be_reached(path):
    page = PAGES[path]
    listed = [(*study.controls, *sum(study.folded.values(), ())) for study in page.studies.values()]
    assert all(len(keys) == len(set(keys)) for keys in listed)
    by_preset_or_player = {"view", "step", "moment", "learned", "compare", "timed", "fit", "stopped"}
    missing = {key for key, kind in page.kinds.items() if not isinstance(kind, Data)} - set().union(*listed)
    assert missing <= by_preset_or_player
