"""The panel beside a simulated run: a camera's image, the effective sample size, or the innovations."""

from math import ceil

import numpy as np

from core import FilterRun, diagnostics
from core.batch import Array
from core.tracking.particle import ParticleRun
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.estimates import innovation_dots
from dashboard.plot.theme import GREY, Style
from dashboard.spec.scene import Panel, Trace
from dashboard.topics.tracking.compute import Run
from dashboard.topics.tracking.estimators import ESTIMATORS, filter_behind
from dashboard.topics.tracking.run_marks import at_current_step, occlusion_marks, step_axis
from dashboard.topics.tracking.sensors import SENSORS
from dashboard.topics.tracking.settings import Settings

BOXES = 7  # in the image of a whole run
BOX_OUTLINE = [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]  # its corners in turn, as indices into (u₁, v₁, u₂, v₂)


def side_panels(settings: Settings, run: Run, names: dict[str, str]) -> list[Panel]:
    """The one panel that says most about this run, or none. `names` has each estimator's name, by key."""
    if image_axes := SENSORS[settings.sensor].image_axes:
        return [_image(settings, run, image_axes)]
    for key, estimate in run.estimates.items():
        if isinstance(estimate.filter_run, ParticleRun):
            return [_effective_size(settings, estimate.filter_run, ESTIMATORS[key].style)]
    for key, estimate in run.estimates.items():
        if isinstance(estimate.filter_run, FilterRun):
            forward = filter_behind(key)
            return [_innovations(settings, estimate.filter_run, ESTIMATORS[forward].style, names[forward])]
    return []


def _image(settings: Settings, run: Run, axis_titles: tuple[str, str]) -> Panel:
    """The measured and the estimated box as the camera sees them: at the player's step, or at a few steps."""
    stride = 1 if settings.step else ceil(settings.steps / BOXES)
    points = len(BOX_OUTLINE) + 1  # with the break after each box

    def outlines(boxes: Array, style: Style, name: str = "") -> Trace:
        return marks.guide(marks.joined(boxes[::stride, BOX_OUTLINE]), style, name)

    measured = outlines(run.xs, Style(GREY, width=1.4), SENSORS[settings.sensor].legend)
    traces = [marks.revealed(measured, "filter", points) if settings.step else measured]
    for key, estimate in run.estimates.items():
        estimator = ESTIMATORS[key]
        estimated = outlines(run.model.measurement.function(estimate.states.mean), estimator.style._replace(width=1.6))
        if settings.step:
            traces.append(at_current_step(estimated, estimator, points))
        elif not estimator.runs_backwards:  # with the smoothers' boxes too, the whole run would be a tangle
            traces.append(estimated)
    x_axis, y_axis = axis(axis_titles[0], span(run.xs[:, 0::2])), axis(axis_titles[1], span(run.xs[:, 1::2]))
    return Panel("side", traces, layout(x_axis, y_axis, "As the camera sees it", equal=True))


def _effective_size(settings: Settings, run: ParticleRun, style: Style) -> Panel:
    """How many independent samples the weighted particles are worth, at each step."""
    y_range = (0, settings.particles * 1.05)
    traces, handles = occlusion_marks(settings, *y_range)
    traces.append(
        marks.line((np.arange(1, settings.steps + 1), run.effective_size), style._replace(dash="solid", width=1.6))
    )
    return Panel(
        "side", traces, layout(step_axis(settings), axis("particles", y_range), "Effective sample size"), handles
    )


def _innovations(settings: Settings, run: FilterRun, style: Style, name: str) -> Panel:
    """Each measurement less its prediction, in standard deviations."""
    y_range = (-4.4, 4.4)
    traces, handles = occlusion_marks(settings, *y_range)
    traces.append(marks.band((0, settings.steps + 1), -marks.DEVIATIONS_95, marks.DEVIATIONS_95, GREY, opacity=0.14))
    innovations = diagnostics.standardized_innovations(run)  # (T, M)
    times = np.repeat(np.arange(1, settings.steps + 1), innovations.shape[1])
    traces += innovation_dots(times, innovations.ravel(), limit=4, color=style.color, size=4)
    title = f"{name.removesuffix(' filter')}: 95% belong in the band"
    return Panel("side", traces, layout(step_axis(settings), axis("innovation, in σ", y_range), title), handles)
