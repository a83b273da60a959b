"""A Gaussian process on a data set, in its own units."""

from typing import NamedTuple

import numpy as np

from core import gp
from core.batch import Array
from dashboard.spec.page import Numbers
from dashboard.topics.gp.compute import Curve, Fits, Regression, Settings, kernels_of, origin_of, scores, training_set

DRAWN, FORECAST = 700, 200  # points of the curve


class OwnCurve(NamedTuple):
    regression: Regression  # with x in the data's own units
    posterior: gp.Posterior
    future: Array  # the forecast's x


def has_estimated_mean(s: Settings) -> bool:
    """Whether y is a user's, and centred on its own mean."""
    return s.standardize and s.data is not None and not s.data.bundled


def predicted(s: Settings, posterior: gp.Posterior, x: Array) -> tuple[Array, Array]:
    """The mean and the variance of f, as the GP sees them.

    A user's y is centred on a mean that is itself estimated. That adds (1 − kᵀA⁻¹1)² / 1ᵀA⁻¹1 to the
    variance; without it, a flat fit would claim to be exact.
    """
    mean, variance = posterior.predict(x - origin_of(s))
    if has_estimated_mean(s):
        level = gp.posterior(posterior.kernel, posterior.x, np.ones(len(posterior.y)), posterior.noise)
        variance = variance + (1 - level.predict(x - origin_of(s)).mean) ** 2 / level.misfit
    return mean, variance


def own_curve(s: Settings, fits: Fits | None) -> OwnCurve:
    """The curve through the record, and on into the forecast."""
    assert s.data
    points, (kernel, noise) = training_set(s), fits[0] if fits else (kernels_of(s)[0], s.noise)
    posterior = gp.posterior(kernel, points.x, points.scaled, noise)
    low, high = s.data.x.min(), s.data.x.max()
    future = high + np.linspace(0, s.ahead / 100 * (high - low or 1), FORECAST + 1 if s.ahead else 1)[1:]
    x = np.append(np.linspace(low, high, DRAWN), future)
    mean, variance = predicted(s, posterior, x)
    curve = Curve(
        kernel,
        noise,
        points.centre + points.scale * mean,
        points.scale**2 * variance,
        np.empty((1, 0, len(x))),
        *scores(points, posterior),
    )
    return OwnCurve(Regression(points._replace(x=s.data.x), len(points.y), x, [curve]), posterior, future)


def own_numbers(s: Settings, result: OwnCurve) -> Numbers:
    """The file's rows in their own order, and then the forecast."""
    assert s.data
    points = result.regression.points
    mean, variance = predicted(s, result.posterior, np.append(s.data.x, result.future))
    return {
        s.data.roles.along or "row": s.data.stamps(result.future),
        f"measured {s.data.labels[0]}": points.y,
        "GP mean": points.centre + points.scale * mean,
        "GP sd of f": points.scale * np.sqrt(variance),
        "GP sd of y": points.scale * np.sqrt(variance + result.posterior.noise),
    }
