"""`explore`: links, keywords and data, and the view that comes of them."""

import io
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dashboard import explore
from dashboard.data.dataset import Roles, bundled
from dashboard.data.export import as_csv
from dashboard.data.roles import load
from dashboard.lectures.file import shipped
from dashboard.spec import links
from dashboard.topics import PAGES
from tests.topics.helpers import numbers

Y = np.random.default_rng(0).standard_normal(24).cumsum().round(3)
MONTHS = pd.date_range("2020-01-01", periods=24, freq="MS", name="month")


def test_it_loads_on_first_use_and_without_streamlit():
    code = (
        "import sys, dashboard; assert 'pandas' not in sys.modules;"
        "view = dashboard.explore('norms'); view.figure, view.html(), view.script, repr(view);"
        "assert 'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_form_of_a_link_opens_one_state():
    view = explore("tracking", preset="occlusion", noise=0.4)
    assert view.settings == replace(PAGES["tracking"].start("occlusion"), noise=0.4)
    for link in ["tracking?preset=occlusion&noise=0.4", view.link, f" https://example.org/lab/{view.link}#top\n"]:
        assert (explore(link).link, explore(link).warnings) == (view.link, [])


def test_a_link_to_a_lecture_opens_its_stop():
    page, state, _ = shipped("gaussians").stops[2].opened()
    assert explore("http://localhost:8501/lectures?lecture=gaussians&stop=3").settings == state.settings
    assert explore("lectures", lecture="gaussians", stop=3).settings == state.settings
    moved = links.write(page, replace(state, settings=replace(state.settings, rho=0.11)), page=page.path)
    assert explore(f"lectures?lecture=gaussians&stop=3&{moved.partition('?')[2]}").settings.rho == 0.11


@pytest.mark.parametrize(
    ("path", "key", "text", "values"),
    [
        ("covariance", "rho", "0.25", [0.25, np.float32(0.25), np.array(0.25)]),
        ("covariance", "seed", "7", [7, 7.0, np.int64(7)]),
        ("norms", "p", "inf", [np.inf]),
        ("gp", "standardize", "1", [True, np.True_, 1]),
        ("gp", "points", "0_1~2_-3.5", [[(0, 1), (2, -3.5)], np.array([[0, 1], [2, -3.5]])]),
        ("gp", "points", "", [[]]),
        ("tracking?preset=linear", "axes", "2", [2]),
        ("tracking?preset=linear", "methods", "filter~ukf", [["ukf", "filter"], {"filter", "ukf"}]),
        ("tracking?preset=linear", "doubt", "3", [3]),
    ],
)
def test_a_keyword_takes_python_values_and_a_links_text(path, key, text, values):
    expected = explore(f"{path}{'&' if '?' in path else '?'}{key}={text}")
    assert expected.settings != explore(path).settings
    for value in [text, *values]:
        assert explore(path, **{key: value}).settings == expected.settings


@pytest.mark.parametrize(
    ("link", "keywords", "message"),
    [
        ("kalmann", {}, "no page “kalmann”. The pages are covariance"),
        ("lectures?lecture=tracking&stop=99", {}, "no stop “99”"),
        ("gp", {"nosie": 1}, "no such setting: “nosie”. Did you mean “noise”?"),
        ("norms", {"data": "a.csv"}, "no such setting: “data”"),
        ("gp", {"preset": "six"}, "no preset “six”. The presets are five"),
        ("covariance", {"rho": 2}, "“rho=2” cannot be used: it must be a number from -0.99 to 0.99"),
        ("covariance", {"rho": None}, "must be a number"),
        ("covariance", {"rho": [0.1, 0.2]}, "must be a number"),
        ("covariance", {"seed": 1.5}, "whole number"),
        ("gp", {"points": [1, 2]}, "rows of x, y"),
        ("gp", {"points": [(1, 2), (3,)]}, "rows of x, y"),
        ("tracking", {"methods": 3}, "must list some of filter"),
        ("tracking", {"motion": "pendulum", "sensor": "camera"}, "does not suit the rest. These do: sine, position"),
        ("gp", {"data": "absent.csv"}, "“absent.csv” cannot be opened"),
        ("gp", {"data": [1, 2, 3]}, "a DataFrame"),
        ("gp", {"data": pd.DataFrame()}, "empty"),
        ("gp", {"data": pd.DataFrame({"a": ["x", "y"]})}, "needs a column of numbers"),
    ],
)
def test_what_cannot_be_used_raises_with_its_cause(link, keywords, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        explore(link, **keywords)


def test_a_bad_value_in_a_link_is_a_warning():
    view = explore("covariance?rho=2&s1=1.2")
    assert view.warnings == ["“rho=2” was ignored: it must be a number from -0.99 to 0.99."]
    assert view.settings == replace(PAGES["covariance"].settings(), s1=1.2)
    assert view.warnings[0] in repr(view) and len(repr(view).splitlines()) == 3


def test_a_keyword_brings_what_follows_from_it_and_is_never_overruled():
    walking = explore("tracking", motion="pedestrian", steps=10).settings
    assert (walking.sensor, walking.noise, walking.process) == ("camera", 0.015, 0.02)
    noise = PAGES["tracking"].settings().noise  # asked for, though it is no change
    walking = explore("tracking", noise=noise, motion="pedestrian", steps=10).settings
    assert (walking.noise, walking.process) == (noise, 0.02)


def test_slow_parts_run_unless_they_were_switched_off():
    assert len(explore("learning", guess=2.0, iterations=5).result.steps) == 6
    assert len(explore("learning?iterations=5&stopped=2", guess=2.0).result.steps) == 6  # another fit, so not stopped
    assert len(explore("learning?iterations=5&stopped=2", iteration=1).result.steps) == 3
    for off in (explore("learning?fit=0", guess=2.0), explore("learning", guess=2.0, fit=False)):
        assert "Press Run EM" in off.warnings[0]
    assert explore("tracking?preset=linear&steps=10", view="compare").warnings == []
    assert "Press Run" in explore("tracking?preset=linear&steps=10&view=compare").warnings[0]


def test_keywords_pin_as_a_link_does():
    pinned = explore("covariance?rho=0.1&pin=1&pin.rho=0.9")
    assert explore("covariance", rho=0.1, **{"pin.rho": 0.9}).link == pinned.link
    assert explore("covariance?rho=0.9&pin=1", rho=0.1).link == pinned.link
    assert explore("covariance", pin=True).link == explore("covariance?pin=1").link != explore("covariance").link
    assert explore(pinned.link, pin=False).link == explore("covariance", rho=0.1).link


@pytest.mark.parametrize("path", PAGES)
def test_the_table_is_the_csv_export(path):
    view = explore(f"{path}?iterations=5")
    exported = pd.read_csv(io.BytesIO(as_csv(numbers(path, view.settings))))
    pd.testing.assert_frame_equal(view.table, exported, rtol=1e-12, atol=0)


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"month": MONTHS, "y": Y}),
        pd.DataFrame({"month": MONTHS.strftime("%d.%m.%Y"), "y": Y.astype(str)}),
        pd.DataFrame({"month": MONTHS.date, "y": pd.array(Y, "Float64")}, index=np.arange(24)[::-1]),
        pd.DataFrame({"y": Y}, MONTHS),
        pd.Series(Y, MONTHS.to_period(), name="y"),
    ],
    ids=["dates", "text", "objects", "index", "series of periods"],
)
def test_a_frame_gives_what_its_file_gives(tmp_path, data):
    pd.DataFrame({"month": MONTHS, "y": Y}).to_csv(tmp_path / "y.csv", index=False)
    before, from_file = data.copy(), explore("tracking", data=str(tmp_path / "y.csv"))
    assert from_file.settings == replace(PAGES["tracking"].start("own"), data=load(tmp_path / "y.csv"))
    pd.testing.assert_frame_equal(explore("tracking", data=data).table, from_file.table)
    assert data.equals(before)


@pytest.mark.parametrize(
    ("index", "along"),
    [
        (pd.Index(range(2000, 2024), name="year"), "year"),
        (pd.Index(np.arange(24) / 10), "time"),
        (pd.Index(np.arange(24)[::-1], name="depth"), "depth"),
        (MONTHS.rename(None).tz_localize("Europe/Paris"), "time"),
        (pd.Index(np.arange(24) * 2), ""),
        (pd.Index([f"sample {i}" for i in range(24)]), ""),
    ],
)
def test_an_index_is_the_time_unless_it_only_tells_rows_apart(index, along):
    assert explore("tracking", data=pd.DataFrame({"y": Y}, index)).settings.data.roles == Roles(along, "y")


def test_an_index_gives_way_to_columns_named_for_the_role():
    frame = pd.DataFrame({"x": np.arange(24), "y": Y}, pd.Index(np.arange(24) * 3, name="subject"))
    assert explore("gp", data=frame, fit=False).settings.data.roles == Roles("x", "y")
    frame = pd.DataFrame({"time": np.arange(24), "y": Y}, [f"sample {i}" for i in range(24)])
    assert explore("tracking", data=frame).settings.data.roles == Roles("time", "y")


def test_what_was_left_out_of_a_file_is_a_warning(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n2,\n3,5\n4,4\nTotal,11\n")
    warnings = explore("gp", data=tmp_path / "a.csv").warnings
    assert any("skipped: line 6" in line for line in warnings) and any("missing value" in line for line in warnings)


def test_an_ambiguous_file_says_how_to_read_it(tmp_path):
    (tmp_path / "a.csv").write_text("day,y\n01/02/2024,1\n02/02/2024,2\n")
    with pytest.raises(ValueError, match=r"day or the month first.*read_table\(path, dayfirst="):
        explore("gp", data=tmp_path / "a.csv")


def test_a_link_that_names_a_file_takes_it_with_its_columns_and_its_pin(tmp_path):
    file = tmp_path / "a.csv"
    pd.DataFrame({"x": range(24), "y": Y, "z": Y**2}).to_csv(file, index=False)
    made = explore("gp?kernel=bell", data=load(file, Roles("x", "z"), "curve"), fit=False, pin=True)
    assert (made.settings.kernel, made.settings.standardize) == ("bell", True)  # the link's, and an upload's

    waiting = explore(made.link)
    assert waiting.warnings == ["These settings are for the file “a.csv”. Open it under Your data."]
    for part in ("table", "figure", "script"):
        with pytest.raises(ValueError, match=r"a\.csv"):
            getattr(waiting, part)
    for data in (file, pd.read_csv(file)):
        view = explore(made.link, data=data)
        pd.testing.assert_frame_equal(view.table, made.table)
        assert view.scene.notes[-1] == made.scene.notes[-1]  # the pin's summary


def test_data_replace_a_whole_link_as_an_upload_does_and_may_be_bundled():
    view = explore(explore("gp", kernel="bell").link, data=pd.Series(Y))
    assert replace(view.settings, data=None) == PAGES["gp"].start("own")
    assert explore("tracking", data="nile").settings.data is bundled("nile")
    assert explore("tracking?preset=nile", data=None).settings.data is None
