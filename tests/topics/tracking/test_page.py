"""The numbers on the tracking page, and that what it says is true of its figure."""

import json

import numpy as np
import pytest

from dashboard import explore


def words(view):
    return json.dumps(view.scene.notes, ensure_ascii=False)


@pytest.mark.parametrize("changes", [{"believed_noise": 5}, {"believed_process": 0.01}, {"doubt": 8}, {"a0": 0.8}])
def test_the_filters_settings_never_redraw_the_data(changes):
    before, after = explore("tracking").table, explore("tracking", **changes).table
    assert before[["truth 1", "measurement 2"]].equals(after[["truth 1", "measurement 2"]])
    assert not np.allclose(before["ukf mean 1"], after["ukf mean 1"])


def test_nothing_is_measured_in_the_occlusion_and_an_outlier_moves_one_step():
    clean = explore("tracking?preset=linear").table["measurement 1"]
    changed = explore("tracking?preset=linear", gap_start=58, gap_length=9, outliers=[[4, 7, 0], [99, 1, 0]]).table
    expected = clean.copy()
    expected[3] += 7
    expected[57:] = np.nan
    np.testing.assert_allclose(changed["measurement 1"], expected)


@pytest.mark.parametrize("moment", [3, 12])
@pytest.mark.parametrize("sensor", ["position", "range_bearing", "bearing"])
def test_the_close_up_is_the_filters_step_in_both_forms(sensor, moment):
    step = explore("tracking?preset=step", sensor=sensor, moment=moment).table
    run = explore("tracking?preset=step", sensor=sensor, view="run").table
    assert step["gain-form mean"][0] == pytest.approx(run["filter mean 1"][moment // 3 - 1])
    for part in ("mean", "covariance"):
        np.testing.assert_allclose(step[f"gain-form {part}"], step[f"information-form {part}"], atol=1e-9)


def test_only_a_filter_with_the_true_noise_has_its_nees_in_the_band():
    def share_in_band(noise_factor):
        table = explore("tracking?preset=linear", view="compare", methods=["filter"], believed_noise=noise_factor).table
        return table["filter NEES"].between(*table["NEES band"][:2]).mean()

    assert share_in_band(1) > 0.85 and share_in_band(0.5) == 0


def test_the_200_runs_have_the_outlier():
    clean = explore("tracking?preset=linear", view="compare", methods=["filter"], steps=20)
    dirty = explore(clean.link, outliers=[[10, 100, 0]])
    before, after = clean.table["filter RMSE"], dirty.table["filter RMSE"]
    gain = explore(clean.link, view="step", moment=30).table["gain"][0]
    np.testing.assert_allclose(after[:9], before[:9])
    assert after[9] == pytest.approx(100 * gain, rel=0.01)
    assert "Every run has your outlier." in words(dirty)


def test_a_filter_that_diverges_is_shown_as_diverged():
    view = explore("tracking?preset=pedestrian", methods=["ukf"], doubt=10)
    assert "diverged" in view.scene.notes[0]["rows"][0]


def test_runs_that_diverge_are_counted_and_not_averaged():
    table = explore("tracking?preset=pedestrian", view="compare", methods=["ukf"], doubt=4, steps=10).table
    assert 0 < table["ukf diverged"][0] < 200
    assert np.isfinite(table["ukf RMSE"]).all()


def test_the_close_up_shows_the_measurement_and_names_the_linearised_likelihood():
    view = explore("tracking", view="step", moment=11)
    traces = {trace["name"]: trace for trace in view.scene.panels[0].traces}
    distance, bearing = view.table["measurement"][:2]
    point = [*traces["Measurement"]["x"], *traces["Measurement"]["y"]]
    assert point == pytest.approx([distance * np.cos(bearing), distance * np.sin(bearing)])
    assert "Linearised likelihood, 95%" in traces and "Update, 95%" not in traces
    assert "far from the measurement" in words(view)
    assert "linearised" not in words(explore(view.link, sensor="position"))


def test_the_notes_name_only_what_is_drawn():
    iterated = words(explore("tracking?preset=linear", methods=["iekf"]))
    assert "the iterated EKF is the Kalman filter" in iterated and "UKF" not in iterated
    assert "Ellipses" in words(explore("tracking", methods=["filter", "particles"]))
    assert "Ellipses" not in words(explore("tracking", methods=["particles"]))
    side = explore("tracking?preset=linear", outliers=[[10, 50, 0]]).scene.panels[1]
    assert "Innovation beyond 4σ" in [trace["name"] for trace in side.traces]


def test_on_data_no_control_speaks_of_a_true_value():
    view = explore("tracking?preset=nile")
    labels = [view.page.kinds[key].label for key in view.page.study(view.settings).controls]
    assert "noise" in str(labels) and "true" not in str(labels)


def test_on_data_the_factors_scale_the_fitted_noise():
    """Twice the noise's standard deviation and four times the process's variance leave the gain as it was."""
    fitted = explore("tracking?preset=nile").table.filter(like="smoothed")
    doubled = explore("tracking?preset=nile", believed_noise=2, believed_process=4).table.filter(like="smoothed")
    np.testing.assert_allclose(doubled, fitted * [1, 2], rtol=1e-5)


@pytest.mark.parametrize("link", ["tracking?view=compare", "tracking?view=compare&compare=1&methods="])
def test_with_no_errors_to_show_the_rmse_axis_runs_from_0_to_1(link):
    (panel,) = [panel for panel in explore(link).scene.panels if panel.name == "error"]
    assert panel.layout["yaxis"]["range"] == [0, 1]
