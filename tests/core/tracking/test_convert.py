"""Models taken from other libraries give those libraries' answers."""

import numpy as np
import pykalman
import pytest
from filterpy.kalman import KalmanFilter
from numpy.testing import assert_allclose
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.statespace.structural import UnobservedComponents

from core import from_filterpy, from_pykalman, from_statsmodels, kalman_filter, smooth

RNG = np.random.default_rng(0)
XS, OTHER = RNG.normal(size=(2, 30)).cumsum(1)


def test_filterpy():
    kf = KalmanFilter(2, 1)
    kf.x, kf.F, kf.H = np.array([[2.0], [1.0]]), np.array([[1, 0.5], [0, 1]]), np.array([[1.0, 0]])
    kf.P, kf.Q, kf.R = 10 * kf.P, 0.1 * kf.Q, 5
    run = kalman_filter(from_filterpy(kf), XS)
    means, covs, *_ = kf.batch_filter(XS)
    assert_allclose(run.filtered.mean, means[..., 0])
    assert_allclose(run.filtered.cov, covs)
    assert_allclose(run.gain[-1], kf.K)
    kf.alpha = 1.02
    with pytest.raises(ValueError, match="fading memory"):
        from_filterpy(kf)


@pytest.mark.parametrize(
    "parts",
    [
        {"n_dim_state": 2, "n_dim_obs": 1},
        {"transition_matrices": [0.9], "observation_covariance": 4, "initial_state_mean": 3},
        {
            "transition_matrices": np.eye(2) + 0.1 * RNG.normal(size=(30, 2, 2)),
            "transition_offsets": RNG.normal(size=(29, 2)),
            "observation_matrices": RNG.normal(size=(30, 1, 2)),
            "observation_offsets": [2.0],
        },
    ],
    ids=["defaults", "numbers", "varying"],
)
def test_pykalman(parts):
    kf = pykalman.KalmanFilter(**parts)
    run = kalman_filter(from_pykalman(kf, steps=30), XS)
    means, covs = kf.smooth(XS)
    assert_allclose(smooth(run).mean, means, atol=1e-9)
    assert_allclose(smooth(run).cov, covs, atol=1e-9)
    assert_allclose(run.log_likelihood, kf.loglikelihood(XS))


@pytest.mark.parametrize(
    ("model", "parameters"),
    [
        (SARIMAX(XS, order=(1, 0, 1)), [0.8, 0.5, 2]),
        (SARIMAX(XS, order=(1, 0, 1), concentrate_scale=True), [0.8, 0.5]),
        (SARIMAX(XS, OTHER, order=(2, 1, 0), trend="ct"), [0.1, 0.02, 0.4, 0.5, -0.2, 2]),
        (UnobservedComponents(XS, "local linear trend", seasonal=4, use_exact_diffuse=True), [1, 0.5, 0.1, 0.2]),
    ],
    ids=["ARMA", "concentrated", "trend and regressor", "diffuse"],
)
def test_statsmodels(model, parameters):
    results = model.smooth(parameters)
    run = kalman_filter(from_statsmodels(results), XS)
    assert_allclose(smooth(run).mean, results.smoothed_state.T, atol=1e-6)
    assert_allclose(smooth(run).cov[2:], results.smoothed_state_cov.T[2:], atol=1e-6)
    assert_allclose(run.log_likelihoods[5:], results.llf_obs[5:], atol=1e-6)


@pytest.mark.parametrize("convert", [from_filterpy, from_pykalman, from_statsmodels])
def test_another_kind_of_object_is_refused(convert):
    with pytest.raises(ValueError, match="but SARIMAX has no"):
        convert(SARIMAX(XS))
