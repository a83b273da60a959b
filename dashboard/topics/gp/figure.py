"""The figures of the gp page that show a curve: through the table's points, or through a data set."""

import numpy as np

from core import probability_within
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.notes import percent, sentence
from dashboard.plot.theme import BLUE, GREY, INK, MAIN, PINK, VERMILION, Style, faint
from dashboard.spec.scene import Handles, Panel, Player, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.gp.captions import panel_title, score_notes, summary
from dashboard.topics.gp.compute import Curve, Regression
from dashboard.topics.gp.own_data import DataRegression
from dashboard.topics.gp.points import Points
from dashboard.topics.gp.settings import Settings, is_fitted, kernel_keys

SAMPLE = Style(faint(PINK, 0.85), width=1.1)
EDIT_TIP = "Drag; click twice to remove"
MOST_OUTLIERS = 300  # that are marked


def point_handles(points: Points, count: int | None = None) -> Handles:
    """Return handles to drag, add and remove points: for the first `count` of them, or for all."""
    return Handles("points", (points.x[:count], points.y[:count]), EDIT_TIP, INK, editable=True)


def band_deviation(s: Settings, curve: Curve, y_scale: float) -> Array:
    """Return the standard deviation (M,) along a curve, in the units of y: of f or of y, as the settings ask."""
    if s.band == "y":
        return np.sqrt(curve.variance + curve.model.noise * y_scale**2)
    return np.sqrt(curve.variance)


def _band(s: Settings, result: Regression, curve: Curve) -> Trace:
    half_width = s.width * band_deviation(s, curve, result.points.scale)
    name = f"±{s.width}σ of {s.band}, which holds {percent(probability_within(s.width, 1), 1)}"
    return marks.band(result.x, curve.mean - half_width, curve.mean + half_width, BLUE, name, opacity=0.2)


def _samples(result: Regression, curve: Curve) -> Trace:
    """All the samples as one trace, with NaN between them. If they move, the browser cycles through the frames."""
    frames, count, _ = curve.samples.shape
    y = np.pad(curve.samples, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    x = np.tile(np.append(result.x, np.nan), count)
    trace = marks.guide((x, y[0]), SAMPLE, "Samples of f")
    if frames > 1:
        trace |= {"meta": {"cycle": y.ravel()}, "hoverinfo": "skip"}
    return trace


def _point_dots(result: Regression) -> list[Trace]:
    x, y, observed = result.points.x, result.points.y, result.observed
    dots = [marks.dots((x[:observed], y[:observed]), INK, "Points", 8)]
    if observed < len(y):
        dots.append(marks.dots((x[observed:], y[observed:]), GREY, "Not yet observed", 9, symbol="circle-open"))
    return dots


def _usual_y_range(s: Settings, result: Regression) -> tuple[float, float]:
    """The range of y that holds the points and the prior. A fitted prior may be of any size, so it is left out."""
    points = result.points
    if not is_fitted(s):
        # The prior's variance is taken at two inputs, since that of a linear kernel is 0 at x = 0.
        deviation = np.sqrt(max(curve.model.kernel([0.0, 4.0]).max() for curve in result.curves))
    else:
        root_mean_square = np.sqrt(np.mean(points.scaled**2))
        deviation = root_mean_square / 2 if root_mean_square > 0 else 1
    half_width = 3.2 * points.scale * deviation
    return span(points.y, points.centre - half_width, points.centre + half_width, pad=0.05)


def curve_panels(s: Settings, result: Regression) -> list[Panel]:
    """Return a panel for each kernel, all on the same axes: its band, samples and mean, and the points."""
    bands = [_band(s, result, curve) for curve in result.curves]
    drawn = [band["y"] for band in bands] + [curve.samples for curve in result.curves]
    x_axis = axis("x", result.x[[0, -1]])
    y_axis = axis("y", reach(_usual_y_range(s, result), *drawn))
    panels = []
    for name, key, curve, band in zip(("main", "second", "third"), kernel_keys(s), result.curves, bands):
        traces = [band]
        if curve.samples.size:
            traces.append(_samples(result, curve))
        traces.append(marks.line((result.x, curve.mean), MAIN._replace(width=2.6), "Mean"))
        traces += _point_dots(result)
        handles = point_handles(result.points, result.observed)
        panels.append(Panel(name, traces, layout(x_axis, y_axis, panel_title(s, key)), [handles]))
    return panels


def point_player(result: Regression) -> Player:
    """Return the player whose first frame is the prior, and whose every next frame observes one more point."""
    count = len(result.points.y)
    label = f"{result.observed} of {count} points" if result.observed else "The prior"
    return Player(frame=result.observed + 1, frames=count + 1, label=label, rate=max(1.2, count / 8))


def draw_curves(s: Settings, result: Regression) -> Scene:
    """Return the curve view: one kernel or several side by side, over the table of scores."""
    panels = curve_panels(s, result)
    return Scene(
        panels,
        score_notes(s, result),
        grid=(" ".join(panel.name for panel in panels), " ".join("notes" for _ in panels)),
        columns=(1,) * len(panels),
        rows=(1, 0),
        player=point_player(result),
        summary=summary(s, result),
    )


def _outliers(residuals: Array) -> Array:
    """The indices of the standardised residuals (N,) that are too large to be chance.

    The chance that any of N Gaussian values passes √(2 log 100N) standard deviations is under 1%.
    """
    threshold = max(3.5, np.sqrt(2 * np.log(100 * len(residuals))))
    return np.flatnonzero(abs(residuals) > threshold)[:MOST_OUTLIERS]


def draw_data(s: Settings, result: DataRegression) -> Scene:
    """Return the data view: a data set and its curve, with the outliers by leave-one-out marked."""
    assert s.data
    regression = result.regression
    points, curve = regression.points, regression.curves[0]
    residuals = curve.scores.leave_one_out_residuals

    band, shown = _band(s, regression, curve), marks.scattered(points.y)
    traces = [
        band,
        marks.cloud((points.x[shown], points.y[shown]), GREY, "Data", 6 if len(shown) < 200 else 3.5),
        marks.line((regression.x, curve.mean), MAIN._replace(width=1.5), "Mean"),
    ]
    outliers = _outliers(residuals)
    if len(outliers):
        xy = points.x[outliers], points.y[outliers]
        traces.append(marks.dots(xy, VERMILION, "Outliers", 10, symbol="circle-open"))
    x_axis = axis(as_label(s.data.x_label), span(regression.x, pad=0.01))
    y_axis = axis(as_label(s.data.labels[0]), reach(span(points.y, curve.mean, pad=0.12), band["y"]))

    coverage = percent(np.mean(abs(residuals) < marks.DEVIATIONS_95))
    note = sentence(f"{s.data.title}: {coverage} of the points lie in their 95% leave-one-out prediction interval.")
    return Scene(
        [Panel("main", traces, layout(x_axis, y_axis))],
        [*score_notes(s, regression), note],
        grid=("main", "notes"),
        columns=(1,),
        rows=(1, 0),
        summary=summary(s, regression),
    )
