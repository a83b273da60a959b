"""The figure of a GP beside its Kalman smoother."""

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, reach, span
from dashboard.plot.estimates import over_time
from dashboard.plot.notes import fixed, number, sentence, table, tex
from dashboard.plot.theme import AMBER, INK, METHODS, Style, faint
from dashboard.spec.scene import Panel, Scene
from dashboard.topics.gp.figure import point_handles
from dashboard.topics.gp.points import Points
from dashboard.topics.gp_kalman.compute import Bridge, Settings

DENSE, KALMAN = Style(AMBER, width=7), METHODS["smoother"]._replace(width=2.2)
FILTER = METHODS["filter"]._replace(width=1.6)


def draw(s: Settings, result: Bridge) -> Scene:
    """The smoother's lines on the GP's band, their difference, and the cost of each."""
    x, dense, smoothed, points = result.x, result.dense, result.smoothed, Points(*np.transpose(s.points))
    wide, half = (marks.DEVIATIONS_95 * np.sqrt(each.variance) for each in (dense, smoothed))
    traces = [
        marks.band(x, dense.mean - wide, dense.mean + wide, AMBER, opacity=0.2),
        marks.guide((x, dense.mean), DENSE._replace(color=faint(AMBER, 0.6)), "Dense GP, 95% of f"),
        *(over_time(x, result.filtered, FILTER, "Kalman filter, 95%", 0.1) if s.filter else ()),
        marks.line((x, smoothed.mean), KALMAN, "Kalman smoother, with its 95% dashed"),
        marks.guide(
            ([*x, np.nan, *x], [*smoothed.mean - half, np.nan, *smoothed.mean + half]), Style(KALMAN.color, "dash", 1.2)
        ),
        marks.dots((points.x, points.y), INK, "Points", 8),
    ]
    counts, slow, quick = np.log10(np.reshape(result.timings, (-1, 3))).T
    costs = [
        marks.guide((counts, seconds), style) | {"mode": "lines+markers"}
        for seconds, style in ((slow, Style(AMBER)), (quick, KALMAN))
    ]
    y = reach(span(points.y, -2.2, 2.2), *(trace["y"] for trace in traces))
    seconds = log_axis("seconds", *reach((-4, 0.3), slow, quick))
    title = "Time to condition and predict" if s.timed else "Press Measure the time"
    panels = [
        Panel("main", traces, layout(axis("x", x[[0, -1]]), axis("y", y)), [point_handles(points)]),
        Panel("time", costs, layout(log_axis("points N", 1.3, 4.9), seconds, title)),
    ]
    misses = [number(abs(a - b).max(), 1) for a, b in zip(dense, smoothed)]
    notes = [
        table(
            ("", "Log-likelihood"),
            zip(("Dense GP", "Kalman filter"), (fixed(each, 10) for each in result.log_likelihoods)),
            (AMBER, KALMAN.color),
        ),
        sentence(f"Largest difference: {misses[0]} in the mean, and {misses[1]} in the variance. That is rounding."),
        sentence(
            "The state is "
            f"{('f alone', 'f and its slope', 'f, its slope and its curvature')[result.model.start.size - 1]}. "
            "Given the state, past and future are independent."
        ),
    ]
    return Scene(
        panels,
        notes,
        ("main notes", "main time"),
        (5, 2.8),
        (0, 1),
        summary=f"log-likelihood {fixed(result.log_likelihoods[0])}",
    )


def equations(s: Settings, result: Bridge) -> list[str]:
    """The state-space model of the kernel."""
    start, step, sensor = result.model.linear_parts("the equations")
    return [
        rf"\left(\tfrac d{{dx}}+\lambda\right)^Df=\text{{white noise}},\qquad D={start.size},"
        rf"\quad\lambda=\sqrt{{2D-1}}/\ell={tex(np.sqrt(2 * start.size - 1) / s.length)},"
        r"\qquad w=(f,\ f'/\lambda,\ \ldots)",
        rf"\text{{For a step of 1: }}\Psi={tex(step.matrix[0])},\quad\Sigma_p=\Sigma_0-\Psi\Sigma_0\Psi^\top"
        rf"={tex(step.cov[0])},\quad\Sigma_0={tex(start.cov)},\quad\Phi={tex(sensor.matrix)},\quad\Sigma_m=R",
        rf"\log\mathcal N(y;0,\Sigma+RI)=\sum_i\log p(y_i\mid y_{{1\ldots i-1}})={tex(result.log_likelihoods[1])}",
    ]
