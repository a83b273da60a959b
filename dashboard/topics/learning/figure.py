"""The figures of the learning page: one `draw_…` for each view."""

import numpy as np

from core.batch import Array
from core.tracking.learning import DEGENERATE
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.estimates import over_time
from dashboard.plot.means import mean_text
from dashboard.plot.notes import fixed, formula, heading, number, sentence
from dashboard.plot.theme import BLUE, GREY, INK, MAIN, METHODS, TRUTH, VERMILION, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Player, Scene
from dashboard.spec.text import as_label
from dashboard.topics.learning.compute import Learned
from dashboard.topics.learning.problem import parameters_of
from dashboard.topics.learning.settings import MEANS, SYMBOLS, Settings

SMOOTHER = METHODS["smoother"]._replace(width=2.4)
ITERATION_TICKS = (0, 1, 3, 10, 30, 100, 300, 1000)
COLUMN_WIDTHS = (5, 3.2)  # of the panels and of the notes


def draw_em(settings: Settings, result: Learned) -> Scene:
    """The scene of the track, the log-likelihood and the parameters at one iteration, with a player for the rest."""
    if result.steps:
        last = len(result.steps) - 1
        title = f"Iteration {result.shown}: log-likelihood {fixed(result.steps[result.shown].log_likelihood)}"
        label = f"Iteration {result.shown} of {last}"
        player = Player(frame=result.shown + 1, frames=last + 1, label=label, rate=6, setting="iteration")
    else:
        title, player = "The first guess", None

    notes = [heading(title), *_parameter_notes(settings, result)]
    if result.problem.truth and "measurement.matrix" in settings.learn and "transition.cov" in settings.learn:
        notes.append(
            sentence(
                "With Φ free the states are fixed only up to a change of basis, "
                "so the matrices need not match the truth, however well the model fits."
            )
        )
    notes += _status_notes(settings, result)
    if result.problem.rows_moved > 0:
        text = (
            f"EM needs equal time steps: it moved {result.problem.rows_moved:,} of the rows to the nearest, "
            "and averaged any that met. The tracking page takes any times."
        )
        notes.append(sentence(text, warning=True))

    panels = [_track_panel(settings, result), _likelihood_panel(result)]
    grid = ("main notes", "climb notes")
    return Scene(panels, notes, grid, columns=COLUMN_WIDTHS, rows=(3, 2), player=player, summary=title)


def _status_notes(settings: Settings, result: Learned) -> list[Note]:
    """A note on why EM went no further, or none while it runs."""
    if not result.steps:
        return [sentence("Press Run EM to learn from it.", warning=True)]
    last, last_step = len(result.steps) - 1, result.steps[-1]
    if last_step.converged:
        return [sentence(f"EM converges at iteration {last}.")]
    if last_step.message == DEGENERATE:
        return [sentence(DEGENERATE, warning=True)]
    if last == settings.iterations:
        return [sentence(f"Not converged at iteration {last}, which is the limit.", warning=True)]
    if settings.stopped > 0 and last == settings.stopped:
        text = f"Stopped at iteration {last}, of at most {settings.iterations}. Continue goes on."
        return [sentence(text, warning=True)]
    return []


def _likelihood_panel(result: Learned) -> Panel:
    """The log-likelihood up to the iteration shown. Most is gained early, so iteration n is drawn at log₁₀(1 + n)."""
    log_likelihoods = np.array([step.log_likelihood for step in result.steps])
    places = np.log10(1 + np.arange(len(result.steps)))
    shown, true_value = result.shown, result.true_log_likelihood
    traces = [marks.line((places[: shown + 1], log_likelihoods[: shown + 1]), MAIN, "Log-likelihood")]
    in_view = list(log_likelihoods)
    if true_value is not None:
        style = Style(VERMILION, "dash", 1.6)
        traces.append(marks.guide(((-1, 9), (true_value, true_value)), style, "That of the true model"))
        in_view.append(true_value)
    handles = []
    if result.steps:
        cursor = (places[shown], log_likelihoods[shown])
        handles.append(Handles("iteration", cursor, "Drag through the iterations", BLUE, along="x"))

    right_end = np.log10(max(len(result.steps), 10)) + 0.05
    ticks = [tick for tick in ITERATION_TICKS if np.log10(1 + tick) < right_end]
    x_axis = log_axis("iteration", -0.05, right_end)
    x_axis["tickvals"] = [float(np.log10(1 + tick)) for tick in ticks]
    x_axis["ticktext"] = [str(tick) for tick in ticks]
    return Panel("climb", traces, layout(x_axis, axis("log-likelihood", span(in_view))), handles)


def draw_supervised(settings: Settings, result: Learned) -> Scene:
    """The scene of the track that the fitted model gives, and of the regression of each state on the one before."""
    assert result.problem.states
    previous = np.vstack([path[:-1] for path in result.problem.states])
    current = np.vstack([path[1:] for path in result.problem.states])
    predicted = result.model.transition.function(previous)
    ends = span(current[:, 0], predicted[:, 0])
    traces = [
        marks.cloud((predicted[:, 0], current[:, 0]), faint(BLUE, 0.6), "Pairs of successive states"),
        marks.guide((ends, ends), Style(INK, width=1)),
    ]
    x_title = "prediction μₚ + Ψw<sub>t−1</sub>"
    if current.shape[1] > 1:
        x_title += ", first coordinate"
    pairs = Panel("pairs", traces, layout(axis(x_title, ends), axis("w<sub>t</sub>", ends)))

    title = f"Least squares on {len(previous):,} pairs of states"
    notes = [heading(title), *_parameter_notes(settings, result)]
    grid = ("main notes", "pairs notes")
    return Scene([_track_panel(settings, result), pairs], notes, grid, COLUMN_WIDTHS, rows=(1, 1), summary=title)


def _track_panel(settings: Settings, result: Learned) -> Panel:
    """The first coordinate of the first sequence: measured, smoothed under the model, and true."""
    problem = result.problem
    measurements = problem.sequences[0][:, 0]
    times = np.arange(1, len(measurements) + 1)
    drawn = marks.scattered(measurements)  # all the steps, unless there are thousands
    dot_size = 5 if len(drawn) < 500 else 2.5
    traces = [marks.cloud((times[drawn], measurements[drawn]), GREY, "Measurements", dot_size)]
    traces += over_time(times[drawn], result.track[drawn], SMOOTHER, "Smoother under this model, 95%", opacity=0.18)
    if problem.states:
        traces.append(marks.guide((times, problem.states[0][:, 0]), TRUTH, "Truth"))

    title = f"Sequence 1 of {len(problem.sequences)}"
    if result.track.size > 1:
        title += ", first coordinate"
    x_axis = axis("step", (0, len(times) + 1))
    y_axis = axis(_first_label(settings), reach(span(measurements, pad=0.1), *(trace["y"] for trace in traces)))
    return Panel("main", traces, layout(x_axis, y_axis, title))


def _first_label(settings: Settings) -> str:
    """The name of the first coordinate of a measurement."""
    if not settings.data:
        return "x"
    if settings.data.roles.geographic:
        return "east (m)"
    return as_label(settings.data.labels[0])


def _parameter_notes(settings: Settings, result: Learned) -> list[Note]:
    """Each learned parameter, beside its true value if that is known."""
    if not settings.learn:
        return [sentence("Every parameter is held. Choose some to learn.")]
    truth = result.problem.truth
    notes = []
    for name in settings.learn:
        parts = [f"{SYMBOLS[name]} =", _parameter_value(settings, result, name)]
        if truth is not None:
            parts += ["true:", np.atleast_2d(parameters_of(truth)[name])]
        notes.append(formula(*parts))
    return notes


def _parameter_value(settings: Settings, result: Learned, name: str) -> str | Array:
    """One parameter of the model, as text or as a matrix. A user's data get more digits."""
    value = parameters_of(result.model)[name]
    if settings.data and name in MEANS:
        return ", ".join(mean_text(mean, sd) for mean, sd in zip(value, result.noise_sds))
    if value.size > 1:
        return np.atleast_2d(value)
    return number(value.item(), digits=5 if settings.data else 3)
