"""The figure of a GP beside its Kalman smoother."""

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.estimates import over_time
from dashboard.plot.notes import fixed, number, sentence, table
from dashboard.plot.theme import AMBER, INK, METHODS, Style, faint
from dashboard.spec.scene import Note, Panel, Scene, Trace
from dashboard.topics.gp.figure import point_handles
from dashboard.topics.gp.points import Points
from dashboard.topics.gp_kalman.compute import Comparison
from dashboard.topics.gp_kalman.settings import Settings

DENSE = Style(AMBER)
SMOOTHER = METHODS["smoother"]._replace(width=2.2)
FILTER = METHODS["filter"]._replace(width=1.6)
STATE_BY_SIZE = {1: "f alone", 2: "f and its slope", 3: "f, its slope and its curvature"}


def _dense_traces(result: Comparison) -> list[Trace]:
    """A band and a broad line, on which the smoother's thin lines can be seen."""
    mean, half_width = result.dense.mean, marks.DEVIATIONS_95 * np.sqrt(result.dense.variance)
    return [
        marks.band(result.x, mean - half_width, mean + half_width, DENSE.color, opacity=0.2),
        marks.guide((result.x, mean), Style(faint(DENSE.color, 0.6), width=7), "Dense GP, 95% of f"),
    ]


def _smoother_traces(result: Comparison) -> list[Trace]:
    """The mean, and both edges of the 95% band as one dashed trace."""
    x, mean, half_width = result.x, result.smoothed.mean, marks.DEVIATIONS_95 * np.sqrt(result.smoothed.variance)
    edges = [*x, np.nan, *x], [*(mean - half_width), np.nan, *(mean + half_width)]
    return [
        marks.line((x, mean), SMOOTHER, "Kalman smoother, with its 95% dashed"),
        marks.guide(edges, Style(SMOOTHER.color, "dash", 1.2)),
    ]


def _posterior_panel(s: Settings, result: Comparison) -> Panel:
    points = Points(*np.transpose(s.points))
    traces = _dense_traces(result)
    if s.filter:
        traces += over_time(result.x, result.filtered, FILTER, "Kalman filter, 95%", opacity=0.1)
    traces += _smoother_traces(result)
    traces.append(marks.dots((points.x, points.y), INK, "Points", 8))
    y_range = reach(span(points.y, -2.2, 2.2), *(trace["y"] for trace in traces))
    return Panel("main", traces, layout(axis("x", result.x[[0, -1]]), axis("y", y_range)), [point_handles(points)])


def _timing_panel(s: Settings, result: Comparison) -> Panel:
    """Seconds against the number of points, both as their log₁₀."""
    counts, dense, kalman = np.log10(np.reshape(result.timings, (-1, 3))).T
    traces = [
        marks.guide((counts, dense), DENSE) | {"mode": "lines+markers"},
        marks.guide((counts, kalman), SMOOTHER) | {"mode": "lines+markers"},
    ]
    axes = log_axis("points N", 1.3, 4.9), log_axis("seconds", *reach((-4, 0.3), dense, kalman))
    title = "Time to condition and predict" if s.timed else "Press Measure the time"
    return Panel("time", traces, layout(*axes, title))


def _notes(result: Comparison) -> list[Note]:
    likelihoods = [
        ("Dense GP", fixed(result.dense_log_likelihood, 10)),
        ("Kalman filter", fixed(result.kalman_log_likelihood, 10)),
    ]
    in_mean = number(abs(result.dense.mean - result.smoothed.mean).max(), 1)
    in_variance = number(abs(result.dense.variance - result.smoothed.variance).max(), 1)
    size = result.model.start.size
    state = STATE_BY_SIZE.get(size, f"f and its first {size - 1} derivatives")
    return [
        table(("", "Log marginal likelihood"), likelihoods, colors=(DENSE.color, SMOOTHER.color)),
        sentence(f"Largest difference: {in_mean} in the mean, and {in_variance} in the variance. That is rounding."),
        sentence(f"The state is {state}. Given the state, past and future are independent."),
    ]


def draw(s: Settings, result: Comparison) -> Scene:
    """Return the smoother's lines over the dense GP's band, how far they differ, and the time that each takes."""
    return Scene(
        [_posterior_panel(s, result), _timing_panel(s, result)],
        _notes(result),
        grid=("main notes", "main time"),
        columns=(5, 2.8),
        rows=(0, 1),
        summary=f"log marginal likelihood {fixed(result.dense_log_likelihood)}",
    )
