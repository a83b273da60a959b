"""Figures of a 2-D Gaussian."""

from typing import Any

import numpy as np

from core import Gaussian, probability_within
from core.batch import Array
from core.linalg import cholesky, inverse
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.notes import fixed, formula, heading, number, percent, plain, sentence, table, tex
from dashboard.plot.shaping import principal_axes, shape_handles
from dashboard.plot.theme import BLUE, GREY, INK, MAIN, SKY, VERMILION, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Scene
from dashboard.spec.text import as_label
from dashboard.topics.covariance.compute import GALLERY, Balls, Settings, Shape, eigenvalues

HANDLE_RADIUS = 2
AXES = Style(VERMILION, width=1.8)


def _matrices(gaussian: Gaussian) -> list[Note]:
    root, values = cholesky(gaussian.cov), eigenvalues(gaussian.cov)
    singular = sentence("The points lie on a line, so Σ has no inverse.", warning=True)
    return [
        formula("μ =", gaussian.mean[None], "ᵀ"),
        formula("Σ =", gaussian.cov),
        formula("Σ⁻¹ =", inverse(gaussian.cov)) if root.diagonal().all() else singular,
        formula("A = chol(Σ) =", root),
        formula(f"Eigenvalues of Σ: {number(values[0])} and {number(values[1])}"),
    ]


def _summary(s: Settings) -> str:
    return f"ρ = {plain(s.rho)}, s₁ = {plain(s.s1)}, s₂ = {plain(s.s2)}"


def draw_shape(s: Settings, result: Shape) -> Scene:
    """Contours over the samples or the user's rows."""
    gaussian, points = result.gaussian, result.points
    drawn = points[marks.scattered(*points.T)]
    traces = [marks.cloud(drawn.T, faint(GREY, 0.75), "Rows" if s.data else "Samples")] if len(points) else []
    names = [f"{radius:.3g}σ" for radius in result.radii]
    for radius, holds, name, dash in zip(result.radii, result.holds, names, ("solid", "dash", "dot")):
        label = f"{name} holds {percent(holds, 1)}" if s.shares else name
        traces.append(marks.line(gaussian.ellipse(radius, 97).T, Style(BLUE, dash), label, fill=0.08))

    notes = _matrices(gaussian)
    if s.shares:
        rows = zip(names, (percent(p, 2) for p in result.holds), (percent(p, 1) for p in result.inside))
        notes += [table(("Contour", "Holds", f"Of {len(points):,} {'rows' if s.data else 'samples'}"), rows)]
    if s.data:
        return _fitted(s, result, traces, notes)
    if s.principal:
        ends = HANDLE_RADIUS * principal_axes(gaussian)
        traces.append(
            marks.guide(marks.joined(gaussian.mean + np.stack([ends, -ends], 1)), AXES, "Principal axes, ±2σ")
        )
        roots = " and ".join(map(number, np.sqrt(eigenvalues(gaussian.cov))))
        notes.append(
            sentence(f"Along the principal axes, the standard deviations are the eigenvalues' roots: {roots}.")
        )
    outer = gaussian.ellipse(result.radii[-1], 97)
    x, y = reach((-5.2, 5.2), outer[:, 0]), reach((-4.6, 4.6), outer[:, 1])
    frame = layout(axis("x₁", x), axis("x₂", y), equal=True)
    handles = [shape_handles(gaussian, radius=HANDLE_RADIUS)]
    return Scene([Panel("main", traces, frame, handles)], notes, columns=(5, 2.3), summary=_summary(s))


def _fitted(s: Settings, result: Shape, traces: list, notes: list[Note]) -> Scene:
    assert s.data
    gaussian, deviation = result.gaussian, result.gaussian.deviation
    outer = np.vstack([gaussian.ellipse(result.radii[-1]), result.points.min(0), result.points.max(0)])
    summary = "no correlation, as a column is constant"
    if deviation.all():
        summary = f"ρ = {fixed(gaussian.cov[0, 1] / deviation.prod(), 4)}"
        across = np.array([outer[:, 0].min(), outer[:, 0].max()])
        regression = np.column_stack([across, gaussian.conditional([0], across[:, None]).mean])
        traces.append(marks.line(regression.T, AXES, "Mean of x₂, given x₁"))
        outer = np.vstack([outer, regression])
    x, y = (axis(as_label(label), span(values)) for label, values in zip(s.data.labels, outer.T))
    alike = bool(0.2 * deviation[0] < deviation[1] < 5 * deviation[0])
    notes = [
        heading(s.data.name),
        *notes[1:],
        sentence(
            f"Means {number(gaussian.mean[0], 5)} and {number(gaussian.mean[1], 5)}; {summary}. "
            "Σ is the sample covariance, over N − 1."
        ),
    ]
    return Scene([Panel("main", traces, layout(x, y, equal=alike))], notes, columns=(5, 2.3), summary=summary)


def draw_balls(s: Settings, result: Balls) -> Scene:
    """The image of the unit p-ball beside the q-ball."""
    traces = [
        marks.line(result.image.T, MAIN, f"Unit {plain(s.p)}-ball under A", fill=0.14),
        marks.line(result.reference.T, Style(VERMILION, "dot"), f"{plain(s.q)}-ball of radius {plain(s.a)}"),
    ]
    mean = result.gaussian.mean
    handles = [
        Handles("radius", (mean[0] + s.a, mean[1]), "Drag the radius", VERMILION, "x"),
        Handles("shape", mean, "Drag the mean", BLUE),
    ]
    meaning = f"For p = 2 the solid curve is the 1σ contour, which holds {percent(probability_within(1, 2), 2)}."
    x, y = (reach((-3.2, 3.2), values) for values in np.vstack([result.image, result.reference]).T)
    frame = layout(axis("x₁", x), axis("x₂", y), equal=True)
    notes = [*_matrices(result.gaussian), sentence(meaning)]
    return Scene(
        [Panel("main", traces, frame, handles)], notes, columns=(5, 2.3), summary=f"p = {plain(s.p)}, {_summary(s)}"
    )


def draw_gallery(s: Settings, contours: Array) -> Scene:
    """Small multiples on one pair of hidden axes."""
    cell = 7 * max(s.s1, s.s2)
    centres = cell * np.array([(i % 4, -(i // 4) * 1.15) for i in range(8)])
    placed = contours + centres[:, None]
    boxes = centres[:, None] + 3 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) * (s.s1, s.s2)
    traces = [
        marks.guide(marks.joined(boxes), Style(GREY, "dot", 1), "±3s₁ by ±3s₂"),
        marks.line(
            marks.joined(placed[:-1]),
            MAIN,
            f"3σ contour, which holds {percent(probability_within(3, 2), 1)}",
            fill=0.14,
        ),
        marks.line(placed[-1].T, Style(VERMILION), "The slider's ρ", fill=0.14),
        marks.words(
            (centres[:, 0], centres[:, 1] + 3 * s.s2),
            [f"ρ = {plain(rho)}" for rho in (*GALLERY, s.rho)],
            at="top center",
        ),
    ]
    frame = layout(
        axis("", (-0.5 * cell, 3.5 * cell), visible=False),
        axis("", (-1.65 * cell, 0.6 * cell), visible=False),
        equal=True,
    )
    return Scene([Panel("main", traces, frame)], grid=("main",), columns=(1,), summary=_summary(s))


def draw_surface(s: Settings, result: Shape) -> Scene:
    """The density as a surface, on a grid that follows the Gaussian so that a thin ridge stays smooth."""
    gaussian = result.gaussian
    radii, turn = np.linspace(0, 4.2, 29)[:, None, None], np.linspace(0, 2 * np.pi, 61)
    points = gaussian.mean + radii * np.stack([np.cos(turn), np.sin(turn)], -1) @ cholesky(gaussian.cov).T
    height = gaussian.density(points)
    surface = {"type": "surface", "x": points[..., 0], "y": points[..., 1], "z": height, "showscale": False}
    surface |= {"colorscale": [[0, "#cfe3f5"], [0.3, SKY], [1, "#1459a0"]], "hoverinfo": "x+y+z"}
    top = 0.16 * 2 ** max(0, np.ceil(np.log2(height.max() / 0.16)))
    _, edge = reach((-7, 7), abs(points))  # the same on both axes, so that the floor keeps its shape
    sides = {"xaxis": ("x₁", (-edge, edge)), "yaxis": ("x₂", (-edge, edge)), "zaxis": ("density", (0, top))}
    scene: dict[str, Any] = {
        name: {
            "title": {"text": title},
            "range": list(ends),
            "gridcolor": GREY,
            "nticks": 5,
            "zerolinecolor": GREY,
            "color": INK,
        }
        for name, (title, ends) in sides.items()
    }
    scene |= {
        "aspectmode": "manual",
        "aspectratio": {"x": 1, "y": 1, "z": 0.6},
        "camera": {"eye": {"x": 0.9, "y": -1.6, "z": 0.8}, "center": {"z": -0.15}},
    }
    hidden = axis("", visible=False)
    notes = [*_matrices(gaussian), sentence(f"The peak is 1/√|2πΣ| = {number(height.max())}.")]
    return Scene(
        [Panel("main", [surface], layout(hidden, hidden, scene=scene))], notes, columns=(5, 2.3), summary=_summary(s)
    )


def equations(s: Settings, result: Shape | Balls) -> list[str]:
    """The density in moment form and in canonical form."""
    gaussian = result.gaussian
    lines = [
        r"\mathcal N(x;\mu,\Sigma)"
        r"=\frac{\exp\left(-\tfrac12(x-\mu)^\top\Sigma^{-1}(x-\mu)\right)}{\sqrt{|2\pi\Sigma|}},"
        rf"\qquad \mu={tex(gaussian.mean)}",
        rf"\Sigma=\begin{{bmatrix}}s_1^2&\rho s_1s_2\\\rho s_1s_2&s_2^2\end{{bmatrix}}={tex(gaussian.cov)}"
        rf"=AA^\top,\qquad A={tex(cholesky(gaussian.cov))}",
        r"\Sigma=U\Lambda U^\top,"
        rf"\qquad\Lambda={tex(np.diag(eigenvalues(gaussian.cov)))},"
        r"\qquad\text{and the columns of }U\text{ are the principal axes}",
        r"P\left((x-\mu)^\top\Sigma^{-1}(x-\mu)\le r^2\right)=1-e^{-r^2/2}",
    ]
    if cholesky(gaussian.cov).diagonal().all():
        precision, information, scale = map(tex, gaussian.canonical())
        lines.append(
            rf"\mathcal N=\exp\left(-\tfrac12x^\top Kx+h^\top x+g\right),\qquad K={precision},"
            rf"\quad h={information},\quad g={scale}"
        )
    return lines


def gallery_equations(s: Settings, contours: Array) -> list[str]:
    """The contour, in standardised coordinates."""
    return [
        rf"\frac{{z_1^2-2\rho z_1z_2+z_2^2}}{{1-\rho^2}}=3^2,\qquad z_1=\frac{{x_1}}{{{tex(s.s1)}}},"
        rf"\quad z_2=\frac{{x_2}}{{{tex(s.s2)}}},\quad\rho={tex(s.rho)}"
    ]
