"""The motions on offer for a user's data. To add one, add a record to DATA_MOTIONS.

The page's Settings list these records, so this file cannot import that class, and types `settings` as Any.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from core import diagnostics, kalman_filter, smooth
from core.batch import Array, Mask
from core.tracking.model import restarting
from core.tracking.noise import NoiseFit, Series, Track, track
from dashboard.topics.tracking.parameters import unflattened
from dashboard.topics.tracking.time_series import TimeSeries, on_equal_steps


class Candidate(NamedTuple):
    """A model of one column, whose two noise levels are fitted to it."""

    name: str
    order: int  # the size of its state, as `Series` takes it
    density_unit: str  # of the process noise q; {time} stands for the data's unit of time
    equation: str  # LaTeX, for a time step Δ


RANDOM_WALK = Candidate("A random walk", 1, "per {time}", r"\Psi=1,\quad\Sigma_p=q\Delta")
CONSTANT_VELOCITY = Candidate(
    "Constant velocity",
    2,
    "per {time}³",
    r"\Psi=\begin{bmatrix}1&\Delta\\0&1\end{bmatrix},"
    r"\quad\Sigma_p=q\begin{bmatrix}\Delta^3/3&\Delta^2/2\\\Delta^2/2&\Delta\end{bmatrix}",
)


class Fitted(NamedTuple):
    """A data set of N rows, and what was fitted to it."""

    series: TimeSeries
    candidate: Candidate | None  # the one that was chosen; None for a learned model
    fits: list[NoiseFit]  # one for each column; none for a learned model
    left_out: Mask  # (N,), whether each row is left out as an outlier


def _tracks_with_fitted_noise(settings: Any, fitted: Fitted, times: Array) -> list[Track]:
    """Each column is tracked alone, at the data's own times."""
    series = fitted.series
    values = np.where(fitted.left_out[:, None], np.nan, series.values)
    values = np.pad(values, ((0, len(times) - len(values)), (0, 0)), constant_values=np.nan)  # for the forecast
    tracks = []
    for column, fit in zip(values.T, fitted.fits):
        density, noise = settings.process_factor * fit.density, settings.noise_factor**2 * fit.noise
        tracks.append(track(Series(times, column, fit.order, series.starts), density, noise))
    return tracks


def _tracks_with_learned_model(settings: Any, fitted: Fitted, times: Array) -> list[Track]:
    """The columns are tracked together, at the equal steps at which the model was learned."""
    model = unflattened(settings.learned, settings.process_factor, settings.noise_factor**2)
    grid = on_equal_steps(fitted.series)
    prior, transition, measurement = model.linear_parts("tracking")
    rows, columns = fitted.series.values.shape
    if prior.size != columns:
        raise ValueError(f"The learned model measures {prior.size} values a step, and these data hold {columns}.")

    forecast_steps = len(times) - rows
    xs = np.vstack([*grid.sequences, np.full((forecast_steps, columns), np.nan)])
    restarts = np.cumsum([len(sequence) for sequence in grid.sequences[:-1]], dtype=int).tolist()
    run = kalman_filter(replace(model, transition=restarting(transition, len(xs), restarts, prior)), xs)

    steps = np.append(grid.steps, np.arange(len(xs) - forecast_steps, len(xs)))  # one for each of `times`
    with np.errstate(all="ignore"):
        filtered = run.filtered[steps].transform(measurement.matrix, measurement.offset)
        smoothed = smooth(run)[steps].transform(measurement.matrix, measurement.offset)
        innovations = diagnostics.standardized_innovations(run)[steps]
    return [
        Track(filtered.marginal([i]), smoothed.marginal([i]), innovations[:, i], residuals=innovations[:, i])
        for i in range(columns)
    ]


class DataMotion(NamedTuple):
    """All that the page knows about one motion for a user's data."""

    label: str
    candidates: tuple[Candidate, ...]  # the likeliest is used; the simplest comes first
    # One track for each column, from the settings, the fit, and the times of the rows and then of the forecast.
    tracks: Callable[[Any, Fitted, Array], list[Track]] = _tracks_with_fitted_noise
    hint: str = "The start and the noise levels come from the data. **Export** gives the estimates beside their times."
    is_learned: bool = False  # its whole model comes from the learning page, and nothing is fitted here


DATA_MOTIONS = {
    "auto": DataMotion("The likelier of the two", (RANDOM_WALK, CONSTANT_VELOCITY)),
    "brownian": DataMotion("Brownian", (RANDOM_WALK,)),
    "velocity": DataMotion("Constant velocity", (CONSTANT_VELOCITY,)),
    "learned": DataMotion(
        "Learned by EM",
        candidates=(),
        tracks=_tracks_with_learned_model,
        hint="The model comes from the learning page. **Export** gives the estimates beside the data's own times.",
        is_learned=True,
    ),
}
