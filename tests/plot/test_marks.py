"""Traces, and the thinning of long series."""

import numpy as np
import pytest
from scipy.stats import chi2, norm

from core import Gaussian
from dashboard.plot import estimates, marks
from dashboard.plot.theme import BLUE, MAIN


def test_an_ellipse_holds_95_percent():
    mean, cov = np.array([1, -2]), np.array([[2, 0.6], [0.6, 0.5]])
    trace = marks.ellipse(Gaussian(mean, cov), MAIN)
    offsets = np.column_stack([trace["x"], trace["y"]])[:-1] - mean
    np.testing.assert_allclose(chi2.cdf((offsets @ np.linalg.inv(cov) * offsets).sum(1), df=2), 0.95)


def test_joined_curves_have_a_break_between_them():
    x, y = marks.joined([[(0, 1), (2, 3)], [(4, 5), (6, 7)]])
    np.testing.assert_array_equal([x, y], [[0, 2, np.nan, 4, 6, np.nan], [1, 3, np.nan, 5, 7, np.nan]])


def test_a_narrow_density_keeps_its_shape():
    x, density = marks.bell(Gaussian([0.123], [[1e-8]]), (-5, 5))
    assert (x[0], x[-1]) == (-5, 5) and density.max() == pytest.approx(norm.pdf(0, scale=1e-4))


@pytest.mark.parametrize(("thinned", "most"), [(marks.extremes, marks.DRAWN + 2), (marks.scattered, marks.DOTS)])
def test_a_thinned_series_keeps_its_ends_and_its_spikes_even_beside_gaps(thinned, most):
    values = np.random.default_rng(0).standard_normal(100_003)
    values[[12_345, 12_346, 77_777, 77_778]] = 50, np.nan, -50, np.nan
    kept = thinned(values)
    assert len(kept) <= most and {0, 12_345, 77_777, 100_002} <= set(kept)
    assert thinned(values[:100]).tolist() == list(range(100))


def test_the_band_of_an_estimate_holds_95_percent_and_skips_steps_with_none():
    estimate = Gaussian.trusted(np.array([[1], [np.nan], [3]]), np.full((3, 1, 1), 4.0))
    band, mean = estimates.over_time(np.arange(3), estimate, MAIN, "")
    assert band["x"].tolist() == [0, 0, 2, 2, 0, 0]
    assert band["y"][[0, -1]] == pytest.approx(norm.interval(0.95, 1, 2)) and np.isfinite(band["y"]).all()
    np.testing.assert_array_equal(mean["y"], [1, np.nan, 3])


def test_the_extent_of_an_estimate_leaves_out_what_has_diverged():
    corners = estimates.extent(Gaussian([[0, 0], [1e40, 0]], np.eye(2)))
    radius = np.sqrt(chi2.ppf(0.95, df=2))
    np.testing.assert_allclose(corners[:, 0], [-radius, np.nan, radius, np.nan])


def test_a_far_innovation_is_a_cross_at_the_limit():
    dots, crosses = estimates.innovation_dots(np.arange(3), np.array([1, -9, 2]), 4, BLUE, 5)
    np.testing.assert_array_equal(dots["y"], [1, np.nan, 2])
    assert (crosses["x"].tolist(), crosses["y"].tolist()) == ([1], [-4])
