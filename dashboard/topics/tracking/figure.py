"""The figure of one simulated run: the track against time or in the plane, and the scores."""

from math import ceil

import numpy as np

from core.batch import Array
from core.tracking.particle import ParticleRun
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.estimates import extent, over_time, thin
from dashboard.plot.notes import fixed, number, percent, sentence, table
from dashboard.plot.theme import GREY, INK, TRUTH, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Player, Scene, Trace
from dashboard.topics.tracking.compute import Run, Score, scores
from dashboard.topics.tracking.estimators import ESTIMATORS, PARTICLES_DRAWN, estimator_names, is_linear
from dashboard.topics.tracking.run_marks import OCCLUSION_COLOR, at_current_step, growing, occlusion_marks, step_axis
from dashboard.topics.tracking.sensors import SENSORS
from dashboard.topics.tracking.settings import Settings, space_of
from dashboard.topics.tracking.side_panels import side_panels
from dashboard.topics.tracking.simulation import measured_points, occluded_steps, sensor_position
from dashboard.topics.tracking.timeline import passes, run_frame

ELLIPSES = 8  # along a track
ELLIPSE_POINTS = 25


def draw_run(settings: Settings, run: Run) -> Scene:
    """The track, the scores, and one panel beside them."""
    scored, names = scores(run), estimator_names(run.model, settings.lag)
    main_panel = _against_time if space_of(settings).axes == 1 else _in_plane
    with np.errstate(all="ignore"):  # a diverged estimate is drawn up to where it diverged
        panels = [main_panel(settings, run, scored, names), *side_panels(settings, run, names)]
    frames_per_second = 30 if settings.steps > 100 else 15
    return Scene(
        panels,
        _notes(settings, run, scored, names),
        grid=("main notes", "main side"),
        columns=(5, 3.4),
        rows=(0, 1),
        player=Player(
            run_frame(settings),
            len(passes(settings)) * settings.steps,
            "The whole run",
            frames_per_second,
            passes(settings),
        ),
        summary="RMSE " + ", ".join(f"{names[key]} {number(score.rmse)}" for key, score in scored.items()),
    )


def _measurements(settings: Settings, x: Array, y: Array) -> tuple[Trace, Handles]:
    dots = marks.revealed(marks.cloud((x, y), GREY, SENSORS[settings.sensor].legend, 5.5), "forwards")
    return dots, Handles("measurement", (x, y), "Drag to make an outlier", GREY, roaming=True)


def _against_time(settings: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> Panel:
    times, truth = np.arange(1, settings.steps + 1), run.world.drawn(run.states)[:, 0]
    y_range = span(truth, run.xs, *(extent(score.drawn) for score in scored.values()), pad=0.08)
    traces, handles = occlusion_marks(settings, *y_range)

    for key, score in scored.items():
        estimator = ESTIMATORS[key]
        band, mean = over_time(times, score.drawn, estimator.style, f"{names[key]}, 95%")
        band_is_there = is_linear(run.model) and estimator.linear_equivalent in scored
        if not band_is_there:
            traces.append(growing(band, estimator))
        traces.append(growing(mean, estimator))
    for key, estimate in run.estimates.items():
        if isinstance(estimate.filter_run, ParticleRun):
            particles = run.world.drawn(estimate.filter_run.cloud[:, :: 1 + settings.steps // 20])  # (T, a few, 1)
            per_step, color = particles.shape[1], faint(ESTIMATORS[key].style.color, 0.5)
            cloud = marks.cloud((np.repeat(times, per_step), particles), color, size=2.5)
            traces.append(marks.revealed(cloud, "forwards", per_step))

    dots, dot_handles = _measurements(settings, times, run.xs[:, 0])
    traces.append(dots)
    handles.append(dot_handles._replace(along="y"))
    if settings.truth:
        traces.append(marks.revealed(marks.guide((times, truth), TRUTH, "Truth"), "forwards"))
    space = space_of(settings)
    return Panel("main", traces, layout(step_axis(settings), axis(space.axis_titles[0], y_range), space.title), handles)


def _in_plane(settings: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> Panel:
    truth, traces = run.world.drawn(run.states), []
    occluded = occluded_steps(settings)
    if occluded and settings.truth:
        unseen_part = truth[occluded.start - 1 : occluded.stop - 1]
        traces.append(marks.guide(unseen_part.T, Style(faint(OCCLUSION_COLOR, 0.18), width=22)))
    sensor_traces, handles, sensor_points = _sensor_in_plane(settings, run.xs)
    traces += sensor_traces

    for key in sorted(scored, key=lambda key: not ESTIMATORS[key].runs_backwards):  # smoothers' thick lines beneath
        mean = marks.line(scored[key].drawn.mean.T, ESTIMATORS[key].style, names[key])
        traces += [_uncertainty_in_plane(settings, run, key, scored[key]), growing(mean, ESTIMATORS[key])]
    if settings.truth:
        traces.append(marks.revealed(marks.guide(truth.T, TRUTH, "Truth"), "forwards"))
        traces.append(marks.words(truth[0], ["  start"], at="bottom right"))

    in_view = np.vstack([truth, *(extent(score.drawn) for score in scored.values()), *sensor_points])
    space = space_of(settings)
    x_axis, y_axis = (axis(title, span(values, pad=0.02)) for title, values in zip(space.axis_titles, in_view.T))
    return Panel("main", traces, layout(x_axis, y_axis, space.title, equal=True), handles)


def _sensor_in_plane(settings: Settings, xs: Array) -> tuple[list[Trace], list[Handles], list[Array]]:
    """The traces and the handles of the sensor and its measurements (T, M), and the points that must stay in view."""
    sensor, at = SENSORS[settings.sensor], np.array(sensor_position(settings))
    points = measured_points(settings, xs)
    traces, handles, in_view = [], [], []
    if not sensor.image_axes:  # an image has its own panel
        dots, dot_handles = _measurements(settings, *points.T)
        traces.append(dots)
        handles.append(dot_handles)
        in_view.append(points)
    if sensor.marker:
        traces.append(marks.dots(at, INK, sensor.marker, 17, symbol="triangle-up"))
        in_view.append(at)
    if sensor.is_movable:
        handles.append(Handles("sensor", at, "Drag the sensor", INK))
    if sensor.is_movable and settings.step:  # the line of sight, at the player's step
        far_ends = at + 30 * (points - at) if sensor.direction_only else points
        near_ends = np.where(np.isnan(points), np.nan, at)
        rays = marks.guide(marks.joined(np.stack([near_ends, far_ends], axis=1)), Style(GREY, "dot", 1))
        traces.append(marks.revealed(rays, "filter", 3))
    return traces, handles, in_view


def _uncertainty_in_plane(settings: Settings, run: Run, key: str, score: Score) -> Trace:
    """An estimator's particles, or else its 95% ellipses: at the player's step, or at a few steps of the whole run."""
    estimator, filter_run = ESTIMATORS[key], run.estimates[key].filter_run
    stride = 1 if settings.step else ceil(settings.steps / ELLIPSES)
    if isinstance(filter_run, ParticleRun):
        particles = run.world.drawn(filter_run.cloud[::stride])
        cloud = marks.cloud((particles[..., 0], particles[..., 1]), faint(estimator.style.color, 0.6), size=3)
        return at_current_step(cloud, estimator, PARTICLES_DRAWN) if settings.step else cloud
    ellipses = marks.joined(score.drawn[stride // 2 :: stride].ellipse(marks.RADIUS_95, ELLIPSE_POINTS))
    if not settings.step:
        return marks.guide(ellipses, thin(estimator.style))
    filled = marks.guide(ellipses, estimator.style._replace(width=1.8), fill=0.15)
    return at_current_step(filled, estimator, ELLIPSE_POINTS + 1)  # with the break after each


def _notes(settings: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> list[Note]:
    if not scored:
        return [sentence("Only the measurements. Choose a method under Show.")]
    rows = []
    for key, score in scored.items():
        if np.isfinite(score.rmse):
            rows.append([names[key], number(score.rmse), percent(score.coverage), fixed(score.log_likelihood, 1)])
        else:
            rows.append([names[key], "diverged", "", ""])
    head = (f"All {settings.steps} steps", "RMSE", "Truth in its 95%", "Log-lik.")
    notes = [table(head, rows, [ESTIMATORS[key].style.color for key in scored])]
    if remarks := _remarks(settings, run, names):
        notes.append(sentence(" ".join(remarks)))
    return notes


def _remarks(settings: Settings, run: Run, names: dict[str, str]) -> list[str]:
    """Sentences on how to read what is drawn."""
    remarks = []
    equivalents = [
        f"the {_in_mid_sentence(names[key])} is the {names[ESTIMATORS[key].linear_equivalent]}"
        for key in run.estimates
        if ESTIMATORS[key].linear_equivalent
    ]
    if equivalents and is_linear(run.model):
        remarks.append(f"This model is linear, so linearising is exact: {', and '.join(equivalents)}.")
    all_particles = all(isinstance(estimate.filter_run, ParticleRun) for estimate in run.estimates.values())
    if space_of(settings).axes == 2 and not all_particles:
        remarks.append("Ellipses hold 95% of an estimate's probability.")
    if SENSORS[settings.sensor].remark:
        remarks.append(SENSORS[settings.sensor].remark)
    return remarks


def _in_mid_sentence(name: str) -> str:
    """The name without its opening capital, unless it begins with an abbreviation."""
    if name.split()[0].isupper():
        return name
    return name[0].lower() + name[1:]
