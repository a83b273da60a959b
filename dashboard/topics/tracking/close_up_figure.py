"""One step of the filter: prediction, measurement, update."""

import numpy as np

from core import Gaussian, LinearGaussian
from core.batch import Array
from core.linalg import inverse
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.notes import formula, heading, number, sentence
from dashboard.plot.theme import GREY, INK, LIKELIHOOD, POSTERIOR, PRIOR, Style
from dashboard.spec.scene import Note, Panel, Player, Scene, Trace
from dashboard.topics.tracking import figure as tracking
from dashboard.topics.tracking.compute import CloseUp
from dashboard.topics.tracking.names import axis_titles
from dashboard.topics.tracking.timeline import PHASES
from dashboard.topics.tracking.worlds import Settings, located


def _evidence(ahead: Gaussian, after: Gaussian) -> Gaussian:
    """The factor that turns `ahead` into `after`. Along a direction that is not measured it is very wide."""
    before = inverse(ahead.cov)
    cov = inverse(inverse(after.cov) - before + 1e-5 * before)
    return Gaussian.trusted(ahead.mean + cov @ inverse(after.cov) @ (after.mean - ahead.mean), cov)


def _transposed(name: str, rows: Array) -> Note:
    """A tall matrix, laid on its side to save room."""
    return formula(name, rows, "ᵀ") if rows.size > 1 else formula(name, rows)


def _linear_sensor(result: CloseUp) -> bool:
    return isinstance(result.run.model.measurement, LinearGaussian)


def _notes(result: CloseUp) -> list[Note]:
    step, x, t = result.step, result.run.xs[result.time], result.time + 1
    if result.phase == 0:
        ahead, remark = ("μ₊ = μ₀ =", "Σ₊ = Σ₀ ="), "The first step starts from the prior."
        if result.time and isinstance(result.run.model.transition, LinearGaussian):
            ahead = "μ₊ = μ_{p} + Ψμ =", "Σ₊ = Σ_{p} + ΨΣΨᵀ ="
            remark = "The Gaussian moves with the model, and the process noise adds to its covariance."
        elif result.time:
            ahead = "μ₊ = f_{p}(μ) =", "Σ₊ = Σ_{p} + ΨΣΨᵀ ="
            remark = "This is the EKF: the mean moves with the model, and Ψ is the model's Jacobian at μ."
        return [
            heading(f"Step {t}: predict"),
            _transposed("μ =", result.before.mean[None]),
            formula("Σ =", result.before.cov),
            _transposed(ahead[0], step.predicted.mean[None]),
            formula(ahead[1], step.predicted.cov),
            sentence(remark),
        ]
    if np.isnan(x).all():
        return [
            heading(f"Step {t}: nothing is measured"),
            sentence("With no measurement, the prediction is the estimate."),
        ]
    if result.phase == 1:
        expected = "μ_{m} − Φμ₊"
        distance = np.linalg.norm(step.whitener @ step.innovation)
        remark = f"The measurement lies {number(distance, 2)}σ from its prediction."
        if not _linear_sensor(result):
            expected = "f_{m}(μ₊)"
            remark += (
                " This is the EKF, and Φ is the sensor's Jacobian at μ₊. "
                "The likelihood is drawn as linearised there, so it can lie far from the measurement."
            )
        return [
            heading(f"Step {t}: measure"),
            _transposed("x =", x[None]),
            formula("Φ =", step.measurement.matrix),
            formula("Σ_{m} =", step.measurement.cov),
            _transposed(f"Innovation ν = x − {expected} =", step.innovation[None]),
            formula("Its covariance S = ΦΣ₊Φᵀ + Σ_{m} =", step.innovation_cov),
            sentence(remark),
        ]
    return [
        heading(f"Step {t}: update, in gain form"),
        _transposed("K = Σ₊ΦᵀS⁻¹ =", step.gain.T),
        _transposed("μ = μ₊ + Kν =", step.filtered.mean[None]),
        formula("Σ = (I − KΦ)Σ₊ =", step.filtered.cov),
        heading("The same, in information form"),
        formula("Σ = (ΦᵀΣ_{m}⁻¹Φ + Σ₊⁻¹)⁻¹ =", result.by_information.cov),
        _transposed("μ = Σ(ΦᵀΣ_{m}⁻¹(x − μ_{m}) + Σ₊⁻¹μ₊) =", result.by_information.mean[None]),
    ]


def _measurement(s: Settings, x: Array) -> tuple[list[Trace], list[Array]]:
    """A range and bearing as a point, or a bearing as a ray from the sensor; and the points to keep in view."""
    if s.sensor == "range_bearing":
        place = located(s, x[None])[0]
        return [marks.dots(place, LIKELIHOOD.color, "Measurement", 12, symbol="x")], [place]
    if s.sensor == "bearing":
        ray = np.vstack([(s.sensor_x, s.sensor_y), located(s, x[None], 1000)])
        return [marks.guide(ray.T, Style(LIKELIHOOD.color, width=1.4), "Measured bearing")], []
    return [], []


def draw(s: Settings, result: CloseUp) -> Scene:
    """The Gaussians of this step so far. The axes hold still through its three phases."""
    world, step, x = result.run.world, result.step, result.run.xs[result.time]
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
    measured = not np.isnan(x).all()
    evidence, truth = _evidence(ahead, after), world.drawn(result.run.states[result.time])
    stages = [(before, Style(GREY, "dot"), "Last estimate")] if result.time else []
    stages.append((ahead, PRIOR, "Prediction"))
    if measured and result.phase > 0:
        stages.append((evidence, LIKELIHOOD, "Measurement" if _linear_sensor(result) else "Linearised likelihood"))
    if measured and result.phase > 1:
        stages.append((after, POSTERIOR, "Update"))

    sensed, points = _measurement(s, x) if measured else ([], [])
    framed = [before, ahead, after]
    compact = measured and evidence.deviation.max() < 8 * ahead.deviation.max()  # a wider one would dwarf the step
    if compact:
        framed.append(evidence)
    corners = [each.mean + sign * 2.7 * each.deviation for each in framed for sign in (-1, 1)]
    ends = [span(values, pad=0.02) for values in np.transpose([*corners, *points, truth])]
    axes = [axis(title, each) for title, each in zip(axis_titles(s, ahead.size), ends)]
    if ahead.size == 1:
        traces = [marks.line(marks.bell(each, ends[0]), style, name, fill=0.1) for each, style, name in stages]
        axes.append(axis("density", (0, 0.44 / (min(each.deviation[0] for each in framed) or 1))))
        truth = np.append(truth, 0)
    else:
        traces = [marks.ellipse(each, style, f"{name}, 95%", fill=0.1, points=129) for each, style, name in stages]
        traces += [
            marks.dots(each.mean, style.color, size=8) for each, style, _ in stages if compact or each is not evidence
        ]
        if result.time:
            traces.append(marks.arrow(before.mean, ahead.mean, Style(PRIOR.color, width=1.5)))
        if result.phase > 0:
            traces += sensed
        if measured and result.phase > 1:
            traces.append(marks.arrow(ahead.mean, after.mean, Style(POSTERIOR.color, width=1.5)))
    if s.truth:
        traces.append(marks.dots(truth, INK, "Truth", 11, symbol="diamond") | {"cliponaxis": False})
    panel = Panel("main", traces, layout(axes[0], axes[1], equal=ahead.size == 2))
    return Scene([panel], _notes(result), columns=(5, 4.3), player=player, summary=player.label)


def equations(s: Settings, result: CloseUp) -> list[str]:
    """The model and the filter."""
    return tracking.equations(s, result.run)
