"""Tracking a user's data: fit the noise levels, filter, smooth, check and forecast."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from core.batch import Array, Mask
from core.tracking.noise import Series, Track, fit_noise, track
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.tracking.data_motions import DATA_MOTIONS, Candidate, Fitted
from dashboard.topics.tracking.settings import Settings
from dashboard.topics.tracking.time_series import TimeSeries, time_series_of

FORECAST_STEPS = 100  # at most
ROBUST_ROUNDS = 3  # of fitting, at most, with outliers left out in between
CLEAR_WIN = 1  # in log-likelihood, by which a candidate must beat a simpler one


def is_outlier(residuals: Array) -> Mask:
    """Which residuals (N,), in standard deviations, are outliers. Gives (N,).

    An outlier is beyond what one in a hundred such series would show, and no smaller than its neighbours.
    """
    size = np.nan_to_num(abs(residuals))
    limit = max(3, -ndtri(0.005 / len(size)))
    padded = np.pad(size, 1)
    return (size > limit) & (size >= padded[:-2]) & (size >= padded[2:])


def _columns(series: TimeSeries, left_out: Mask, candidate: Candidate) -> list[Series]:
    """Each column without the rows that are `left_out`, ready to be fitted."""
    return [
        Series(series.times, np.where(left_out, np.nan, column), candidate.order, series.starts)
        for column in series.values.T
    ]


def _likeliest(choices: dict[Candidate, list[Series]], progress: Progress) -> Candidate:
    """The candidate that fits its columns best. With too few rows to compare them, the first, which is the simplest."""

    def fewest_rows(candidate: Candidate) -> int:
        return min(len(column.counted) for column in choices[candidate])

    def log_likelihood(candidate: Candidate) -> float:
        fits = [fit_noise(column.sample(), lambda share: progress(0), rough=True) for column in choices[candidate]]
        return sum(fit.score for fit in fits)

    best, *others = choices
    if fewest_rows(best) < 1:
        raise ValueError(f"A track needs at least {best.order + 1} measurements, at different times.")
    for candidate in others:
        if fewest_rows(candidate) >= 3 and log_likelihood(candidate) > log_likelihood(best) + CLEAR_WIN:
            best = candidate
    return best


def fit_data(settings: Settings, progress: Progress) -> Fitted:
    """Each column's noise levels by maximum likelihood, under the likeliest of the chosen motion's candidates."""
    assert settings.data
    series, candidates = time_series_of(settings.data), DATA_MOTIONS[settings.data_motion].candidates
    rows, column_count = series.values.shape
    left_out = np.zeros(rows, bool)
    if not candidates:
        return Fitted(series, None, [], left_out)
    rounds = ROBUST_ROUNDS if settings.robust else 1

    def report(finished_fits: int, share: float) -> None:
        progress((finished_fits + share) / (rounds * column_count))

    for finished_rounds in range(rounds):
        choices = {candidate: _columns(series, left_out, candidate) for candidate in candidates}
        best = _likeliest(choices, progress)
        columns = choices[best]
        fits = [
            fit_noise(column, partial(report, finished_rounds * column_count + i)) for i, column in enumerate(columns)
        ]
        if finished_rounds == rounds - 1:
            break
        tracks = [track(column, fit.density, fit.noise) for column, fit in zip(columns, fits)]
        outliers = _outliers_in_any(tracks, rows)
        if not outliers.any():
            break
        left_out |= outliers
    return Fitted(series, best, fits, left_out)


def _outliers_in_any(tracks: list[Track], rows: int) -> Mask:
    """Which of the first `rows` are outliers in any column."""
    return np.any([is_outlier(each.residuals[:rows]) for each in tracks], axis=0)


class Tracked(NamedTuple):
    """A data set of N rows, filtered and smoothed."""

    fitted: Fitted
    times: Array  # those of the N rows, and then of the forecast
    tracks: list[Track]  # one for each column
    outliers: Mask  # (N,)
    innovation_rms: float  # the root mean square of the standardised innovations, which should be 1
    autocorrelation: float  # of each innovation with the next, which should be 0
    innovation_count: int


def _forecast_times(settings: Settings, series: TimeSeries) -> Array:
    """Equally spaced times after the last row, which go on for `ahead` percent of the last track's duration."""
    duration = series.times[-1] - series.times[series.starts[-1]]
    intervals = settings.ahead / 100 * duration / series.interval
    count = min(int(np.ceil(intervals - 1e-9)), FORECAST_STEPS)
    stride = max(1, round(intervals / FORECAST_STEPS))
    if DATA_MOTIONS[settings.data_motion].is_learned:  # its matrices are those of one interval
        stride = 1
    return series.times[-1] + series.interval * stride * np.arange(1, count + 1)


def track_data(settings: Settings, fitted: Fitted) -> Tracked:
    """Filter and smooth, through the data and on into the forecast, and sum up the innovations."""
    series = fitted.series
    times = np.append(series.times, _forecast_times(settings, series))
    tracks = DATA_MOTIONS[settings.data_motion].tracks(settings, fitted, times)
    outliers = fitted.left_out | _outliers_in_any(tracks, len(series.times))

    innovations = np.concatenate([each.innovations[~np.isnan(each.innovations)] for each in tracks])
    sum_of_squares = float(innovations @ innovations)
    rms, autocorrelation = 0.0, 0.0
    if sum_of_squares != 0:
        rms = np.sqrt(sum_of_squares / len(innovations))
        autocorrelation = float(innovations[1:] @ innovations[:-1]) / sum_of_squares
    return Tracked(fitted, times, tracks, outliers, rms, autocorrelation, len(innovations))


def tracked_numbers(settings: Settings, result: Tracked) -> Numbers:
    """The table's columns: the file's rows in their own order, and then the forecast."""
    assert settings.data
    data, series = settings.data, result.fitted.series
    forecast_rows = np.arange(data.rows, len(result.times))
    in_file_order = np.append(np.argsort(series.order), forecast_rows)
    table: Numbers = {data.roles.along or "row": data.stamps(result.times[forecast_rows])}

    def add(name: str, column: Array) -> None:
        if name in table:
            name += " (2)"
        table[name] = column

    if data.roles.group:
        groups = np.append(data.groups, np.full(len(forecast_rows), data.groups.max()))  # the last track goes on
        add(data.roles.group, np.array(data.group_names, object)[groups.astype(int)])
    for label, column in zip(data.labels, data.values.T):
        add(label, column)

    kind = np.full(len(result.times), "data", object)
    kind[np.flatnonzero(result.outliers)] = "outlier"
    kind[forecast_rows] = "forecast"
    add("kind", kind[in_file_order])

    estimates = {
        "filtered": [each.filtered for each in result.tracks],
        "smoothed": [each.smoothed for each in result.tracks],
    }
    for prefix, columns in estimates.items():
        for label, estimate in zip(series.labels, columns):
            add(f"{prefix} {label}", estimate.mean[in_file_order, 0])
            add(f"{prefix} {label} sd", estimate.deviation[in_file_order, 0])
            if prefix == "smoothed" and estimate.size == 2:  # the state has a velocity
                add(f"smoothed {label} per {data.x_unit}", estimate.mean[in_file_order, 1])
        if series.map:
            metres = np.column_stack([estimate.mean[in_file_order, 0] for estimate in columns])
            for label, degrees in zip(data.labels, series.map.to_degrees(metres).T):
                add(f"{prefix} {label}", degrees)
    return table
