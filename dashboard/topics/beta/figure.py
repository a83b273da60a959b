"""Figures of β*(R)."""

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.notes import fixed, number, plain, sentence, tex
from dashboard.plot.theme import AMBER, BLUE, GREEN, GREY, GUIDE, INK, VERMILION, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Panel, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.beta.compute import NOISES, TOO_FEW, Choice, Landscape, Settings
from dashboard.topics.gp.equations import scaling_equations
from dashboard.topics.gp.figure import point_handles
from dashboard.topics.gp.points import points_of, window

BEST, LOSING = Style(VERMILION, width=3), Style(faint(VERMILION, 0.4), width=2)
PEAKS = (Style(VERMILION), Style(VIOLET, "dash"), Style(GREY, "dot"))
DEPTH = 3  # of the map's colours below each R's best, in log-likelihood
GRID, COLUMNS, ROWS = ("main map", "profile fits", "notes notes"), (1, 1), (1, 1, 0)
LIMITS = {
    0: "β* = 0: the likelihood only rises as β shrinks. The points are best explained as unrelated, "
    "so no width is optimal.",
    np.inf: "β* = ∞: the likelihood only rises as β grows. The points are best explained by a constant, "
    "so no width is optimal.",
}


def _ridge(s: Settings, land: Landscape) -> list[Trace]:
    """β*(R), broken at each jump, over the maxima that lose. Limits are marked at the edges, never drawn as optima."""
    peaks, (low, high) = land.peaks, np.log10(land.betas[[0, -1]])
    inner = (peaks.beta > 0) & np.isfinite(peaks.beta)
    logs = np.log10(np.where(inner, peaks.beta, np.nan))
    losing = np.setdiff1d(np.flatnonzero(inner), peaks.best)
    traces = []
    if s.losing and len(losing):
        traces.append(marks.cloud((NOISES[peaks.row[losing]], logs[losing]), LOSING.color, "Losing maximum", 5))
    breaks = np.searchsorted(NOISES, land.jumps)
    traces.append(
        marks.line((np.insert(NOISES, breaks, np.nan), np.insert(logs[peaks.best], breaks, np.nan)), BEST, "β*(R)")
    )
    traces.append(
        marks.guide(marks.joined(np.reshape([[(jump, low), (jump, high)] for jump in land.jumps], (-1, 2, 2))), GUIDE)
    )
    for limit, edge, symbol in (
        (0, 0.97 * low + 0.03 * high, "triangle-down"),
        (np.inf, 0.03 * low + 0.97 * high, "triangle-up"),
    ):
        if len(at := NOISES[peaks.beta[peaks.best] == limit]):
            traces.append(
                marks.dots(
                    (at, np.full(len(at), edge)), VERMILION, f"β* is {plain(limit)}, off the axis", 6, symbol=symbol
                )
            )
    return traces


def _profile(result: Choice) -> Panel:
    """Each term less its value at the best β, so that the three share an axis."""
    logs, total = np.log10(result.landscape.betas), result.fit + result.complexity
    beta, top = result.tops[0]
    at = np.log10(np.clip(beta, *result.landscape.betas[[0, -1]]))
    fit, complexity = (term - np.interp(at, logs, term) for term in (result.fit, result.complexity))
    traces = [
        marks.guide((logs, fit), Style(GREEN, "dash", 1.8), "Fit"),
        marks.guide((logs, complexity), Style(AMBER, "dashdot", 1.8), "Complexity"),
        marks.line((logs, total - top), Style(BLUE, width=2.8), "Their sum, the log-likelihood"),
    ]
    maxima = [
        marks.dots((np.log10(beta), height - top), style.color, size=11)
        for (beta, height), style in zip(result.tops, PEAKS)
        if 0 < beta < np.inf
    ]
    depth, _ = reach((-3.5, 1.5), total.max() - top, *(1.1 * dot["y"] for dot in maxima))
    frame = layout(
        log_axis("β", *logs[[0, -1]]),
        axis("relative to β*", (depth, -depth * 3 / 7)),
        "The likelihood over β, at the chosen R",
    )
    return Panel("profile", traces + maxima, frame)


def _fits(s: Settings, result: Choice) -> Panel:
    points, traces = result.landscape.points, []
    for (beta, _), (mean, variance), style, name in zip(
        result.tops, result.curves, PEAKS, ("Best maximum", "Second", "Third")
    ):
        half = marks.DEVIATIONS_95 * np.sqrt(variance)
        traces += [
            marks.band(result.x, mean - half, mean + half, style.color),
            marks.line((result.x, mean), style, f"{name}: β = {number(beta)}"),
        ]
    traces.append(marks.cloud((points.x, points.y), INK, size=7 if len(points.x) < 40 else 3))
    x, y = (as_label(s.data.x_label), as_label(s.data.labels[0])) if s.data else "xy"
    ends = span(points.y, points.centre + 2.2 * points.scale * np.array([-1, 1]), pad=0.1)
    frame = layout(
        axis(x, result.x[[0, -1]]),
        axis(y, reach(ends, *(trace["y"] for trace in traces))),
        "The fit at each maximum, with 95% of f",
    )
    return Panel("fits", traces, frame, [] if s.data else [point_handles(points)])


def _without_optimum(s: Settings) -> Scene:
    """Too few points. Every panel keeps its place, so that the one to click on does not move."""
    points = points_of(s)
    noise, width = axis("noise variance R", (0, 1.02)), log_axis("β", -1, 1)
    frames = {
        "main": ((0.51, 0), layout(noise, width, "The best β for each R")),
        "map": ((0.51, 0), layout(noise, width, "Log-likelihood, below the best for that R")),
        "profile": ((0, -1), layout(width, axis("relative to β*", (-3.5, 1.5)), "The likelihood over β")),
    }
    panels = [
        Panel(name, [marks.words(at, ["All β are equally likely"], GREY)], frame)
        for name, (at, frame) in frames.items()
    ]
    frame = layout(axis("x", window(points.x)), axis("y", span(points.y, -2.2, 2.2, pad=0.1)), "Click to add a point")
    panels.append(Panel("fits", [marks.cloud((points.x, points.y), INK, size=7)], frame, [point_handles(points)]))
    return Scene(panels, [sentence(TOO_FEW, warning=True)], GRID, COLUMNS, ROWS, summary="too few points for a best β")


def draw(s: Settings, result: Choice | None) -> Scene:
    """The curve, the map under it, and one slice through the map."""
    if result is None:
        return _without_optimum(s)
    land, (beta, height) = result.landscape, result.tops[0]
    logs = np.log10(land.betas)
    ridge, x, y = _ridge(s, land), axis("noise variance R", (0, 1.02)), log_axis("β", *logs[[0, -1]])
    below = (np.add(*land.spectrum.terms(NOISES)) - land.peaks.log_likelihood[land.peaks.best]).clip(-DEPTH)
    cursor = Handles("noise", (s.noise, np.log10(np.clip(beta, *land.betas[[1, -2]]))), "Drag R", INK, "x", rule=True)
    panels = [
        Panel("main", [*ridge, marks.dots(cursor.xy, INK, size=9)], layout(x, y, "The best β for each R"), [cursor]),
        Panel(
            "map",
            [marks.with_scale(marks.heatmap(NOISES, logs, below, -DEPTH, 0)), *ridge],
            layout(x, y, "Log-likelihood, below the best for that R"),
            [cursor],
        ),
        _profile(result),
        _fits(s, result),
    ]
    summary = f"At R = {plain(s.noise)}, β* = {number(beta, 5)} with log-likelihood {fixed(height, 3)}."
    text = summary
    if land.jumps:
        text += f" The best maximum changes at R = {' and '.join(fixed(jump, 4) for jump in land.jumps)}, so β* jumps."
    if s.standardize:
        text += " R and the likelihood are those of the scaled y."
    notes = [sentence(text)]
    if beta in LIMITS:
        notes.append(sentence(LIMITS[beta], warning=True))
    return Scene(panels, notes, GRID, COLUMNS, ROWS, summary=summary)


def equations(s: Settings, result: Choice | None) -> list[str]:
    """The two terms, and the maximiser."""
    lines = [
        r"\log p(y\mid\beta,R)"
        r"=\underbrace{-\tfrac12y^\top(\Sigma_\beta+RI)^{-1}y}_{\text{fit}}\ "
        r"\underbrace{-\tfrac12\log|2\pi(\Sigma_\beta+RI)|}_{\text{complexity}},\qquad[\Sigma_\beta]_{ij}=e^{-(x_i-x_j)^2/\beta}",
    ]
    if result is None:
        return lines
    beta, height = result.tops[0]
    return [
        *scaling_equations(result.landscape.points),
        *lines,
        rf"\beta^*({tex(s.noise)})=\arg\max_\beta\log p(y\mid\beta,R)={tex(beta)},\qquad\log p={tex(height)}",
    ]
