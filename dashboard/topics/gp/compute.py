"""Gaussian-process regression: from the settings to the posterior, its scores and the exported table."""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from core import Gaussian, gp
from core.batch import Array
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.gp.kernels import DENSE_ROWS, KERNELS, STATE_SPACE_ROWS, build_kernel
from dashboard.topics.gp.points import Points, points_of, x_range
from dashboard.topics.gp.settings import Settings, combination_of, is_fitted, kernel_keys, slider_values

CURVE_POINTS = 181  # at which a curve is computed
PLANE_SIDE = 41  # points along each of two inputs
MATRIX_SIDE = 61  # rows of the covariance matrix that is drawn
ANIMATION_FRAMES = 40  # in one loop of the moving samples


class Model(NamedTuple):
    """A kernel and the noise variance R, both for the centred and scaled y."""

    kernel: gp.Kernel
    noise: float


class Scores(NamedTuple):
    """How well a model explains the N points, in the units of y."""

    log_likelihood: float  # the log marginal likelihood
    leave_one_out_rmse: float
    leave_one_out_log_density: float  # the mean over the points
    leave_one_out_residuals: Array  # (N,), each in standard deviations of its prediction


class Curve(NamedTuple):
    """One model's distribution of f at M inputs, in the units of y."""

    model: Model
    posterior: gp.Posterior | None  # of the centred and scaled f; None with no points
    mean: Array  # (M,)
    variance: Array  # (M,)
    samples: Array  # (animation frames, samples, M)
    scores: Scores


class Regression(NamedTuple):
    """A curve for each kernel on the page."""

    points: Points
    observed: int  # the curves are conditioned on so many of the points, from the first
    x: Array  # (M,) or (M, 2): where the curves are computed
    curves: list[Curve]


class Covariances(NamedTuple):
    """What the matrix view shows."""

    regression: Regression
    x: Array  # (MATRIX_SIDE,)
    cov: Array  # (MATRIX_SIDE, MATRIX_SIDE), of f at x
    pair: Gaussian  # f at the two test inputs


def slider_models(s: Settings) -> list[Model]:
    """Return the model that the sliders set, or one for each of the kernels shown side by side."""
    combination = combination_of(s)
    models = []
    for key in kernel_keys(s):
        kernel = build_kernel(KERNELS[key], slider_values(s, s.length)).scaled(s.amplitude**2)
        if combination:
            second = build_kernel(KERNELS[s.second], slider_values(s, s.second_length))
            if combination.has_second_amplitude:
                second = second.scaled(s.second_amplitude**2)
            kernel = combination.join(kernel, second)
        models.append(Model(kernel, s.noise))
    return models


def fitted_models(s: Settings, progress: Progress) -> list[Model]:
    """Return each of the `slider_models` at its maximum marginal likelihood, or [] if no fit is to be made."""
    if not is_fitted(s):
        return []
    points = training_points(s)
    models = []
    for model in slider_models(s):
        start = model.kernel.with_values(repeat(1.0))  # the sliders are hidden now, so they must not matter
        best = gp.fit(start, points.x, points.scaled, progress, mean=0)
        models.append(Model(best.kernel, best.noise))
    return models


def training_points(s: Settings) -> Points:
    """Return all the points of the present view, with x counted from `x_origin`."""
    if s.view == "plane" and not s.data:
        rows = np.array(s.plane)
        return Points(rows[:, :2], rows[:, 2])
    points = points_of(s)
    check_row_limit(s, len(points.y))
    return points._replace(x=points.x - x_origin(s))


def check_row_limit(s: Settings, rows: int) -> None:
    """Raise a ValueError, which says what would work, if the chosen kernel cannot take so many rows."""
    limit = DENSE_ROWS if combination_of(s) else min(KERNELS[key].max_rows for key in kernel_keys(s))
    if rows > limit:
        names = ", ".join(kernel_type.name for kernel_type in KERNELS.values() if kernel_type.has_state_space)
        raise ValueError(
            f"{rows:,} rows are too many for this kernel. A single kernel with a state-space form ({names}) "
            f"takes {STATE_SPACE_ROWS:,}, the others take {DENSE_ROWS:,}, and the tracking page smooths a million."
        )


def x_origin(s: Settings) -> float:
    """Return where the kernel's x is 0: the middle of a data set, so that a linear kernel turns about the data."""
    return float(s.data.x.min() + s.data.x.max()) / 2 if s.data else 0.0


def prediction_inputs(s: Settings, points: Points) -> Array:
    """Return the inputs at which to draw f: (M,) along a line, or (M, 2) on a square grid."""
    if s.view == "plane":
        side = np.linspace(-4, 4, PLANE_SIDE)
        return np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    low, high = x_range(points.x)
    test_inputs_inside = low <= s.probe1 <= high and low <= s.probe2 <= high
    if s.wide or (s.view == "matrix" and not test_inputs_inside):
        low, high = x_range(points.x, -10, 10)
    x = np.linspace(low, high, CURVE_POINTS)
    if len(points.x) <= 30:  # a rough kernel's mean has a corner at each point
        x = np.union1d(x, points.x)
    return x


def joint_at(x: Array, points: Points, kernel: gp.Kernel, posterior: gp.Posterior | None) -> Gaussian:
    """Return the joint Gaussian of f at `x` (M,), in the units of y. With no `posterior`, it is the prior."""
    joint = gp.prior(kernel, x) if posterior is None else posterior.joint(x)
    return Gaussian.trusted(points.centre + points.scale * joint.mean, points.scale**2 * joint.cov)


def scores_of(posterior: gp.Posterior | None, y_scale: float) -> Scores:
    """Return the scores of a `posterior` that was conditioned on y / `y_scale`, in the units of y."""
    if posterior is None:
        return Scores(0.0, np.nan, np.nan, np.empty(0))
    mean, variance = posterior.leave_one_out()
    errors = posterior.y - mean
    log_densities = -0.5 * (errors**2 / variance + np.log(2 * np.pi * variance))
    log_scale = np.log(y_scale)  # scaling y divides the density of each point by the scale
    return Scores(
        log_likelihood=posterior.log_marginal_likelihood - len(errors) * log_scale,
        leave_one_out_rmse=y_scale * np.sqrt(np.mean(errors**2)),
        leave_one_out_log_density=np.mean(log_densities) - log_scale,
        leave_one_out_residuals=errors / np.sqrt(variance),
    )


def curve_of(s: Settings, model: Model, points: Points, observed: int, x: Array) -> Curve:
    """Return the model's curve at `x` (M,) or (M, 2), conditioned on the first `observed` of the points."""
    posterior = None
    if observed:
        posterior = gp.posterior(model.kernel, points.x[:observed], points.scaled[:observed], model.noise)
    samples = np.empty((1, 0, len(x)))
    if s.view == "plane" and posterior is not None:  # y is not scaled there, and no samples are drawn
        mean, variance = posterior.predict(x)
    else:
        joint = joint_at(x, points, model.kernel, posterior)
        mean, variance = joint.mean, joint.variance
        if s.samples:
            frames = ANIMATION_FRAMES if s.moving else 1
            phases = 2 * np.pi * np.arange(frames) / ANIMATION_FRAMES
            samples = gp.sample_paths(joint, s.samples, s.seed, phases)
    return Curve(model, posterior, mean, variance, samples, scores_of(posterior, points.scale))


def regression(s: Settings, fitted: list[Model] | None) -> Regression:
    """Return the curves, given the points that the player has reached. `fitted` is from `fitted_models`."""
    points = training_points(s)
    observed = len(points.y)
    if s.step and s.view != "plane":
        observed = min(s.step - 1, observed)
    x = prediction_inputs(s, points)
    models = fitted or slider_models(s)
    return Regression(points, observed, x, [curve_of(s, model, points, observed, x) for model in models])


def regression_table(s: Settings, result: Regression) -> Numbers:
    """Return the exported columns: the inputs and then, for each kernel, its curve and its scores."""
    table: Numbers = {"x1": result.x[:, 0], "x2": result.x[:, 1]} if result.x.ndim == 2 else {"x": result.x}
    for key, curve in zip(kernel_keys(s), result.curves):
        table |= {
            f"{key} mean": curve.mean,
            f"{key} variance of f": curve.variance,
            f"{key} variance of y": curve.variance + curve.model.noise * result.points.scale**2,
            f"{key} log marginal likelihood": curve.scores.log_likelihood,
            f"{key} leave-one-out RMSE": curve.scores.leave_one_out_rmse,
        }
    return table


def covariances(s: Settings, fitted: list[Model] | None) -> Covariances:
    """Return the `regression`, the covariance matrix of f along it, and f at the two test inputs."""
    result = regression(s, fitted)
    curve = result.curves[0]
    x = np.linspace(result.x[0], result.x[-1], MATRIX_SIDE)
    joint = joint_at(np.append(x, (s.probe1, s.probe2)), result.points, curve.model.kernel, curve.posterior)
    return Covariances(result, x, joint.cov[:-2, :-2], joint.marginal([-2, -1]))


def covariances_table(s: Settings, result: Covariances) -> Numbers:
    """Return the columns of `regression_table`, and the mean (2,) and covariance (2, 2) at the test inputs."""
    pair = {"probe mean": result.pair.mean, "probe covariance": result.pair.cov}
    return regression_table(s, result.regression) | pair
