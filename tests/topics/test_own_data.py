"""From a file to a fitted result: the hard cases that go the way of uploaded data, and outside files."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dashboard.chart.standalone import as_html
from dashboard.data.dataset import Roles, bundled
from dashboard.data.export import as_csv
from dashboard.data.geography import LocalMap
from dashboard.data.roles import load
from dashboard.runtime.render import Renderer, finished_result
from dashboard.runtime.script import as_script
from dashboard.spec import links
from dashboard.spec.scene import encode
from dashboard.topics import PAGES
from tests.outside import outside
from tests.topics.helpers import drawn, numbers

TAKING_FILES = [path for path, page in PAGES.items() if page.own]
WALK = np.random.default_rng(0).standard_normal((2, 300))
NOISY = WALK[0].cumsum() + 2 * WALK[1]


@pytest.fixture
def given(tmp_path):
    """A page's settings for a file of named columns."""

    def settings(path, columns, name="data.csv", **changes):
        pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
        return opened(path, tmp_path / name, **changes)

    return settings


def opened(path, file, roles=None, **changes):
    page = PAGES[path]
    return replace(page.start("own"), data=load(file, roles, page.kinds["data"].needs), **changes)


def fits(settings):
    return np.array(
        [(fit.order, fit.density, fit.noise) for fit in finished_result(PAGES["tracking"], settings).fitted.fits]
    )


def curve_at(settings, x):
    result = finished_result(PAGES["gp"], settings).regression
    return np.interp(x, result.x, result.curves[0].mean), np.interp(x, result.x, result.curves[0].variance) ** 0.5


@pytest.mark.parametrize("offset", [1000, -1e9])
def test_the_fit_ignores_the_offset(given, offset):
    x = np.array([1, 3, 2, 4, 3, 5.0])
    np.testing.assert_allclose(fits(given("tracking", {"x": x + offset})), fits(given("tracking", {"x": x})), 1e-6)
    learned = [numbers("learning", given("learning", {"x": each}, iterations=50)) for each in (x, x + offset)]
    np.testing.assert_allclose(*(table["measurement.cov"] for table in learned), 1e-3)


@pytest.mark.parametrize("unit", [1e4, 1e-9])
def test_the_start_ignores_the_units(given, unit):
    year, flow = bundled("nile").along, bundled("nile").values[:, 0]
    plain, scaled = (numbers("tracking", given("tracking", {"year": year, "flow": flow * k})) for k in (1, unit))
    np.testing.assert_allclose(scaled["smoothed flow"], unit * plain["smoothed flow"], 1e-5)
    assert plain["smoothed flow"][[0, 99]] == pytest.approx([1111.67, 798.37], abs=0.02)  # as statsmodels


def test_the_date_line(given):
    metres = LocalMap(np.array([[179.999, 0]])).to_metres(np.array([[-179.999, 0]]))
    assert metres[0] == pytest.approx([222.6, 0], abs=0.05)
    lon = (179.9955 + 0.001 * np.arange(12) + 1e-6 * WALK[0, :12] + 180) % 360 - 180
    table = numbers("tracking", given("tracking", {"lat": 1e-6 * WALK[1, :12], "lon": lon}, ahead=0))
    assert np.diff(table["smoothed east (m)"]) == pytest.approx(111.3, abs=0.5)
    assert table["smoothed lon"] == pytest.approx(lon, abs=1e-5)


def test_repeated_x_gets_an_honest_band(given):
    mean, deviation = curve_at(given("gp", {"x": [0, 0, 1], "y": [1, 3, 2]}), 0)
    assert mean == pytest.approx(2, abs=0.05) and deviation > 0.4


@pytest.mark.parametrize("y", [[1000, 1010, 1005], [1005] * 3])
def test_y_far_from_zero_or_constant(given, y):
    settings = given("gp", {"x": [0, 1, 2], "y": y}, ahead=50)
    drawn(PAGES["gp"], settings)
    assert curve_at(settings, 3)[0] == pytest.approx(1005, abs=0.5)


@pytest.mark.parametrize("kernel", ["matern52", "bell"])
def test_a_length_scale_on_a_plateau(given, kernel):
    settings = given("gp", {"x": 1000 * np.arange(12), "y": np.sin(np.arange(12) / 2)}, kernel=kernel)
    assert curve_at(settings, 2500)[0] == pytest.approx(0.948, abs=0.003)


@pytest.mark.parametrize("path", ["tracking", "gp"])
def test_every_spelling_of_time_gives_one_result(given, path):
    seconds = 1_700_000_000 + np.cumsum(1 + np.arange(60) % 3)
    dates = pd.to_datetime(seconds, unit="s", utc=True)
    spellings = [seconds, seconds * 1000, dates, dates.tz_convert("+05:30"), dates.strftime("%d.%m.%Y %H:%M:%S")]
    tables = [numbers(path, given(path, {"time": times, "x": NOISY[:60]})) for times in spellings]
    column = "smoothed x" if path == "tracking" else "GP mean"
    for table in tables[1:]:
        np.testing.assert_allclose(table[column], tables[0][column], atol=1e-4)
    assert (tables[1]["time"][0], tables[3]["time"][0]) == (1_700_000_001_000, "2023-11-15T03:43:21+05:30")


def test_unsorted_rows_are_exported_in_their_own_order(given):
    times, order = np.arange(300) // 2 * 1.0, np.random.default_rng(1).permutation(300)
    tidy, mixed = (
        numbers("tracking", given("tracking", {"t": times[rows], "x": NOISY[rows]})) for rows in (slice(None), order)
    )
    np.testing.assert_array_equal(mixed["t"][:300], times[order])
    np.testing.assert_allclose(mixed["smoothed x"][:300], tidy["smoothed x"][order], atol=1e-3)
    assert list(mixed["kind"][300:]) == ["forecast"] * 15 and (np.diff(mixed["smoothed x sd"][300:]) > 0).all()


def test_tracks_are_learned_together_and_never_joined(given):
    columns = {
        "t": np.tile(np.arange(150), 2),
        "x": NOISY + np.repeat([0, 1e6], 150),
        "track": np.repeat(["a", "b"], 150),
    }
    assert fits(given("tracking", columns))[0] == pytest.approx([1, 1, 4], rel=0.45)


def test_an_outlier_is_marked_and_can_be_left_out(given):
    x = NOISY + 40 * (np.arange(300) == 100)
    assert np.flatnonzero(numbers("tracking", given("tracking", {"x": x}))["kind"] == "outlier").tolist() == [100]
    np.testing.assert_allclose(
        fits(given("tracking", {"x": x}, robust=True)), fits(given("tracking", {"x": NOISY})), 0.05
    )


def test_the_verdict_follows_the_innovations(given):
    def verdict(x, **changes):
        return json.dumps(drawn(PAGES["tracking"], given("tracking", {"x": x}, **changes)).notes)

    assert "innovations support" in verdict(NOISY)
    assert "do not support" in verdict(NOISY, noise_factor=0.3)
    assert "do not support" in verdict(np.sin(np.arange(300) / 9), data_motion="brownian")


AWKWARD = {
    "constant": {"t": range(10), "x": [5] * 10, "y": [5] * 10},
    "a line": {"t": range(30), "x": 3.0 * np.arange(30), "y": 1e6 - np.arange(30)},
    "two rows": {"t": [0, 1], "x": [1, 2], "y": [2, 1]},
    "one instant": {"t": [3] * 5, "x": [1, 2, 3, 2, 1], "y": [1, 0, 1, 0, 2]},
    "a long gap": {"t": np.arange(40) + 1e7 * (np.arange(40) > 20), "x": NOISY[:40], "y": NOISY[40:80]},
    "holes": {
        "t": range(40),
        "x": np.where(np.arange(40) % 3, NOISY[:40], np.nan),
        "y": np.where(np.arange(40) > 5, NOISY[40:80], np.nan),
    },
    "lone points": {"t": range(12), "x": NOISY[:12], "y": NOISY[12:24], "track": list("abbbbbbbbbcd")},
    "mixed units": {"t": np.arange(40) * 1e-9, "x": 1e12 * NOISY[:40], "y": 1e-12 * NOISY[40:80]},
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("path", TAKING_FILES)
def test_awkward_data_draw(given, path, name):
    settings = given(path, AWKWARD[name], **({"iterations": 40} if path == "learning" else {}))
    if (path, name) == ("beta", "one instant"):
        assert "two or more x" in Renderer().frame(PAGES[path], settings).problem
    else:
        assert drawn(PAGES[path], settings).panels


def test_a_long_series_is_thinned_for_drawing_but_keeps_its_extremes(given):
    x = np.random.default_rng(2).standard_normal(30_000).cumsum() + 500 * (np.arange(30_000) == 12_345)
    settings = given("tracking", {"x": x})
    points = drawn(PAGES["tracking"], settings).panels[0].traces[0]
    assert len(points["y"]) < 7000 and (points["y"].min(), points["y"].max()) == pytest.approx((x.min(), x.max()))
    assert len(numbers("tracking", settings)["smoothed x"]) == 30_100


@pytest.mark.parametrize(
    ("path", "changes", "instead"), [("gp", {"kernel": "bell"}, "Matérn"), ("beta", {}, "GP regression")]
)
def test_a_method_with_a_lower_limit_says_what_would_work(given, path, changes, instead):
    with pytest.raises(ValueError, match=instead):
        finished_result(PAGES[path], given(path, {"x": range(2001), "y": np.sin(range(2001))}, **changes))


def test_rows_enter_a_link_only_once_shared_and_never_give_way_to_other_data(given):
    page, settings = PAGES["tracking"], given("tracking", {"x": NOISY[:200]}, ahead=33)
    private, shared = (
        links.decode(page, links.encode(page, links.State(settings, "own", None, data)))[0]
        for data in (None, settings.data)
    )
    assert shared.settings == settings
    assert private.settings.data.rows == 0 and private.settings.ahead == 33
    frame = Renderer().frame(page, private.settings)
    assert frame.scene == "null" and "data.csv" in frame.problem


def test_a_damaged_data_link_shows_no_other_data_in_its_place(given):
    page, settings = PAGES["tracking"], given("tracking", {"x": NOISY[:50]})
    query = links.encode(page, links.State(settings, "own", None, settings.data))
    state, notices = links.decode(page, query | {"data": query["data"][:-9]})
    assert "not a whole data set" in notices[0] and Renderer().frame(page, state.settings).scene == "null"


@pytest.mark.parametrize("rows", [50, 300])
def test_names_stay_text_in_figures_scripts_and_spreadsheets(given, tmp_path, rows):
    page, column = PAGES["tracking"], '=1+1</script><a href=\'x\'>"""'
    settings = given("tracking", {"@t": range(rows), column: NOISY[:rows]}, name="a'); raise SystemExit(3) #.csv")
    scene, exported = drawn(page, settings), as_csv(numbers("tracking", settings))
    assert "<" not in scene.panels[0].layout["yaxis"]["title"]["text"]
    assert b"1+1</script>" not in as_html(page, encode(scene))
    assert not any(name[0] in "=@" for name in next(csv.reader(io.StringIO(exported.decode("utf-8-sig")))))
    (tmp_path / "script.py").write_text(as_script(page, settings), "utf-8")
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path) == exported


def test_galtons_heights():
    table = numbers("covariance", opened("covariance", outside("galton_1886.csv")))
    assert table["mean"] == pytest.approx([68.308, 68.088], abs=1e-3)
    assert table["covariance"][0, 1] / np.sqrt(table["covariance"].diagonal().prod()) == pytest.approx(
        0.45876, abs=1e-5
    )


@pytest.mark.parametrize(("receiver", "raw"), [("phone", 5.09), ("ublox", 2.09)])
def test_the_highway_smoother_is_no_worse_than_its_receiver(receiver, raw):
    settings = opened("tracking", outside(f"gps/highway280_{receiver}.csv"), ahead=0)
    assert settings.data.roles == Roles("utc_ms", "longitude", "latitude", geographic=True)
    table, reference = numbers("tracking", settings), pd.read_csv(outside("gps/highway280_reference.csv"))
    truth = np.column_stack(
        [np.interp(table["utc_ms"], reference["utc_ms"], reference[name]) for name in ("longitude", "latitude")]
    )
    local, errors = LocalMap(truth), []
    for prefix in ("", "smoothed "):
        found = np.column_stack([table[f"{prefix}longitude"], table[f"{prefix}latitude"]])
        errors.append(np.sqrt(((local.to_metres(found) - local.to_metres(truth)) ** 2).sum(1).mean()))
    print(receiver, errors)
    assert errors[0] == pytest.approx(raw, abs=0.02) and errors[1] < 1.01 * raw


@pytest.mark.parametrize("path", ["tracking", "learning", "gp"])
def test_the_lake_walk(path):
    short = {"iterations": 5} if path == "learning" else {}
    assert drawn(PAGES[path], opened(path, outside("gps/cerknicko-jezero.gpx"), **short)).panels
