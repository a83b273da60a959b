"""Figures of Gaussian-process regression."""

from dataclasses import fields

import numpy as np

from core import gp, probability_within
from core.gp.kernels import Combination, Product, Role
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach, span
from dashboard.plot.notes import fixed, formula, number, percent, plain, sentence, table
from dashboard.plot.theme import AMBER, BLUE, DIVERGING, GREEN, GREY, INK, MAIN, PINK, VERMILION, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Player, Scene, Trace
from dashboard.spec.text import as_label
from dashboard.topics.gp.compute import KERNELS, Curve, Form, Probed, Regression, Settings, chosen, is_fitted
from dashboard.topics.gp.equations import SYMBOLS
from dashboard.topics.gp.own_data import OwnCurve
from dashboard.topics.gp.points import Points

SAMPLE = Style(faint(PINK, 0.85), width=1.1)


def described(kernel: gp.Kernel, scale: float = 1) -> str:
    """A kernel's hyperparameters, with amplitudes in the units of y."""
    if isinstance(kernel, Combination):
        times = isinstance(kernel, Product)
        return (
            f"({described(kernel.left, scale)}) {'×' if times else '+'} "
            f"({described(kernel.right, 1 if times else scale)})"
        )
    amplitudes = (Role.VARIANCE, Role.SLOPE_VARIANCE)
    values = (scale * np.sqrt(value) if role in amplitudes else value for value, role in kernel.hyperparameters())
    return ", ".join(
        f"{SYMBOLS.get(item.name, item.name)} = {number(value)}" for item, value in zip(fields(kernel), values)
    )


def point_handles(points: Points, count: int | None = None) -> Handles:
    """The points, to drag, add and remove."""
    return Handles("points", (points.x[:count], points.y[:count]), "Drag; click twice to remove", INK, editable=True)


def _curve(s: Settings, result: Regression, curve: Curve) -> list[Trace]:
    x, extra = result.x, curve.noise * result.points.scale**2 * (s.band == "y")
    half, holds = s.width * np.sqrt(curve.variance + extra), percent(probability_within(s.width, 1), 1)
    traces = [
        marks.band(x, curve.mean - half, curve.mean + half, BLUE, f"±{s.width}σ of {s.band}, which holds {holds}", 0.2)
    ]
    if curve.paths.size:
        loops = np.pad(curve.paths, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
        paths = marks.guide((np.tile(np.append(x, np.nan), loops.shape[1]), loops[0]), SAMPLE, "Samples of f")
        traces.append(paths | {"meta": {"cycle": loops.ravel()}, "hoverinfo": "skip"} if len(loops) > 1 else paths)
    return [*traces, marks.line((x, curve.mean), MAIN._replace(width=2.6), "Mean")]


def _usual_heights(s: Settings, result: Regression) -> tuple[float, float]:
    """The range of y that holds the points and the prior. A fitted prior may be of any size, so it has no say."""
    points = result.points
    if is_fitted(s):
        deviation = np.sqrt(np.mean(points.scaled**2)) / 2 or 1
    else:
        deviation = np.sqrt(max(curve.kernel([0.0, 4.0]).max() for curve in result.curves))
    half = 3.2 * points.scale * deviation
    return span(points.y, points.centre - half, points.centre + half, pad=0.05)


def _panels(s: Settings, result: Regression) -> list[Panel]:
    """One for each kernel, all on the same axes."""
    points, known = result.points, result.known
    dots = [marks.dots((points.x[:known], points.y[:known]), INK, "Points", 8)]
    if known < len(points.y):
        dots.append(marks.dots((points.x[known:], points.y[known:]), GREY, "Not yet seen", 9, symbol="circle-open"))
    curves = [_curve(s, result, curve) for curve in result.curves]
    bands = (band["y"] for band, *_ in curves)
    x = axis("x", result.x[[0, -1]])
    y = axis("y", reach(_usual_heights(s, result), *bands, *(curve.paths for curve in result.curves)))
    return [
        Panel(name, traces + dots, layout(x, y, _title(s, key)), [point_handles(points, known)])
        for name, key, traces in zip(("main", "second", "third"), chosen(s), curves)
    ]


def _name(s: Settings, key: str) -> str:
    """Such as "K₁", or "Matérn 3/2 + Periodic". A fit moves the width of K₁ or K₂, and leaves only its form."""

    def named(form: Form) -> str:
        name = form.label.split(",")[0]
        return f"{name}'s form" if form.family and is_fitted(s) else name

    first, second = named(KERNELS[key]), named(KERNELS[s.second])
    return {"none": first, "sum": f"{first} + {second}", "product": f"{first} × {second}"}[s.combine]


def _title(s: Settings, key: str) -> str:
    """For kernels side by side, and for K₁ and K₂. It holds no slider's value, as a new title costs a redraw."""
    form, name = KERNELS[key], _name(s, key)
    if len(chosen(s)) == 1 and not form.family:
        return ""
    if s.combine != "none":
        return name
    if is_fitted(s):
        return f"{name}, fitted: {KERNELS[form.family or key].formula}"
    return f"{name} {'=' if s.amplitude == 1 and not s.standardize else '∝'} {form.formula}"


def _fit_warnings(s: Settings) -> list[Note]:
    if s.fit and not is_fitted(s):
        return [sentence("A fit needs two points. Until then, the sliders set the kernel and R.", warning=True)]
    return []


def _scores(s: Settings, result: Regression) -> list[Note]:
    scale, count = result.points.scale, len(result.points.y)
    rows = [
        [
            f"{_name(s, key)}: {described(curve.kernel, scale)}",
            number(curve.noise * scale**2),
            fixed(curve.log_likelihood, 3),
            *map(number, curve.left_out),
        ]
        for key, curve in zip(chosen(s), result.curves)
    ]
    kernel = "Kernel"
    if is_fitted(s):
        kernel = "Fitted kernel" if result.known == count else f"Kernel fitted to all {count} points"
    if scale != 1:
        kernel += ", in the units of y"
    head = (kernel, "R", "Log marginal likelihood", "Leave-one-out RMSE", "Leave-one-out log density")
    return [table(head, rows), *_fit_warnings(s)]


def _player(result: Regression) -> Player:
    count = len(result.points.y)
    return Player(
        result.known + 1,
        count + 1,
        f"{result.known} of {count} points" if result.known else "The prior",
        max(1.2, count / 8),
    )


def _summary(result: Regression) -> str:
    return "; ".join(
        f"{described(curve.kernel, result.points.scale)}, log marginal likelihood {fixed(curve.log_likelihood)}"
        for curve in result.curves
    )


def draw_curves(s: Settings, result: Regression) -> Scene:
    """One kernel, or several side by side."""
    panels = _panels(s, result)
    names = [panel.name for panel in panels]
    grid = (" ".join(names), " ".join(["notes"] * len(names)))
    return Scene(panels, _scores(s, result), grid, (1,) * len(names), (1, 0), _player(result), _summary(result))


def draw_probes(s: Settings, result: Probed) -> Scene:
    """The curve with two probes, the covariance matrix, and the probes' joint distribution."""
    fit, pair, probes = result.regression, result.pair, (s.probe1, s.probe2)
    (main,) = _panels(s, fit)
    top = np.dot(main.layout["yaxis"]["range"], (0.04, 0.96))
    main.handles += [
        Handles(f"probe{i}", (x, top), "Drag the probe", color, "x", rule=True)
        for i, x, color in zip((1, 2), probes, (AMBER, GREEN))
    ]

    ends, limit = result.x[[0, -1]], abs(result.cov).max() or 1
    cells = [
        marks.with_scale(marks.heatmap(result.x, result.x, result.cov, -limit, limit, DIVERGING)),
        marks.dots(probes, INK, size=9, symbol="x"),
    ]
    square = {"constrain": "domain", "showgrid": False, "zeroline": False}
    matrix = layout(
        axis("x", ends, **square), axis("x′", ends[::-1], **square), "Covariance of f(x) and f(x′)", equal=True
    )

    met = np.array([np.interp(probes, fit.x, path) for path in fit.curves[0].paths[0]]).reshape(-1, 2)
    joint = [marks.ellipse(pair, Style(VIOLET), "The two probes, 95%", fill=0.15)]
    if not s.moving:
        joint.append(marks.dots(met.T, PINK, size=8))
    half = 3.2 * np.sqrt(max(limit, pair.variance.max()))
    sides = [
        axis(f"f({x:.2f})".replace("-", "−"), reach(span(mean - half, mean + half, pad=0), values))
        for x, mean, values in zip(probes, pair.mean, met.T)
    ]
    for side, color in zip(sides, (AMBER, GREEN)):
        side["title"]["font"] = {"color": color}
    correlation = pair.cov[0, 1] / pair.deviation.prod() if pair.deviation.all() else np.nan
    notes = [formula("Σ =", pair.cov), formula(f"Correlation {fixed(correlation, 3)}"), *_fit_warnings(s)]
    panels = [
        main,
        Panel("matrix", cells, matrix),
        Panel("pair", joint, layout(sides[0], sides[1], "Both probes together", equal=True)),
    ]
    return Scene(
        panels, notes, ("main main main", "matrix pair notes"), (5, 5, 2.6), (1, 1), _player(fit), _summary(fit)
    )


def draw_plane(s: Settings, result: Regression) -> Scene:
    """The mean and the uncertainty over two inputs."""
    curve, points, side = result.curves[0], result.points, np.unique(result.x[:, 0])
    deviation = np.sqrt(curve.variance + curve.noise * (s.band == "y"))
    largest = abs(points.y).max() or 1
    _, limit = reach((-largest, largest), abs(curve.mean))
    shade = [[0, faint(VIOLET, 0)], [1, faint(VIOLET, 0.9)]]
    maps = {
        "main": ("Mean", marks.heatmap(side, side, curve.mean.reshape(len(side), -1), -limit, limit, DIVERGING)),
        "second": (
            f"Standard deviation of {s.band}",
            marks.heatmap(side, side, deviation.reshape(len(side), -1), 0, deviation.max(), shade),
        ),
    }
    grips = Handles("plane", points.x.T, "Drag; click twice to remove", INK, editable=True)
    labels = marks.words(
        (points.x[:30, 0], points.x[:30, 1] + 0.2), [plain(y) for y in points.y[:30]], at="top center"
    ) | {"cliponaxis": False}
    edge = {"constrain": "domain", "showgrid": False, "zeroline": False}
    panels = [
        Panel(
            name,
            [
                marks.with_scale(cells),
                marks.dots(points.x.T, INK, "Points, with their y"),
                *([labels] if name == "main" else []),
            ],
            layout(axis("x₁", (-4, 4), **edge), axis("x₂", (-4, 4), **edge), title, equal=True),
            [grips],
        )
        for name, (title, cells) in maps.items()
    ]
    return Scene(panels, _scores(s, result), ("main second", "notes notes"), (1, 1), (1, 0), summary=_summary(result))


def draw_own(s: Settings, result: OwnCurve) -> Scene:
    """A data set's curve, with the points that the others do not predict marked."""
    assert s.data
    fit, points = result.regression, result.regression.points
    rows = marks.scattered(points.y)
    mean, variance = result.posterior.leave_one_out()
    surprise = abs(result.posterior.y - mean) / np.sqrt(variance)
    odd = np.flatnonzero(surprise > max(3.5, np.sqrt(2 * np.log(100 * len(surprise)))))[:300]
    band, curve = _curve(s, fit, fit.curves[0])
    traces = [
        band,
        marks.cloud((points.x[rows], points.y[rows]), GREY, "Data", 6 if len(rows) < 200 else 3.5),
        curve | {"line": curve["line"] | {"width": 1.5}},
    ]
    if len(odd):
        traces.append(marks.dots((points.x[odd], points.y[odd]), VERMILION, "Outliers", 10, symbol="circle-open"))
    y = axis(as_label(s.data.labels[0]), reach(span(points.y, fit.curves[0].mean, pad=0.12), band["y"]))
    inside = (
        f"{s.data.name}: {percent(np.mean(surprise < marks.DEVIATIONS_95))} of the points lie in the 95% that the "
        "others predict for them."
    )
    notes = [*_scores(s, fit), sentence(inside)]
    return Scene(
        [Panel("main", traces, layout(axis(as_label(s.data.x_label), span(fit.x, pad=0.01)), y))],
        notes,
        ("main", "notes"),
        (1,),
        (1, 0),
        summary=_summary(fit),
    )
