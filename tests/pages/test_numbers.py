"""What the pages compute, against published values; and that links, scripts and lectures keep it."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dashboard.data.export import as_csv
from dashboard.lectures.file import SHIPPED, Lecture, shipped
from dashboard.runtime.render import finished_result
from dashboard.runtime.script import as_script
from dashboard.spec import links
from dashboard.topics import PAGES
from dashboard.topics.learning.page import to_tracking
from tests.pages.answers import NUMBERS
from tests.pages.helpers import PRESETS, drawn, numbers

STORED = Path(__file__).with_name("stored")


def preset(path, key, **changes):
    return numbers(path, replace(PAGES[path].start(key), **changes))


def test_the_five_points_give_the_published_table():
    table = preset("gp", "kernels")
    at = np.abs(table["x"] - 3).argmin()
    published = {
        "k1": (7.976245, 0.248895, -138.884941),
        "k2": (9.519063, 0.461950, -132.173362),
        "bell": (2.441462, 0.966572, -166.652099),
    }
    for key, expected in published.items():
        found = table[f"{key} mean"][at], table[f"{key} variance of y"][at], table[f"{key} log marginal likelihood"]
        assert found == pytest.approx(expected, abs=1e-6)


def test_beta_jumps_where_published_and_names_its_limits():
    table = preset("beta", "jump")
    assert table["jump at R"] == pytest.approx([0.212127], abs=1e-6)
    assert table["best beta"][[0, 20, 21, 99]] == pytest.approx([0.93253, 1.82445, 5.94790, 8.41727], abs=2e-5)
    for key, words in (("unrelated", "β* = 0:"), ("constant", "β* = ∞:")):
        assert drawn(PAGES["beta"], PAGES["beta"].start(key)).notes[-1]["text"].startswith(words)


def test_both_nile_presets_reach_the_published_variances():
    table = preset("learning", "nile")
    assert [table["measurement.cov"].item(), table["transition.cov"].item()] == pytest.approx([15099, 1469.1], rel=0.01)
    (fit,) = finished_result(PAGES["tracking"], PAGES["tracking"].start("nile")).fitted.fits
    assert (fit.order, fit.noise, fit.density) == pytest.approx((1, 15099, 1469.1), rel=1e-3)


def test_the_co2_forecast_keeps_rising_and_keeps_its_season():
    forecast = preset("gp", "co2")["GP mean"][-200:]
    assert forecast[-12:].mean() > forecast[:12].mean() + 10
    assert 4 < np.ptp(forecast[-12:]) < 9


@pytest.mark.parametrize("changes", [{"believed_noise": 5.0}, {"believed_process": 0.01}, {"doubt": 8.0}, {"a0": 0.8}])
def test_what_the_filter_believes_never_redraws_the_data(changes):
    before, after = preset("tracking", "radar"), preset("tracking", "radar", **changes)
    np.testing.assert_array_equal(
        [before["truth 1"], before["measurement 2"]], [after["truth 1"], after["measurement 2"]]
    )
    assert not np.allclose(before["ukf mean 1"], after["ukf mean 1"])


@pytest.mark.parametrize("sensor", ["position", "range_bearing", "bearing"])
def test_the_close_up_is_the_filters_step_in_both_forms(sensor):
    step, run = preset("tracking", "step", sensor=sensor), preset("tracking", "step", sensor=sensor, view="run")
    assert step["gain-form mean"][0] == pytest.approx(run["filter mean 1"][3])
    for part in ("mean", "covariance"):
        np.testing.assert_allclose(step[f"gain-form {part}"], step[f"information-form {part}"], atol=1e-9)


def test_an_honest_filter_has_its_nees_in_the_band():
    table = preset("tracking", "linear", view="compare", compare=True)
    low, high = table["NEES band"]
    assert np.mean((low < table["filter NEES"]) & (table["filter NEES"] < high)) > 0.85


def test_a_filter_that_diverges_is_shown_as_diverged():
    settings = replace(PAGES["tracking"].start("pedestrian"), methods=("ukf",), doubt=10.0)
    assert "diverged" in drawn(PAGES["tracking"], settings).notes[0]["rows"][0]


@pytest.mark.parametrize("key", ["guess", "eight", "nile"])
def test_a_learned_model_reaches_tracking_through_a_link(key):
    source, target = PAGES["learning"], PAGES["tracking"]
    learned = finished_result(source, source.start(key))
    name, changes = to_tracking(source.start(key), learned)
    sent = links.State(replace(target.start(name), **changes), name)
    settings = links.decode(target, links.encode(target, sent))[0].settings
    drawn(target, settings)
    tracked = finished_result(target, settings)
    if settings.data:
        np.testing.assert_allclose(tracked.tracks[0].smoothed.mean[:100], learned.track.mean)
    else:
        np.testing.assert_array_equal(tracked.model.transition.matrix, learned.model.transition.matrix)


@pytest.mark.parametrize(("path", "key"), PRESETS)
def test_the_exported_script_reproduces_the_csv(path, key):
    settings, names = PAGES[path].start(key), {"__name__": "exported"}
    exec(as_script(PAGES[path], settings), names)
    table = names[PAGES[path].study(settings).numbers.__name__](names["settings"], names["result"])
    assert as_csv(table) == as_csv(numbers(path, settings))


def test_the_exported_script_runs_alone(tmp_path):
    settings = PAGES["tracking"].settings()
    (tmp_path / "script.py").write_text(as_script(PAGES["tracking"], settings), "utf-8")
    printed = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, check=True).stdout
    assert printed == as_csv(numbers("tracking", settings))


@pytest.mark.parametrize(
    "stored", json.loads((STORED / "links_v1.json").read_text("utf-8")), ids=lambda s: s["link"][:36]
)
def test_stored_links_give_their_numbers(stored):
    """Users hold links like these. Add to the file, and never change an entry."""
    path, query = links.split(stored["link"])
    state, notices = links.decode(PAGES[path], query)
    table = numbers(path, state.settings)
    assert not notices
    assert {name: np.nansum(table[name]) for name in stored["sums"]} == pytest.approx(
        stored["sums"], rel=1e-4, abs=1e-6
    )


def test_a_stored_lecture_opens_whole_and_saves_unchanged():
    lecture = Lecture.loads((STORED / "lecture_v1.toml").read_text("utf-8"))
    assert [stop.opened()[2] for stop in lecture.stops] == [[], []]
    assert lecture.stops[1].question == 'A "quoted" question,\nin two lines?'
    assert Lecture.loads(lecture.dumps()) == lecture


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no gausslab_lecture line"),
        ("gausslab_lecture = 2", "has format"),
        ('gausslab_lecture = "1"', "with no quotes"),
        ("gausslab_lecture = 1\ntitle = 'a' 'b'", "at line 2, column 13"),
        ('gausslab_lecture = 1\ntitle = "cut', "not a whole lecture"),
        ('gausslab_lecture = 1\n[[stop]]\nlink = "nowhere?v=1"', "Stop 1 has no link"),
        ('gausslab_lecture = 1\n[[stop]]\nlink = "gp"\ntitle = 3', "Stop 1 needs its title"),
    ],
)
def test_a_bad_lecture_file_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Lecture.loads(text)


@pytest.mark.parametrize(("key", "position"), [(key, i) for key in SHIPPED for i in range(len(shipped(key).stops))])
def test_every_number_in_an_answer_is_computed(key, position):
    stop = shipped(key).stops[position]
    _, state, notices = stop.opened()
    written = re.findall(r"-?\d+(?:\.\d+)?", stop.answer.replace("−", "-"))
    computed = NUMBERS[key][position](state.settings)
    assert not notices and len(written) == len(computed)
    assert written == [f"{value:.{len(text.partition('.')[2])}f}" for text, value in zip(written, computed)]
