"""Figures of the chain as a graphical model."""

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.estimates import extent
from dashboard.plot.notes import fixed, number, plain, sentence, table, tex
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
from dashboard.spec.scene import Handles, Panel, Scene, Trace
from dashboard.topics.messages.compute import GRID_SIZES, OnGrid, Settings, Solved

SMOOTHER = METHODS["smoother"]
MESSAGES = {"Forward": PRIOR, "Measurement": LIKELIHOOD, "Backward": Style(PINK, "longdash")}
JOINT = Style(INK, "dot")


def _series(result: Solved, traces: list[Trace], name: str = "main", handles: list[Handles] | None = None) -> Panel:
    """The measurements over time, under `traces`."""
    times = np.arange(1, len(result.xs) + 1)
    heights = reach(span(result.xs, 0, pad=0.2), *(trace["y"] for trace in traces))
    frame = layout(axis("time t", (0.5, len(times) + 0.5)), axis("position", heights))
    return Panel(name, [*traces, marks.dots((times, result.xs), GREY, "Measurements", 8)], frame, handles or [])


def _smoother(result: Solved) -> list[Trace]:
    times, mean = np.arange(1, len(result.xs) + 1), result.smoothed.mean[:, 0]
    half = marks.DEVIATIONS_95 * result.smoothed.deviation[:, 0]
    return [
        marks.band(times, mean - half, mean + half, SMOOTHER.color),
        marks.line((times, mean), SMOOTHER, "Smoother, 95%"),
    ]


def _graph(steps: int, now: int) -> Panel:
    """Variables are circles and factors are squares, coloured by the message that carries them."""
    times = np.arange(1, steps + 1)
    edges = np.array([[(0.5, 1), (steps, 1)], *([(t, 1), (t, 0)] for t in times)])
    factors = np.array([np.arange(1, 2 * steps + 1) / 2, np.tile([1, 0], steps)])  # a transition, a measurement, …
    carried = zip(np.split(factors, [2 * now - 1, 2 * now], axis=1), MESSAGES.values())
    traces = [
        marks.guide(marks.joined(edges), Style(GREY, width=1.2)),
        *(marks.dots(places, style.color, size=11, symbol="square") for places, style in carried),
        marks.dots((times, np.ones(steps)), PAPER, size=30, line={"color": GREY, "width": 1.5}),
        marks.dots((now, 1), faint(SMOOTHER.color, 0.25), size=30, line={"color": SMOOTHER.color, "width": 2.5}),
        marks.words((times, np.ones(steps)), [f"w<sub>{t}</sub>" for t in times]),
        marks.words((times + 0.06, np.zeros(steps)), [f" x<sub>{t}</sub>" for t in times], GREY, "middle right"),
    ]
    frame = layout(axis("", (0.2, steps + 0.7), visible=False), axis("", (-0.4, 1.6), visible=False), dragmode=False)
    return Panel("graph", traces, frame)


def draw_messages(s: Settings, result: Solved) -> Scene:
    """The three messages that reach one variable, and their product."""
    now = s.step
    ends, product = reach(span(result.xs, 0, pad=0.3), extent(result.smoothed)), result.passed.smoothed()[now - 1]
    curves, rows = [], []
    for (name, style), message in zip(MESSAGES.items(), result.passed):
        factor = message.at(now - 1)
        flat = not factor.precision.any()  # nothing lies after the last step
        curves.append(
            marks.line(
                ((ends, (0.02, 0.02)) if flat else marks.bell(factor.normalized(), ends)), style, f"{name} message"
            )
        )
        rows.append([name, "any" if flat else fixed(factor.normalized().mean[0], 3), fixed(factor.precision[0, 0], 3)])
    curves.append(marks.line(marks.bell(product, ends), SMOOTHER, fill=0.12))
    for name, each in (("Their product", product), ("Smoother", result.smoothed[now - 1])):
        rows.append([name, fixed(each.mean[0], 3), fixed(1 / each.variance[0], 3)])

    miss = max(
        abs(result.passed.smoothed().mean - result.smoothed.mean).max(),
        abs(result.passed.filtered().mean - result.filtered.mean).max(),
    )
    notes = [
        table(
            (f"At t = {now}", "Mean", "Precision"),
            rows,
            [style.color for style in (*MESSAGES.values(), SMOOTHER, SMOOTHER)],
        ),
        sentence(
            "At every step, these products match the smoother, and forward × measurement the filter, "
            f"to within {number(max(miss, 1e-16), 1)}."
        ),
    ]
    top = 0.45 / result.smoothed.deviation.min()
    frame = layout(axis("w<sub>t</sub>, the ringed state", ends), axis("density", (0, span(0, top, pad=0)[1])))
    pick = Handles("time", (now, product.mean[0]), "Drag to pick a time", SMOOTHER.color, "x", rule=True)
    panels = [
        _graph(s.steps, now),
        Panel("main", curves, frame),
        _series(result, _smoother(result), "series", [pick]),
    ]
    return Scene(panels, notes, ("graph graph", "main series", "main notes"), (5, 4), (1, 2.4, 0), summary=f"t = {now}")


def draw_precision(s: Settings, result: Solved) -> Scene:
    """The sparse precision beside its dense inverse, and the path that solves it."""
    precision, size = result.joint.precision(), result.path.shape[1]
    places = 0.5 + (np.arange(len(precision)) + 0.5) / size
    panels = []
    for name, title, matrix in (
        ("main", "Joint precision: zero off the band", precision),
        ("inverse", "Its inverse, the covariance: dense", np.linalg.inv(precision)),
    ):
        limit, edge = abs(matrix).max() * 0.8, (0.5, s.steps + 0.5)
        cells = marks.with_scale(marks.heatmap(places, places, matrix, -limit, limit, DIVERGING, smooth=False))
        plain_axis = {"showgrid": False, "constrain": "domain", "showline": True, "mirror": True, "linecolor": GREY}
        frame = layout(axis("time t", edge, **plain_axis), axis("time t", edge[::-1], **plain_axis), title, equal=True)
        panels.append(Panel(name, [cells], frame))
    path = marks.line((np.arange(1, s.steps + 1), result.path[:, 0]), JOINT, "MAP path, by one banded solve")
    miss = number(max(abs(result.path - result.smoothed.mean).max(), 1e-16), 1)
    notes = [
        sentence(
            f"Each state touches only its neighbours, so {np.count_nonzero(precision)} of the {precision.size} "
            "entries are not zero. Yet the states at any two times are correlated."
        ),
        sentence(f"The MAP path matches the smoother's means to within {miss}."),
    ]
    panels.append(_series(result, [*_smoother(result), path], "series"))
    return Scene(
        panels, notes, ("main inverse", "series notes"), (1, 1), (3, 2), summary=f"process noise {plain(s.process)}"
    )


def draw_viterbi(s: Settings, result: OnGrid) -> Scene:
    """The best path on the grid against the exact one, and the error as the grid refines."""
    times, exact = np.arange(1, s.steps + 1), result.exact.path[:, 0]
    error = abs(result.path - exact).max()
    traces = [
        marks.cloud(
            np.meshgrid(times, result.states), faint(BLUE, 0.45), f"{s.grid} allowed states", 4 if s.grid < 40 else 2
        ),
        marks.line((times, exact), SMOOTHER, "Exact MAP path"),
        marks.line((times, result.path), Style(VERMILION, "dash"), "Viterbi path"),
    ]
    logs = np.log10(np.append(result.errors, error).clip(1e-6))
    falling = [
        marks.guide((np.log10(GRID_SIZES), logs[:-1]), Style(GREY)),
        marks.dots((np.log10(s.grid), logs[-1]), VERMILION, size=11),
    ]
    frame = layout(log_axis("grid states K", 0.2, 2.2), log_axis("largest error", *reach((-2.2, 0.7), logs)))
    notes = [
        sentence(
            f"With K = {s.grid} the paths are up to {fixed(error, 3)} apart, after (T − 1)K² = "
            f"{(s.steps - 1) * s.grid**2:,} comparisons. On a fine grid, ten times the accuracy costs about "
            "a hundred times the work."
        )
    ]
    panels = [_series(result.exact, traces), Panel("error", falling, frame)]
    return Scene(
        panels, notes, ("main error", "main notes"), (5, 3), (3, 1), summary=f"K = {s.grid}, error {fixed(error, 3)}"
    )


def equations(s: Settings, result: Solved | OnGrid) -> list[str]:
    """Sum-product, the joint, and max-sum."""
    solved = result.exact if isinstance(result, OnGrid) else result
    now = s.step - 1
    parts = "+".join(tex(message.precision[now]) for message in solved.passed)
    return [
        r"\alpha_{t+1}(w_{t+1})=\int\alpha_t(w_t)\,p(x_t\mid w_t)\,p(w_{t+1}\mid w_t)\,dw_t,"
        r"\qquad\beta_{t-1}(w_{t-1})=\int\beta_t(w_t)\,p(x_t\mid w_t)\,p(w_t\mid w_{t-1})\,dw_t",
        r"p(w_t\mid x_{1\ldots T})\propto\alpha_t\,p(x_t\mid w_t)\,\beta_t,"
        rf"\qquad\Sigma_{{{now + 1}\mid T}}^{{-1}}={parts}",
        r"K_{tt}"
        rf"=\Phi^\top\Sigma_m^{{-1}}\Phi+\Sigma_p^{{-1}}+\Psi^\top\Sigma_p^{{-1}}\Psi\ \text{{ inside the chain}},"
        rf"\qquad K_{{t+1,t}}=-\Sigma_p^{{-1}}\Psi={tex(solved.joint.below[0])},\qquad K\hat w=h",
        r"\text{Viterbi: }S_t(k)=\log p(x_t\mid k)+\max_j\left[S_{t-1}(j)+\log p(k\mid j)\right]",
    ]
