"""Tracking a data set: fit the noise, filter, smooth, check and forecast. Each column is tracked alone."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from core import Gaussian, diagnostics, kalman_filter, smooth
from core.batch import Array
from core.tracking.model import restarting
from core.tracking.noise import NoiseFit, Series, Track, fit_noise, track
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.tracking.parameters import unflattened
from dashboard.topics.tracking.records import Record, gridded, record_of
from dashboard.topics.tracking.worlds import Settings

FORECAST_STEPS = 100  # at most


class Fitted(NamedTuple):
    record: Record
    fits: list[NoiseFit]  # one for each column; none for a learned model
    left_out: Array  # (N,), whether each row is


def outlying(residuals: Array) -> Array:
    """Rows beyond what one in a hundred such records would show, and worse than their neighbours."""
    size = np.nan_to_num(abs(residuals))
    padded, limit = np.pad(size, 1), max(3, -ndtri(0.005 / len(size)))
    return (size > limit) & (size >= padded[:-2]) & (size >= padded[2:])


def fitted(s: Settings, progress: Progress) -> Fitted:
    """The noise levels by maximum likelihood, under the likelier motion unless one is chosen."""
    assert s.data
    record = record_of(s.data)
    left_out, values = np.zeros(len(record.times), bool), record.values
    if s.data_motion == "learned":
        return Fitted(record, [], left_out)

    def columns(order: int) -> list[Series]:
        return [Series(record.times, np.where(left_out, np.nan, column), order, record.starts) for column in values.T]

    def likeliest() -> list[Series]:
        orders = {"brownian": [1], "velocity": [2], "auto": [1, 2]}[s.data_motion]
        choices = [columns(order) for order in orders]
        if len(orders) == 2 and min(len(series.counted) for series in choices[1]) >= 3:
            # Constant velocity must win clearly: it claims more.
            walk, glide = (
                sum(fit_noise(series.sample(), lambda share: progress(0), rough=True).score for series in choice)
                for choice in choices
            )
            return choices[glide > walk + 1]
        if min(len(series.counted) for series in choices[0]) < 1:
            raise ValueError(f"A track needs at least {orders[0] + 1} measurements, at different times.")
        return choices[0]

    rounds = 3 if s.robust else 1

    def report(finished: int, share: float) -> None:
        progress((finished + share) / (rounds * values.shape[1]))

    for done in range(rounds):
        chosen, fits = likeliest(), []
        for i, series in enumerate(chosen):
            fits.append(fit_noise(series, partial(report, done * len(chosen) + i)))
        if done < rounds - 1:
            found = np.any(
                [outlying(track(series, fit.density, fit.noise).residuals) for series, fit in zip(chosen, fits)], 0
            )
            if not found.any():
                break
            left_out |= found
    return Fitted(record, fits, left_out)


class Tracked(NamedTuple):
    fitted: Fitted
    times: Array  # the record's, and then the forecast's
    tracks: list[Track]  # one for each column
    outliers: Array  # (N,)
    spread: float  # the innovations' root mean square, which should be 1
    memory: float  # their correlation from one to the next, which should be 0
    checked: int  # how many innovations there are


def tracked(s: Settings, fit: Fitted) -> Tracked:
    """Filter and smooth, through the record and on into the forecast."""
    record = fit.record
    reach = s.ahead / 100 * (record.times[-1] - record.times[record.starts[-1]]) / record.interval
    count = min(int(np.ceil(reach - 1e-9)), FORECAST_STEPS)
    stride = max(1, round(reach / FORECAST_STEPS)) if fit.fits else 1
    times = np.append(record.times, record.times[-1] + record.interval * stride * np.arange(1, count + 1))
    values = np.pad(
        np.where(fit.left_out[:, None], np.nan, record.values), ((0, count), (0, 0)), constant_values=np.nan
    )
    tracks = [
        track(
            Series(times, column, each.order, record.starts),
            s.believed_process * each.density,
            s.believed_noise**2 * each.noise,
        )
        for column, each in zip(values.T, fit.fits)
    ] or by_learned_model(s, record, count)

    outliers = fit.left_out | np.any([outlying(each.residuals[: len(record.times)]) for each in tracks], 0)
    white = np.concatenate([each.innovations[~np.isnan(each.innovations)] for each in tracks])
    power = float(white @ white)
    return Tracked(
        fit,
        times,
        tracks,
        outliers,
        np.sqrt(power / max(len(white), 1)),
        float(white[1:] @ white[:-1]) / (power or 1),
        len(white),
    )


def by_learned_model(s: Settings, record: Record, ahead: int) -> list[Track]:
    """The same, with the model that the learning page sent, at its equal steps."""
    model, grid = unflattened(s.learned, s.believed_process, s.believed_noise**2), gridded(record)
    start, step, sensor = model.linear_parts("tracking")
    if start.size != record.values.shape[1]:
        raise ValueError(
            f"The learned model measures {start.size} values a step, and these data hold {record.values.shape[1]}."
        )
    xs = np.vstack([*grid.sequences, np.full((ahead, start.size), np.nan)])
    starts = np.cumsum([len(sequence) for sequence in grid.sequences[:-1]], dtype=int).tolist()
    run = kalman_filter(replace(model, transition=restarting(step, len(xs), starts, start)), xs)
    places = np.append(grid.places, np.arange(len(xs) - ahead, len(xs)))
    with np.errstate(all="ignore"):
        filtered, smoothed = (
            each[places].transform(sensor.matrix, sensor.offset) for each in (run.filtered, smooth(run))
        )
        white = diagnostics.standardized_innovations(run)[places]
    return [Track(filtered.marginal([i]), smoothed.marginal([i]), white[:, i], white[:, i]) for i in range(start.size)]


def tracked_numbers(s: Settings, result: Tracked) -> Numbers:
    """The file's rows in their own order, and then the forecast."""
    assert s.data
    data, record = s.data, result.fitted.record
    ahead = len(result.times) - data.rows
    back = np.append(np.argsort(record.order), np.arange(data.rows, len(result.times)))
    table: Numbers = {data.roles.along or "row": data.stamps(result.times[data.rows :])}

    def add(name: str, column: Array) -> None:
        table[name + " (2)" * (name in table)] = column

    if data.roles.group:
        add(
            data.roles.group,
            np.array(data.group_names, object)[np.append(data.groups, [data.groups.max()] * ahead).astype(int)],
        )
    for label, column in zip(data.labels, data.values.T):
        add(label, column)
    add(
        "kind",
        np.array(["data", "outlier", "forecast"], object)[np.append(result.outliers, [2] * ahead).astype(int)[back]],
    )
    for method in ("filtered", "smoothed"):
        states: list[Gaussian] = [getattr(each, method) for each in result.tracks]
        for label, each in zip(record.labels, states):
            add(f"{method} {label}", each.mean[back, 0])
            add(f"{method} {label} sd", each.deviation[back, 0])
            if each.size == 2 and method == "smoothed":
                add(f"smoothed {label} per {data.x_unit}", each.mean[back, 1])
        if record.map:
            metres = np.column_stack([each.mean[back, 0] for each in states])
            for label, column in zip(data.labels, record.map.to_degrees(metres).T):
                add(f"{method} {label}", column)
    return table
