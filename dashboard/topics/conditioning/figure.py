"""Figures of conditioning."""

import numpy as np

from core import unit_ball
from core.batch import Array
from core.linalg import inverse, schur
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.notes import fixed, formula, heading, plain, sentence, table, tex
from dashboard.plot.shaping import shape_handles
from dashboard.plot.theme import BLUE, GREEN, GREY, GUIDE, LIKELIHOOD, MAIN, PINK, POSTERIOR, PRIOR, VERMILION, Style
from dashboard.spec.scene import Handles, Panel, Scene
from dashboard.topics.conditioning.compute import Product, Settings, Slice, joint_of

WIDTH, HEIGHT = (-5.0, 5.0), (-4.3, 4.3)  # the usual ranges of the axes
CONDITIONAL = Style(VERMILION, width=2.8)


def draw_slice(s: Settings, result: Slice) -> Scene:
    """The joint with its conditioning line, and the two densities of x₁."""
    joint, marginal, conditional, factors = result
    centre, half = conditional.mean[0], marks.DEVIATIONS_95 * conditional.deviation[0]
    outline = marks.ellipse(joint, MAIN, "Joint, 95%", fill=0.1)
    x, y = reach(WIDTH, outline["x"], centre - half, centre + half), reach(HEIGHT, outline["y"])
    heights = np.array(y)
    plane = [
        outline,
        marks.guide((x, [s.given] * 2), Style(VERMILION, width=1)),  # stays in view when its handle does not
        marks.guide((s.mean1 + factors.slope[0] * (heights - s.mean2), heights), GUIDE, "Mean of x₁ for each x₂"),
        marks.line(([centre - half, centre + half], [s.given] * 2), Style(VERMILION, width=7)),
    ]
    curves = [
        marks.line(marks.bell(marginal, x), PRIOR, "Marginal p(x₁)"),
        marks.line(marks.bell(conditional, x), CONDITIONAL, "Conditional p(x₁ | x₂), and its 95%"),
    ]
    top = 0.6 * 2 ** max(0, np.ceil(np.log2(0.41 / conditional.deviation[0] / 0.6)))
    handles = [
        shape_handles(joint),
        Handles("given", (centre, s.given), "Drag the observed x₂", VERMILION, "y", rule=True),
    ]
    equal = x[1] - x[0] < 3 * (y[1] - y[0])  # else the line would have no room to be dragged in
    panels = [
        Panel("main", plane, layout(axis("x₁", x), axis("x₂", y), equal=equal), handles),
        Panel("density", curves, layout(axis("x₁", x), axis("density", (0, top)))),
    ]
    rows = [
        [name, *map(fixed, (each.mean[0], each.variance[0], 1 / each.variance[0], each.canonical().information[0]))]
        for name, each in (("Marginal", marginal), ("Conditional", conditional))
    ]
    precision, information, _ = joint.canonical()
    notes = [
        formula("Moment form: μ =", joint.mean, "Σ =", joint.cov),
        formula("Canonical form: h =", information, "K =", precision),
        table(("x₁", "Mean", "Variance", "Precision", "h"), rows, (PRIOR.color, VERMILION)),
        sentence("The marginal's variance is Σ₁₁. The conditional's precision is K₁₁."),
    ]
    summary = f"given x₂ = {plain(s.given)}, mean {fixed(centre)} and variance {fixed(conditional.variance[0])}"
    return Scene(panels, notes, ("main density", "main notes"), (5, 3.8), (1, 1), summary=summary)


def draw_steps(s: Settings, steps: list[Array]) -> Scene:
    """The unit circle and square after each of the three factors."""
    names = (
        ("Shear by U⁻¹", "Scale by D⁻¹", "Shear by U⁻ᵀ") if s.inverse else ("Shear by Uᵀ", "Scale by D", "Shear by U")
    )
    stages = [np.eye(2), steps[0], steps[1] @ steps[0], steps[2] @ steps[1] @ steps[0]]
    circle, square = unit_ball(2, 24).T, np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]).T
    furthest = max(abs(stage @ np.hstack([circle, square])).max() for stage in stages)
    _, edge = reach((-1.25, 1.25), 1.02 * furthest)
    panels = []
    for number, (name, before, after) in enumerate(zip(names, stages, stages[1:]), 1):
        traces = [
            marks.guide(before @ circle, Style(GREY, "dot", 1.6), "Before this step"),
            marks.line(after @ circle, MAIN, "The unit circle after it", fill=0.12),
            marks.guide(after @ square, Style(GREY, width=1), fill=0.15),
            marks.arrow((0, 0), after[:, 0], Style(GREEN), "First column so far"),
            marks.arrow((0, 0), after[:, 1], Style(PINK), "Second column so far"),
        ]
        frame = layout(axis("x₁", (-edge, edge)), axis("x₂", (-edge, edge)), f"{number}. {name}", equal=True)
        panels.append(Panel(("main", "second", "third")[number - 1], traces, frame))
    slope, complement, _, _ = schur(joint_of(s).cov)
    notes = [
        formula("Σ⁻¹ = U⁻ᵀ D⁻¹ U⁻¹ =" if s.inverse else "Σ = U D Uᵀ =", *steps[::-1], "=", stages[-1]),
        formula(
            f"b = s₁₂/s₂₂ = {fixed(slope[0, 0])}, and the Schur complement is c = s₁₁ − s₁₂²/s₂₂ = "
            f"{fixed(complement[0, 0])}."
        ),
        sentence(
            "b is the slope of the conditional mean, and c the conditional variance. b enters Σ with a plus, "
            "and Σ⁻¹ with a minus."
        ),
    ]
    return Scene(
        panels, notes, ("main second third", "notes notes notes"), (1, 1, 1), (1, 0), summary=f"ρ = {plain(s.rho)}"
    )


def draw_product(s: Settings, result: Product) -> Scene:
    """Prior, likelihood and posterior."""
    prior, likelihood, posterior, _ = result
    traces = [
        marks.ellipse(prior, PRIOR, "Prior, 95%", fill=0.07),
        marks.ellipse(likelihood, LIKELIHOOD, "Likelihood, 95%", fill=0.07),
        marks.ellipse(posterior, POSTERIOR, "Posterior, 95%", fill=0.22),
        marks.dots(posterior.mean, BLUE, size=7),
    ]
    handles = [shape_handles(prior, color=PRIOR.color), shape_handles(likelihood, "likelihood", LIKELIHOOD.color)]
    notes = [
        heading("This is the Kalman update, with Φ = I"),
        formula("K = Σ₊(Σ₊ + Σ_{m})⁻¹ =", np.eye(2) - posterior.cov @ inverse(prior.cov)),
        formula("μ = μ₊ + K(x − μ₊) =", posterior.mean),
        formula("Σ = (I − K)Σ₊ =", posterior.cov),
        heading("In canonical form, precisions add"),
        formula(inverse(prior.cov), "+", inverse(likelihood.cov), "=", inverse(posterior.cov)),
        sentence("So the posterior is never wider than either, in any direction, wherever the two means lie."),
    ]
    x, y = reach(WIDTH, *(trace["x"] for trace in traces)), reach(HEIGHT, *(trace["y"] for trace in traces))
    frame = layout(axis("w₁", x), axis("w₂", y), equal=True)
    summary = f"posterior mean ({fixed(posterior.mean[0])}, {fixed(posterior.mean[1])})"
    return Scene([Panel("main", traces, frame, handles)], notes, columns=(5, 3.6), summary=summary)


def equations(s: Settings, result: object) -> list[str]:
    """The conditional and the factorisation."""
    joint = joint_of(s)
    slope, complement, shear, scale = map(tex, schur(joint.cov))
    return [
        rf"b=\frac{{s_{{12}}}}{{s_{{22}}}}={slope},\qquad c=s_{{11}}-\frac{{s_{{12}}^2}}{{s_{{22}}}}={complement}",
        r"p(x_1\mid x_2)=\mathcal N\big(\mu_1+b(x_2-\mu_2),\,c\big)"
        rf"=\mathcal N\big({tex(joint.conditional([1], s.given).mean)},\,{complement}\big)",
        rf"\Sigma=UDU^\top,\qquad U=\begin{{bmatrix}}1&b\\0&1\end{{bmatrix}}={shear},"
        rf"\quad D=\begin{{bmatrix}}c&0\\0&s_{{22}}\end{{bmatrix}}={scale}",
        rf"\Sigma^{{-1}}=\begin{{bmatrix}}1&0\\-b&1\end{{bmatrix}}D^{{-1}}\begin{{bmatrix}}1&-b\\0&1\end{{bmatrix}}={tex(inverse(joint.cov))}",
    ]


def product_equations(s: Settings, result: Product) -> list[str]:
    """The product with its constant."""
    return [
        r"\mathcal N(w;\mu_+,\Sigma_+)\,\mathcal N(w;x,\Sigma_m)=\kappa\,\mathcal N(w;\mu,\Sigma)",
        rf"\Sigma=(\Sigma_+^{{-1}}+\Sigma_m^{{-1}})^{{-1}}={tex(result.posterior.cov)},\qquad\mu=\Sigma(\Sigma_+^{{-1}}\mu_++\Sigma_m^{{-1}}x)={tex(result.posterior.mean)}",
        rf"\log\kappa=\log\mathcal N(x;\mu_+,\Sigma_++\Sigma_m)={tex(result.log_constant)}",
    ]
