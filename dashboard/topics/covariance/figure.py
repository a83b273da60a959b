"""The figures of the covariance page: one `draw_…` for each view."""

from typing import Any

import numpy as np

from core import Gaussian, probability_within
from core.linalg import cholesky, inverse
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.means import mean_text
from dashboard.plot.notes import fixed, formula, heading, number, percent, plain, sentence, table
from dashboard.plot.shaping import principal_axes, shape_handles
from dashboard.plot.theme import BLUE, GREY, INK, MAIN, SKY, VERMILION, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.covariance.compute import Balls, Contours, Gallery, eigenvalues
from dashboard.topics.covariance.settings import Settings

HANDLE_RADIUS = 2  # the principal axes end this many standard deviations from the mean
AXIS_LINE = Style(VERMILION, width=1.8)
CONTOUR_DASHES = ("solid", "dash", "dot")
CONTOUR_POINTS = 97
CONTOURS_PER_ROW = 4  # in the gallery
COLUMN_WIDTHS = (5, 2.3)  # of the figure and of its notes


def draw_contours(settings: Settings, result: Contours) -> Scene:
    """The scene of the contours over the samples, with handles that shape the Gaussian."""
    gaussian = result.gaussian
    traces = _points_and_contours(settings, result, "Samples")
    notes = _moment_notes(gaussian)
    if settings.show_probabilities:
        notes.append(_probability_table(result, "samples"))
    if settings.show_axes:
        half_axes = HANDLE_RADIUS * principal_axes(gaussian)
        segments = gaussian.mean + np.stack([half_axes, -half_axes], axis=1)
        traces.append(marks.guide(marks.joined(segments), AXIS_LINE, "Principal axes, ±2σ"))
        major, minor = np.sqrt(eigenvalues(gaussian.cov))
        notes.append(
            sentence(
                "Along the principal axes, the standard deviations are the square roots of the eigenvalues: "
                f"{number(major)} and {number(minor)}."
            )
        )

    outermost = gaussian.ellipse(result.radii[-1], CONTOUR_POINTS)
    x_axis = axis("x₁", reach((-5.2, 5.2), outermost[:, 0]))
    y_axis = axis("x₂", reach((-4.6, 4.6), outermost[:, 1]))
    panel = Panel("main", traces, layout(x_axis, y_axis, equal=True), [shape_handles(gaussian, radius=HANDLE_RADIUS)])
    return Scene([panel], notes, columns=COLUMN_WIDTHS, summary=_summary(settings))


def draw_data(settings: Settings, result: Contours) -> Scene:
    """The scene of the contours over the user's rows, with the regression line of x₂ on x₁."""
    assert settings.data
    gaussian = result.gaussian
    sd1, sd2 = gaussian.deviation
    traces = _points_and_contours(settings, result, "Rows")
    in_view = np.vstack([gaussian.ellipse(result.radii[-1]), result.points.min(axis=0), result.points.max(axis=0)])
    if sd1 > 0 and sd2 > 0:
        summary = f"ρ = {fixed(gaussian.cov[0, 1] / (sd1 * sd2), 4)}"
        x1_ends = np.array([in_view[:, 0].min(), in_view[:, 0].max()])
        regression = np.column_stack([x1_ends, gaussian.conditional([0], x1_ends[:, None]).mean])
        traces.append(marks.line(regression.T, AXIS_LINE, "Mean of x₂, given x₁"))
        in_view = np.vstack([in_view, regression])
    else:
        summary = "no correlation, as a column is constant"

    notes = [heading(settings.data.title), *_covariance_notes(gaussian)]
    if settings.show_probabilities:
        notes.append(_probability_table(result, "rows"))
    means = f"Means {mean_text(gaussian.mean[0], sd1)} and {mean_text(gaussian.mean[1], sd2)}"
    notes.append(sentence(f"{means}; {summary}. Σ is the sample covariance, over N − 1."))

    x_axis = axis(as_label(settings.data.labels[0]), span(in_view[:, 0]))
    y_axis = axis(as_label(settings.data.labels[1]), span(in_view[:, 1]))
    similar_scales = bool(0.2 * sd1 < sd2 < 5 * sd1)
    panel = Panel("main", traces, layout(x_axis, y_axis, equal=similar_scales))
    return Scene([panel], notes, columns=COLUMN_WIDTHS, summary=summary)


def _points_and_contours(settings: Settings, result: Contours, points_name: str) -> list[Trace]:
    traces = []
    if len(result.points) > 0:
        drawn = result.points[marks.scattered(*result.points.T)]
        traces.append(marks.cloud(drawn.T, faint(GREY, 0.75), points_name))
    for radius, probability, dash in zip(result.radii, result.probabilities, CONTOUR_DASHES):
        name = f"{radius:.3g}σ"
        if settings.show_probabilities:
            name += f" holds {percent(probability, 1)}"
        contour = result.gaussian.ellipse(radius, CONTOUR_POINTS)
        traces.append(marks.line(contour.T, Style(BLUE, dash), name, fill=0.08))
    return traces


def _probability_table(result: Contours, points_name: str) -> Note:
    """The probability inside each contour, beside the fraction of the points that lie there."""
    rows = [
        (f"{radius:.3g}σ", percent(probability, 2), percent(fraction, 1))
        for radius, probability, fraction in zip(result.radii, result.probabilities, result.fractions)
    ]
    return table(("Contour", "Probability", f"Of {len(result.points):,} {points_name}"), rows)


def _moment_notes(gaussian: Gaussian) -> list[Note]:
    return [formula("μ =", gaussian.mean[None], "ᵀ"), *_covariance_notes(gaussian)]


def _covariance_notes(gaussian: Gaussian) -> list[Note]:
    """Σ, its inverse, its Cholesky factor and its eigenvalues."""
    root = cholesky(gaussian.cov)
    larger, smaller = eigenvalues(gaussian.cov)
    if np.all(root.diagonal() > 0):
        precision = formula("Σ⁻¹ =", inverse(gaussian.cov))
    else:
        precision = sentence("The points lie on a line, so Σ has no inverse.", warning=True)
    return [
        formula("Σ =", gaussian.cov),
        precision,
        formula("A = chol(Σ) =", root),
        formula(f"Eigenvalues of Σ: {number(larger)} and {number(smaller)}"),
    ]


def _summary(settings: Settings) -> str:
    return f"ρ = {plain(settings.rho)}, s₁ = {plain(settings.s1)}, s₂ = {plain(settings.s2)}"


def draw_balls(settings: Settings, result: Balls) -> Scene:
    """The scene of the image of the unit p-ball, beside the q-ball."""
    p, q, radius = plain(settings.p), plain(settings.q), plain(settings.a)
    traces = [
        marks.line(result.image.T, MAIN, f"Unit {p}-ball under A", fill=0.14),
        marks.line(result.reference.T, Style(VERMILION, "dot"), f"{q}-ball of radius {radius}"),
    ]
    mean = result.gaussian.mean
    handles = [
        Handles("radius", (mean[0] + settings.a, mean[1]), "Drag the radius", VERMILION, along="x"),
        Handles("shape", mean, "Drag the mean", BLUE),
    ]
    in_view = np.vstack([result.image, result.reference])
    x_axis = axis("x₁", reach((-3.2, 3.2), in_view[:, 0]))
    y_axis = axis("x₂", reach((-3.2, 3.2), in_view[:, 1]))
    panel = Panel("main", traces, layout(x_axis, y_axis, equal=True), handles)

    meaning = f"For p = 2 the solid curve is the 1σ contour, which holds {percent(probability_within(1, 2), 2)}."
    notes = [*_moment_notes(result.gaussian), sentence(meaning)]
    return Scene([panel], notes, columns=COLUMN_WIDTHS, summary=f"p = {p}, {_summary(settings)}")


def draw_gallery(settings: Settings, result: Gallery) -> Scene:
    """The scene of the gallery's contours, each in its box, side by side on one pair of hidden axes."""
    spacing = 7 * max(settings.s1, settings.s2)
    row, column = np.divmod(np.arange(len(result.contours)), CONTOURS_PER_ROW)
    centres = spacing * np.column_stack([column, -1.15 * row])
    placed = result.contours + centres[:, None, :]
    box = 3 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) * (settings.s1, settings.s2)
    labels = [f"ρ = {plain(rho)}" for rho in result.correlations]
    contour_name = f"3σ contour, which holds {percent(probability_within(3, 2), 1)}"
    traces = [
        marks.guide(marks.joined(box + centres[:, None, :]), Style(GREY, "dot", 1), "±3s₁ by ±3s₂"),
        marks.line(marks.joined(placed[:-1]), MAIN, contour_name, fill=0.14),
        marks.line(placed[-1].T, Style(VERMILION), "The slider's ρ", fill=0.14),
        marks.words((centres[:, 0], centres[:, 1] + 3 * settings.s2), labels, at="top center"),
    ]
    x_axis = axis("", (-0.5 * spacing, 3.5 * spacing), visible=False)
    y_axis = axis("", (-1.65 * spacing, 0.6 * spacing), visible=False)
    panel = Panel("main", traces, layout(x_axis, y_axis, equal=True))
    return Scene([panel], grid=("main",), columns=(1,), summary=_summary(settings))


def draw_surface(settings: Settings, result: Contours) -> Scene:
    """The scene of the density as a surface. Its polar grid follows the Gaussian, so a thin ridge stays smooth."""
    gaussian = result.gaussian
    radii, angles = np.linspace(0, 4.2, 29), np.linspace(0, 2 * np.pi, 61)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points = gaussian.mean + radii[:, None, None] * circle @ cholesky(gaussian.cov).T  # (radii, angles, 2)
    density = gaussian.density(points)
    surface = {
        "type": "surface",
        "x": points[..., 0],
        "y": points[..., 1],
        "z": density,
        "showscale": False,
        "colorscale": [[0, "#cfe3f5"], [0.3, SKY], [1, "#1459a0"]],
        "hoverinfo": "x+y+z",
    }

    _, edge = reach((-7, 7), abs(points))  # the same on both axes, so that the floor keeps its shape
    top = 0.16
    while top < density.max():
        top *= 2
    space = {
        "xaxis": _axis_3d("x₁", -edge, edge),
        "yaxis": _axis_3d("x₂", -edge, edge),
        "zaxis": _axis_3d("density", 0, top),
        "aspectmode": "manual",
        "aspectratio": {"x": 1, "y": 1, "z": 0.6},
        "camera": {"eye": {"x": 0.9, "y": -1.6, "z": 0.8}, "center": {"z": -0.15}},
    }
    hidden = axis("", visible=False)
    panel = Panel("main", [surface], layout(hidden, hidden, scene=space))
    notes = [*_moment_notes(gaussian), sentence(f"The peak is 1/√|2πΣ| = {number(density.max())}.")]
    return Scene([panel], notes, columns=COLUMN_WIDTHS, summary=_summary(settings))


def _axis_3d(title: str, low: float, high: float) -> dict[str, Any]:
    colors = {"gridcolor": GREY, "zerolinecolor": GREY, "color": INK}
    return {"title": {"text": title}, "range": [low, high], "nticks": 5, **colors}
