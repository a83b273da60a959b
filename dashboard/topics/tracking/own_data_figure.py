"""The figure of a tracked data set."""

import numpy as np

from core import Gaussian
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.estimates import innovation_dots, over_time, thin
from dashboard.plot.notes import fixed, heading, number, sentence, table, tex
from dashboard.plot.theme import GREY, METHODS, PINK, VERMILION, Style, faint
from dashboard.spec.scene import Note, Panel, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.tracking.figure import FILTER_EQUATIONS, model_equations
from dashboard.topics.tracking.own_data import Tracked
from dashboard.topics.tracking.parameters import unflattened
from dashboard.topics.tracking.worlds import Settings

FORECAST = Style(PINK, "dash")


def _stretches(result: Tracked, *series: np.ndarray) -> list[np.ndarray]:
    """The rows to draw, for each track."""
    record = result.fitted.record
    kept = np.union1d(
        marks.extremes(*(each[: len(record.times)] for each in series)), np.append(record.starts, record.starts[1:] - 1)
    )
    return np.split(kept, np.searchsorted(kept, record.starts[1:]))


def _merged(traces: list[Trace]) -> Trace:
    """Like traces as one, with breaks between them."""
    return traces[0] | {side: np.concatenate([np.append(trace[side], np.nan) for trace in traces]) for side in "xy"}


def _points(result: Tracked, x: np.ndarray, y: np.ndarray) -> list[Trace]:
    rows, odd = marks.scattered(x, y), np.flatnonzero(result.outliers)[: marks.DRAWN // 10]
    dots = marks.cloud((x[rows], y[rows]), faint(GREY, 0.8), "Measurements", 5 if len(rows) < 500 else 2.5)
    return [dots] + [
        marks.dots((x[odd], y[odd]), VERMILION, "Outliers", 10, symbol="circle-open", line={"width": 2})
    ] * bool(len(odd))


def _range(traces: list[Trace], side: str, *series: Array) -> tuple[float, float]:
    """An axis for the data and the means. It grows for bands and ellipses, but by at most its own length each way.

    Across a long gap, or far into a forecast, they can be so wide that the data would shrink to a line.
    """
    low, high = span(*series, pad=0)
    drawn = np.concatenate([trace[side] for trace in traces])
    return span(low, high, drawn.clip(2 * low - high, 2 * high - low), pad=0.02)


def _in_time(result: Tracked, column: int, name: str, x_label: str) -> Panel:
    record, each, times = result.fitted.record, result.tracks[column], result.times
    traces = _points(result, record.times, record.values[:, column])
    for key, label, estimate in (
        ("filter", "Filter, 95%", each.filtered),
        ("smoother", "Smoother, 95%", each.smoothed),
    ):
        style = METHODS[key]._replace(width=1.3 if key == "filter" else 2.4)
        pieces = [
            over_time(times[rows], estimate[rows], style, label) for rows in _stretches(result, estimate.mean[:, 0])
        ]
        traces += map(_merged, map(list, zip(*pieces)))
    ahead = np.arange(len(record.times) - 1, len(times))
    forecast = over_time(times[ahead], each.smoothed[ahead], FORECAST, "Forecast, 95%") * (len(ahead) > 1)
    framed = _range(
        traces + forecast, "y", record.values[:, column], each.filtered.mean[:, 0], each.smoothed.mean[:, 0]
    )
    y = axis(as_label(record.labels[column]), framed)
    return Panel(name, traces + forecast, layout(axis(x_label, span(times, pad=0.01)), y))


def _in_plane(result: Tracked) -> Panel:
    record = result.fitted.record
    traces = _points(result, *record.values.T)
    for key, label, part in (("filter", "Filter", "filtered"), ("smoother", "Smoother, 95% ellipses", "smoothed")):
        states = [getattr(each, part) for each in result.tracks]
        mean, style = (
            np.column_stack([each.mean[:, 0] for each in states]),
            METHODS[key]._replace(width=1.2 if key == "filter" else 2.4),
        )
        traces.append(_merged([marks.line(mean[rows].T, style, label) for rows in _stretches(result, *mean.T)]))

    def rings(rows: np.ndarray, style: Style) -> Trace:
        variances = np.column_stack([each.variance[rows, 0] for each in states])
        return marks.guide(
            marks.joined(Gaussian.trusted(mean[rows], variances[..., None] * np.eye(2)).ellipse(marks.RADIUS_95, 25)),
            thin(style),
        )

    traces.append(rings(np.linspace(0, len(record.times) - 1, 25).astype(int), METHODS["smoother"]))
    if len(ahead := np.arange(len(record.times) - 1, len(mean))) > 1:
        traces += [marks.line(mean[ahead].T, FORECAST, "Forecast"), rings(ahead[[len(ahead) // 2, -1]], FORECAST)]
    x, y = (
        axis(as_label(label), _range(traces, side, values, each.filtered.mean[:, 0], each.smoothed.mean[:, 0]))
        for label, side, values, each in zip(record.labels, "xy", record.values.T, result.tracks)
    )
    return Panel("main", traces, layout(x, y, equal=True))


def verdict(result: Tracked) -> Note:
    """Whether the innovations are as large, as independent and as light-tailed as the model says."""
    slack, outliers = 3 / np.sqrt(max(result.checked, 1)), int(result.outliers.sum())
    marked = (
        f" {outliers:,} outlier{'s are' if outliers > 1 else ' is'} "
        f"{'left out' if result.fitted.left_out.any() else 'marked'}." * bool(outliers)
    )
    if result.checked < 10:
        return sentence(
            "There are too few rows to check the model, and its noise levels are rough." + marked, warning=True
        )
    if result.spread < 1e-3:
        return sentence("The data follow the model exactly, so there is no noise to estimate.", warning=True)
    faults = []
    if abs(result.spread - 1) > max(slack / np.sqrt(2), 0.05):
        faults.append(f"they are {fixed(result.spread)} times as large as it expects")
    if abs(result.memory) > max(slack, 0.05):
        faults.append(f"each predicts the next (correlation {fixed(result.memory)})")
    if outliers > max(2, result.checked / 500) and not result.fitted.left_out.any():
        faults.append("too many are far out")
    if faults:
        return sentence(
            f"The innovations do not support the model: {', and '.join(faults)}. Treat its 95% with care.{marked}",
            warning=True,
        )
    return sentence("The innovations support the model: they are as large as it expects, and independent." + marked)


def draw(s: Settings, result: Tracked) -> Scene:
    """The track, the fitted noise, and the check."""
    assert s.data
    record, fits, x_label = result.fitted.record, result.fitted.fits, as_label(s.data.x_label)
    extents = np.array([np.ptp(span(column)) for column in record.values.T])
    grid = ("main notes", "main side")
    if len(extents) == 2 and (record.map or extents.max() < 8 * extents.min()):
        panels = [_in_plane(result)]
    else:
        panels = [_in_time(result, i, name, x_label) for i, name in enumerate(("main", "second")[: len(extents)])]
        grid = ("main notes", f"{panels[-1].name} side")

    surprises = [
        marks.band(span(record.times, pad=0.01), -marks.DEVIATIONS_95, marks.DEVIATIONS_95, GREY, opacity=0.14)
    ]
    for each in result.tracks:
        rows = marks.scattered(each.innovations)
        size = 4 if len(rows) < 500 else 2
        surprises += innovation_dots(result.times[rows], each.innovations[rows], 6, METHODS["filter"].color, size)
    panels.append(
        Panel(
            "side",
            surprises,
            layout(
                axis(x_label, span(record.times, pad=0.01)),
                axis("innovation, in σ", (-6.6, 6.6)),
                "95% belong in the band",
            ),
        )
    )

    notes = [heading(s.data.name)]
    if fits:
        moving = "A random walk" if fits[0].order == 1 else "Constant velocity"
        levels = [
            [label, number(np.sqrt(fit.noise), 4), number(fit.noise, 5), number(fit.density, 5)]
            for label, fit in zip(record.labels, fits)
        ]
        notes += [
            table((f"{moving}, fitted", "Noise sd", "Σₘ", f"q per {s.data.x_unit}{'³' * (fits[0].order - 1)}"), levels)
        ]
    notes.append(
        verdict(result) if fits else verdict(result) | {"text": "With the learned model. " + verdict(result)["text"]}
    )
    if (s.believed_noise, s.believed_process) != (1, 1):
        notes.append(sentence("The sliders have moved the filter away from the fitted levels."))
    rows_tall = (1, 1) if len(panels) == 3 else (0, 1)
    return Scene(
        panels,
        notes,
        grid,
        (5, 3.3),
        rows_tall,
        summary=f"innovations {fixed(result.spread)} times their expected size",
    )


def equations(s: Settings, result: Tracked) -> list[str]:
    """The learned model, or else each column's, for a time step Δ."""
    lines = []
    if s.data_motion == "learned":
        lines = model_equations(unflattened(s.learned, s.believed_process, s.believed_noise**2))
    for fit in result.fitted.fits:
        step = (
            r"\Psi=1,\quad\Sigma_p=q\Delta"
            if fit.order == 1
            else r"\Psi=\begin{bmatrix}1&\Delta\\0&1\end{bmatrix},"
            r"\quad\Sigma_p=q\begin{bmatrix}\Delta^3/3&\Delta^2/2\\\Delta^2/2&\Delta\end{bmatrix}"
        )
        lines.append(
            rf"{step},\qquad q={tex(s.believed_process * fit.density)},"
            rf"\quad\Sigma_m={tex(s.believed_noise**2 * fit.noise)}"
        )
    return [*lines, *FILTER_EQUATIONS]
