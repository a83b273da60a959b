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
