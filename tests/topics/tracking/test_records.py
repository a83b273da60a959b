"""Each motion, sensor and estimator works with all the others, from its record alone."""

import numpy as np
import pandas as pd
import pytest

from dashboard import explore
from dashboard.data.export import as_csv
from dashboard.spec.page import Gesture
from dashboard.topics.tracking.estimators import ESTIMATORS
from dashboard.topics.tracking.motions import MOTIONS
from dashboard.topics.tracking.page import PAGE
from tests.topics.helpers import drawn, numbers

WORLDS = [
    {"motion": key, "axes": space.axes, "sensor": sensor}
    for key, motion in MOTIONS.items()
    if not motion.is_learned
    for space in motion.states
    for sensor in space.sensors
]


def trace_named(view, name):
    (trace,) = [trace for trace in view.scene.panels[0].traces if trace["name"] == name]
    return trace


def controls_shown(view):
    study = PAGE.study(view.settings)
    keys = [key for keys in (study.controls, *study.folded.values()) for key in keys]
    return {key for key in keys if PAGE.kinds[key].when(view.settings)}


@pytest.mark.parametrize("world", WORLDS, ids=lambda world: "-".join(map(str, world.values())))
def test_every_world_is_tracked_drawn_and_exported(world):
    link = "tracking?steps=10&gap_start=5&gap_length=2&particles=200&doubt=0.5&bearing_noise=0.05&step=7&moment=12"
    view = explore(link, methods=list(ESTIMATORS), **world)
    assert (view.table["RMSE"].dropna() < 3).sum() == len(ESTIMATORS)
    assert {panel.name for panel in drawn(PAGE, view.settings).panels} == {"main", "side"}
    assert view.equations[0].count(r"\text") == view.result.states.shape[1]  # each state is named

    exported = {"__name__": "exported"}
    exec(view.script, exported)
    table = exported["run_numbers"](exported["settings"], exported["result"])
    assert as_csv(table) == as_csv(numbers("tracking", view.settings))

    close_up = explore(view.link, view="step", moment=12)
    assert "Update" in str([trace["name"] for trace in drawn(PAGE, close_up.settings).panels[0].traces])
    assert close_up.result.step.filtered.mean[0] == pytest.approx(view.table["filter mean 1"][3])


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("tracking?sensor_x=1&sensor_y=2", [5, np.arctan2(4, -3)]),
        ("tracking?sensor_x=1&sensor_y=2&sensor=bearing", [np.arctan2(4, -3)]),
        ("tracking?sensor=position", [-2, 6]),
        ("tracking?preset=linear", [6]),
        ("tracking?preset=pendulum", [6]),
    ],
)
def test_a_dragged_point_becomes_the_measurement(link, expected):
    s = explore(link, methods=[]).settings
    moved = PAGE.study(s).touch(s, Gesture("drag", "measurement", 9, x=-2, y=6))
    view = explore(link, methods=[], outliers=moved.outliers)
    assert view.result.xs[9] == pytest.approx(expected, abs=1e-3)


def test_measurements_are_drawn_from_where_the_sensor_stands():
    view = explore("tracking", sensor_x=1, sensor_y=2, methods=[], gap_length=0)
    distance, bearing = view.table["measurement 1"], view.table["measurement 2"]
    dots = trace_named(view, "Measurements")
    np.testing.assert_allclose([dots["x"], dots["y"]], [1 + distance * np.cos(bearing), 2 + distance * np.sin(bearing)])


def test_the_camera_stands_still_and_has_its_own_image():
    view = explore("tracking?preset=pedestrian", sensor_x=5, steps=10)
    main, side = view.scene.panels
    assert (*trace_named(view, "Camera")["x"], *trace_named(view, "Camera")["y"]) == (0, -1)
    assert not main.handles and side.traces[0]["name"] == "Measured box"


@pytest.mark.parametrize(
    ("changes", "shown", "hidden"),
    [
        ({}, {"noise", "bearing_noise", "sensor_x", "a0"}, {"axes", "lag", "particles"}),
        ({"sensor": "bearing", "methods": ["lag"]}, {"bearing_noise", "lag"}, {"noise", "a0"}),
        ({"motion": "damped", "sensor": "position", "methods": ["uks"]}, {"axes", "a0"}, {"bearing_noise", "sensor_x"}),
        ({"motion": "pedestrian", "methods": ["particles"]}, {"noise", "particles"}, {"axes", "sensor_x"}),
    ],
)
def test_only_the_controls_that_matter_are_shown(changes, shown, hidden):
    controls = controls_shown(explore("tracking?steps=10", **changes))
    assert shown <= controls and not hidden & controls


def test_on_a_linear_model_the_estimators_agree_as_they_should():
    table = explore("tracking?preset=linear", methods=list(ESTIMATORS), steps=20, lag=3, particles=2000).table
    for key, same in (("ukf", "filter"), ("iekf", "filter"), ("uks", "smoother")):
        np.testing.assert_allclose(table[f"{key} mean 1"], table[f"{same} mean 1"], atol=1e-9)
    np.testing.assert_allclose(table["particles mean 1"], table["filter mean 1"], atol=0.3)
    assert (table["smoother sd 1"] < table["lag sd 1"] - 1e-6)[:10].all()
    assert (table["lag sd 1"] < table["filter sd 1"] - 1e-6)[:10].all()


def test_on_a_nonlinear_model_they_all_differ():
    table = explore("tracking", methods=list(ESTIMATORS), steps=20).table
    assert len({round(table[f"{key} mean 1"][10], 6) for key in ESTIMATORS}) == len(ESTIMATORS)


@pytest.mark.parametrize(
    ("methods", "title", "passes"),
    [(["lag"], "EKF: 95%", 1), (["uks"], "UKF: 95%", 2), (["smoother", "particles"], "Effective sample size", 2)],
)
def test_the_side_panel_and_the_player_follow_the_estimators(methods, title, passes):
    scene = explore("tracking", methods=methods, steps=10).scene
    assert scene.panels[1].layout["title"]["text"].startswith(title)
    assert scene.player.frames == 10 * passes


def test_the_equations_are_those_of_the_estimators_shown():
    smoothers = " ".join(explore("tracking", methods=["smoother", "uks"], steps=10).equations)
    particles = " ".join(explore("tracking", methods=["particles"], steps=10).equations)
    assert smoothers.count("RTS smoother") == 1 and "Particles" not in smoothers
    assert "Particles" in particles and "Predict" not in particles


@pytest.mark.parametrize(
    ("data_motion", "integrations", "name"),
    [
        ("auto", 1, "A random walk"),
        ("auto", 2, "Constant velocity"),
        ("brownian", 2, "A random walk"),
        ("velocity", 1, "Constant velocity"),
    ],
)
def test_a_users_data_get_the_motion_that_was_asked_for(data_motion, integrations, name):
    x = np.random.default_rng(0).normal(size=80)
    for _ in range(integrations):
        x = x.cumsum()
    view = explore("tracking", data=pd.DataFrame({"t": range(80), "x": x}), data_motion=data_motion)
    assert view.scene.notes[1]["head"][0] == f"{name}, fitted"
    has_velocity = any(" per " in column for column in view.table)
    assert has_velocity == (name == "Constant velocity")


@pytest.mark.parametrize("key", ["motion", "data_motion"])
def test_a_learned_motion_is_offered_only_with_a_model(key):
    with pytest.raises(ValueError, match="does not suit"):
        explore("tracking", **{key: "learned"})


def test_a_learned_model_is_used_as_it_came():
    # The prior N(5, 4), the transition 1 + 0.5 w with variance 0.3, and the measurement 10 + 2 w with variance 0.2.
    view = explore("tracking", learned=[5, 4, 1, 0.5, 0.3, 10, 2, 0.2], motion="learned", believed_noise=2)
    x, gain = view.table["measurement 1"][0], 4 * 2 / (2 * 4 * 2 + 2**2 * 0.2)
    assert view.table["filter mean 1"][0] == pytest.approx(5 + gain * (x - 20))
    assert trace_named(view, "Truth")["y"][0] == 20
    assert not {"sensor", "noise", "process", "initial_sd"} & controls_shown(view)
