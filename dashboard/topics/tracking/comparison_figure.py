"""The figure of 200 runs."""

import numpy as np

from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, span
from dashboard.plot.estimates import HUGE
from dashboard.plot.notes import fixed, number, sentence, table
from dashboard.plot.theme import GREY, TRUTH
from dashboard.spec.scene import XY, Note, Panel, Scene
from dashboard.topics.tracking.comparison import RUNS, Comparison, ManyRuns
from dashboard.topics.tracking.estimators import ESTIMATORS, estimator_names
from dashboard.topics.tracking.run_marks import step_axis
from dashboard.topics.tracking.settings import Settings, space_of
from dashboard.topics.tracking.simulation import occluded_steps, true_world


def draw_comparison(settings: Settings, result: Comparison) -> Scene:
    """Error and consistency over time, beside any one of the runs."""
    names = estimator_names(true_world(settings).model, settings.lag)
    panels = [_error_panel(settings, result, names), _consistency_panel(settings, result)]
    if result.runs is None:
        notes = [sentence(f"Press Run {RUNS} times to compare the methods at these settings.", warning=True)]
        return Scene(panels, notes, grid=("error consistency", "notes notes"), columns=(1, 1), rows=(1, 0))
    errors = [f"{names[key]} {number(averages.overall_rmse)}" for key, averages in result.averages.items()]
    return Scene(
        [_one_run_panel(settings, result.runs), *panels],
        _notes(settings, result, names),
        grid=("main error", "notes consistency"),
        columns=(1, 1),
        rows=(1, 1),
        summary="RMSE " + ", ".join(errors),
    )


def _error_panel(settings: Settings, result: Comparison, names: dict[str, str]) -> Panel:
    times = np.arange(1, settings.steps + 1)
    errors = {key: averages.rmse for key, averages in result.averages.items()}
    traces = [marks.line((times, rmse), ESTIMATORS[key].style, names[key]) for key, rmse in errors.items()]
    highest = span(0, *errors.values())[1] if errors else 1
    y_axis = axis("RMSE", (0, highest))
    return Panel("error", traces, layout(step_axis(settings), y_axis, f"Error over {RUNS} runs"))


def _consistency_panel(settings: Settings, result: Comparison) -> Panel:
    """The mean NEES and its χ² band, on a logarithmic axis."""
    times, (low, high) = np.arange(1, settings.steps + 1), result.band
    log_nees = {key: np.log10(averages.nees.clip(1e-9)) for key, averages in result.averages.items()}
    traces = [marks.band((0, settings.steps + 1), np.log10(low), np.log10(high), GREY, "χ² band, 95%", 0.4)]
    traces += [marks.line((times, values), ESTIMATORS[key].style) for key, values in log_nees.items()]
    y_axis = log_axis("mean NEES", *span(np.log10([low / 1.5, high * 1.5]), *log_nees.values()))
    return Panel("consistency", traces, layout(step_axis(settings), y_axis, "Above the band is overconfident"))


def _one_run_panel(settings: Settings, runs: ManyRuns) -> Panel:
    """The truth and the estimates of the run that the viewer has chosen."""
    space, truth = space_of(settings), runs.truth[settings.run - 1]
    means = {key: every_run[settings.run - 1] for key, every_run in runs.means.items()}

    def curve(points: Array) -> XY:
        if space.axes == 1:
            return np.arange(1, settings.steps + 1), points[:, 0]
        return points.T

    traces = [marks.line(curve(mean), ESTIMATORS[key].style._replace(width=1.8)) for key, mean in means.items()]
    traces.append(marks.guide(curve(truth), TRUTH, "Truth"))
    coordinates = np.vstack([truth, *means.values()]).T
    axes = [axis(title, span(each[abs(each) < HUGE], pad=0.1)) for title, each in zip(space.axis_titles, coordinates)]
    if space.axes == 1:
        axes.insert(0, step_axis(settings))
    return Panel("main", traces, layout(axes[0], axes[1], f"Run {settings.run}", equal=space.axes == 2))


def _notes(settings: Settings, result: Comparison, names: dict[str, str]) -> list[Note]:
    rows = [
        [names[key], number(each.overall_rmse), number(each.median_rmse), number(each.nees.mean()), str(each.diverged)]
        for key, each in result.averages.items()
    ]
    colors = [ESTIMATORS[key].style.color for key in result.averages]
    low, high = result.band
    remark = (
        f"A consistent filter's NEES averages {result.state_size}, the size of the state: at each step, "
        f"from {fixed(low)} to {fixed(high)}. Diverged runs are not averaged."
    )
    if shared := _in_every_run(settings):
        remark += f" Every run has {' and '.join(shared)}."
    return [table(("", "RMSE", "Median run", "Mean NEES", "Diverged"), rows, colors), sentence(remark)]


def _in_every_run(settings: Settings) -> list[str]:
    """Words for the occlusion and for the outliers that are measured, if there are any."""
    occluded = occluded_steps(settings)
    outliers = len(
        {int(step) for step, *_ in settings.outliers if step <= settings.steps and int(step) not in occluded}
    )
    parts = []
    if occluded:
        parts.append("the occlusion")
    if outliers:
        parts.append("your outlier" if outliers == 1 else f"your {outliers} outliers")
    return parts
