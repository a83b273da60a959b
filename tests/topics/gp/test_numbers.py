"""The numbers of the gp page, against published values and scikit-learn."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import (
    RBF,
    ConstantKernel,
    DotProduct,
    ExpSineSquared,
    Matern,
    RationalQuadratic,
    WhiteKernel,
)

from dashboard import explore
from dashboard.topics.gp.kernels import KERNELS
from tests.topics.gp.reference import X, Y, column, reference, trace

SLIDERS = {"beta": 4.5, "length": 0.8, "alpha": 0.5, "period": 2.8, "amplitude": 3, "noise": 0.2}
IN_SKLEARN = {  # at those sliders, with amplitude 1
    "bell": RBF(1.5),
    "k1": RBF(1),
    "k2": Matern(2, nu=0.5),
    "laplacian": Matern(0.8, nu=0.5),
    "matern32": Matern(0.8, nu=1.5),
    "matern52": Matern(0.8, nu=2.5),
    "rq": RationalQuadratic(0.8, alpha=0.5),
    "periodic": ExpSineSquared(0.8, periodicity=2.8),
    "linear": DotProduct(1e-12),
}


def assert_curve_is(table, key, expected, inputs=("x",)):
    mean, deviation = expected.predict(table[list(inputs)].to_numpy(), return_std=True)
    np.testing.assert_allclose(table[f"{key} mean"], mean, atol=1e-6)
    np.testing.assert_allclose(table[f"{key} variance of f"], deviation**2, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize(
    ("key", "mean", "variance", "log_likelihood"),
    [
        ("k1", 7.976245, 0.248895, -138.884941),
        ("k2", 9.519063, 0.461950, -132.173362),
        ("bell", 2.441462, 0.966572, -166.652099),
    ],
)
def test_the_five_points_give_the_published_values_at_3(key, mean, variance, log_likelihood):
    table = explore("gp?preset=kernels").table
    row = table.loc[abs(table["x"] - 3).idxmin()]
    assert (row[f"{key} mean"], row[f"{key} variance of y"]) == pytest.approx((mean, variance), abs=1e-6)
    assert table[f"{key} log marginal likelihood"][0] == pytest.approx(log_likelihood, abs=1e-6)


@pytest.mark.parametrize("key", KERNELS)
def test_each_kernel_agrees_with_sklearn(key):
    table, expected = explore("gp", kernel=key, **SLIDERS).table, reference(9 * IN_SKLEARN[key], 0.2)
    assert_curve_is(table, key, expected)
    assert table[f"{key} log marginal likelihood"][0] == pytest.approx(expected.log_marginal_likelihood_value_)


@pytest.mark.parametrize(
    ("combine", "kernel"),
    [("sum", 9 * Matern(0.8) + 4 * ExpSineSquared(1.4, 2.8)), ("product", 9 * Matern(0.8) * ExpSineSquared(1.4, 2.8))],
)
def test_sums_and_products_agree_with_sklearn(combine, kernel):
    view = explore("gp", kernel="matern32", combine=combine, second_length=1.4, second_amplitude=2, **SLIDERS)
    assert_curve_is(view.table, "matern32", reference(kernel, 0.2))


def test_with_very_little_noise_the_curve_is_still_the_posterior():
    """Here `core` solves in state-space form."""
    table = explore("gp", kernel="k2", amplitude=50, noise=1e-5).table
    assert_curve_is(table, "k2", reference(2500 * Matern(2, nu=0.5), 1e-5))


def test_centred_and_scaled_y_is_reported_in_its_own_units():
    table = explore("gp", standardize=True).table
    assert_curve_is(table, "bell", reference(RBF(1), 0.05, normalize_y=True))
    np.testing.assert_allclose(table["bell variance of y"] - table["bell variance of f"], 0.05 * Y.var())
    unscaled = reference(Y.var() * RBF(1), 0.05 * Y.var(), y=Y - Y.mean())
    assert table["bell log marginal likelihood"][0] == pytest.approx(unscaled.log_marginal_likelihood_value_)


def test_the_leave_one_out_scores_are_those_of_five_separate_regressions():
    errors, deviations = [], []
    for i in range(5):
        others = reference(Y.var() * RBF(1), 0.05 * Y.var(), np.delete(X, i), np.delete(Y, i) - Y.mean())
        (mean,), (deviation,) = others.predict([[X[i]]], return_std=True)
        errors.append(Y[i] - Y.mean() - mean)
        deviations.append(np.sqrt(deviation**2 + 0.05 * Y.var()))
    view = explore("gp", standardize=True)
    assert view.table["bell leave-one-out RMSE"][0] == pytest.approx(np.sqrt(np.mean(np.square(errors))))
    shown = float(view.scene.notes[0]["rows"][0][-1].replace("−", "-"))
    assert shown == pytest.approx(norm.logpdf(errors, scale=deviations).mean(), abs=0.006)


def test_the_fit_reaches_sklearns_maximum():
    kernel = ConstantKernel() * RBF() + WhiteKernel()
    best = GaussianProcessRegressor(kernel, n_restarts_optimizer=8, random_state=0).fit(column(X), Y)
    found = explore("gp", fit=True).table["bell log marginal likelihood"][0]
    assert found == pytest.approx(best.log_marginal_likelihood_value_, abs=1e-4)


def test_the_player_conditions_on_the_points_that_it_has_reached():
    assert_curve_is(explore("gp", step=3).table, "bell", reference(RBF(1), 0.05, X[:2], Y[:2]))
    prior = explore("gp", step=1, amplitude=2).table
    assert set(prior["bell mean"]) == {0} and set(prior["bell variance of f"]) == {4}


def test_the_matrix_view_agrees_with_sklearn():
    view, expected = explore("gp", view="matrix", probe1=0.5, probe2=2.5), reference(RBF(1), 0.05)
    mean, cov = expected.predict([[0.5], [2.5]], return_cov=True)
    np.testing.assert_allclose(view.table["probe mean"].dropna(), mean)
    np.testing.assert_allclose(view.table["probe covariance"].dropna(), cov.ravel())
    heatmap = view.scene.panels[1].traces[0]
    np.testing.assert_allclose(heatmap["z"], expected.predict(column(heatmap["x"]), return_cov=True)[1], atol=1e-9)


def test_two_inputs_agree_with_sklearn_wherever_the_player_was_left():
    view = explore("gp?preset=plane", step=3)
    points = np.array(view.settings.plane)
    expected = reference(RBF(np.sqrt(2)), 0.05, points[:, :2], points[:, 2])
    assert_curve_is(view.table, "bell", expected, inputs=("x1", "x2"))
    mean_map, deviation_map = (panel.traces[0] for panel in view.scene.panels)
    mean, deviation = expected.predict([[mean_map["x"][30], mean_map["y"][10]]], return_std=True)
    assert (mean_map["z"][10, 30], deviation_map["z"][10, 30]) == pytest.approx((mean[0], deviation[0]))


@pytest.mark.parametrize(("band", "added_variance"), [("f", 0), ("y", 0.05)])
def test_the_band_is_as_wide_as_its_name_says(band, added_variance):
    drawn = trace(explore("gp", band=band, width=3), f"±3σ of {band}, which holds 99.7%")
    count = len(drawn["x"]) // 2
    mean, deviation = reference(RBF(1), 0.05).predict(column(drawn["x"][:count]), return_std=True)
    np.testing.assert_allclose(drawn["y"][:count], mean - 3 * np.sqrt(deviation**2 + added_variance), atol=1e-6)
