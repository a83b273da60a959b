"""The gp-kalman page, against scikit-learn."""

import numpy as np
import pytest
from sklearn.gaussian_process.kernels import Matern

from dashboard import explore
from dashboard.topics.gp_kalman import compute
from tests.topics.gp.reference import column, reference, trace


@pytest.mark.parametrize(
    ("kernel", "nu", "state"),
    [("laplacian", 0.5, "f alone."), ("matern32", 1.5, "f and its slope."), ("matern52", 2.5, "and its curvature.")],
)
def test_both_solutions_agree_with_sklearn(kernel, nu, state):
    view = explore("gp-kalman", kernel=kernel, length=0.8, noise=0.2)
    expected = reference(Matern(0.8, nu=nu), 0.2, *np.transpose(view.settings.points))
    mean, deviation = expected.predict(column(view.table["x"]), return_std=True)
    for name in ("GP", "smoother"):
        np.testing.assert_allclose(view.table[f"{name} mean"], mean, atol=1e-9)
        np.testing.assert_allclose(view.table[f"{name} variance"], deviation**2)
        assert view.table[f"{name} log-likelihood"][0] == pytest.approx(expected.log_marginal_likelihood_value_)
    np.testing.assert_allclose(trace(view, "Kalman smoother")["y"], mean, atol=1e-9)
    assert state in view.scene.notes[-1]["text"]


def test_the_filter_is_the_gp_given_the_points_to_its_left():
    view = explore("gp-kalman?preset=filter")
    x, y = np.transpose(view.settings.points)
    curve = trace(view, "Kalman filter")
    for at, mean in zip(curve["x"][20::30], curve["y"][20::30]):
        expected = reference(Matern(1.5, nu=2.5), 0.05, x[x <= at], y[x <= at])
        assert mean == pytest.approx(expected.predict([[at]])[0])


def test_the_equations_give_the_ornstein_uhlenbeck_step():
    """With ℓ = 2, Ψ = exp(−1/2) and Σ_p = 1 − exp(−1)."""
    differential_equation, model, _ = explore("gp-kalman?preset=laplacian").equations
    assert r"/\ell=0.5000" in differential_equation
    assert r"\Psi=0.6065" in model and r"\Psi^\top=0.6321" in model


def test_the_kernels_on_offer_keep_their_keys():
    assert list(explore("gp-kalman").page.kinds["kernel"].options) == ["laplacian", "matern32", "matern52"]


@pytest.mark.parametrize("link", ["gp-kalman", "gp-kalman?v=1&preset=matern&timed=1&end=1"])
def test_no_link_starts_the_timing(link):
    view = explore(link)
    assert view.warnings == [] and view.result.timings == ()


def test_the_dense_solution_is_timed_only_up_to_its_row_limit(monkeypatch):
    monkeypatch.setattr(compute, "TIMED_SIZES", (30, 2001))
    few, many = compute.measure_times(explore("gp-kalman").settings, lambda share, partial: None)
    assert np.isfinite([few.dense, few.kalman, many.kalman]).all() and np.isnan(many.dense)
