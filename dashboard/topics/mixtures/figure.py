"""Figures of mixtures and switching."""

import numpy as np

from core import Mixture, diagnostics
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.estimates import extent
from dashboard.plot.notes import fixed, number, percent, sentence, table, tex
from dashboard.plot.theme import AMBER, BLUE, GREEN, GREY, GUIDE, INK, PINK, SKY, TRUTH, VERMILION, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Panel, Player, Scene
from dashboard.topics.mixtures.compute import ENUMERATED, STEPS, Resolving, Settings, Switching

COMPONENTS = (BLUE, GREEN, PINK, AMBER, SKY, VIOLET)
SINGLE = Style(VERMILION, "dash")
GREEDY, IMM, EXACT, BEST = (Style(VERMILION, "dash"), Style(BLUE), Style(PINK, "longdash"), Style(GREEN, width=3.4))


def _frame(s: Settings, result: Resolving) -> list[tuple[float, float]]:
    """Ranges of x and y that take in every step, so that the axes hold still under the player."""
    shown = [result.mixture.components, result.single] if s.single else [result.mixture.components]
    x, y = np.vstack([result.truth, *(extent(each).reshape(-1, 2) for each in shown)]).T
    return [reach((-6.5, 6.5), x, result.xs), reach((-6.5, 6.5), y)]


def draw_prior(s: Settings, result: Resolving) -> Scene:
    """The components at one step, shaded by weight, and the weights over time."""
    now, times = s.step, np.arange(STEPS + 1)
    weights, components, truth = result.mixture.weights, result.mixture.components, result.truth[s.step]
    plane, curves, handles = [], [], []
    for k, color in enumerate(COMPONENTS[: len(s.components)]):
        plane.append(marks.guide(components.mean[: now + 1, k].T, Style(faint(color, 0.5), width=1.2)))
        plane.append(
            marks.ellipse(
                components[now, k], Style(color, width=0.6 + 2.4 * weights[now, k]), fill=0.02 + 0.5 * weights[now, k]
            )
        )
        curves.append(marks.line((times, weights[:, k]), Style(color), f"Component {k + 1}"))
        handles.append(
            Handles(
                f"component {k}", s.components[k][:2], "Drag its start; click twice to remove", color, editable=True
            )
        )
    tops = components[now].mean + np.outer(marks.RADIUS_95 * components[now].deviation[:, 1], (0, 1))
    plane.append(marks.words(tops.T, [percent(weight) for weight in weights[now]], at="top center"))
    if s.single:
        plane.append(marks.ellipse(result.single[now], SINGLE, "Single Gaussian"))
        plane.append(marks.dots(result.single.mean[now], VERMILION, size=9, symbol="x"))
    plane += [
        marks.guide(([result.xs[now]] * 2, (-100, 100)), GUIDE, "Measured x"),
        marks.guide(result.truth[: now + 1].T, TRUTH),
        marks.dots(truth, INK, "Truth", 11, symbol="diamond"),
    ]
    densities = Mixture(weights[now], components[now]).density(truth), result.single[now].density(truth)
    rows = [
        [name, number(each), fixed(likelihood, 1)]
        for name, each, likelihood in zip(("Mixture (exact)", "Single Gaussian"), densities, result.log_likelihoods)
    ]
    remark = "Ellipses hold 95% of their component."
    if s.single:
        remark += " The single Gaussian, whose peak is ×, starts with the prior's mean and covariance."
    head = ("", "Density at the truth", "Log-likelihood, all steps")
    notes = [table(head, rows if s.single else rows[:1], (BLUE, VERMILION)), sentence(remark)]
    x, y = _frame(s, result)
    cursor = Handles("time", (now, 1.04), "Drag through time", GREY, "x", rule=True)
    panels = [
        Panel(
            "main",
            plane,
            layout(axis("x, which is measured", x), axis("y, which is not", y), equal=True),
            handles,
        ),
        Panel(
            "weights",
            curves,
            layout(axis("measurements seen", (-0.5, STEPS + 0.5)), axis("weight", (-0.04, 1.1))),
            [cursor],
        ),
    ]
    player = Player(now + 1, STEPS + 1, f"After {now} of {STEPS}" if now else "The prior", 4, setting="step")
    summary = f"after {now}, weights " + ", ".join(map(percent, weights[now]))
    return Scene(panels, notes, ("main weights", "main notes"), (5, 3.8), (3, 2), player, summary)


def draw_switching(s: Settings, result: Switching) -> Scene:
    """The track, and each method's view of the regime."""
    times, exact = np.arange(1, s.steps + 1), result.exact
    methods = [
        ("Greedy", GREEDY, result.choices, result.greedy),
        ("IMM", IMM, result.imm.weights[:, 1], result.imm.filtered),
    ]
    if exact:
        methods.append(("Exact filter", EXACT, exact.weights[:, 1], exact.filtered))
    plane = [marks.dots(result.xs.T, GREY, "Measurements"), marks.guide(result.truth.T, TRUTH, "Truth")]
    edges, level = np.repeat(np.append(times, s.steps + 1) - 0.5, 2)[1:-1], np.repeat(result.regimes, 2)
    regimes, rows = [marks.band(edges, 0, level, GREY, "Truly turning right", 0.22)], []

    def right(belief: np.ndarray) -> str:
        """The first step has no motion, so it has no regime to find."""
        return f"{((belief > 0.5) == result.regimes)[1:].sum()} of {s.steps - 1}"

    for name, style, belief, estimate in methods:
        plane.append(marks.line(estimate.mean[:, :2].T, style, name))
        regimes.append(marks.line((times[1:], belief[1:]), style))
        rows.append([name, right(belief), fixed(diagnostics.rmse(estimate.marginal([0, 1]), result.truth), 3)])
    if exact:
        share = exact.max_marginals[:, 1] / exact.max_marginals.sum(1)
        regimes.insert(1, marks.line((times[1:], share[1:]), BEST, "Exact max-marginals"))
        rows.append(["Max-marginals", right(share), "–"])
        remark = sentence(
            f"The exact answers try all {2**s.steps:,} sequences. Max-marginals see the future too; "
            "they are drawn as the right turn's share."
        )
    else:
        remark = sentence(
            f"No exact answer: it tries all 2ᵀ sequences, and this page stops at {ENUMERATED} steps.", warning=True
        )
    notes = [table(("", "Regimes right", "RMSE"), rows, [style.color for style in (GREEDY, IMM, EXACT, BEST)]), remark]
    x, y = (span(*(trace[side] for trace in plane), pad=0.12) for side in "xy")
    panels = [
        Panel("main", plane, layout(axis("x", x), axis("y", y), equal=True)),
        Panel(
            "regimes",
            regimes,
            layout(axis("time t", (0.5, s.steps + 0.5)), axis("belief in a right turn", (-0.05, 1.05))),
        ),
    ]
    summary = ", ".join(f"{name} {count}" for name, count, _ in rows)
    return Scene(panels, notes, ("main notes", "regimes regimes"), (5, 3), (6, 5), summary=summary)


def prior_equations(s: Settings, result: Resolving) -> list[str]:
    """The mixture update."""
    return [
        r"p(w_t\mid x_{1\ldots t})=\sum_k\lambda_{tk}\,\mathcal N(\mu_{tk},\Sigma_{tk}),"
        rf"\qquad\lambda_{{{s.step}}}={tex(result.mixture.weights[s.step][None])}",
        rf"\lambda_{{tk}}\propto\lambda_{{t-1,k}}\,\mathcal N\!\left(x_t;\ \mu_m+\Phi\mu_{{+k}},\ "
        rf"\Phi\Sigma_{{+k}}\Phi^\top+\Sigma_m\right),\qquad\Phi=\begin{{bmatrix}}1&0\end{{bmatrix}},\quad\Sigma_m={tex(s.noise**2)}",
    ]


def switching_equations(s: Settings, result: Switching) -> list[str]:
    """The regimes, and the three answers."""
    return [
        rf"\Psi_1={tex(result.turns[0].matrix)},\qquad\Psi_2={tex(result.turns[1].matrix)},"
        rf"\qquad P(r_t=r_{{t-1}})={tex(s.stay)}",
        r"\text{Greedy: }\hat r_t=\arg\max_k P(k\mid\hat r_{t-1})\,p(x_t\mid k,\hat r_{1\ldots t-1},x_{1\ldots t-1})",
        r"\text{IMM: regime }j\text{ starts from the blend of all }i\text{, with weights}"
        r"\propto P(j\mid i)\,\lambda_{t-1,i}",
        r"\text{Max-marginal: }m_t(k)=\max_{r_{1\ldots T}:\ r_t=k}P(r_{1\ldots T}\mid x_{1\ldots T})",
    ]
