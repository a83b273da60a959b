"""The gp page on a data set."""

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

from core import gp
from dashboard import explore
from tests.topics.gp.reference import column, reference, trace


def noisy_sine(rows):
    x = 100 + np.arange(rows) / 5
    return pd.DataFrame({"x": x, "y": 50 + 3 * np.sin(x) + 0.2 * np.random.default_rng(0).standard_normal(rows)})


def test_the_table_agrees_with_sklearn_and_allows_for_the_estimated_mean():
    data = noisy_sine(41)
    table = explore("gp", data=data, fit=False, length=1.5, noise=0.05, ahead=50).table
    x = table["x"].astype(float)
    assert (len(x), x.iloc[-1]) == (241, pytest.approx(112))

    centred = reference(Matern(1.5, nu=2.5), 0.05, data["x"], data["y"], normalize_y=True)
    np.testing.assert_allclose(table["GP mean"], centred.predict(column(x)))
    # An unknown mean is a constant kernel with a very large variance.
    any_mean = reference(Matern(1.5, nu=2.5) + ConstantKernel(1e6), 0.05, data["x"], data["y"], normalize_y=True)
    deviation = any_mean.predict(column(x), return_std=True)[1]
    np.testing.assert_allclose(table["GP sd of f"], deviation, rtol=1e-4)
    np.testing.assert_allclose(table["GP sd of y"] ** 2, deviation**2 + 0.05 * data["y"].var(ddof=0), rtol=1e-4)


def test_an_outlier_is_marked_and_the_coverage_is_given():
    data = noisy_sine(50)
    data.loc[20, "y"] += 3
    view = explore("gp", data=data, fit=False, length=3, noise=0.03)
    assert trace(view, "Outliers")["x"].tolist() == [104]
    assert "98% of the points lie in their 95% leave-one-out" in view.scene.notes[-1]["text"]


def test_leave_one_out_is_computed_once(monkeypatch):
    calls, original = [], gp.Posterior.leave_one_out

    def counted(posterior):
        calls.append(posterior)
        return original(posterior)

    monkeypatch.setattr(gp.Posterior, "leave_one_out", counted)
    view = explore("gp", data=noisy_sine(30), fit=False)
    assert view.scene.panels and view.equations and len(view.table)
    assert len(calls) == 1


def test_only_a_single_state_space_kernel_takes_over_2000_rows():
    data = noisy_sine(2001)
    assert len(explore("gp", data=data, fit=False, kernel="k2", ahead=0).table) == 2001
    for changes in ({"kernel": "rq"}, {"kernel": "k2", "combine": "sum"}):
        with pytest.raises(ValueError, match=r"2,001 rows are too many.*Matérn 3/2"):
            explore("gp", data=data, fit=False, **changes)


def test_the_co2_forecast_keeps_rising_and_keeps_its_season():
    forecast = explore("gp?preset=co2").table["GP mean"].to_numpy()[-200:]
    assert forecast[-12:].mean() > forecast[:12].mean() + 10
    assert 4 < np.ptp(forecast[-12:]) < 9
