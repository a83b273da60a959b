"""Figures of learning."""

from operator import attrgetter

import numpy as np

from dashboard.figures import marks
from dashboard.figures.estimates import over_time
from dashboard.figures.notes import fixed, formula, heading, number, sentence, tex
from dashboard.figures.scene import Handles, Note, Panel, Player, Scene, axis, layout, log_axis, span
from dashboard.figures.theme import BLUE, GREY, INK, MAIN, METHODS, TRUTH, VERMILION, Style, faint
from dashboard.scenarios.learning import SYMBOLS, Learned, Settings
from dashboard.text import as_label


def _track(s: Settings, result: Learned) -> Panel:
    problem, xs = result.problem, result.problem.sequences[0][:, 0]
    times, rows = np.arange(1, len(xs) + 1), marks.scattered(xs)
    traces = [marks.cloud((times[rows], xs[rows]), GREY, "Measurements", 5 if len(rows) < 500 else 2.5)]
    traces += over_time(
        times[rows], result.track[rows], METHODS["smoother"]._replace(width=2.4), "Smoother under this model, 95%", 0.18
    )
    if problem.states:
        traces.append(marks.guide((times, problem.states[0][:, 0]), TRUTH, "Truth"))
    title = f"Sequence 1 of {len(problem.sequences)}" + ", first coordinate" * (result.track.size > 1)
    label = "x" if not s.data else "east (m)" if s.data.roles.geographic else as_label(s.data.labels[0])
    return Panel("main", traces, layout(axis("step", (0, len(xs) + 1)), axis(label, span(xs, pad=0.1)), title))


def _parameters(s: Settings, result: Learned) -> list[Note]:
    notes, truth = [], result.problem.truth
    for name in s.learn:
        value = attrgetter(name)(result.model)
        parts = [
            f"{SYMBOLS[name]} =",
            number(value.item(), 5 if s.data else 3) if value.size == 1 else np.atleast_2d(value),
        ]
        notes.append(formula(*parts, *(("truly", np.atleast_2d(attrgetter(name)(truth))) if truth else ())))
    if truth and s.view != "supervised" and {"measurement.matrix", "transition.cov"} <= set(s.learn):
        notes.append(
            sentence(
                "With Φ free the states are fixed only up to a change of basis: "
                "the likelihood and the track agree with the truth, and the matrices need not."
            )
        )
    return notes or [sentence("Every parameter is held. Choose some to learn.")]


def _climb(result: Learned) -> Panel:
    """The likelihood at each iteration. The axis is logarithmic, as most is gained early."""
    heights = np.array([step.log_likelihood for step in result.steps])
    places, top = np.log10(1 + np.arange(len(heights))), np.log10(max(len(heights), 10)) + 0.05
    traces = [marks.line((places, heights), MAIN, "Log-likelihood")]
    if result.best is not None:
        traces.append(
            marks.guide(((-1, 9), [result.best] * 2), Style(VERMILION, "dash", 1.6), "That of the true model")
        )
    counts = [count for count in (0, 1, 3, 10, 30, 100, 300, 1000) if np.log10(1 + count) < top]
    x = log_axis("iteration", -0.05, top) | {
        "tickvals": np.log10(1 + np.array(counts)).tolist(),
        "ticktext": list(map(str, counts)),
    }
    y = axis("log-likelihood", span(heights, [] if result.best is None else result.best))
    cursor = (
        [Handles("iteration", (places[result.shown], heights[result.shown]), "Drag through the iterations", BLUE, "x")]
        if len(heights)
        else []
    )
    return Panel("climb", traces, layout(x, y), cursor)


def draw_em(s: Settings, result: Learned) -> Scene:
    """The track, the likelihood and the parameters at one iteration."""
    last = len(result.steps) - 1
    if result.steps:
        end = result.steps[-1]
        ending = (
            f"Converged after {last} iterations."
            if end.converged
            else end.message or f"Stopped at iteration {last}." * (last == s.iterations)
        )
        height = result.steps[result.shown].log_likelihood
        notes = [heading(f"Iteration {result.shown}: log-likelihood {fixed(height)}"), *_parameters(s, result)]
        notes += [sentence(ending, warning=not end.converged)] * bool(ending)
    else:
        notes = [
            heading("The first guess"),
            *_parameters(s, result),
            sentence("Press Run EM to learn from it.", warning=True),
        ]
    if result.problem.inexact:
        notes.append(
            sentence(
                f"EM needs equal time steps: {result.problem.inexact:,} rows were moved to the nearest, "
                "or averaged. The tracking page takes any times.",
                warning=True,
            )
        )
    label = f"Iteration {result.shown} of {last}"
    player = Player(result.shown + 1, last + 1, label, 6, setting="iteration") if result.steps else None
    return Scene(
        [_track(s, result), _climb(result)],
        notes,
        ("main notes", "climb notes"),
        (5, 3.2),
        (3, 2),
        player,
        notes[0]["text"],
    )


def draw_supervised(s: Settings, result: Learned) -> Scene:
    """The regression behind Ψ, and the track that the fitted model gives."""
    assert result.problem.states
    before, after = (np.vstack([path[part] for path in result.problem.states]) for part in (slice(-1), slice(1, None)))
    fitted = result.model.transition.function(before)[:, 0]
    ends = span(after[:, 0])
    traces = [
        marks.cloud((fitted, after[:, 0]), faint(BLUE, 0.6), "Pairs of successive states"),
        marks.guide((ends, ends), Style(INK, width=1)),
    ]
    pairs = Panel(
        "pairs",
        traces,
        layout(axis("regression's prediction μₚ + Ψw<sub>t−1</sub>", ends), axis("w<sub>t</sub>", ends)),
    )
    notes = [heading(f"Least squares on {len(before):,} pairs of states"), *_parameters(s, result)]
    return Scene(
        [_track(s, result), pairs], notes, ("main notes", "pairs notes"), (5, 3.2), (1, 1), summary=notes[0]["text"]
    )


def equations(s: Settings, result: Learned) -> list[str]:
    """The M-step, which with given states is the whole fit."""
    start, step, sensor = result.model.linear_parts("learning")
    return [
        r"\text{E-step: }\mu_{t|T},\ \Sigma_{t|T}\ \text{ and }\ \mathrm{Cov}(w_t,w_{t+1})=C_t\Sigma_{t+1|T}."
        r"\qquad\text{With given states, all these covariances are 0.}",
        rf"\Psi=\mathrm{{Cov}}(w_t,w_{{t-1}})\,\mathrm{{Cov}}(w_{{t-1}})^{{-1}}={tex(step.matrix)},"
        rf"\quad\mu_p={tex(step.offset)},\quad\Sigma_p=\mathrm E[(w_t-\mu_p-\Psi w_{{t-1}})(\cdots)^\top]"
        rf"={tex(step.cov)}",
        rf"\Phi=\mathrm{{Cov}}(x_t,w_t)\,\mathrm{{Cov}}(w_t)^{{-1}}={tex(sensor.matrix)},"
        rf"\quad\mu_m={tex(sensor.offset)},\quad\Sigma_m=\mathrm E[(x_t-\mu_m-\Phi w_t)(\cdots)^\top]"
        rf"={tex(sensor.cov)}",
        rf"\mu_0={tex(start.mean)},\quad\Sigma_0={tex(start.cov)}"
        r"\qquad\text{(learned as averages over the sequences)}",
    ]
