"""The figures of the gp page that show heatmaps: the covariance matrix, and regression on two inputs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.notes import fixed, formula, plain
from dashboard.plot.theme import AMBER, DIVERGING, GREEN, INK, PINK, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Panel, Scene
from dashboard.topics.gp.captions import fit_warnings, score_notes, summary
from dashboard.topics.gp.compute import PLANE_SIDE, Covariances, Regression
from dashboard.topics.gp.figure import EDIT_TIP, band_deviation, curve_panels, point_player
from dashboard.topics.gp.settings import Settings

TEST_INPUT_COLORS = (AMBER, GREEN)
DEVIATION_COLORS = [[0, faint(VIOLET, 0)], [1, faint(VIOLET, 0.9)]]
MOST_LABELS = 30  # points of the plane that have their y written beside them


def _map_axis(title: str, ends: ArrayLike) -> dict[str, Any]:
    """An axis that ends where the heatmap does."""
    return axis(title, ends, constrain="domain", showgrid=False, zeroline=False)


def _color_limit(values: Array) -> float:
    """The largest magnitude, or 1 if all the values are 0."""
    largest = abs(values).max()
    return largest if largest > 0 else 1


def _curve_with_test_inputs(s: Settings, result: Covariances) -> Panel:
    (panel,) = curve_panels(s, result.regression)
    low, high = panel.layout["yaxis"]["range"]
    near_top = 0.04 * low + 0.96 * high
    for name, x, color in zip(("probe1", "probe2"), (s.probe1, s.probe2), TEST_INPUT_COLORS):
        panel.handles.append(Handles(name, (x, near_top), "Drag the test input", color, along="x", rule=True))
    return panel


def _matrix_panel(s: Settings, result: Covariances) -> Panel:
    """The covariance matrix, with a cross on the entry of the two test inputs."""
    ends, limit = result.x[[0, -1]], _color_limit(result.cov)
    traces = [
        marks.with_scale(marks.heatmap(result.x, result.x, result.cov, -limit, limit, DIVERGING)),
        marks.dots((s.probe1, s.probe2), INK, size=9, symbol="x"),
    ]
    title = "Covariance of f(x) and f(x′)"
    return Panel("matrix", traces, layout(_map_axis("x", ends), _map_axis("x′", ends[::-1]), title, equal=True))


def _pair_panel(s: Settings, result: Covariances) -> Panel:
    """The joint distribution of f at the two test inputs, with a dot for each sample."""
    pair, test_inputs = result.pair, (s.probe1, s.probe2)
    samples = result.regression.curves[0].samples[0]
    sampled = np.reshape([np.interp(test_inputs, result.regression.x, sample) for sample in samples], (-1, 2))
    traces = [marks.ellipse(pair, Style(VIOLET), "f at the two test inputs, 95%", fill=0.15)]
    if not s.moving:
        traces.append(marks.dots(sampled.T, PINK, size=8))

    half_width = 3.2 * np.sqrt(max(_color_limit(result.cov), pair.variance.max()))
    axes = []
    for x, mean, values, color in zip(test_inputs, pair.mean, sampled.T, TEST_INPUT_COLORS):
        usual = span(mean - half_width, mean + half_width, pad=0)
        side = axis(f"f({x:.2f})".replace("-", "−"), reach(usual, values))
        side["title"]["font"] = {"color": color}
        axes.append(side)
    return Panel("pair", traces, layout(axes[0], axes[1], "Joint distribution", equal=True))


def draw_matrix(s: Settings, result: Covariances) -> Scene:
    """Return the matrix view: the curve with two test inputs, the covariance matrix, and f at both inputs."""
    pair = result.pair
    correlation = pair.cov[0, 1] / pair.deviation.prod() if pair.deviation.all() else np.nan
    return Scene(
        [_curve_with_test_inputs(s, result), _matrix_panel(s, result), _pair_panel(s, result)],
        [formula("Σ =", pair.cov), formula(f"Correlation {fixed(correlation, 3)}"), *fit_warnings(s)],
        grid=("main main main", "matrix pair notes"),
        columns=(5, 5, 2.6),
        rows=(1, 1),
        player=point_player(result.regression),
        summary=summary(s, result.regression),
    )


def draw_plane(s: Settings, result: Regression) -> Scene:
    """Return the 2-D view: heatmaps of the mean and of the standard deviation over two inputs."""
    curve, points = result.curves[0], result.points
    side = result.x[:PLANE_SIDE, 0]
    mean = curve.mean.reshape(PLANE_SIDE, PLANE_SIDE)
    deviation = band_deviation(s, curve, points.scale).reshape(PLANE_SIDE, PLANE_SIDE)
    largest_y = _color_limit(points.y)
    _, limit = reach((-largest_y, largest_y), abs(mean))
    mean_map = marks.with_scale(marks.heatmap(side, side, mean, -limit, limit, DIVERGING))
    deviation_map = marks.with_scale(marks.heatmap(side, side, deviation, 0, deviation.max(), DEVIATION_COLORS))

    dots = marks.dots(points.x.T, INK, "Points, with their y")
    x1, x2 = points.x[:MOST_LABELS].T
    labels = marks.words((x1, x2 + 0.2), [plain(y) for y in points.y[:MOST_LABELS]], at="top center")
    labels["cliponaxis"] = False
    handles = Handles("plane", points.x.T, EDIT_TIP, INK, editable=True)
    axes = _map_axis("x₁", (-4, 4)), _map_axis("x₂", (-4, 4))
    panels = [
        Panel("main", [mean_map, dots, labels], layout(*axes, "Mean", equal=True), [handles]),
        Panel("second", [deviation_map, dots], layout(*axes, f"Standard deviation of {s.band}", equal=True), [handles]),
    ]
    return Scene(
        panels,
        score_notes(s, result),
        grid=("main second", "notes notes"),
        columns=(1, 1),
        rows=(1, 0),
        summary=summary(s, result),
    )
