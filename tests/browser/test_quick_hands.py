"""Gestures and clicks that come faster than the server answers."""

import re

import pytest

from tests.browser.latency import Delay


@pytest.fixture
def tab(server, new_tab):
    with Delay(server.port, 0.2) as network:
        yield new_tab(network.url)


def rows(tab, key="points"):
    return [tuple(map(float, row.split("_"))) for row in tab.settle().query[key].split("~")]


def test_a_double_click_adds_one_point_and_quick_removals_take_the_points_clicked(tab):
    tab.open("gp").page.mouse.dblclick(*tab.pixel(2, 8))
    assert len(rows(tab)) == 6
    first, second, last = (tab.handle("points", index) for index in (0, 1, 5))
    for place in (first, first, second):
        tab.page.mouse.click(*place, button="right")
    tab.drag(last, tab.pixel(1, 10))
    *others, dragged = rows(tab)
    assert others == [(0, 2), (3.5, 12.3), (4, 15.8)] and dragged == pytest.approx((1, 10), abs=0.2)


def test_quick_clicks_on_two_components_remove_neither(tab):
    before = rows(tab.open("mixtures"), "components")
    for place in [tab.handle("component 0"), tab.handle("component 1")]:
        tab.page.mouse.click(*place)
    assert rows(tab, "components") == before
    for place in [tab.handle("component 0"), tab.handle("component 1")]:
        tab.page.mouse.dblclick(*place)
    assert rows(tab, "components") == before[2:]


def test_a_late_slider_value_or_address_undoes_nothing(tab):
    values = [tab.open("covariance").query["rho"]]
    for share in (0.2, 0.4, 0.9):
        values.append(tab.slide("covariance--rho", share).query["rho"])
    for key, count, wanted in (("Control+z", 3, values[0]), ("Control+Shift+z", 2, values[2])):
        for _ in range(count):
            tab.page.keyboard.press(key)
        assert tab.settle().query["rho"] == wanted == tab.page.locator(".st-key-covariance--rho input").input_value()

    (_, y), left, width = tab.thumb("covariance--s1")
    tab.page.mouse.click(left + 0.1 * width, y)
    link = tab.click("Share").page.get_by_role("dialog").get_by_test_id("stCode").inner_text()
    assert float(tab.query["s1"]) < 0.5 and link == tab.page.url


def test_pin_takes_the_step_that_is_playing(tab):
    tab.open("tracking").page.get_by_role("button", name="Play").click()
    tab.page.get_by_text(re.compile(r"Forwards: step (1[3-9]|[2-5]\d) ")).wait_for()
    tab.page.get_by_role("button", name="Pin").click()
    tab.page.wait_for_url("**pin=1**")
    step = tab.settle().page.locator(".gl-player input").input_value()
    assert tab.query["step"] == step and int(step) > 12 and "pin.step" not in tab.query


def test_the_side_slider_plays_along(tab):
    slider = tab.open("mixtures?step=0").page.locator(".st-key-mixtures--step input")
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("document.querySelector('.st-key-mixtures--step input').value >= 3")
    step = tab.click("Pause").query["step"]
    assert int(step) >= 3 and slider.input_value() == step
    assert tab.click("Step back").query["step"] == slider.input_value() == str(int(step) - 1)
    assert tab.click("Undo").query["step"] == "0"


def test_every_press_of_a_clicker_counts(tab):
    tab.open("lectures?lecture=gaussians")
    for _ in range(9):
        tab.page.keyboard.press("PageDown")
        tab.page.wait_for_timeout(60)
    assert (tab.settle().query["stop"], tab.query["answer"]) == ("5", "1")


def test_one_back_returns_to_the_page_before_as_it_was(tab):
    address = tab.open("learning?preset=supervised").page.url
    tab.page.get_by_role("button", name="Track with this model").click()
    tab.page.wait_for_url("**/tracking?**")
    tracking = tab.settle().page.url
    tab.navigate("norms")
    for wanted in (tracking, address):
        tab.page.go_back()
        assert tab.settle().page.url == wanted and not tab.page.get_by_test_id("stAlert").count()


def test_a_change_that_is_taken_back_at_once_leaves_the_address_as_it_was(tab):
    address = tab.open("norms").page.url
    tab.page.get_by_text("Reveal the norm", exact=True).dblclick(delay=40)
    assert tab.settle().page.url == address and tab.click("Undo").query["reveal"] == "1"
