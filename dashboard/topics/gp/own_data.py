"""Gaussian-process regression on a data set, in its own units, with a forecast."""

from typing import NamedTuple

import numpy as np

from core import gp
from core.batch import Array
from dashboard.spec.page import Numbers
from dashboard.topics.gp.compute import Curve, Model, Regression, scores_of, slider_models, training_points, x_origin
from dashboard.topics.gp.settings import Settings

DATA_CURVE_POINTS = 700  # at which the curve is drawn over the data
FORECAST_POINTS = 200  # and beyond them


class DataRegression(NamedTuple):
    """One curve through a data set."""

    regression: Regression  # with x in the data's own units
    future: Array  # the forecast's inputs: (FORECAST_POINTS,), or empty


def has_estimated_mean(s: Settings) -> bool:
    """Return whether y is from a user's file, and is centred on its own mean."""
    return s.standardize and s.data is not None and not s.data.bundled


def predict_scaled(s: Settings, posterior: gp.Posterior, x: Array) -> gp.Prediction:
    """Return the mean (M,) and the variance (M,) of the centred and scaled f, at `x` (M,) in the data's units.

    A user's y is centred on a mean that is itself estimated. With A = Σ + RI, that adds (1 − kᵀA⁻¹1)² / 1ᵀA⁻¹1
    to the variance. Without this term, a flat fit would have no uncertainty at all.
    """
    x = x - x_origin(s)
    mean, variance = posterior.predict(x)
    if has_estimated_mean(s):
        # Conditioned on y = 1, the GP has the mean kᵀA⁻¹1 and the quadratic form 1ᵀA⁻¹1.
        on_ones = gp.posterior(posterior.kernel, posterior.x, np.ones(len(posterior.y)), posterior.noise)
        variance = variance + (1 - on_ones.predict(x).mean) ** 2 / on_ones.quadratic_form
    return gp.Prediction(mean, variance)


def forecast_inputs(x: Array, percent: float) -> Array:
    """Return evenly spaced inputs that go on past the data's `x` (N,) by `percent` of their range. At 0, none."""
    if percent == 0:
        return np.empty(0)
    extent = np.ptp(x) if np.ptp(x) > 0 else 1
    return x.max() + np.linspace(0, percent / 100 * extent, FORECAST_POINTS + 1)[1:]


def data_regression(s: Settings, fitted: list[Model] | None) -> DataRegression:
    """Return the curve through the data set and on into the forecast. `fitted` is from `fitted_models`."""
    assert s.data
    points = training_points(s)
    model = (fitted or slider_models(s))[0]
    posterior = gp.posterior(model.kernel, points.x, points.scaled, model.noise)
    future = forecast_inputs(s.data.x, s.ahead)
    x = np.append(np.linspace(s.data.x.min(), s.data.x.max(), DATA_CURVE_POINTS), future)
    mean, variance = predict_scaled(s, posterior, x)
    curve = Curve(
        model,
        posterior,
        mean=points.centre + points.scale * mean,
        variance=points.scale**2 * variance,
        samples=np.empty((1, 0, len(x))),
        scores=scores_of(posterior, points.scale),
    )
    return DataRegression(Regression(points._replace(x=s.data.x), len(points.y), x, [curve]), future)


def data_table(s: Settings, result: DataRegression) -> Numbers:
    """Return the exported columns: the file's rows in their own order, and then the forecast."""
    points, posterior = result.regression.points, result.regression.curves[0].posterior
    assert s.data and posterior
    mean, variance = predict_scaled(s, posterior, np.append(s.data.x, result.future))
    return {
        s.data.roles.along or "row": s.data.stamps(result.future),
        f"measured {s.data.labels[0]}": points.y,
        "GP mean": points.centre + points.scale * mean,
        "GP sd of f": points.scale * np.sqrt(variance),
        "GP sd of y": points.scale * np.sqrt(variance + posterior.noise),
    }
