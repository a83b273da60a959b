"""The figure of the sigma-points page."""

from typing import Any, NamedTuple

import numpy as np

from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.notes import fixed, number, percent, plain, sentence, table
from dashboard.plot.shaping import shape_handles
from dashboard.plot.theme import GREY, METHODS, PAPER, PRIOR, TRUTH, Style, faint
from dashboard.spec.scene import Note, Panel, Scene, Trace
from dashboard.topics.sigma_points.compute import SAMPLE_COUNT, Estimate, Transformed
from dashboard.topics.sigma_points.maps import MAPS, Axis, Map
from dashboard.topics.sigma_points.settings import Settings

SAMPLES_BEFORE, SAMPLES_AFTER = 150, 300  # how many are drawn in each panel
SAMPLE_COLOR = faint(GREY, 0.55)
NEGLIGIBLE_ERROR = 1e-9  # a smaller one is rounding, in the quadrature or in the Jacobian's finite differences


class Method(NamedTuple):
    """An estimate, with its name and its look."""

    name: str
    style: Style
    estimate: Estimate


def draw_transform(settings: Settings, result: Transformed) -> Scene:
    """The scene of the Gaussian before the map, the three estimates after it, and a table of their errors."""
    chosen = MAPS[settings.map]
    methods = [
        Method("Exact mean and Σ", TRUTH, result.exact),
        Method("Taylor (EKF)", METHODS["filter"], result.taylor),
        Method("Unscented (UKF)", METHODS["ukf"], result.unscented),
    ]
    errors = table(
        ("", "Error of the mean (×)", "Error of Σ", "Samples in its 95%"),
        [_table_row(method) for method in methods],
        colors=[method.style.color for method in methods],
    )
    return Scene(
        [_panel_before(chosen, result), _panel_after(chosen, result, methods)],
        [errors, _moment_check(result), *_domain_notes(chosen, result)],
        grid=("source main", "source notes"),
        columns=(3, 4.4),
        rows=(1, 0),
        summary=f"errors of the mean: Taylor {_mean_error(result.taylor)}, unscented {_mean_error(result.unscented)}",
    )


def _panel_before(chosen: Map, result: Transformed) -> Panel:
    samples = marks.cloud(result.samples[:SAMPLES_BEFORE].T, SAMPLE_COLOR, size=3)
    traces = [
        marks.ellipse(result.source, PRIOR, "Input, 95%"),
        _weighted_dots(result.sigma_points, result.weights, "Sigma points, sized by weight"),
    ]
    handles = shape_handles(result.source, color=PRIOR.color)
    handle_x, handle_y = handles.xy
    axes = _layout(chosen.input_axes, "Before the map", in_view=[*traces, {"x": handle_x, "y": handle_y}])
    return Panel("source", [samples, *traces], axes, [handles])


def _panel_after(chosen: Map, result: Transformed, methods: list[Method]) -> Panel:
    samples = marks.cloud(result.mapped_samples[:SAMPLES_AFTER].T, SAMPLE_COLOR, "Samples", size=3)
    traces = [_weighted_dots(result.mapped_sigma_points, result.weights)]
    for name, style, estimate in methods:
        traces.append(marks.ellipse(estimate.gaussian, style, f"{name}, 95%"))
        traces.append(marks.dots(estimate.gaussian.mean, style.color, size=9, symbol="x"))
    return Panel("main", [samples, *traces], _layout(chosen.output_axes, "After the map", in_view=traces))


def _weighted_dots(points: Array, weights: Array, name: str = "") -> Trace:
    sizes = 6 + 20 * np.sqrt(weights)
    outline = {"color": PAPER, "width": 1}
    return marks.dots(points.T, METHODS["ukf"].color, name, sizes.tolist(), opacity=0.9, line=outline)


def _layout(axes: tuple[Axis, Axis], title: str, in_view: list[Trace]) -> dict[str, Any]:
    """A layout with the usual ranges of `axes`, widened if they do not take in the traces `in_view`."""
    x, y = axes
    x_range = reach(x.usual_range, *(trace["x"] for trace in in_view))
    y_range = reach(y.usual_range, *(trace["y"] for trace in in_view))
    return layout(axis(x.title, x_range), axis(y.title, y_range), title, equal=True)


def _table_row(method: Method) -> list[str]:
    estimate = method.estimate
    if not np.isfinite(estimate.mean_error):
        return [method.name, _mean_error(estimate), "", ""]
    cov_error = percent(_without_rounding(estimate.cov_error))
    return [method.name, _mean_error(estimate), cov_error, percent(estimate.coverage)]


def _mean_error(estimate: Estimate) -> str:
    if not np.isfinite(estimate.mean_error):
        return "undefined"
    return fixed(_without_rounding(estimate.mean_error), 3)


def _without_rounding(error: float) -> float:
    return 0 if error < NEGLIGIBLE_ERROR else error


def _moment_check(result: Transformed) -> Note:
    """How nearly the sigma points have the mean and the covariance of the input."""
    offsets = result.sigma_points - result.source.mean
    mean_difference = result.weights @ offsets
    cov_difference = (result.weights * offsets.T) @ offsets - result.source.cov
    largest = max(abs(mean_difference).max(), abs(cov_difference).max(), 1e-16)
    return sentence(f"Check: the five weighted points give back the input's μ and Σ, to within {number(largest, 1)}.")


def _domain_notes(chosen: Map, result: Transformed) -> list[Note]:
    """A note if any sample or sigma point lies where the map is not defined, and else none."""
    samples_lost = SAMPLE_COUNT - len(result.mapped_samples)
    sigma_point_lost = bool(np.isnan(result.mapped_sigma_points).any())
    if samples_lost == 0 and not sigma_point_lost:
        return []
    text = (
        f"The map is defined only for {chosen.input_axes[1].title} > {plain(chosen.lower_limit)}. "
        f"The exact moments leave out the rest, where {samples_lost:,} of {SAMPLE_COUNT:,} samples lie"
    )
    if sigma_point_lost:
        text += ", and a sigma point too"
    return [sentence(f"{text}.", warning=sigma_point_lost or samples_lost > SAMPLE_COUNT / 100)]
