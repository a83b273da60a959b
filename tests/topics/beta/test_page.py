"""The beta page, against published values and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process.kernels import RBF

from dashboard import explore
from dashboard.spec.page import Gesture
from tests.topics.gp.reference import X, column, panel, reference, trace

PUBLISHED = {0.01: 0.93253, 0.05: 1.04488, 0.1: 1.21016, 0.21: 1.82445, 0.22: 5.94790, 0.5: 6.78100, 1: 8.41727}


def with_beta(beta, noise, **options):
    return reference(RBF(np.sqrt(beta / 2)), noise, **options)


def test_the_best_beta_and_its_jump_are_the_published_ones():
    table = explore("beta").table
    best = table.set_index("R")["best beta"]
    assert best[list(PUBLISHED)].tolist() == pytest.approx(list(PUBLISHED.values()), abs=2e-5)
    assert table["jump at R"].dropna().tolist() == pytest.approx([0.212127], abs=1e-6)


def test_the_drawn_curve_breaks_at_the_jump():
    curve = trace(explore("beta"), "β*(R)")
    assert 10 ** curve["y"][20:23] == pytest.approx([PUBLISHED[0.21], np.nan, PUBLISHED[0.22]], abs=2e-5, nan_ok=True)


def test_the_two_terms_and_the_heatmap_agree_with_sklearn():
    view = explore("beta", noise=0.3)
    table = view.table.dropna(subset="beta").iloc[::20]
    expected = np.array([with_beta(beta, 0.3).log_marginal_likelihood_value_ for beta in table["beta"]])
    np.testing.assert_allclose(table["fit"] + table["complexity"], expected)
    cov = RBF(np.sqrt(table["beta"][0] / 2))(column(X)) + 0.3 * np.eye(5)
    assert table["complexity"][0] == pytest.approx(-0.5 * np.linalg.slogdet(2 * np.pi * cov)[1])

    below_maximum = expected - view.result.maxima[0].log_likelihood
    np.testing.assert_allclose(trace(view, "Their sum", "profile")["y"][::20], below_maximum)
    np.testing.assert_allclose(panel(view, "map").traces[0]["z"][::20, 29], below_maximum.clip(-3))


def test_a_link_may_give_an_r_between_the_sliders_steps():
    beta, log_likelihood = explore("beta?noise=0.214").result.maxima[0]
    assert beta > 5  # past the jump, though nearer to 0.21 than to 0.22
    assert log_likelihood == pytest.approx(with_beta(beta, 0.214).log_marginal_likelihood_value_)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_posterior_at_the_best_beta_agrees_with_sklearn(standardize):
    view = explore("beta", standardize=standardize)
    curve = trace(view, "Global maximum", "fits")
    expected = with_beta(view.result.maxima[0].beta, 0.2, normalize_y=standardize)
    mean, deviation = expected.predict(column(curve["x"]), return_std=True)
    np.testing.assert_allclose(curve["y"], mean, atol=1e-6)
    np.testing.assert_allclose(panel(view, "fits").traces[0]["y"][: len(mean)], mean - 1.96 * deviation, atol=1e-3)


def test_the_other_local_maximum_is_shown_only_on_request():
    narrow, wide = explore("beta?losing=1").result.maxima
    assert narrow.beta < 2 < 5 < wide.beta and narrow.log_likelihood > wide.log_likelihood
    assert explore("beta?losing=0").result.maxima == [narrow]


@pytest.mark.parametrize(("preset", "limit", "text"), [("unrelated", 0, "0"), ("constant", np.inf, "∞")])
def test_a_limit_is_named_and_never_drawn_as_an_optimum(preset, limit, text):
    view = explore("beta", preset=preset)
    (warning,) = view.warnings
    assert warning.startswith(f"β* = {text}:")
    at_limit = view.table["R"][view.table["best beta"] == limit]
    assert trace(view, f"β* is {text}")["x"].tolist() == at_limit.tolist()
    curve = trace(view, "β*(R)")
    assert np.isnan(curve["y"][np.isin(curve["x"], at_limit)]).all()


def test_too_few_points_and_too_many_rows_are_explained():
    (warning,) = explore("beta", points=[(1, 2), (1, 3)]).warnings
    assert "two or more x" in warning
    with pytest.raises(ValueError, match="301 rows are over this page's limit of 300"):
        explore("beta", data=pd.DataFrame({"x": range(301), "y": np.sin(range(301))}))


def test_r_can_be_dragged():
    view = explore("beta")
    assert view.page.study(view.settings).touch(view.settings, Gesture("drag", "noise", 0, 0.503, 1)).noise == 0.5
