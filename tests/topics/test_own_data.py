"""From a file to a fitted result: the hard cases that go the way of uploaded data, and outside files."""

import json
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from dashboard import explore
from dashboard.data.dataset import Roles, bundled
from dashboard.data.geography import LocalMap
from dashboard.runtime.script import as_script
from dashboard.spec import links
from dashboard.topics import PAGES
from tests.outside import outside
from tests.topics.helpers import checked, numbers, printed_by

TAKING_FILES = [path for path, page in PAGES.items() if page.own]
WALK = np.random.default_rng(0).standard_normal((2, 300))
NOISY = WALK[0].cumsum() + 2 * WALK[1]


@pytest.fixture
def given(tmp_path):
    """A page's view of a file of named columns."""

    def view(path, columns, name="data.csv", **changes):
        pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
        return explore(path, data=tmp_path / name, **changes)

    return view


def fits(view):
    return np.array([(fit.order, fit.density, fit.noise) for fit in view.result.fitted.fits])


def curve_at(view, x):
    result = view.result.regression
    return np.interp(x, result.x, result.curves[0].mean), np.interp(x, result.x, result.curves[0].variance) ** 0.5


@pytest.mark.parametrize("offset", [1000, -1e9])
def test_the_fit_ignores_the_offset(given, offset):
    x = np.array([1, 3, 2, 4, 3, 5.0])
    np.testing.assert_allclose(fits(given("tracking", {"x": x + offset})), fits(given("tracking", {"x": x})), 1e-6)
    learned = [given("learning", {"x": each}, iterations=50).table for each in (x, x + offset)]
    np.testing.assert_allclose(*(table["measurement.cov"][0] for table in learned), 1e-3)


@pytest.mark.parametrize("unit", [1e4, 1e-9])
def test_the_start_ignores_the_units(given, unit):
    year, flow = bundled("nile").along, bundled("nile").values[:, 0]
    plain, scaled = (given("tracking", {"year": year, "flow": flow * k}).table for k in (1, unit))
    np.testing.assert_allclose(scaled["smoothed flow"], unit * plain["smoothed flow"], 1e-5)
    assert plain["smoothed flow"][[0, 99]].tolist() == pytest.approx([1111.67, 798.37], abs=0.02)  # as statsmodels


def test_the_date_line(given):
    metres = LocalMap(np.array([[179.999, 0]])).to_metres(np.array([[-179.999, 0]]))
    assert metres[0] == pytest.approx([222.6, 0], abs=0.05)
    lon = (179.9955 + 0.001 * np.arange(12) + 1e-6 * WALK[0, :12] + 180) % 360 - 180
    table = given("tracking", {"lat": 1e-6 * WALK[1, :12], "lon": lon}, ahead=0).table
    assert np.diff(table["smoothed east (m)"]) == pytest.approx(111.3, abs=0.5)
    assert table["smoothed lon"].tolist() == pytest.approx(lon, abs=1e-5)


def test_repeated_x_gets_a_band_that_holds_both(given):
    mean, deviation = curve_at(given("gp", {"x": [0, 0, 1], "y": [1, 3, 2]}), 0)
    assert mean == pytest.approx(2, abs=0.05) and deviation > 0.4


@pytest.mark.parametrize("y", [[1000, 1010, 1005], [1005] * 3])
def test_y_far_from_zero_or_constant(given, y):
    view = given("gp", {"x": [0, 1, 2], "y": y}, ahead=50)
    checked(view)
    assert curve_at(view, 3)[0] == pytest.approx(1005, abs=0.5)


@pytest.mark.parametrize("kernel", ["matern52", "bell"])
def test_a_length_scale_on_a_plateau(given, kernel):
    view = given("gp", {"x": 1000 * np.arange(12), "y": np.sin(np.arange(12) / 2)}, kernel=kernel)
    assert curve_at(view, 2500)[0] == pytest.approx(0.948, abs=0.003)


@pytest.mark.parametrize("path", ["tracking", "gp"])
def test_every_spelling_of_time_gives_one_result(given, path):
    seconds = 1_700_000_000 + np.cumsum(1 + np.arange(60) % 3)
    dates = pd.to_datetime(seconds, unit="s", utc=True)
    spellings = [seconds, seconds * 1000, dates, dates.tz_convert("+05:30"), dates.strftime("%d.%m.%Y %H:%M:%S")]
    tables = [given(path, {"time": times, "x": NOISY[:60]}).table for times in spellings]
    column = "smoothed x" if path == "tracking" else "GP mean"
    for table in tables[1:]:
        np.testing.assert_allclose(table[column], tables[0][column], atol=1e-4)
    assert (tables[1]["time"][0], tables[3]["time"][0]) == (1_700_000_001_000, "2023-11-15T03:43:21+05:30")


def test_unsorted_rows_are_exported_in_their_own_order(given):
    times, order = np.arange(300) // 2 * 1.0, np.random.default_rng(1).permutation(300)
    tidy, mixed = (given("tracking", {"t": times[rows], "x": NOISY[rows]}).table for rows in (slice(None), order))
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
    assert np.flatnonzero(given("tracking", {"x": x}).table["kind"] == "outlier").tolist() == [100]
    np.testing.assert_allclose(
        fits(given("tracking", {"x": x}, robust=True)), fits(given("tracking", {"x": NOISY})), 0.05
    )


def test_the_check_of_the_model_follows_the_innovations(given):
    right = given("tracking", {"x": NOISY})
    assert right.warnings == [] and "innovations support" in json.dumps(right.scene.notes)
    too_sure = given("tracking", {"x": NOISY}, believed_noise=0.3)
    too_simple = given("tracking", {"x": np.sin(np.arange(300) / 9)}, data_motion="brownian")
    assert all("do not support" in view.warnings[0] for view in (too_sure, too_simple))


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
    if (path, name) == ("beta", "one instant"):
        with pytest.raises(ValueError, match="two or more x"):
            given(path, AWKWARD[name])
    else:
        short = {"iterations": 40} if path == "learning" else {}
        assert checked(given(path, AWKWARD[name], **short)).panels


def test_a_long_series_is_thinned_for_drawing_but_keeps_its_extremes(given):
    x = np.random.default_rng(2).standard_normal(30_000).cumsum() + 500 * (np.arange(30_000) == 12_345)
    view = given("tracking", {"x": x})
    points = checked(view).panels[0].traces[0]
    assert len(points["y"]) < 7000 and (points["y"].min(), points["y"].max()) == pytest.approx((x.min(), x.max()))
    assert len(view.table) == 30_100


@pytest.mark.parametrize(
    ("path", "changes", "instead"), [("gp", {"kernel": "bell"}, "Matérn"), ("beta", {}, "GP regression")]
)
def test_a_method_with_a_lower_limit_says_what_would_work(given, path, changes, instead):
    with pytest.raises(ValueError, match=instead):
        given(path, {"x": range(2001), "y": np.sin(range(2001))}, **changes)


def with_rows(view):
    """The link once the user has agreed to put their rows in it."""
    return links.write(view.page, links.State(view.settings, "own", shared=view.settings.data))


def test_rows_enter_a_link_only_once_shared_and_never_give_way_to_other_data(given):
    view = given("tracking", {"x": NOISY[:200]}, ahead=33)
    private, shared = explore(view.link), explore(with_rows(view))
    assert shared.settings == view.settings
    assert private.settings.data.rows == 0 and private.settings.ahead == 33
    assert "data.csv" in private.problem


def test_a_damaged_data_link_shows_no_other_data_in_its_place(given):
    path, query = links.split(with_rows(given("tracking", {"x": NOISY[:50]})))
    damaged = explore(f"{path}?{urlencode(query | {'data': query['data'][:-9]})}")
    assert "not a whole data set" in damaged.warnings[0] and "under Your data" in damaged.problem


@pytest.mark.parametrize("rows", [50, 300])
def test_names_stay_text_in_figures_scripts_and_spreadsheets(given, tmp_path, rows):
    column = '=1+1</script><a href=\'x\'>"""'
    view = given("tracking", {"@t": range(rows), column: NOISY[:rows]}, name="a'); raise SystemExit(3) #.csv")
    assert "<" not in view.figure.layout.yaxis.title.text
    assert "1+1</script>" not in view.html()
    exported = printed_by(as_script(view.page, view.settings), tmp_path)  # as the browser exports it
    assert not any(name[0] in "=@" for name in exported)
    pd.testing.assert_frame_equal(exported, view.table)


def test_galtons_heights():
    table = numbers("covariance", explore("covariance", data=outside("galton_1886.csv")).settings)
    assert table["mean"] == pytest.approx([68.308, 68.088], abs=1e-3)
    assert table["covariance"][0, 1] / np.sqrt(table["covariance"].diagonal().prod()) == pytest.approx(
        0.45876, abs=1e-5
    )


@pytest.mark.parametrize(("receiver", "raw"), [("phone", 5.09), ("ublox", 2.09)])
def test_the_highway_smoother_is_no_worse_than_its_receiver(receiver, raw):
    view = explore("tracking", data=outside(f"gps/highway280_{receiver}.csv"), ahead=0)
    assert view.settings.data.roles == Roles("utc_ms", "longitude", "latitude", geographic=True)
    table, reference = view.table, pd.read_csv(outside("gps/highway280_reference.csv"))
    truth = np.column_stack(
        [np.interp(table["utc_ms"], reference["utc_ms"], reference[name]) for name in ("longitude", "latitude")]
    )
    local, errors = LocalMap(truth), []
    for prefix in ("", "smoothed "):
        found = np.column_stack([table[f"{prefix}longitude"], table[f"{prefix}latitude"]])
        errors.append(np.sqrt(((local.to_metres(found) - local.to_metres(truth)) ** 2).sum(1).mean()))
    assert errors[0] == pytest.approx(raw, abs=0.02) and errors[1] < 1.01 * raw


@pytest.mark.parametrize("path", ["tracking", "learning", "gp"])
def test_the_lake_walk(path):
    short = {"iterations": 5} if path == "learning" else {}
    assert checked(explore(path, data=outside("gps/cerknicko-jezero.gpx"), **short)).panels
