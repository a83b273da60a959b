"""The figure of a user's data, tracked."""

import numpy as np

from core import Gaussian
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.estimates import innovation_dots, over_time, thin
from dashboard.plot.notes import fixed, heading, number, sentence, table
from dashboard.plot.theme import GREY, PINK, VERMILION, Style, faint
from dashboard.spec.scene import Note, Panel, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.tracking.estimators import ESTIMATORS, KALMAN_FILTER, KALMAN_SMOOTHER
from dashboard.topics.tracking.own_data import Tracked
from dashboard.topics.tracking.settings import Settings
from dashboard.topics.tracking.time_series import TimeSeries

# Thinner than in a simulated run, as there may be many more points.
FILTER = ESTIMATORS[KALMAN_FILTER].style._replace(width=1.3)
SMOOTHER = ESTIMATORS[KALMAN_SMOOTHER].style._replace(width=2.4)
FORECAST = Style(PINK, "dash")


def draw_own_data(settings: Settings, result: Tracked) -> Scene:
    """The track, the fitted noise levels, and the check of the innovations."""
    assert settings.data
    series, x_label = result.fitted.series, as_label(settings.data.x_label)
    grid, rows = ("main notes", "main side"), (0, 1)
    if _suits_a_plane(series):
        panels = [_in_plane(result)]
    elif len(result.tracks) == 1:
        panels = [_against_time(result, 0, "main", x_label)]
    else:
        panels = [_against_time(result, 0, "main", x_label), _against_time(result, 1, "second", x_label)]
        grid, rows = ("main notes", "second side"), (1, 1)
    panels.append(_innovations(result, x_label))
    summary = f"innovations {fixed(result.innovation_rms)} times their expected size"
    return Scene(panels, _notes(settings, result), grid, columns=(5, 3.3), rows=rows, summary=summary)


def _suits_a_plane(series: TimeSeries) -> bool:
    """Whether there are two columns, and they are places on a map or have ranges of a like size."""
    widths = [np.ptp(span(column)) for column in series.values.T]
    return len(widths) == 2 and (series.map is not None or max(widths) < 8 * min(widths))


def _rows_to_draw(series: TimeSeries, *curves: Array) -> list[Array]:
    """For each track, its first and last rows, and enough others to keep the shape of long curves."""
    extremes = marks.extremes(*(curve[: len(series.times)] for curve in curves))
    rows = np.union1d(extremes, np.append(series.starts, series.starts[1:] - 1))
    return np.split(rows, np.searchsorted(rows, series.starts[1:]))


def _forecast_rows(result: Tracked) -> Array:
    """The last row of the data, and then those of the forecast."""
    return np.arange(len(result.fitted.series.times) - 1, len(result.times))


def _merged(traces: list[Trace]) -> Trace:
    """Like traces as one, with breaks between them."""
    return traces[0] | {side: np.concatenate([np.append(trace[side], np.nan) for trace in traces]) for side in "xy"}


def _measurements(result: Tracked, x: Array, y: Array) -> list[Trace]:
    rows, outliers = marks.scattered(x, y), np.flatnonzero(result.outliers)[: marks.DRAWN // 10]
    traces = [marks.cloud((x[rows], y[rows]), faint(GREY, 0.8), "Measurements", 5 if len(rows) < 500 else 2.5)]
    if len(outliers):
        points = x[outliers], y[outliers]
        traces.append(marks.dots(points, VERMILION, "Outliers", 10, symbol="circle-open", line={"width": 2}))
    return traces


def _axis_range(result: Tracked, column: int, traces: list[Trace], side: str) -> tuple[float, float]:
    """A range for a column and its means. It grows for bands and ellipses, but by at most its own length each way.

    Across a long gap, or far into a forecast, they can be so wide that the data would shrink to a line.
    """
    values, track = result.fitted.series.values[:, column], result.tracks[column]
    low, high = span(values, track.filtered.mean[:, 0], track.smoothed.mean[:, 0], pad=0)
    drawn = np.concatenate([trace[side] for trace in traces])
    return span(low, high, drawn.clip(2 * low - high, 2 * high - low), pad=0.02)


def _against_time(result: Tracked, column: int, name: str, x_label: str) -> Panel:
    series, track, times = result.fitted.series, result.tracks[column], result.times
    traces = _measurements(result, series.times, series.values[:, column])
    for estimate, style, label in (
        (track.filtered, FILTER, "Filter, 95%"),
        (track.smoothed, SMOOTHER, "Smoother, 95%"),
    ):
        bands, means = [], []
        for rows in _rows_to_draw(series, estimate.mean[:, 0]):
            band, mean = over_time(times[rows], estimate[rows], style, label)
            bands.append(band)
            means.append(mean)
        traces += [_merged(bands), _merged(means)]
    forecast = _forecast_rows(result)
    if len(forecast) > 1:
        traces += over_time(times[forecast], track.smoothed[forecast], FORECAST, "Forecast, 95%")
    y_axis = axis(as_label(series.labels[column]), _axis_range(result, column, traces, "y"))
    return Panel(name, traces, layout(axis(x_label, span(times, pad=0.01)), y_axis))


def _in_plane(result: Tracked) -> Panel:
    series = result.fitted.series
    filtered = np.column_stack([track.filtered.mean[:, 0] for track in result.tracks])
    smoothed = np.column_stack([track.smoothed.mean[:, 0] for track in result.tracks])

    def path(means: Array, style: Style, label: str) -> Trace:
        return _merged([marks.line(means[rows].T, style, label) for rows in _rows_to_draw(series, *means.T)])

    def ellipses(rows: Array, style: Style) -> Trace:
        variances = np.column_stack([track.smoothed.variance[rows, 0] for track in result.tracks])
        estimates = Gaussian.trusted(smoothed[rows], variances[..., None] * np.eye(2))
        return marks.guide(marks.joined(estimates.ellipse(marks.RADIUS_95, 25)), thin(style))

    traces = [
        *_measurements(result, *series.values.T),
        path(filtered, FILTER, "Filter"),
        path(smoothed, SMOOTHER, "Smoother, 95% ellipses"),
        ellipses(np.linspace(0, len(series.times) - 1, 25).astype(int), SMOOTHER),
    ]
    forecast = _forecast_rows(result)
    if len(forecast) > 1:
        middle_and_end = forecast[[len(forecast) // 2, -1]]
        traces += [marks.line(smoothed[forecast].T, FORECAST, "Forecast"), ellipses(middle_and_end, FORECAST)]
    x_axis = axis(as_label(series.labels[0]), _axis_range(result, 0, traces, "x"))
    y_axis = axis(as_label(series.labels[1]), _axis_range(result, 1, traces, "y"))
    return Panel("main", traces, layout(x_axis, y_axis, equal=True))


def _innovations(result: Tracked, x_label: str) -> Panel:
    x_range = span(result.fitted.series.times, pad=0.01)
    traces = [marks.band(x_range, -marks.DEVIATIONS_95, marks.DEVIATIONS_95, GREY, opacity=0.14)]
    for track in result.tracks:
        rows = marks.scattered(track.innovations)
        size = 4 if len(rows) < 500 else 2
        traces += innovation_dots(result.times[rows], track.innovations[rows], limit=6, color=FILTER.color, size=size)
    y_axis = axis("innovation, in σ", (-6.6, 6.6))
    return Panel("side", traces, layout(axis(x_label, x_range), y_axis, "95% belong in the band"))


def _notes(settings: Settings, result: Tracked) -> list[Note]:
    assert settings.data
    series, candidate, fits, _ = result.fitted
    notes = [heading(settings.data.title)]
    text, is_warning = _model_check(result)
    if candidate is None:
        text = "With the learned model. " + text
    else:
        head = (
            f"{candidate.name}, fitted",
            "Noise sd",
            "Σₘ",
            "q " + candidate.density_unit.format(time=settings.data.x_unit),
        )
        rows = [
            [label, number(np.sqrt(fit.noise), 4), number(fit.noise, 5), number(fit.density, 5)]
            for label, fit in zip(series.labels, fits)
        ]
        notes.append(table(head, rows))
    notes.append(sentence(text, warning=is_warning))
    if (settings.noise_factor, settings.process_factor) != (1, 1):
        notes.append(sentence("The sliders have moved the filter away from the fitted levels."))
    return notes


def _model_check(result: Tracked) -> tuple[str, bool]:
    """What the innovations say of the model, and whether that is a warning.

    They should be as large, as independent and as light-tailed as the model says.
    """
    count, outliers, are_left_out = result.innovation_count, int(result.outliers.sum()), result.fitted.left_out.any()
    on_outliers = ""
    if outliers:
        subject = "outlier is" if outliers == 1 else "outliers are"
        on_outliers = f" {outliers:,} {subject} {'left out' if are_left_out else 'marked'}."
    if count < 10:
        return "There are too few rows to check the model, and its noise levels are rough." + on_outliers, True
    if result.innovation_rms < 1e-3:
        return "The data follow the model exactly, so there is no noise to estimate.", True

    faults = []  # each of the first two is beyond three standard errors, and beyond 5%
    if abs(result.innovation_rms - 1) > max(3 / np.sqrt(2 * count), 0.05):
        faults.append(f"they are {fixed(result.innovation_rms)} times as large as it expects")
    if abs(result.autocorrelation) > max(3 / np.sqrt(count), 0.05):
        faults.append(f"each predicts the next (correlation {fixed(result.autocorrelation)})")
    if outliers > max(2, count / 500) and not are_left_out:
        faults.append("too many are far out")
    if faults:
        listed = ", and ".join(faults)
        return f"The innovations do not support the model: {listed}. Treat its 95% with care.{on_outliers}", True
    return "The innovations support the model: they are as large as it expects, and independent." + on_outliers, False
