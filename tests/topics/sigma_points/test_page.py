"""The sigma-points page, against closed forms, adaptive quadrature, and the unscented transform written out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from dashboard import explore
from tests.topics.helpers import random_settings
from tests.topics.reading import as_numbers, column, columns, matrix, table_rows


def random_views(map_name, count):
    rng, page = np.random.default_rng(3), explore("sigma-points").page
    return [explore("sigma-points", **vars(random_settings(page, rng)) | {"map": map_name}) for _ in range(count)]


def input_cov(s):
    return np.array([[s.s1**2, s.rho * s.s1 * s.s2], [s.rho * s.s1 * s.s2, s.s2**2]])


def test_on_a_parabola_the_unscented_mean_has_no_error():
    for view in random_views("bend", 8):
        s, rows = view.settings, table_rows(view)
        assert as_numbers([rows["Exact mean and Σ"][0], rows["Unscented (UKF)"][0]]) == [0, 0]
        assert float(rows["Taylor (EKF)"][0]) == pytest.approx(s.s1**2 / 2, rel=0.05)
        jacobian = np.array([[1, 0], [s.mean1, 1]])
        linear = jacobian @ input_cov(s) @ jacobian.T
        assert_allclose(matrix(view, "taylor covariance"), linear, atol=1e-7)
        assert_allclose(matrix(view, "exact covariance"), linear + np.diag([0, s.s1**4 / 2]), atol=1e-11)


def test_the_exact_polar_moments_have_their_closed_form():
    for view in random_views("polar", 12):
        s = view.settings
        cross = s.rho * s.s1 * s.s2
        # From the characteristic function: E[r e^{iθ}], E[r² e^{2iθ}] and E[r²].
        mean = (s.mean1 + 1j * cross) * np.exp(1j * s.mean2 - s.s2**2 / 2)
        square = ((s.mean1 + 2j * cross) ** 2 + s.s1**2) * np.exp(2j * s.mean2 - 2 * s.s2**2)
        power, mean = s.mean1**2 + s.s1**2, np.array([mean.real, mean.imag])
        second = np.array([[power + square.real, square.imag], [square.imag, power - square.real]]) / 2
        assert_allclose(column(view, "exact mean"), mean, atol=1e-11)
        assert_allclose(matrix(view, "exact covariance"), second - np.outer(mean, mean), atol=1e-11)


@pytest.mark.parametrize(("depth", "sd"), [(1.2, 0.45), (-0.3, 0.45), (-0.8, 1.5), (3.0, 1.5)])
def test_the_exact_perspective_moments_are_the_integral(depth, sd):
    view = explore("sigma-points?preset=perspective", mean2=depth, s2=sd, rho=0.5)
    s, law = view.settings, stats.norm(depth, sd)

    def moments(w):
        sideways = s.mean1 + s.rho * s.s1 / sd * (w - depth)
        return law.pdf(w) * np.array([sideways / (1 + w), 1 / (1 + w), 1 / (1 + w) ** 2])

    position, size, squared = integrate.quad_vec(moments, -0.9, 20)[0] / law.sf(-0.9)
    assert column(view, "exact mean") == pytest.approx([position, size])
    assert matrix(view, "exact covariance")[1, 1] == pytest.approx(squared - size**2)
    assert column(view, "sample mean") == pytest.approx([position, size], rel=0.03)


def test_a_sigma_point_behind_the_camera_gives_a_warning_and_no_estimate():
    assert explore("sigma-points?preset=perspective").warnings == []
    view = explore("sigma-points?preset=perspective", mean2=-0.3)
    (warning,) = view.warnings
    assert "w > −0.9" in warning and "a sigma point too" in warning
    assert table_rows(view)["Unscented (UKF)"][0] == "undefined"


@pytest.mark.parametrize("root", ["cholesky", "eigen"])
def test_the_unscented_estimate_is_the_weighted_moments_of_the_mapped_points(root):
    view = explore("sigma-points?preset=roots", root=root, a0=0.2)
    weights, points = column(view, "weight"), columns(view, "point 1", "point 2")
    assert_allclose(weights, 0.2)
    assert_allclose(weights @ points, [2, 1.57])
    assert_allclose(np.cov(points.T, aweights=weights, bias=True), input_cov(view.settings))
    # The columns of a Cholesky factor put two points straight above and below the mean.
    assert np.isclose(points[:, 0], 2).sum() == (3 if root == "cholesky" else 1)

    images = np.array([(r * np.cos(angle), r * np.sin(angle)) for r, angle in points])
    assert_allclose(columns(view, "image 1", "image 2"), images)
    assert_allclose(column(view, "unscented mean"), weights @ images)
    assert_allclose(matrix(view, "unscented covariance"), np.cov(images.T, aweights=weights, bias=True))


def test_the_table_gives_each_error_and_the_coverage():
    view = explore("sigma-points")
    rng = np.random.default_rng(0)
    r, angle = rng.normal([2, 1.57], [0.15, 0.55], (40_000, 2)).T
    samples, exact = np.column_stack([r * np.cos(angle), r * np.sin(angle)]), matrix(view, "exact covariance")
    for key, name in (("taylor", "Taylor (EKF)"), ("unscented", "Unscented (UKF)")):
        mean, cov = column(view, f"{key} mean"), matrix(view, f"{key} covariance")
        inside = ((samples - mean) @ np.linalg.inv(cov) * (samples - mean)).sum(1) < stats.chi2(2).ppf(0.95)
        mean_error, cov_error, coverage = as_numbers(table_rows(view)[name])
        assert mean_error == pytest.approx(np.linalg.norm(mean - column(view, "exact mean")), abs=5e-4)
        assert cov_error == pytest.approx(100 * np.linalg.norm(cov - exact) / np.linalg.norm(exact), abs=0.5)
        assert coverage == pytest.approx(100 * inside.mean(), abs=1.5)
