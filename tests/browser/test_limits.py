"""Gestures at the limits of the pages of Gaussians and Gaussian processes."""

import pytest

TIMES = "plot => plot.data.flatMap((_, i) => [...plot._fullData[i].y]).filter(Number.isFinite)"


def test_an_axis_dragged_past_the_limit_keeps_its_direction(tab):
    tab.open("covariance?preset=diagonal")
    for _ in range(2):  # the second time, no setting changes
        tab.drag(tab.handle("shape", 1), tab.pixel(5.1, 0))
        assert [float(tab.query[key]) for key in ("s1", "s2", "rho")] == pytest.approx([2, 0.7, 0], abs=0.015)
        assert tab.handle("shape", 1) == pytest.approx(tab.pixel(4, 0), abs=3)


def test_with_fit_on_and_no_points_a_click_adds_one(tab):
    tab.open("gp?preset=fitted&points=")
    assert "A fit needs two points" in tab.notes
    for x in (-2, 3):
        tab.page.mouse.click(*tab.pixel(x, x / 2))
        tab.settle()
    assert tab.query["points"].count("~") == 1 and "Fitted kernel" in tab.notes


def test_the_time_is_measured_only_on_request_and_anew_each_time(tab):
    def times():
        return tab.page.locator(".gl-panel[data-name=time] .gl-plot").evaluate(TIMES)

    tab.open("gp-kalman")
    assert times() == []
    tab.click("Measure the time")
    first = times()
    tab.click("Measure the time")
    assert len(first) == len(times()) == 12 and first != times()


def test_the_hint_and_the_radius_follow_a_slider_of_norms(tab):
    tab.open("norms?preset=columns")
    tab.slide("norms--p", 0)
    assert "column sum" not in tab.page.locator(".st-key-hint").inner_text()
    tab.slide("norms--radius", 0.99)
    assert float(tab.query["radius"]) > (1.8**0.1 + 0.9**0.1) ** 10  # the norm, at p = 0.1
