"""The figure of one step of the filter: prediction, measurement, update."""

from typing import NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian
from core.batch import Array
from core.linalg import inverse
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.notes import formula, heading, number, sentence
from dashboard.plot.theme import GREY, INK, LIKELIHOOD, POSTERIOR, PRIOR, Style
from dashboard.spec.scene import Note, Panel, Player, Scene, Trace
from dashboard.topics.tracking.close_up import CloseUp
from dashboard.topics.tracking.sensors import SENSORS
from dashboard.topics.tracking.settings import Settings, space_of
from dashboard.topics.tracking.simulation import measured_points, sensor_position
from dashboard.topics.tracking.timeline import Phase, close_up_frame


class Gaussians(NamedTuple):
    """Those of one step, over the coordinates that are drawn."""

    previous: Gaussian
    predicted: Gaussian
    likelihood: Gaussian
    filtered: Gaussian

    def likelihood_fits(self) -> bool:
        """Whether the axes can take in the likelihood. A much wider one would dwarf the rest."""
        return bool(self.likelihood.deviation.max() < 8 * self.predicted.deviation.max())

    def in_view(self) -> list[Gaussian]:
        """Those that the axes take in."""
        if self.likelihood_fits():
            return list(self)
        return [self.previous, self.predicted, self.filtered]


def draw_close_up(settings: Settings, result: CloseUp) -> Scene:
    """The Gaussians of this step so far, and their numbers. The axes hold still through its three phases."""
    label = f"Step {result.time + 1}: {result.phase.name.lower()}"
    player = Player(close_up_frame(settings), len(Phase) * settings.steps, label, rate=1.2)
    previous, predicted, filtered = map(
        result.run.world.drawn_estimate, (result.previous, result.step.predicted, result.step.filtered)
    )
    if not np.isfinite(filtered.mean).all() or not np.isfinite(filtered.cov).all():
        notes = [sentence("The filter has diverged by this step.", warning=True)]
        return Scene([], notes, grid=("notes",), columns=(1,), player=player)

    gaussians = Gaussians(previous, predicted, _likelihood(predicted, filtered), filtered)
    truth = result.run.world.drawn(result.run.states[result.time])
    main_panel = _densities if space_of(settings).axes == 1 else _ellipses
    panels = [main_panel(settings, result, gaussians, truth)]
    notes_width = max(4.3, 0.9 * result.previous.size)  # a larger state has wider matrices
    return Scene(panels, _notes(result), columns=(5, notes_width), player=player, summary=label)


def _likelihood(predicted: Gaussian, filtered: Gaussian) -> Gaussian:
    """The factor that turns `predicted` into `filtered`. Along a direction that is not measured it is very wide."""
    predicted_precision, filtered_precision = inverse(predicted.cov), inverse(filtered.cov)
    cov = inverse(filtered_precision - predicted_precision + 1e-5 * predicted_precision)
    return Gaussian.trusted(predicted.mean + cov @ filtered_precision @ (filtered.mean - predicted.mean), cov)


def _is_measured(result: CloseUp) -> bool:
    return not np.isnan(result.run.xs[result.time]).all()


def _has_reached(result: CloseUp, phase: Phase) -> bool:
    """Whether a phase after the prediction is shown yet. In an occlusion none ever is."""
    return _is_measured(result) and result.phase >= phase


def _sensor_is_linear(result: CloseUp) -> bool:
    return isinstance(result.run.model.measurement, LinearGaussian)


def _shown_so_far(result: CloseUp, gaussians: Gaussians) -> list[tuple[Gaussian, Style, str]]:
    shown = []
    if result.time > 0:
        shown.append((gaussians.previous, Style(GREY, "dot"), "Last estimate"))
    shown.append((gaussians.predicted, PRIOR, "Prediction"))
    if _has_reached(result, Phase.MEASURE):
        name = "Measurement" if _sensor_is_linear(result) else "Linearised likelihood"
        shown.append((gaussians.likelihood, LIKELIHOOD, name))
    if _has_reached(result, Phase.UPDATE):
        shown.append((gaussians.filtered, POSTERIOR, "Update"))
    return shown


def _ranges(gaussians: Gaussians, points: list[Array]) -> list[tuple[float, float]]:
    """A range for each axis, which takes in the Gaussians and the points, each (axes,)."""
    corners = [each.mean + sign * 2.7 * each.deviation for each in gaussians.in_view() for sign in (-1, 1)]
    return [span(values, pad=0.02) for values in np.transpose([*corners, *points])]


def _truth_marker(point: Array) -> Trace:
    return marks.dots(point, INK, "Truth", 11, symbol="diamond") | {"cliponaxis": False}


def _densities(settings: Settings, result: CloseUp, gaussians: Gaussians, truth: Array) -> Panel:
    """The step on a line."""
    (x_range,) = _ranges(gaussians, [truth])
    traces = [
        marks.line(marks.bell(gaussian, x_range), style, name, fill=0.1)
        for gaussian, style, name in _shown_so_far(result, gaussians)
    ]
    if settings.truth:
        traces.append(_truth_marker(np.append(truth, 0)))
    narrowest = min(each.deviation[0] for each in gaussians.in_view())
    height = 0.44 / narrowest if narrowest > 0 else 0.44  # a little over the peak, 1 / (σ √2π)
    return Panel("main", traces, layout(axis(space_of(settings).axis_titles[0], x_range), axis("density", (0, height))))


def _ellipses(settings: Settings, result: CloseUp, gaussians: Gaussians, truth: Array) -> Panel:
    """The step in the plane."""
    shown = _shown_so_far(result, gaussians)
    traces = [marks.ellipse(gaussian, style, f"{name}, 95%", fill=0.1, points=129) for gaussian, style, name in shown]
    for gaussian, style, _ in shown:
        if gaussian is not gaussians.likelihood or gaussians.likelihood_fits():
            traces.append(marks.dots(gaussian.mean, style.color, size=8))
    if result.time > 0:
        traces.append(marks.arrow(gaussians.previous.mean, gaussians.predicted.mean, Style(PRIOR.color, width=1.5)))
    measurement_traces, measurement_points = _measurement(settings, result)
    if _has_reached(result, Phase.MEASURE):
        traces += measurement_traces
    if _has_reached(result, Phase.UPDATE):
        traces.append(marks.arrow(gaussians.predicted.mean, gaussians.filtered.mean, Style(POSTERIOR.color, width=1.5)))
    if settings.truth:
        traces.append(_truth_marker(truth))
    x_axis, y_axis = map(axis, space_of(settings).axis_titles, _ranges(gaussians, [*measurement_points, truth]))
    return Panel("main", traces, layout(x_axis, y_axis, equal=True))


def _measurement(settings: Settings, result: CloseUp) -> tuple[list[Trace], list[Array]]:
    """The measurement as a point or a ray, and the points to keep in view. A linear sensor's is its likelihood."""
    sensor, xs = SENSORS[settings.sensor], result.run.xs[[result.time]]
    if not _is_measured(result) or _sensor_is_linear(result) or sensor.image_axes:
        return [], []
    if sensor.direction_only:
        ray = np.vstack([sensor_position(settings), measured_points(settings, xs, distance=1000)])
        return [marks.guide(ray.T, Style(LIKELIHOOD.color, width=1.4), "Measured bearing")], []
    (point,) = measured_points(settings, xs)
    return [marks.dots(point, LIKELIHOOD.color, "Measurement", 12, symbol="x")], [point]


def _notes(result: CloseUp) -> list[Note]:
    if result.phase == Phase.PREDICT:
        return _prediction_notes(result)
    if not _is_measured(result):
        return [
            heading(f"Step {result.time + 1}: nothing is measured"),
            sentence("With no measurement, the prediction is the estimate."),
        ]
    if result.phase == Phase.MEASURE:
        return _measurement_notes(result)
    return _update_notes(result)


def _on_its_side(name: str, tall: Array) -> Note:
    """A vector or a tall matrix, shown transposed to save room."""
    rows = np.atleast_2d(tall.T)
    return formula(name, rows, "ᵀ") if rows.size > 1 else formula(name, rows)


def _prediction_notes(result: CloseUp) -> list[Note]:
    if result.time == 0:
        mean, cov = "μ₊ = μ₀ =", "Σ₊ = Σ₀ ="
        remark = "The first step starts from the prior."
    elif isinstance(result.run.model.transition, LinearGaussian):
        mean, cov = "μ₊ = μ_{p} + Ψμ =", "Σ₊ = Σ_{p} + ΨΣΨᵀ ="
        remark = "The Gaussian moves with the model, and the process noise adds to its covariance."
    else:
        mean, cov = "μ₊ = f_{p}(μ) =", "Σ₊ = Σ_{p} + ΨΣΨᵀ ="
        remark = "This is the EKF: the mean moves with the model, and Ψ is the model's Jacobian at μ."
    return [
        heading(f"Step {result.time + 1}: predict"),
        _on_its_side("μ =", result.previous.mean),
        formula("Σ =", result.previous.cov),
        _on_its_side(mean, result.step.predicted.mean),
        formula(cov, result.step.predicted.cov),
        sentence(remark),
    ]


def _measurement_notes(result: CloseUp) -> list[Note]:
    step = result.step
    distance = np.linalg.norm(step.whitener @ step.innovation)
    expected, remark = "μ_{m} − Φμ₊", f"The measurement lies {number(distance, 2)}σ from its prediction."
    if not _sensor_is_linear(result):
        expected = "f_{m}(μ₊)"
        remark += (
            " This is the EKF, and Φ is the sensor's Jacobian at μ₊. "
            "The likelihood is drawn as linearised there, so it can lie far from the measurement."
        )
    return [
        heading(f"Step {result.time + 1}: measure"),
        _on_its_side("x =", result.run.xs[result.time]),
        formula("Φ =", step.measurement.matrix),
        formula("Σ_{m} =", step.measurement.cov),
        _on_its_side(f"Innovation ν = x − {expected} =", step.innovation),
        formula("Its covariance S = ΦΣ₊Φᵀ + Σ_{m} =", step.innovation_cov),
        sentence(remark),
    ]


def _update_notes(result: CloseUp) -> list[Note]:
    return [
        heading(f"Step {result.time + 1}: update, in gain form"),
        _on_its_side("K = Σ₊ΦᵀS⁻¹ =", result.step.gain),
        _on_its_side("μ = μ₊ + Kν =", result.step.filtered.mean),
        formula("Σ = (I − KΦ)Σ₊ =", result.step.filtered.cov),
        heading("The same, in information form"),
        formula("Σ = (ΦᵀΣ_{m}⁻¹Φ + Σ₊⁻¹)⁻¹ =", result.information_form.cov),
        _on_its_side("μ = Σ(ΦᵀΣ_{m}⁻¹(x − μ_{m}) + Σ₊⁻¹μ₊) =", result.information_form.mean),
    ]
