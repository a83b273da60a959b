"""Figures of learning."""

from operator import attrgetter

import numpy as np

from core.tracking.learning import DEGENERATE
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.estimates import over_time
from dashboard.plot.notes import fixed, formula, heading, number, sentence, tex
from dashboard.plot.theme import BLUE, GREY, INK, MAIN, METHODS, TRUTH, VERMILION, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Player, Scene
from dashboard.spec.text import as_label
from dashboard.topics.learning.compute import SYMBOLS, Learned, Settings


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
    y = axis(label, reach(span(xs, pad=0.1), *(trace["y"] for trace in traces)))
    return Panel("main", traces, layout(axis("step", (0, len(xs) + 1)), y, title))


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
                "With Φ free the states are fixed only up to a change of basis, "
                "so the matrices need not match the truth, however well the model fits."
            )
        )
    return notes or [sentence("Every parameter is held. Choose some to learn.")]


def _climb(result: Learned) -> Panel:
    """The likelihood up to the iteration shown. The axis is logarithmic, as most is gained early."""
    heights = np.array([step.log_likelihood for step in result.steps])
    places, top = np.log10(1 + np.arange(len(heights))), np.log10(max(len(heights), 10)) + 0.05
    traces = [marks.line((places[: result.shown + 1], heights[: result.shown + 1]), MAIN, "Log-likelihood")]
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


def _ending(s: Settings, result: Learned) -> list[Note]:
    """Why EM went no further. Nothing while it runs."""
    last, end = len(result.steps) - 1, result.steps[-1]
    if end.converged:
        return [sentence(f"EM converges at iteration {last}.")]
    if end.message == DEGENERATE:
        return [sentence(DEGENERATE, warning=True)]
    if last == s.iterations:
        return [sentence(f"Not converged at iteration {last}, which is the limit.", warning=True)]
    if s.stopped and last == s.stopped:
        return [sentence(f"Stopped at iteration {last}, of at most {s.iterations}. Continue goes on.", warning=True)]
    return []


def draw_em(s: Settings, result: Learned) -> Scene:
    """The track, the likelihood and the parameters at one iteration."""
    last = len(result.steps) - 1
    if result.steps:
        height = result.steps[result.shown].log_likelihood
        notes = [heading(f"Iteration {result.shown}: log-likelihood {fixed(height)}"), *_parameters(s, result)]
        notes += _ending(s, result)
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
    ends = span(after[:, 0], fitted)
    traces = [
        marks.cloud((fitted, after[:, 0]), faint(BLUE, 0.6), "Pairs of successive states"),
        marks.guide((ends, ends), Style(INK, width=1)),
    ]
    first = ", first coordinate" if after.shape[1] > 1 else ""
    pairs = Panel(
        "pairs",
        traces,
        layout(axis(f"prediction μₚ + Ψw<sub>t−1</sub>{first}", ends), axis("w<sub>t</sub>", ends)),
    )
    notes = [heading(f"Least squares on {len(before):,} pairs of states"), *_parameters(s, result)]
    return Scene(
        [_track(s, result), pairs], notes, ("main notes", "pairs notes"), (5, 3.2), (1, 1), summary=notes[0]["text"]
    )


def _m_step(s: Settings, part: str, x: str, w: str, matrix: str, index: str) -> dict[str, tuple[str, str]]:
    """The symbol and the estimate of each parameter in the regression of `x` on `w`."""
    offset = rf"\mu_{index}"
    if f"{part}.offset" in s.learn:
        slope = rf"\mathrm{{Cov}}({x},{w})\,\mathrm{{Cov}}({w})^{{-1}}"
    else:
        slope = rf"\mathrm E[({x}-{offset})\,{w}^\top]\,\mathrm E[{w}{w}^\top]^{{-1}}"
    return {
        f"{part}.matrix": (matrix, slope),
        f"{part}.offset": (offset, rf"\mathrm E[{x}-{matrix} {w}]"),
        f"{part}.cov": (rf"\Sigma_{index}", rf"\mathrm E[({x}-{offset}-{matrix} {w})(\cdots)^\top]"),
    }


def equations(s: Settings, result: Learned) -> list[str]:
    """The M-step, which with given states is the whole fit. A held parameter has a value and no formula."""
    given = s.view == "supervised" and bool(result.problem.states)

    estimates = {
        **_m_step(s, "transition", "w_t", "w_{t-1}", r"\Psi", "p"),
        **_m_step(s, "measurement", "x_t", "w_t", r"\Phi", "m"),
        "initial.mean": (r"\mu_0", r"\mathrm E[w_1]"),
        "initial.cov": (r"\Sigma_0", r"\mathrm E[(w_1-\mu_0)(\cdots)^\top]"),
    }
    learned, held = [], []
    for name, (symbol, estimate) in estimates.items():
        value = tex(attrgetter(name)(result.model))
        if name not in s.learn:
            held.append(f"{symbol}={value}")
        elif given or result.shown:
            learned.append(f"{symbol}={estimate}={value}")
        else:
            learned.append(rf"\text{{First guess: }}{symbol}={value}")
    averages = (
        r"\text{The states are given, so E and Cov are averages over the steps and the sequences.}"
        if given
        else r"\text{E-step, under the previous model: }\mu_{t|T},\ \Sigma_{t|T}\ \text{ and }\ "
        r"\mathrm{Cov}(w_t,w_{t+1})=C_t\Sigma_{t+1|T}.\quad\text{Below, E and Cov also average over the steps.}"
    )
    return [averages, *learned, *([r"\text{Held: }" + r",\ ".join(held)] if held else [])]
