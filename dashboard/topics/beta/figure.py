"""The figure of β*(R). Wherever β is on an axis, its log₁₀ is drawn."""

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.notes import fixed, number, plain, sentence
from dashboard.plot.theme import AMBER, BLUE, GREEN, GREY, GUIDE, INK, VERMILION, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.beta.compute import NOISES, TOO_FEW, Profile, Search, is_interior
from dashboard.topics.beta.settings import Settings
from dashboard.topics.gp.figure import point_handles
from dashboard.topics.gp.points import points_of, x_range

MAXIMUM_STYLES = (Style(VERMILION), Style(VIOLET, "dash"), Style(GREY, "dot"))
MAXIMUM_NAMES = ("Global maximum", "Second", "Third")
COLOR_RANGE = 3  # the heatmap's colours reach this far below each R's maximum log-likelihood
GRID, COLUMNS, ROWS = ("main map", "profile fits", "notes notes"), (1, 1), (1, 1, 0)
NOISE_AXIS = axis("noise variance R", (0, 1.02))
BEST_TITLE = "The best β for each R"
MAP_TITLE = "Log-likelihood, less its maximum at that R"
PROFILE_LABEL, PROFILE_RANGE = "relative to β*", (-3.5, 1.5)
LIMIT_WARNINGS = {
    0: "β* = 0: the likelihood only rises as β shrinks. The points are best explained as independent, "
    "so no width is optimal.",
    np.inf: "β* = ∞: the likelihood only rises as β grows. The points are best explained by a constant, "
    "so no width is optimal.",
}


def _best_beta_traces(s: Settings, search: Search) -> list[Trace]:
    """β*(R), broken by a vertical line at each jump, over the other local maxima."""
    peaks = search.peaks
    interior = is_interior(peaks.beta)
    log_betas = np.log10(np.where(interior, peaks.beta, np.nan))
    traces = []

    others = np.setdiff1d(np.flatnonzero(interior), peaks.best)
    if s.local_maxima and len(others):
        xy = NOISES[peaks.row[others]], log_betas[others]
        traces.append(marks.cloud(xy, faint(VERMILION, 0.4), "Local maximum", 5))

    breaks = np.searchsorted(NOISES, search.jumps)
    xy = np.insert(NOISES, breaks, np.nan), np.insert(log_betas[peaks.best], breaks, np.nan)
    traces.append(marks.line(xy, Style(VERMILION, width=3), "β*(R)"))

    low, high = np.log10(search.betas[[0, -1]])
    verticals = np.reshape([[(jump, low), (jump, high)] for jump in search.jumps], (-1, 2, 2))
    traces.append(marks.guide(marks.joined(verticals), GUIDE))
    return traces + _limit_markers(search)


def _limit_markers(search: Search) -> list[Trace]:
    """Triangles at the edge of the axis, at each R whose β* is 0 or ∞. A line there would look like an optimum."""
    low, high = np.log10(search.betas[[0, -1]])
    margin = 0.03 * (high - low)
    best = search.peaks.beta[search.peaks.best]
    traces = []
    for limit, edge, symbol in ((0, low + margin, "triangle-down"), (np.inf, high - margin, "triangle-up")):
        noises = NOISES[best == limit]
        if len(noises):
            xy = noises, np.full(len(noises), edge)
            traces.append(marks.dots(xy, VERMILION, f"β* is {plain(limit)}, off the axis", 6, symbol=symbol))
    return traces


def _noise_panels(s: Settings, result: Profile) -> list[Panel]:
    """β*(R) alone, and over a heatmap of the likelihood. R can be dragged in both."""
    search = result.search
    log_betas = np.log10(search.betas)
    beta_axis = log_axis("β", log_betas[0], log_betas[-1])
    traces = _best_beta_traces(s, search)

    beta_in_view = np.clip(result.maxima[0].beta, search.betas[1], search.betas[-2])
    handle = Handles("noise", (s.noise, np.log10(beta_in_view)), "Drag R", INK, along="x", rule=True)
    dot = marks.dots(handle.xy, INK, size=9)

    data_fit, complexity = search.spectrum.terms(NOISES)
    below_maximum = data_fit + complexity - search.peaks.log_likelihood[search.peaks.best]
    heatmap = marks.with_scale(marks.heatmap(NOISES, log_betas, below_maximum.clip(-COLOR_RANGE), -COLOR_RANGE, 0))
    return [
        Panel("main", [*traces, dot], layout(NOISE_AXIS, beta_axis, BEST_TITLE), [handle]),
        Panel("map", [heatmap, *traces], layout(NOISE_AXIS, beta_axis, MAP_TITLE), [handle]),
    ]


def _profile_panel(result: Profile) -> Panel:
    """The log-likelihood and its two terms over β, each less its value at β*, so that they share an axis."""
    betas, best = result.search.betas, result.maxima[0]
    log_betas = np.log10(betas)
    log_best = np.log10(np.clip(best.beta, betas[0], betas[-1]))
    data_fit = result.data_fit - np.interp(log_best, log_betas, result.data_fit)
    complexity = result.complexity - np.interp(log_best, log_betas, result.complexity)
    total = result.data_fit + result.complexity - best.log_likelihood
    lines = [
        marks.guide((log_betas, data_fit), Style(GREEN, "dash", 1.8), "Data fit"),
        marks.guide((log_betas, complexity), Style(AMBER, "dashdot", 1.8), "Complexity"),
        marks.line((log_betas, total), Style(BLUE, width=2.8), "Their sum, the log-likelihood"),
    ]
    dots = [
        marks.dots((np.log10(maximum.beta), maximum.log_likelihood - best.log_likelihood), style.color, size=11)
        for maximum, style in zip(result.maxima, MAXIMUM_STYLES)
        if 0 < maximum.beta < np.inf
    ]
    bottom, _ = reach(PROFILE_RANGE, total.max(), *(1.1 * dot["y"] for dot in dots))
    top = bottom * PROFILE_RANGE[1] / PROFILE_RANGE[0]  # so that 0 stays at the same height
    axes = log_axis("β", log_betas[0], log_betas[-1]), axis(PROFILE_LABEL, (bottom, top))
    return Panel("profile", lines + dots, layout(*axes, "The likelihood over β, at the chosen R"))


def _regression_panel(s: Settings, result: Profile) -> Panel:
    """The posterior of f at each maximum, and the points."""
    points = result.search.points
    traces = []
    for maximum, (mean, variance), style, name in zip(result.maxima, result.curves, MAXIMUM_STYLES, MAXIMUM_NAMES):
        half_width = marks.DEVIATIONS_95 * np.sqrt(variance)
        traces.append(marks.band(result.x, mean - half_width, mean + half_width, style.color))
        traces.append(marks.line((result.x, mean), style, f"{name}: β = {number(maximum.beta)}"))
    traces.append(marks.cloud((points.x, points.y), INK, size=7 if len(points.x) < 40 else 3))

    if s.data:
        x_label, y_label, handles = as_label(s.data.x_label), as_label(s.data.labels[0]), []
    else:
        x_label, y_label, handles = "x", "y", [point_handles(points)]
    usual = span(points.y, points.centre - 2.2 * points.scale, points.centre + 2.2 * points.scale, pad=0.1)
    axes = axis(x_label, result.x[[0, -1]]), axis(y_label, reach(usual, *(trace["y"] for trace in traces)))
    return Panel("fits", traces, layout(*axes, "The posterior at each maximum, with 95% of f"), handles)


def _summary(s: Settings, result: Profile) -> str:
    beta, log_likelihood = result.maxima[0]
    return f"At R = {plain(s.noise)}, β* = {number(beta, 5)} with log marginal likelihood {fixed(log_likelihood, 3)}."


def _notes(s: Settings, result: Profile) -> list[Note]:
    text = _summary(s, result)
    if result.search.jumps:
        jumps = " and ".join(fixed(jump, 4) for jump in result.search.jumps)
        text += f" The global maximum changes at R = {jumps}, so β* jumps."
    if s.standardize:
        text += " R and the likelihood are those of the scaled y."
    notes = [sentence(text)]
    if result.maxima[0].beta in LIMIT_WARNINGS:
        notes.append(sentence(LIMIT_WARNINGS[result.maxima[0].beta], warning=True))
    return notes


def _too_few_points(s: Settings) -> Scene:
    """Every panel keeps its place, so that the one to click on does not move."""
    points, beta_axis = points_of(s), log_axis("β", -1, 1)

    def message_at(x: float, y: float) -> list[Trace]:
        return [marks.words((x, y), ["All β are equally likely"], GREY)]

    profile_axes = beta_axis, axis(PROFILE_LABEL, PROFILE_RANGE)
    point_axes = axis("x", x_range(points.x)), axis("y", span(points.y, -2.2, 2.2, pad=0.1))
    dots = marks.cloud((points.x, points.y), INK, size=7)
    panels = [
        Panel("main", message_at(0.51, 0), layout(NOISE_AXIS, beta_axis, BEST_TITLE)),
        Panel("map", message_at(0.51, 0), layout(NOISE_AXIS, beta_axis, MAP_TITLE)),
        Panel("profile", message_at(0, -1), layout(*profile_axes, "The likelihood over β")),
        Panel("fits", [dots], layout(*point_axes, "Click to add a point"), [point_handles(points)]),
    ]
    return Scene(panels, [sentence(TOO_FEW, warning=True)], GRID, COLUMNS, ROWS, summary="too few points for a best β")


def draw(s: Settings, result: Profile | None) -> Scene:
    """Return four panels: β*(R), the likelihood over R and β, its profile at the chosen R, and the posteriors."""
    if result is None:
        return _too_few_points(s)
    panels = [*_noise_panels(s, result), _profile_panel(result), _regression_panel(s, result)]
    return Scene(panels, _notes(s, result), GRID, COLUMNS, ROWS, summary=_summary(s, result))
