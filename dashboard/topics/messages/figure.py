"""The figures of the messages page: one `draw_…` for each view."""

from typing import NamedTuple

import numpy as np

from core import Gaussian
from core.batch import Array
from core.tracking.factors import Factor
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.estimates import extent
from dashboard.plot.notes import fixed, number, plain, sentence, table
from dashboard.plot.theme import (
    BLUE,
    DIVERGING,
    GREY,
    INK,
    LIKELIHOOD,
    METHODS,
    PAPER,
    PINK,
    PRIOR,
    VERMILION,
    Style,
    faint,
)
from dashboard.spec.scene import Handles, Note, Panel, Scene, Trace
from dashboard.topics.messages.compute import GRID_SIZES, SolvedChain, Viterbi
from dashboard.topics.messages.settings import Settings

SMOOTHER = METHODS["smoother"]
FORWARD, MEASUREMENT, BACKWARD = PRIOR, LIKELIHOOD, Style(PINK, "longdash")
FLAT_HEIGHT = 0.02  # at which a message with no precision is drawn


class Message(NamedTuple):
    """One message to one state, with its name and its look."""

    name: str
    style: Style
    factor: Factor

    @property
    def is_flat(self) -> bool:
        """Whether it says nothing, as the backward message does at the last step."""
        return not self.factor.precision.any()


def draw_messages(settings: Settings, result: SolvedChain) -> Scene:
    """The scene of the factor graph, the three messages that reach the state at `settings.step`, and their product."""
    time, index = settings.step, settings.step - 1
    arriving = [
        Message("Forward", FORWARD, result.messages.forward.at(index)),
        Message("Measurement", MEASUREMENT, result.messages.measurement.at(index)),
        Message("Backward", BACKWARD, result.messages.backward.at(index)),
    ]
    product = result.messages.smoothed()[index]

    series = _series_panel("series", result, _smoother_marks(result))
    series.handles = [Handles("time", (time, product.mean[0]), "Drag to pick a time", SMOOTHER.color, "x", rule=True)]
    return Scene(
        [_graph_panel(result.times, time), _density_panel(result, arriving, product), series],
        [_message_table(time, arriving, product, result.smoothed[index]), _agreement_note(result)],
        grid=("graph graph", "main series", "main notes"),
        columns=(5, 4),
        rows=(1, 2.4, 0),
        summary=f"t = {time}",
    )


def _graph_panel(times: Array, now: int) -> Panel:
    """States are circles, and factors are squares in the colour of the message that carries them to w at `now`."""
    steps = len(times)
    edges = [[(0.5, 1), (steps, 1)]] + [[(t, 1), (t, 0)] for t in times]
    factors = []
    for t in times:
        factors.append((t - 0.5, 1))  # the transition into w_t, or at first the prior
        factors.append((t, 0))  # the measurement x_t
    places, own = np.array(factors), factors.index((now, 0))
    upper_row, lower_row = np.ones(steps), np.zeros(steps)
    traces = [
        marks.guide(marks.joined(edges), Style(GREY, width=1.2)),
        marks.dots(places[:own].T, FORWARD.color, size=11, symbol="square"),
        marks.dots(places[own], MEASUREMENT.color, size=11, symbol="square"),
        marks.dots(places[own + 1 :].T, BACKWARD.color, size=11, symbol="square"),
        marks.dots((times, upper_row), PAPER, size=30, line={"color": GREY, "width": 1.5}),
        marks.dots((now, 1), faint(SMOOTHER.color, 0.25), size=30, line={"color": SMOOTHER.color, "width": 2.5}),
        marks.words((times, upper_row), [f"w<sub>{t}</sub>" for t in times]),
        marks.words((times + 0.06, lower_row), [f" x<sub>{t}</sub>" for t in times], GREY, at="middle right"),
    ]
    x_axis, y_axis = axis("", (0.2, steps + 0.7), visible=False), axis("", (-0.4, 1.6), visible=False)
    return Panel("graph", traces, layout(x_axis, y_axis, dragmode=False))


def _density_panel(result: SolvedChain, arriving: list[Message], product: Gaussian) -> Panel:
    """Each message, normalised, and their product. The axes serve every time, so they hold still as it changes."""
    x_range = reach(span(result.measurements, 0, pad=0.3), extent(result.smoothed))
    _, top = span(0, 0.45 / result.smoothed.deviation.min(), pad=0)  # a Gaussian's peak is 0.399/σ
    traces = []
    for message in arriving:
        name = f"{message.name} message"
        if message.is_flat:
            traces.append(marks.line((x_range, (FLAT_HEIGHT, FLAT_HEIGHT)), message.style, name))
        else:
            traces.append(marks.line(marks.bell(message.factor.normalized(), x_range), message.style, name))
    traces.append(marks.line(marks.bell(product, x_range), SMOOTHER, fill=0.12))
    x_axis, y_axis = axis("w<sub>t</sub>, the highlighted state", x_range), axis("density", (0, top))
    return Panel("main", traces, layout(x_axis, y_axis))


def _message_table(time: int, arriving: list[Message], product: Gaussian, smoothed: Gaussian) -> Note:
    rows, colors = [], []
    for message in arriving:
        mean = "any" if message.is_flat else fixed(message.factor.normalized().mean[0], 3)
        rows.append([message.name, mean, fixed(message.factor.precision[0, 0], 3)])
        colors.append(message.style.color)
    for name, gaussian in (("Their product", product), ("Smoother", smoothed)):
        rows.append([name, fixed(gaussian.mean[0], 3), fixed(1 / gaussian.variance[0], 3)])
        colors.append(SMOOTHER.color)
    return table((f"At t = {time}", "Mean", "Precision"), rows, colors)


def _agreement_note(result: SolvedChain) -> Note:
    difference = _largest_difference(
        result.messages.smoothed().mean - result.smoothed.mean,
        result.messages.filtered().mean - result.filtered.mean,
    )
    return sentence(
        "At every step, these products match the smoother, and forward × measurement the filter, "
        f"to within {difference}."
    )


def draw_precision(settings: Settings, result: SolvedChain) -> Scene:
    """The scene of the sparse joint precision beside its dense inverse, and of the path that solves it."""
    precision = result.joint.precision()
    path = marks.line((result.times, result.map_path[:, 0]), Style(INK, "dot"), "MAP path, by one banded solve")
    panels = [
        _matrix_panel("main", "Joint precision: zero off the band", precision, settings.steps),
        _matrix_panel("inverse", "Its inverse, the covariance: dense", np.linalg.inv(precision), settings.steps),
        _series_panel("series", result, [*_smoother_marks(result), path]),
    ]
    difference = _largest_difference(result.map_path - result.smoothed.mean)
    notes = [
        sentence(
            f"Each state shares a factor only with its neighbours, so {np.count_nonzero(precision)} of the "
            f"{precision.size} entries are not zero. Yet the states at any two times are correlated."
        ),
        sentence(f"The maximum a posteriori (MAP) path matches the smoother's means to within {difference}."),
    ]
    summary = f"process noise {plain(settings.process)}"
    return Scene(panels, notes, grid=("main inverse", "series notes"), columns=(1, 1), rows=(3, 2), summary=summary)


def _matrix_panel(name: str, title: str, matrix: Array, steps: int) -> Panel:
    """A matrix (TD, TD) in colour, with the D rows of each step placed round its time."""
    state_size = len(matrix) // steps
    places = 0.5 + (np.arange(len(matrix)) + 0.5) / state_size
    limit = 0.8 * abs(matrix).max()
    cells = marks.with_scale(marks.heatmap(places, places, matrix, -limit, limit, DIVERGING, smooth=False))
    framed = {"showgrid": False, "constrain": "domain", "showline": True, "mirror": True, "linecolor": GREY}
    x_axis = axis("time t", (0.5, steps + 0.5), **framed)
    y_axis = axis("time t", (steps + 0.5, 0.5), **framed)  # downwards, as a matrix is written
    return Panel(name, [cells], layout(x_axis, y_axis, title, equal=True))


def draw_viterbi(settings: Settings, result: Viterbi) -> Scene:
    """The scene of the best path on the grid against the exact one, and of the error as the grid gets finer."""
    times, exact_path, size = result.exact.times, result.exact.map_path[:, 0], settings.grid
    dot_size = 4 if size < 40 else 2
    traces = [
        marks.cloud(np.meshgrid(times, result.grid), faint(BLUE, 0.45), f"{size} allowed states", dot_size),
        marks.line((times, exact_path), SMOOTHER, "Exact MAP path"),
        marks.line((times, result.path), Style(VERMILION, "dash"), "Viterbi path"),
    ]
    error = abs(result.path - exact_path).max()
    comparisons = (settings.steps - 1) * size**2
    note = sentence(
        f"With K = {size} the paths are up to {fixed(error, 3)} apart, after (T − 1)K² = {comparisons:,} comparisons. "
        "On a fine grid, ten times the accuracy costs about a hundred times the work."
    )
    return Scene(
        [_series_panel("main", result.exact, traces), _error_panel(result.errors, size, error)],
        [note],
        grid=("main error", "main notes"),
        columns=(5, 3),
        rows=(3, 1),
        summary=f"K = {size}, error {fixed(error, 3)}",
    )


def _error_panel(errors: Array, size: int, error: float) -> Panel:
    """The `errors` at GRID_SIZES on logarithmic axes, and a dot for the slider's `size` and its `error`."""
    log_errors, log_error = np.log10(errors.clip(min=1e-6)), np.log10(max(error, 1e-6))
    traces = [
        marks.guide((np.log10(GRID_SIZES), log_errors), Style(GREY)),
        marks.dots((np.log10(size), log_error), VERMILION, size=11),
    ]
    low, high = reach((-2.2, 0.7), log_errors, log_error)
    return Panel("error", traces, layout(log_axis("grid states K", 0.2, 2.2), log_axis("largest error", low, high)))


def _series_panel(name: str, result: SolvedChain, traces: list[Trace]) -> Panel:
    """Position against time: `traces`, with the measurements over them."""
    measurements = marks.dots((result.times, result.measurements), GREY, "Measurements", size=8)
    x_axis = axis("time t", (0.5, len(result.times) + 0.5))
    y_axis = axis("position", reach(span(result.measurements, 0, pad=0.2), *(trace["y"] for trace in traces)))
    return Panel(name, [*traces, measurements], layout(x_axis, y_axis))


def _smoother_marks(result: SolvedChain) -> list[Trace]:
    mean, half_width = result.smoothed.mean[:, 0], marks.DEVIATIONS_95 * result.smoothed.deviation[:, 0]
    return [
        marks.band(result.times, mean - half_width, mean + half_width, SMOOTHER.color),
        marks.line((result.times, mean), SMOOTHER, "Smoother, 95%"),
    ]


def _largest_difference(*differences: Array) -> str:
    """The largest absolute entry, as text. It is never said to be below the rounding of a double."""
    largest = max(abs(difference).max() for difference in differences)
    return number(max(largest, 1e-16), 1)
