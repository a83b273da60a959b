"""The figures of the mixtures page: one `draw_…` for each view."""

from typing import NamedTuple

import numpy as np

from core import Gaussian, Mixture, diagnostics
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.estimates import extent
from dashboard.plot.notes import fixed, number, percent, sentence, table
from dashboard.plot.theme import AMBER, BLUE, GREEN, GREY, GUIDE, INK, PINK, SKY, TRUTH, VERMILION, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Player, Scene, Trace
from dashboard.topics.mixtures.compute import RIGHT, MixturePrior, Switching
from dashboard.topics.mixtures.settings import MEASUREMENT_COUNT, MOST_ENUMERATED_STEPS, Settings

COMPONENT_COLORS = (BLUE, GREEN, PINK, AMBER, SKY, VIOLET)
SINGLE = Style(VERMILION, "dash")
USUAL_RANGE = (-6.5, 6.5)


def draw_mixture_prior(settings: Settings, result: MixturePrior) -> Scene:
    """The scene of the components at `settings.step`, shaded by weight, and of the weights over time."""
    step = settings.step
    label = f"After {step} of {MEASUREMENT_COUNT}" if step > 0 else "The prior"
    weights = ", ".join(percent(weight) for weight in result.mixture.weights[step])
    return Scene(
        [_components_panel(settings, result), _weights_panel(result.mixture.weights, step)],
        _mixture_notes(settings, result),
        grid=("main weights", "main notes"),
        columns=(5, 3.8),
        rows=(3, 2),
        player=Player(frame=step + 1, frames=MEASUREMENT_COUNT + 1, label=label, rate=4, setting="step"),
        summary=f"after {step}, weights {weights}",
    )


def _components_panel(settings: Settings, result: MixturePrior) -> Panel:
    """The plane, with a handle at the start of each component."""
    step = settings.step
    traces = _component_marks(result, step)
    if settings.show_single:
        traces.append(marks.ellipse(result.single[step], SINGLE, "Single Gaussian"))
        traces.append(marks.dots(result.single.mean[step], SINGLE.color, size=9, symbol="x"))
    measured = result.measurements[step]
    traces += [
        marks.guide(((measured, measured), (-100, 100)), GUIDE, "Measured x"),
        marks.guide(result.truth[: step + 1].T, TRUTH),
        marks.dots(result.truth[step], INK, "Truth", size=11, symbol="diamond"),
    ]
    handles = [
        Handles(f"component {k}", (x, y), "Drag its start; click twice to remove", COMPONENT_COLORS[k], editable=True)
        for k, (x, y, _) in enumerate(settings.components)
    ]

    # The axes take in every step, so that they hold still under the player.
    in_view = np.vstack([result.truth, extent(result.mixture.components).reshape(-1, 2)])
    if settings.show_single:
        in_view = np.vstack([in_view, extent(result.single)])
    x_axis = axis("x, which is measured", reach(USUAL_RANGE, in_view[:, 0], result.measurements))
    y_axis = axis("y, which is not", reach(USUAL_RANGE, in_view[:, 1]))
    return Panel("main", traces, layout(x_axis, y_axis, equal=True), handles)


def _component_marks(result: MixturePrior, step: int) -> list[Trace]:
    """For each component: the path of its mean up to `step`, its ellipse there, and its weight in words."""
    weights, components = result.mixture.weights[step], result.mixture.components[step]
    traces = []
    for k, weight in enumerate(weights):
        color = COMPONENT_COLORS[k]
        path = result.mixture.components.mean[: step + 1, k]
        traces.append(marks.guide(path.T, Style(faint(color, 0.5), width=1.2)))
        traces.append(marks.ellipse(components[k], Style(color, width=0.6 + 2.4 * weight), fill=0.02 + 0.5 * weight))
    tops = components.mean[:, 1] + marks.RADIUS_95 * components.deviation[:, 1]
    traces.append(marks.words((components.mean[:, 0], tops), [percent(weight) for weight in weights], at="top center"))
    return traces


def _weights_panel(weights: Array, step: int) -> Panel:
    """The `weights` (T, K) against time, with a cursor at `step`."""
    times = np.arange(len(weights))
    traces = [
        marks.line((times, series), Style(COMPONENT_COLORS[k]), f"Component {k + 1}")
        for k, series in enumerate(weights.T)
    ]
    cursor = Handles("time", (step, 1.04), "Drag through time", GREY, along="x", rule=True)
    axes = layout(axis("measurements seen", (-0.5, MEASUREMENT_COUNT + 0.5)), axis("weight", (-0.04, 1.1)))
    return Panel("weights", traces, axes, [cursor])


def _mixture_notes(settings: Settings, result: MixturePrior) -> list[Note]:
    step, truth = settings.step, result.truth[settings.step]
    mixture = Mixture(result.mixture.weights[step], result.mixture.components[step])
    rows = [["Mixture (exact)", number(mixture.density(truth)), fixed(result.mixture.log_likelihood, 1)]]
    remark = "Ellipses hold 95% of their component."
    if settings.show_single:
        density = result.single[step].density(truth)
        rows.append(["Single Gaussian", number(density), fixed(result.single_log_likelihood, 1)])
        remark += " The single Gaussian, whose peak is ×, starts with the prior's mean and covariance."
    head = ("", "Density at the truth", "Log-likelihood, all steps")
    return [table(head, rows, colors=(BLUE, SINGLE.color)), sentence(remark)]


class Method(NamedTuple):
    """One answer to the switching problem, with its name and its look."""

    name: str
    style: Style
    right_turn: Array  # (T,): its weight on a right turn, from 0 to 1
    states: Gaussian | None  # its estimate, with mean (T, 4), or None if it finds only the regimes


def draw_switching(settings: Settings, result: Switching) -> Scene:
    """The scene of the track, and of the probability that each method gives to a right turn."""
    methods = _methods(result)
    rows = [[method.name, _regimes_correct(method, result), _rmse(method, result)] for method in methods]
    scores = table(("", "Regimes correct", "RMSE"), rows, colors=[method.style.color for method in methods])
    if result.exact is None:
        remark = sentence(
            f"No exact answer: it tries all 2ᵀ sequences, and this page stops at {MOST_ENUMERATED_STEPS} steps.",
            warning=True,
        )
    else:
        remark = sentence(
            f"The exact answers try all {2**settings.steps:,} sequences. Max-marginals use later measurements too; "
            "the two at each step are scaled to sum to 1."
        )
    return Scene(
        [_track_panel(result, methods), _regimes_panel(result, methods)],
        [scores, remark],
        grid=("main notes", "regimes regimes"),
        columns=(5, 3),
        rows=(6, 5),
        summary=", ".join(f"{name} {correct}" for name, correct, _ in rows),
    )


def _methods(result: Switching) -> list[Method]:
    methods = [
        Method("Greedy", Style(VERMILION, "dash"), result.greedy_regimes, result.greedy),
        Method("IMM", Style(BLUE), result.imm.weights[:, RIGHT], result.imm.filtered),
    ]
    exact = result.exact
    if exact is not None:
        scaled = exact.max_marginals[:, RIGHT] / exact.max_marginals.sum(axis=1)
        methods.append(Method("Exact filter", Style(PINK, "longdash"), exact.weights[:, RIGHT], exact.filtered))
        methods.append(Method("Max-marginals", Style(GREEN, width=3.4), scaled, None))
    return methods


def _track_panel(result: Switching, methods: list[Method]) -> Panel:
    traces = [marks.dots(result.measurements.T, GREY, "Measurements"), marks.guide(result.truth.T, TRUTH, "Truth")]
    for method in methods:
        if method.states is not None:
            traces.append(marks.line(method.states.mean[:, :2].T, method.style, method.name))
    x_axis = axis("x", span(*(trace["x"] for trace in traces), pad=0.12))
    y_axis = axis("y", span(*(trace["y"] for trace in traces), pad=0.12))
    return Panel("main", traces, layout(x_axis, y_axis, equal=True))


def _regimes_panel(result: Switching, methods: list[Method]) -> Panel:
    """Each method's line over the true regimes. No transition leads into the first step, so the lines leave it out."""
    steps = len(result.true_regimes)
    times = np.arange(1, steps + 1)
    step_edges = np.column_stack([times - 0.5, times + 0.5]).ravel()
    truth = marks.band(step_edges, 0, np.repeat(result.true_regimes, 2), GREY, "True regime: a right turn", 0.22)
    behind, in_front = [], []
    for method in methods:
        xy = (times[1:], method.right_turn[1:])
        if method.states is None:  # it has no track, so it enters the legend here
            behind.append(marks.line(xy, method.style, method.name))
        else:
            in_front.append(marks.line(xy, method.style))
    axes = layout(axis("time t", (0.5, steps + 0.5)), axis("probability of a right turn", (-0.05, 1.05)))
    return Panel("regimes", [truth, *behind, *in_front], axes)


def _regimes_correct(method: Method, result: Switching) -> str:
    """At how many steps after the first the method's more probable regime is the true one."""
    says_right = method.right_turn[1:] > 0.5
    is_right = result.true_regimes[1:] == RIGHT
    return f"{np.count_nonzero(says_right == is_right)} of {len(is_right)}"


def _rmse(method: Method, result: Switching) -> str:
    """The root mean square error of the method's positions."""
    if method.states is None:
        return "–"
    return fixed(diagnostics.rmse(method.states.marginal([0, 1]), result.truth), 3)
