"""Figures of Gaussian-process regression."""

from dataclasses import fields

import numpy as np

from core import gp, probability_within
from core.gp.kernels import Combination, Product, Role
from dashboard.figures import marks
from dashboard.figures.notes import fixed, formula, number, percent, sentence, table, tex
from dashboard.figures.scene import Handles, Note, Panel, Player, Scene, Trace, axis, layout, span
from dashboard.figures.theme import (
    AMBER,
    BLUE,
    DIVERGING,
    GREEN,
    GREY,
    INK,
    MAIN,
    PINK,
    VERMILION,
    VIOLET,
    Style,
    faint,
)
from dashboard.scenarios.gp import KERNELS, Curve, Probed, Regression, Settings, chosen
from dashboard.scenarios.own_curve import OwnCurve
from dashboard.scenarios.points import Points
from dashboard.text import as_label

SAMPLE = Style(faint(PINK, 0.85), width=1.1)
SYMBOLS = {"beta": "β", "length": "ℓ", "alpha": "α", "period": "period", "variance": "amplitude"}
FORMULAS = {
    gp.Bell: r"\exp(-r^2/\beta)",
    gp.Laplacian: r"\exp(-r/\ell)",
    gp.Matern32: r"(1+\sqrt3\,r/\ell)\exp(-\sqrt3\,r/\ell)",
    gp.Matern52: r"(1+\sqrt5\,r/\ell+5r^2/3\ell^2)\exp(-\sqrt5\,r/\ell)",
    gp.RationalQuadratic: r"(1+r^2/2\alpha\ell^2)^{-\alpha}",
    gp.Periodic: r"\exp(-2\sin^2(\pi r/\text{period})/\ell^2)",
    gp.Linear: r"x^\top x'",
}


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


def _panel(s: Settings, result: Regression, curve: Curve, name: str = "main", title: str = "") -> Panel:
    points, known = result.points, result.known
    traces = [*_curve(s, result, curve), marks.dots((points.x[:known], points.y[:known]), INK, "Points", 8)]
    if known < len(points.y):
        traces.append(marks.dots((points.x[known:], points.y[known:]), GREY, "Not yet seen", 9, symbol="circle-open"))
    reach = 3.2 * points.scale * np.sqrt(max(each.kernel([0.0, 4.0]).max() for each in result.curves))
    y = axis("y", span(points.y, points.centre - reach, points.centre + reach, pad=0.05))
    return Panel(name, traces, layout(axis("x", result.x[[0, -1]]), y, title), [point_handles(points, known)])


def _scores(s: Settings, result: Regression) -> list[Note]:
    scale = result.points.scale
    rows = [
        [
            f"{KERNELS[key].label.split(' =')[0]}: {described(curve.kernel, scale)}",
            number(curve.noise * scale**2),
            fixed(curve.log_likelihood, 3),
            *map(number, curve.left_out),
        ]
        for key, curve in zip(chosen(s), result.curves)
    ]
    units = ", in the units of y" * (scale != 1)
    return [
        table(
            (
                f"{'Fitted kernel' if s.fit else 'Kernel'}{units}",
                "R",
                "Log marginal likelihood",
                "Leave-one-out RMSE",
                "Leave-one-out log density",
            ),
            rows,
        )
    ]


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
    names = ("main", "second", "third")[: len(result.curves)]
    panels = [
        _panel(s, result, curve, name, KERNELS[key].label * (len(names) > 1))
        for name, key, curve in zip(names, chosen(s), result.curves)
    ]
    grid = (" ".join(names), " ".join(["notes"] * len(names)))
    return Scene(panels, _scores(s, result), grid, (1,) * len(names), (1, 0), _player(result), _summary(result))


def draw_probes(s: Settings, result: Probed) -> Scene:
    """The curve with two probes, the covariance matrix, and the probes' joint distribution."""
    fit, pair, probes = result.regression, result.pair, (s.probe1, s.probe2)
    main = _panel(s, fit, fit.curves[0])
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
    joint = [marks.ellipse(pair, Style(VIOLET), "The two probes, 95%", fill=0.15)] + [
        marks.dots(met.T, PINK, size=8)
    ] * (not s.moving)
    reach = 3.2 * np.sqrt(max(limit, pair.variance.max()))
    sides = [
        axis(f"f({fixed(x)})", span(mean - reach, mean + reach, pad=0), title_color=color)
        for x, mean, color in zip(probes, pair.mean, (AMBER, GREEN))
    ]
    for side in sides:
        side["title"]["font"] = {"color": side.pop("title_color")}
    correlation = pair.cov[0, 1] / pair.deviation.prod() if pair.deviation.all() else np.nan
    notes = [formula("Σ =", pair.cov), formula(f"Correlation {number(correlation)}")]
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
    limit, shade = max(abs(points.y).max(), 1e-9), [[0, faint(VIOLET, 0)], [1, faint(VIOLET, 0.9)]]
    maps = {
        "main": ("Mean", marks.heatmap(side, side, curve.mean.reshape(len(side), -1), -limit, limit, DIVERGING)),
        "second": (
            f"Standard deviation of {s.band}",
            marks.heatmap(side, side, deviation.reshape(len(side), -1), 0, deviation.max(), shade),
        ),
    }
    grips = Handles("plane", points.x.T, "Drag; click twice to remove", INK, editable=True)
    labels = marks.words(
        (points.x[:30, 0], points.x[:30, 1] + 0.2), [fixed(y, 1) for y in points.y[:30]], at="top center"
    )
    edge = {"constrain": "domain", "showgrid": False, "zeroline": False}
    panels = [
        Panel(
            name,
            [
                marks.with_scale(cells),
                marks.dots(points.x.T, INK, "Points, with their y"),
                *[labels] * (name == "main"),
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
    traces += [marks.dots((points.x[odd], points.y[odd]), VERMILION, "Outliers", 10, symbol="circle-open")] * bool(
        len(odd)
    )
    y = axis(as_label(s.data.labels[0]), span(points.y, fit.curves[0].mean, pad=0.12))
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


def _written(kernel: gp.Kernel) -> str:
    if isinstance(kernel, Combination):
        return _written(kernel.left) + (r"\times " if isinstance(kernel, Product) else "+") + _written(kernel.right)
    values = {item.name: tex(getattr(kernel, item.name)) for item in fields(kernel)}
    text = values.pop("variance") + r"\," + FORMULAS.get(type(kernel), rf"\mathrm{{{type(kernel).__name__}}}(r)")
    return text + (
        r"\big|_{" + r",\ ".join(rf"\text{{{SYMBOLS.get(name, name)}}}={value}" for name, value in values.items()) + "}"
    ) * bool(values)


def equations(s: Settings, result: Regression | Probed | OwnCurve) -> list[str]:
    """The kernels, the prediction and the marginal likelihood."""
    fit = result if isinstance(result, Regression) else result.regression
    scaled = [rf"\text{{The GP sees }}(y-{tex(fit.points.centre)})/{tex(fit.points.scale)}."] * (
        fit.points[2:] != (0, 1)
    )
    return [
        *scaled,
        *(rf"K(x,x')={_written(curve.kernel)},\qquad R={tex(curve.noise)}" for curve in fit.curves),
        r"\mathrm E[f(x)]=k^\top(\Sigma+RI)^{-1}y,\qquad\mathrm{Var}[f(x)]=K(x,x)-k^\top(\Sigma+RI)^{-1}k,"
        r"\qquad\mathrm{Var}[y]=\mathrm{Var}[f]+R",
        r"\log p(y)=-\tfrac12y^\top(\Sigma+RI)^{-1}y-\tfrac12\log|2\pi(\Sigma+RI)|"
        rf"={tex(fit.curves[0].log_likelihood)}",
    ]
