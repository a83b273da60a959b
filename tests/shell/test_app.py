"""The pages, through Streamlit's AppTest."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import dashboard
from dashboard.topics import PAGES
from tests.topics.helpers import PRESETS

APP = str(Path(dashboard.__file__).with_name("app.py"))


def go_to(app, path):
    app._page_hash = calc_hash(path)  # `switch_page` takes only pages that are files
    return app


def opened(path, **query):
    app = AppTest.from_file(APP, default_timeout=60).run()
    go_to(app, path)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def frame(app):
    charts = [each.proto for each in app.get("bidi_component") if each.proto.component_name == "gausslab_chart"]
    return json.loads(charts[0].bytes)


def state(app, path):
    return app.session_state.viewer.state(PAGES[path])


def test_home_shows_three_topics():
    app = AppTest.from_file(APP, default_timeout=60).run()
    assert not app.exception
    assert [heading.value for heading in app.subheader] == ["Gaussians", "Tracking", "Gaussian processes"]
    assert len(frame(app)["scene"]["panels"]) == 3


@pytest.mark.parametrize(("path", "preset"), PRESETS)
def test_each_preset_opens_with_every_section_unfolded(path, preset):
    app = opened(path, preset=preset)
    settings = PAGES[path].start(preset)
    for key in ["equations", *(f"fold-{path}-{title}" for title in PAGES[path].study(settings).folded)]:
        app.session_state[key] = True
    assert not app.run().exception and not app.warning
    assert state(app, path).settings == settings
    assert not frame(app)["problem"]
    assert app.latex or frame(app)["progress"] is not None


def test_a_slider_changes_the_figure_and_reset_restores_it():
    app = opened("covariance")
    before = frame(app)["scene"]
    app.slider(key="covariance--rho").set_value(-0.3).run()
    assert state(app, "covariance").settings.rho == -0.3 and frame(app)["scene"] != before
    app.run().button(key="tool-restart_alt").click().run()
    assert frame(app)["scene"] == before and app.slider(key="covariance--rho").value == 0.6


def test_a_bad_link_names_what_was_ignored_and_keeps_the_rest():
    app = opened("covariance", rho="7", s1="0.5", colour="**red**")
    assert "`rho=7`" in app.warning[0].value and "`colour`" in app.warning[0].value
    assert (state(app, "covariance").settings.rho, state(app, "covariance").settings.s1) == (0.6, 0.5)


def test_beta_uses_the_points_of_gp():
    app = opened("gp", points="0_1~1_3~2.5_2")
    go_to(app, "beta").run()
    assert state(app, "beta").settings.points == ((0, 1), (1, 3), (2.5, 2))


def test_a_linear_model_names_the_kalman_filter_and_says_why_the_ukf_agrees():
    nonlinear, linear = (json.dumps(frame(opened("tracking", preset=key))["scene"]) for key in ("radar", "linear"))
    assert "EKF smoother" in nonlinear and "Kalman" not in nonlinear
    assert "Kalman smoother" in linear and "This model is linear" in linear


def test_reset_gives_up_a_refused_entry():
    app = opened("gp")
    app.session_state["fold-gp-Points"] = True
    sheet = app.run().session_state["sheet-table-gp-points"]
    sheet.enter(sheet.lines[0].id, 1, [["abc"]])
    assert sheet.notices()
    app.session_state["fold-gp-Points"] = True
    app.button(key="tool-restart_alt").click().run()
    assert not sheet.notices()
