"""The covariance page, against closed forms for a 2-D Gaussian, and scipy's and pandas' own answers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from dashboard import explore
from dashboard.topics.covariance.compute import eigenvalues
from tests.topics.reading import after_gesture, as_numbers, column, columns, drawn_points, matrix, table_rows, words

SLIDERS = {"s1": 2, "s2": 0.5, "rho": -0.6, "mean1": 1, "mean2": -2}
MEAN, COV = np.array([1, -2]), np.array([[4, -0.6], [-0.6, 0.25]])
ROOT = np.array([[2, 0], [-0.3, 0.4]])


def distances(points, mean=MEAN, cov=COV):
    """Mahalanobis distances from the mean."""
    offsets = points - mean
    return np.sqrt((offsets @ np.linalg.inv(cov) * offsets).sum(1))


def test_the_matrices_have_their_closed_forms():
    view = explore("covariance", **SLIDERS)
    assert_allclose(column(view, "mean"), MEAN)
    assert_allclose(matrix(view, "covariance"), COV)
    assert_allclose(matrix(view, "precision"), np.array([[0.25, 0.6], [0.6, 4]]) / 0.64)
    assert_allclose(matrix(view, "cholesky"), ROOT)
    assert_allclose(column(view, "eigenvalues"), sorted(np.roots([1, -4.25, 0.64]), reverse=True))


def test_a_small_eigenvalue_keeps_its_digits():
    assert "Eigenvalues of Σ: 1.99 and 0.0100" in words(explore("covariance?preset=identity", rho=0.99))
    # With variances far apart, the smaller is the conditional variance s₂²(1 − ρ²).
    assert eigenvalues(np.array([[1e18, 0.6e5], [0.6e5, 1e-8]])) == pytest.approx([1e18, 0.64e-8], rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("contours", "radii"), [("sigma", np.array([1, 2, 3])), ("percent", stats.chi(2).ppf([0.5, 0.95, 0.99]))]
)
def test_each_contour_holds_what_the_chi_distribution_says(contours, radii):
    view = explore("covariance", contours=contours, samples=2000, **SLIDERS)
    probabilities = stats.chi(2).cdf(radii)
    fractions = [np.mean(distances(columns(view, "x1", "x2")) <= radius) for radius in radii]
    assert_allclose(column(view, "contour radius"), radii)
    assert_allclose(column(view, "probability inside"), probabilities)
    assert_allclose(column(view, "share of points inside"), fractions)
    assert_allclose(fractions, probabilities, atol=0.03)
    for radius, probability, fraction in zip(radii, probabilities, fractions):
        name = f"{radius:.3g}σ"
        assert_allclose(distances(drawn_points(view, name)), radius)
        assert as_numbers(table_rows(view)[name]) == pytest.approx([100 * probability, 100 * fraction], abs=0.051)


def test_a_lecturer_can_hide_the_probabilities():
    view = explore("covariance?shares=0")
    assert "%" not in words(view) + "".join(trace["name"] for trace in view.scene.panels[0].traces)


def test_the_cholesky_factor_maps_the_unit_ball():
    view = explore("covariance?preset=balls", p=3, q=1, a=1.5, **SLIDERS)
    before = np.linalg.solve(ROOT, (columns(view, "p-ball x1", "p-ball x2") - MEAN).T)
    assert_allclose(np.linalg.norm(before, 3, axis=0), 1)
    assert_allclose(abs(columns(view, "q-ball x1", "q-ball x2") - MEAN).sum(1), 1.5)
    assert after_gesture(view, "drag", "radius", x=3.5).a == 2.5


def test_each_contour_of_the_gallery_is_at_three_sigma():
    view = explore("covariance?preset=gallery", s1=2, s2=0.5, rho=0.45)
    for rho, points in view.table.groupby("rho"):
        assert_allclose(distances(points[["x1", "x2"]].to_numpy(), 0, [[4, rho], [rho, 0.25]]), 3)
    assert view.table["rho"].nunique() == 8


def test_the_surface_is_the_density_and_fits_its_axes():
    (panel,) = explore("covariance?preset=surface", **SLIDERS).scene.panels
    (surface,) = panel.traces
    density = stats.multivariate_normal(MEAN, COV).pdf(np.stack([surface["x"], surface["y"]], -1))
    assert_allclose(surface["z"], density)
    assert density.max() <= panel.layout["scene"]["zaxis"]["range"][1] < 2 * density.max()


def test_a_file_gives_its_sample_moments_and_its_regression_line():
    frame = pd.DataFrame(np.random.default_rng(0).multivariate_normal(MEAN, COV, 40), columns=["height", "weight"])
    frame.loc[3, "weight"] = np.nan
    view, whole = explore("covariance", data=frame), frame.dropna()
    assert_allclose(column(view, "mean"), whole.mean())
    assert_allclose(matrix(view, "covariance"), whole.cov())
    assert f"ρ = {whole.corr().iloc[0, 1]:.4f}".replace("-", "−") in words(view)
    x, y = drawn_points(view, "Mean of x₂").T
    assert_allclose(y, np.polyval(np.polyfit(whole["height"], whole["weight"], 1), x))


def test_a_mean_far_from_zero_is_given_to_the_precision_of_its_standard_deviation():
    offsets = np.array([[3, 1], [-3, -1], [1, -3], [-1, 3]]) * 1e-4
    view = explore("covariance", data=pd.DataFrame(offsets + np.array([40.00123, -104.99893]), columns=["a", "b"]))
    assert "Means 40.00123 and −104.99893;" in words(view)
    assert "40.00123" in view.equations[0] and "{-}104.99893" in view.equations[0]
