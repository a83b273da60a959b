"""Sliders, handles and the player, with a real pointer."""

import sys

import pytest
from numpy.testing import assert_allclose

from tests.browser.driver import Server

PLOT = "document.querySelector('.gl-panel[data-name=main] .gl-plot')"
LENGTHS = f"Object.fromEntries({PLOT}.data.map((trace) => [trace.name, trace.x.length]))"
MARKS = """[...document.querySelectorAll('.gl-plot .trace :is(path[d]:not([d=""], [d="M0,0Z"]), text)')].map((mark) => {
    const {left, top, right, bottom} = mark.getBoundingClientRect();
    return [left, top, right, bottom];
})"""
COUNT_REDRAWS = """() => { window.redraws = 0; for (const name of ['react', 'animate']) {
    const draw = Plotly[name];
    Plotly[name] = (...given) => (redraws++, draw(...given));
} }"""


def held_slider_is_live(tab):
    tab.open("covariance")
    history, before = tab.page.evaluate("history.length"), tab.notes
    tab.page.evaluate(f"{PLOT}.original = true")
    tab.slide("covariance--rho", 0.0, release=False)
    assert "−1.63" in tab.notes and tab.query["rho"] == "0.6"
    tab.page.mouse.up()
    assert tab.settle().query["rho"] == "-0.99" and "−1.63" in tab.notes
    assert tab.page.evaluate("history.length") == history + 1 and tab.page.evaluate(f"{PLOT}.original")
    assert tab.click("Undo").notes == before


def test_a_held_slider_is_live_and_ends_on_its_value(tab):
    held_slider_is_live(tab)


def test_it_is_live_under_plain_streamlit_run_too(new_tab):
    with Server(command=[sys.executable, "-m", "streamlit", "run", "dashboard/app.py"]) as plain:
        held_slider_is_live(new_tab(plain.url))


STILL_AXES = {  # settings at which the result stays inside the axes, so that they do not move on release
    "tracking--noise": "tracking?sensor_x=30&sensor_y=30&bearing_noise=0.02&gap_length=0",
    "messages--step": "messages",
    "sigma-points--a0": "sigma-points?s2=0.3",
}


@pytest.mark.parametrize("key", STILL_AXES)
def test_a_figure_in_motion_is_what_plotly_draws_at_rest(tab, key):
    tab.open(STILL_AXES[key]).page.evaluate(COUNT_REDRAWS)
    tab.slide(key, 0.7, release=False)
    moving, redraws = tab.page.evaluate(MARKS), tab.page.evaluate("redraws")
    assert bool(redraws) == key.endswith("a0")  # which changes the markers' sizes
    tab.page.mouse.up()
    assert_allclose(moving, tab.settle().page.evaluate(MARKS), atol=1)
    assert tab.page.evaluate("redraws") > redraws


def test_a_slider_that_returns_to_its_start_leaves_the_figure_there(tab):
    before, (start, _, _) = tab.open("gp").notes, tab.thumb("gp--beta")
    assert tab.slide("gp--beta", 0.1, release=False).notes != before
    tab.page.mouse.move(*start)
    tab.page.mouse.up()
    assert tab.settle().notes == before


def test_open_equations_follow_a_held_slider(tab):
    tab.open("covariance").page.get_by_text("Equations, with").click()
    tab.settle().slide("covariance--rho", 0.0, release=False)
    assert "-1.63" in tab.page.locator(".katex annotation").nth(1).text_content()


def test_the_zoom_survives_a_change(tab):
    tab.open("covariance").drag(tab.pixel(-3, 3), tab.pixel(-0.5, 1))
    zoomed = tab.page.evaluate(f"{PLOT}._fullLayout.yaxis.range")
    tab.slide("covariance--rho", 0.3)
    assert zoomed[1] - zoomed[0] < 4 and tab.page.evaluate(f"{PLOT}._fullLayout.yaxis.range") == pytest.approx(zoomed)
    assert tab.click("Reset zoom").page.evaluate(f"{PLOT}._fullLayout.yaxis.range")[1] > 4


def test_dragging_the_mean_and_an_axis(tab):
    tab.open("covariance?preset=diagonal").drag(tab.handle("shape"), tab.pixel(1, -1))
    assert (float(tab.query["mean1"]), float(tab.query["mean2"])) == pytest.approx((1, -1), abs=0.05)
    tab.drag(tab.handle("shape", 1), tab.pixel(3, 1))
    assert float(tab.query["rho"]) == pytest.approx(0.6, abs=0.03)
    assert float(tab.page.locator(".st-key-covariance--rho input").input_value()) == float(tab.query["rho"])


def test_adding_dragging_removing_and_undoing_a_point(tab):
    def points():
        return [tuple(map(float, row.split("_"))) for row in tab.settle().query["points"].split("~")]

    tab.open("gp").page.mouse.click(*tab.pixel(2, 8))
    assert points()[5] == pytest.approx((2, 8), abs=0.1)
    tab.drag(tab.handle("points", 5), tab.pixel(1, 10))
    assert points()[5] == pytest.approx((1, 10), abs=0.1)
    tab.page.mouse.dblclick(*tab.handle("points", 0))
    assert len(points()) == 5 and points()[0] == (-1, 0.9)
    tab.page.keyboard.press("Control+z")
    assert len(points()) == 6


def test_quick_clicks_all_add_points(tab):
    for place in [tab.open("gp").pixel(-4, 10), *(tab.pixel(x, 10) for x in (-3, -2, -1))]:
        tab.page.mouse.click(*place)
    assert tab.settle().query["points"].count("~") == 8


def test_dragging_a_measurement_the_sensor_and_the_occlusion(tab):
    tab.open("tracking").drag(tab.handle("sensor"), tab.pixel(-2, 3))
    assert (float(tab.query["sensor_x"]), float(tab.query["sensor_y"])) == pytest.approx((-2, 3), abs=0.2)
    tab.drag(tab.handle("gap", 1), tab.pixel(50.5, 0, "side"))
    assert (tab.query["gap_start"], tab.query["gap_length"]) == ("30", "21")

    tenth = f"(({{x, y}}) => [x[9], y[9]])({PLOT}.data.find((trace) => trace.name === 'Measurements'))"
    tab.drag(tab.pixel(*tab.page.evaluate(tenth)), tab.pixel(3, -2))
    assert tab.query["outliers"].startswith("10_") and tab.page.evaluate(tenth) == pytest.approx([3, -2], abs=0.15)


def test_the_player_runs_both_passes_and_the_link_holds_its_step(tab, new_tab):
    tab.open("tracking").click("Step forward").click("Step forward").click("Step forward").click("Step back")
    assert tab.query["step"] == "2"
    lengths = new_tab().open(tab.page.url).page.evaluate(LENGTHS)
    assert (lengths["EKF"], lengths["EKF smoother"]) == (2, 0)
    tab.page.locator(".gl-player input").fill("70")
    lengths = tab.settle().page.evaluate(LENGTHS)
    assert (lengths["EKF"], lengths["EKF smoother"]) == (60, 10)
    tab.page.get_by_role("button", name="Play").click()
    tab.page.get_by_text("The whole run").wait_for()
    assert tab.settle().query["step"] == "0"


def test_the_close_up_steps_through_its_phases(tab):
    tab.open("tracking?preset=step&moment=10")
    phases = [tab.notes, tab.click("Step forward").notes, tab.click("Step forward").notes]
    assert [text.splitlines()[0] for text in phases] == [
        "Step 4: predict",
        "Step 4: measure",
        "Step 4: update, in gain form",
    ]


def test_playing_reveals_the_points(tab):
    tab.open("gp?step=4").page.get_by_role("button", name="Play").click()
    tab.page.get_by_text("5 of 5 points").wait_for()
    tab.page.wait_for_url("**&step=0&**")
    assert "−138.885" in tab.settle().notes


def test_a_pin_stays_as_a_ghost_and_travels_in_the_link(tab, new_tab):
    tab.open("covariance").click("Pin").slide("covariance--rho", 0.2)
    other = new_tab().open(tab.page.url)
    assert "Pinned, in grey: ρ = 0.6" in other.notes and "Pinned" in other.page.evaluate(LENGTHS)


def test_a_long_fit_shows_progress_stops_and_goes_to_tracking(tab):
    tab.open("learning?preset=eight&system=spiral&sequences=12&length=200&iterations=2000&fit=0")
    tab.page.get_by_role("button", name="Run EM").click()
    tab.page.locator(".gl-status progress").wait_for()
    tab.page.locator(".gl-status").get_by_role("button", name="Stop").click()
    assert 0 < int(tab.settle().query["stopped"]) < 2000
    tab.click("Track with this model").page.wait_for_url("**/tracking?**")
    assert tab.settle().query["motion"] == "learned" and "Kalman smoother" in tab.notes


def test_a_finger_drags_a_handle_and_elsewhere_scrolls_the_page(new_tab):
    tab = new_tab(width=390, height=800, has_touch=True, is_mobile=True).open("covariance")
    screen = tab.context.new_cdp_session(tab.page)

    def swipe(x, y, dx, dy):
        for kind, share in [("touchStart", 0), *(("touchMove", i / 8) for i in range(1, 9))]:
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + share * dx, "y": y + share * dy}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return tab.settle().page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")

    assert swipe(*tab.handle("shape"), 30, -30) == 0 and float(tab.query["mean2"]) > 0.5
    assert swipe(*tab.pixel(3.5, -3.5), 0, -150) > 50
