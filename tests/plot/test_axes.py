"""Axes and their ranges."""

import numpy as np
import pytest

from dashboard.plot.axes import axis, layout, log_axis, reach, span


def test_an_axis_moves_only_the_end_that_it_must_and_in_coarse_steps():
    assert reach((-5, 5), [-5, 4.9, np.nan], []) == (-5, 5)
    assert reach((-5, 5), 5.1) == reach((-5, 5), 7) == pytest.approx((-5, 5 * np.sqrt(2)))
    assert reach((0, 2), -14.5) == (-15, 2)


def test_a_span_holds_its_finite_values_with_a_margin_and_seldom_changes():
    assert span([0, np.nan, 10], [[np.inf, 3]]) == span(0.2, 10.3) == (-1, 11)


@pytest.mark.parametrize("value", [0, 5, -1e-30, 1e12])
def test_a_span_of_one_value_has_a_width(value):
    low, high = span(value, value)
    assert low < value < high


def test_a_log_axis_labels_each_tick_with_its_value():
    short, long = log_axis("", 0, 1), log_axis("", -6, 6)
    assert short["ticktext"][:4] == ["1", "2", "5", "10"]
    assert short["tickvals"][:4] == pytest.approx(np.log10([1, 2, 5, 10]))
    assert long["ticktext"] == ["10<sup>−6</sup>", "10<sup>−4</sup>", "0.01", "1", "100", "10000", "10<sup>6</sup>"]


def test_a_layout_ties_its_axes_only_on_request():
    x, y = axis("x", (0, 1)), axis("y", (2, 3))
    assert layout(x, y, equal=True)["yaxis"]["scaleanchor"] == "x"
    assert "scaleanchor" not in layout(x, y)["yaxis"] and layout(x, y)["yaxis"]["range"] == [2, 3]


@pytest.mark.parametrize(
    ("ends", "margin"),
    [
        ((-5, 17), 56),
        ((-1500, 1500), 56),
        ((13_000, 15_000), 77),  # 14,500
        ((-29_000, -27_000), 77),  # −28,500
        ((-105.001, -104.995), 77),  # −104.999
        ((-105.0001, -104.9995), 98),  # −104.9999
        ((0, 3e-5), 77),  # 0.000025
        ((3e12, -3e12), 77),  # −2×10¹²
    ],
)
def test_the_left_margin_grows_in_steps_to_fit_the_tick_labels(ends, margin):
    assert layout(axis("x", (0, 1)), axis("y", ends))["margin"]["l"] == margin


def test_the_markup_of_a_log_axis_takes_no_room():
    assert layout(axis("x", (0, 1)), log_axis("y", -6, 6))["margin"]["l"] == 56
