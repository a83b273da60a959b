"""One step of the filter: prediction, measurement, update."""

import numpy as np

from core import Gaussian
from core.linalg import inverse
from dashboard.figures import marks, tracking
from dashboard.figures.estimates import is_linear
from dashboard.figures.notes import formula, heading, number, sentence
from dashboard.figures.scene import Note, Panel, Player, Scene, axis, layout, span
from dashboard.figures.theme import GREY, INK, LIKELIHOOD, POSTERIOR, PRIOR, Style
from dashboard.scenarios.tracking import CloseUp
from dashboard.scenarios.worlds import Settings

PHASES = ("predict", "measure", "update")


def _evidence(ahead: Gaussian, after: Gaussian) -> Gaussian:
    """The factor that turns `ahead` into `after`. Along a direction that is not measured it is very wide."""
    before = inverse(ahead.cov)
    cov = inverse(inverse(after.cov) - before + 1e-5 * before)
    return Gaussian.trusted(ahead.mean + cov @ inverse(after.cov) @ (after.mean - ahead.mean), cov)


def _notes(result: CloseUp) -> list[Note]:
    step, x, t = result.step, result.run.xs[result.time], result.time + 1
    linear = is_linear(result.run.model)
    jacobians = [] if linear else [sentence("This is the EKF: Ψ and Φ are Jacobians at the latest mean.")]
    if result.phase == 0:
        ahead = ("μ₊ = μ_{p} + Ψμ =", "Σ₊ = Σ_{p} + ΨΣΨᵀ =") if result.time else ("μ₊ = μ₀ =", "Σ₊ = Σ₀ =")
        return [
            heading(f"Step {t}: predict"),
            formula("μ =", result.before.mean[None], "ᵀ"),
            formula("Σ =", result.before.cov),
            formula(ahead[0], step.predicted.mean[None], "ᵀ"),
            formula(ahead[1], step.predicted.cov),
            sentence(
                "The mean moves with the model, and the process noise widens the Gaussian."
                if result.time
                else "The first step starts from the prior."
            ),
            *jacobians,
        ]
    if np.isnan(x).all():
        return [
            heading(f"Step {t}: nothing is measured"),
            sentence("With no measurement, the prediction is the estimate."),
        ]
    if result.phase == 1:
        return [
            heading(f"Step {t}: measure"),
            formula("x =", x[None], "ᵀ"),
            formula("Φ =", step.measurement.matrix),
            formula("Σ_{m} =", step.measurement.cov),
            formula("Innovation ν = x − μ_{m} − Φμ₊ =", step.innovation[None], "ᵀ"),
            formula("Its covariance S = ΦΣ₊Φᵀ + Σ_{m} =", step.innovation_cov),
            sentence(
                f"The measurement lies {number(np.linalg.norm(step.whitener @ step.innovation), 2)}σ from "
                "its prediction."
            ),
            *jacobians,
        ]
    return [
        heading(f"Step {t}: update, in gain form"),
        formula("K = Σ₊ΦᵀS⁻¹ =", step.gain.T, "ᵀ"),
        formula("μ = μ₊ + Kν =", step.filtered.mean[None], "ᵀ"),
        formula("Σ = (I − KΦ)Σ₊ =", step.filtered.cov),
        heading("The same, in information form"),
        formula("Σ = (ΦᵀΣ_{m}⁻¹Φ + Σ₊⁻¹)⁻¹ =", result.by_information.cov),
        formula("μ = Σ(ΦᵀΣ_{m}⁻¹(x − μ_{m}) + Σ₊⁻¹μ₊) =", result.by_information.mean[None], "ᵀ"),
    ]


def draw(s: Settings, result: CloseUp) -> Scene:
    """The Gaussians of this step so far. The axes hold still through its three phases."""
    world, step = result.run.world, result.step
    player = Player(
        3 * result.time + result.phase + 1, 3 * s.steps, f"Step {result.time + 1}: {PHASES[result.phase]}", 1.2
    )
    before, ahead, after = (
        each.transform(world.shown, world.origin) for each in (result.before, step.predicted, step.filtered)
    )
    if not np.isfinite(after.mean).all() or not np.isfinite(after.cov).all():
        return Scene(
            [], [sentence("The filter has diverged by this step.", warning=True)], ("notes",), (1,), player=player
        )
    measured = not np.isnan(result.run.xs[result.time]).all()
    evidence, truth = _evidence(ahead, after), world.drawn(result.run.states[result.time])
    stages = [(before, Style(GREY, "dot"), "Last estimate")] * bool(result.time) + [(ahead, PRIOR, "Prediction")]
    stages += [(evidence, LIKELIHOOD, "Measurement")] * (measured and result.phase > 0) + [
        (after, POSTERIOR, "Update")
    ] * (result.phase > 1)

    framed = [before, ahead, after] + [evidence] * bool(
        measured and evidence.deviation.max() < 8 * ahead.deviation.max()
    )
    ends = [
        span(*(each.mean[i] + np.array([-2.7, 2.7]) * each.deviation[i] for each in framed), pad=0)
        for i in range(ahead.size)
    ]
    if ahead.size == 1:
        traces = [marks.line(marks.bell(each, ends[0]), style, name, fill=0.1) for each, style, name in stages]
        frame = layout(
            axis("position", ends[0]), axis("density", (0, 0.44 / (min(each.deviation[0] for each in framed) or 1)))
        )
        truth = np.append(truth, 0)
    else:
        traces = [marks.ellipse(each, style, f"{name}, 95%", fill=0.1, points=129) for each, style, name in stages]
        traces += [marks.dots(each.mean, style.color, size=8) for each, style, _ in stages]
        traces += [marks.arrow(before.mean, ahead.mean, Style(PRIOR.color, width=1.5))] * bool(result.time)
        traces += [marks.arrow(ahead.mean, after.mean, Style(POSTERIOR.color, width=1.5))] * (
            measured and result.phase > 1
        )
        frame = layout(axis("x", ends[0]), axis("y", ends[1]), equal=True)
    traces += [marks.dots(truth, INK, "Truth", 11, symbol="diamond") | {"cliponaxis": False}] * s.truth
    return Scene([Panel("main", traces, frame)], _notes(result), columns=(5, 4.3), player=player, summary=player.label)


def equations(s: Settings, result: CloseUp) -> list[str]:
    """The model and the filter."""
    return tracking.equations(s, result.run)
