"""The figures of the conditioning page: one `draw_…` for each view."""

import numpy as np

from core import Gaussian, unit_ball
from core.batch import Array
from core.linalg import inverse
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.notes import fixed, formula, heading, plain, sentence, table
from dashboard.plot.shaping import shape_handles
from dashboard.plot.theme import BLUE, GREEN, GREY, GUIDE, LIKELIHOOD, MAIN, PINK, POSTERIOR, PRIOR, VERMILION, Style
from dashboard.spec.scene import Handles, Note, Panel, Scene, Trace
from dashboard.topics.conditioning.compute import Factorization, Product, Slice
from dashboard.topics.conditioning.settings import Settings

USUAL_X_RANGE, USUAL_Y_RANGE = (-5.0, 5.0), (-4.3, 4.3)
CONDITIONAL = Style(VERMILION, width=2.8)
UNIT_CIRCLE = unit_ball(2, per_quadrant=24).T  # (2, N): points as columns, so that a matrix acts from the left
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]).T


def draw_slice(settings: Settings, result: Slice) -> Scene:
    """The scene of the joint, cut by the line of the observed x₂, beside the two densities of x₁."""
    plane = _joint_panel(settings, result)
    densities = _density_panel(result, x_range=plane.layout["xaxis"]["range"])
    mean, variance = result.conditional.mean[0], result.conditional.variance[0]
    return Scene(
        [plane, densities],
        _slice_notes(result),
        grid=("main density", "main notes"),
        columns=(5, 3.8),
        rows=(1, 1),
        summary=f"given x₂ = {plain(settings.given)}, mean {fixed(mean)} and variance {fixed(variance)}",
    )


def _joint_panel(settings: Settings, result: Slice) -> Panel:
    """The joint's ellipse, the regression line, and the conditional's 95% interval at the observed x₂."""
    mean, observed = result.conditional.mean[0], settings.given
    half_width = marks.DEVIATIONS_95 * result.conditional.deviation[0]
    interval = (mean - half_width, mean + half_width)
    ellipse = marks.ellipse(result.joint, MAIN, "Joint, 95%", fill=0.1)
    x_range, y_range = reach(USUAL_X_RANGE, ellipse["x"], interval), reach(USUAL_Y_RANGE, ellipse["y"])

    regression = settings.mean1 + result.factors.slope.item() * (np.array(y_range) - settings.mean2)
    traces = [
        ellipse,
        marks.guide((x_range, (observed, observed)), Style(VERMILION, width=1)),  # in view even if its handle is not
        marks.guide((regression, y_range), GUIDE, "Mean of x₁ for each x₂"),
        marks.line((interval, (observed, observed)), Style(VERMILION, width=7)),
    ]
    handles = [
        shape_handles(result.joint),
        Handles("given", (mean, observed), "Drag the observed x₂", VERMILION, along="y", rule=True),
    ]
    width, height = x_range[1] - x_range[0], y_range[1] - y_range[0]
    equal = width < 3 * height  # else the line would have no room to be dragged in
    return Panel("main", traces, layout(axis("x₁", x_range), axis("x₂", y_range), equal=equal), handles)


def _density_panel(result: Slice, x_range: tuple[float, float]) -> Panel:
    traces = [
        marks.line(marks.bell(result.marginal, x_range), PRIOR, "Marginal p(x₁)"),
        marks.line(marks.bell(result.conditional, x_range), CONDITIONAL, "Conditional p(x₁ | x₂), and its 95%"),
    ]
    needed = 0.41 / result.conditional.deviation[0]  # a little above the peak, which is 0.399/σ
    top = 0.6
    while top < needed:
        top *= 2
    return Panel("density", traces, layout(axis("x₁", x_range), axis("density", (0, top))))


def _slice_notes(result: Slice) -> list[Note]:
    precision, information, _ = result.joint.canonical()
    rows = [_table_row("Marginal", result.marginal), _table_row("Conditional", result.conditional)]
    return [
        formula("Moment form: μ =", result.joint.mean, "Σ =", result.joint.cov),
        formula("Canonical form: h =", information, "K =", precision),
        table(("x₁", "Mean", "Variance", "Precision", "h"), rows, colors=(PRIOR.color, CONDITIONAL.color)),
        sentence("The marginal's variance is Σ₁₁. The conditional's precision is K₁₁."),
    ]


def _table_row(name: str, gaussian: Gaussian) -> list[str]:
    """A 1-D Gaussian in moment form and in canonical form."""
    mean, variance = gaussian.mean[0], gaussian.variance[0]
    return [name, fixed(mean), fixed(variance), fixed(1 / variance), fixed(mean / variance)]


def draw_factorization(settings: Settings, result: Factorization) -> Scene:
    """The scene of the unit circle and the unit square after each of the three factors."""
    if settings.inverse:
        equation, titles = "Σ⁻¹ = U⁻ᵀ D⁻¹ U⁻¹ =", ("1. Shear by U⁻¹", "2. Scale by D⁻¹", "3. Shear by U⁻ᵀ")
    else:
        equation, titles = "Σ = U D Uᵀ =", ("1. Shear by Uᵀ", "2. Scale by D", "3. Shear by U")

    # The product of the factors so far: of none, one, two and all three.
    stages = [np.eye(2), result.first_shear, result.scale @ result.first_shear, result.product]
    shapes = np.hstack([UNIT_CIRCLE, UNIT_SQUARE])
    furthest = max(abs(stage @ shapes).max() for stage in stages)
    _, edge = reach((-1.25, 1.25), 1.02 * furthest)
    panels = []
    for step, name in enumerate(("main", "second", "third")):
        axes = layout(axis("x₁", (-edge, edge)), axis("x₂", (-edge, edge)), titles[step], equal=True)
        panels.append(Panel(name, _step_marks(before=stages[step], after=stages[step + 1]), axes))

    slope, complement = fixed(result.factors.slope.item()), fixed(result.factors.complement.item())
    notes = [
        formula(equation, result.second_shear, result.scale, result.first_shear, "=", result.product),
        formula(f"b = s₁₂/s₂₂ = {slope}, and the Schur complement is c = s₁₁ − s₁₂²/s₂₂ = {complement}."),
        sentence(
            "b is the slope of the conditional mean, and c the conditional variance. b enters Σ with a plus, "
            "and Σ⁻¹ with a minus."
        ),
    ]
    grid = ("main second third", "notes notes notes")
    return Scene(panels, notes, grid, columns=(1, 1, 1), rows=(1, 0), summary=f"ρ = {plain(settings.rho)}")


def _step_marks(before: Array, after: Array) -> list[Trace]:
    """The images of the circle and the square under the matrix `after` (2, 2), and of the circle under `before`."""
    return [
        marks.guide(before @ UNIT_CIRCLE, Style(GREY, "dot", 1.6), "Before this step"),
        marks.line(after @ UNIT_CIRCLE, MAIN, "The unit circle after it", fill=0.12),
        marks.guide(after @ UNIT_SQUARE, Style(GREY, width=1), fill=0.15),
        marks.arrow((0, 0), after[:, 0], Style(GREEN), "First column so far"),
        marks.arrow((0, 0), after[:, 1], Style(PINK), "Second column so far"),
    ]


def draw_product(settings: Settings, result: Product) -> Scene:
    """The scene of the prior, the likelihood and the posterior, with handles on the first two."""
    posterior = result.posterior
    traces = [
        marks.ellipse(result.prior, PRIOR, "Prior, 95%", fill=0.07),
        marks.ellipse(result.likelihood, LIKELIHOOD, "Likelihood, 95%", fill=0.07),
        marks.ellipse(posterior, POSTERIOR, "Posterior, 95%", fill=0.22),
        marks.dots(posterior.mean, BLUE, size=7),
    ]
    handles = [
        shape_handles(result.prior, color=PRIOR.color),
        shape_handles(result.likelihood, "likelihood", LIKELIHOOD.color),
    ]
    x_axis = axis("w₁", reach(USUAL_X_RANGE, *(trace["x"] for trace in traces)))
    y_axis = axis("w₂", reach(USUAL_Y_RANGE, *(trace["y"] for trace in traces)))
    panel = Panel("main", traces, layout(x_axis, y_axis, equal=True), handles)
    summary = f"posterior mean ({fixed(posterior.mean[0])}, {fixed(posterior.mean[1])})"
    return Scene([panel], _product_notes(result), columns=(5, 3.6), summary=summary)


def _product_notes(result: Product) -> list[Note]:
    """The same product twice: in moment form with a gain, and in canonical form."""
    posterior, prior_precision = result.posterior, inverse(result.prior.cov)
    gain = np.eye(2) - posterior.cov @ prior_precision  # since Σ = (I − K)Σ₊
    return [
        heading("This is the Kalman update, with Φ = I"),
        formula("Kalman gain K = Σ₊(Σ₊ + Σ_{m})⁻¹ =", gain),
        formula("μ = μ₊ + K(x − μ₊) =", posterior.mean),
        formula("Σ = (I − K)Σ₊ =", posterior.cov),
        heading("In canonical form, precisions add"),
        formula(prior_precision, "+", inverse(result.likelihood.cov), "=", inverse(posterior.cov)),
        sentence("So the posterior is never wider than either, in any direction, wherever the two means lie."),
    ]
