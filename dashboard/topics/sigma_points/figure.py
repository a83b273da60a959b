"""Figures of the unscented transform."""

from typing import Any

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.notes import fixed, number, percent, plain, sentence, table, tex
from dashboard.plot.shaping import shape_handles
from dashboard.plot.theme import GREY, METHODS, PAPER, PRIOR, TRUTH, faint
from dashboard.spec.scene import Panel, Scene, Trace
from dashboard.topics.sigma_points.compute import NEAREST, SAMPLES, Pushed, Settings

SHOWN = 300  # of the samples
EXACT = 1e-9  # an error below this is the rounding of the quadrature, or of the Jacobian's differences
AXES = {  # of the input, then of the output, with their ranges until a result leaves them
    "polar": (("range", (0, 3.4)), ("bearing (radians)", (-0.6, 3.7)), ("x", (-3, 3)), ("y", (-0.6, 3))),
    "perspective": (
        ("sideways u", (-2, 3)),
        ("depth w", (-1, 3.4)),
        ("place u/(1+w)", (-0.3, 1.7)),
        ("size 1/(1+w)", (0, 1.3)),
    ),
    "bend": (("x", (-3.5, 3.5)), ("y", (-2.5, 2.5)), ("x", (-4, 4)), ("y + x²/2", (-2, 4.5))),
}
ESTIMATES = {
    "exact": ("Exact mean and Σ", TRUTH),
    "taylor": ("Taylor (EKF)", METHODS["filter"]),
    "unscented": ("Unscented (UKF)", METHODS["ukf"]),
}


def _axes(usual: tuple[tuple[str, tuple[float, float]], ...], results: list[Trace]) -> list[dict[str, Any]]:
    """Two axes that take in the results."""
    return [axis(title, reach(ends, *(trace[side] for trace in results))) for (title, ends), side in zip(usual, "xy")]


def draw(s: Settings, result: Pushed) -> Scene:
    """The Gaussian before the map, and the three answers after it."""
    style = {"size": (6 + 20 * np.sqrt(result.weights)).tolist(), "opacity": 0.9, "line": {"color": PAPER, "width": 1}}
    color, grey = METHODS["ukf"].color, faint(GREY, 0.55)
    before = [
        marks.ellipse(result.source, PRIOR, "Input, 95%"),
        marks.dots(result.points.T, color, "Sigma points, sized by weight", **style),
    ]
    after = [marks.dots(result.images.T, color, **style)]
    rows = []
    for key, (name, line) in ESTIMATES.items():
        estimate, (miss, misshape, inside) = result.estimates[key], result.errors[key]
        after += [
            marks.ellipse(estimate, line, f"{name}, 95%"),
            marks.dots(estimate.mean, line.color, size=9, symbol="x"),
        ]
        miss, misshape = (0 if error < EXACT else error for error in (miss, misshape))
        rows.append(
            [name, fixed(miss, 3), percent(misshape), percent(inside)]
            if np.isfinite(miss)
            else [name, "undefined", "", ""]
        )

    apart = result.points - result.source.mean
    mismatch = max(abs(result.weights @ apart).max(), abs((result.weights * apart.T) @ apart - result.source.cov).max())
    notes = [
        table(
            ("", "Error of the mean (×)", "Error of Σ", "Samples in its 95%"),
            rows,
            [line.color for _, line in ESTIMATES.values()],
        ),
        sentence(
            "Check: the five weighted points give back the input's μ and Σ, "
            f"to within {number(max(mismatch, 1e-16), 1)}."
        ),
    ]
    lost, unseen = SAMPLES - len(result.sample), bool(np.isnan(result.images).any())
    if lost or unseen:
        text = (
            f"The camera sees only w > {plain(NEAREST - 1)}. The exact moments leave out the rest, "
            f"where {lost:,} of {SAMPLES:,} samples lie{', and a sigma point too' if unseen else ''}."
        )
        notes.append(sentence(text, warning=unseen or lost > SAMPLES / 100))
    handles = shape_handles(result.source, color=PRIOR.color)
    (x, y), (u, v) = _axes(AXES[s.map][:2], [*before, dict(zip("xy", handles.xy))]), _axes(AXES[s.map][2:], after)
    panels = [
        Panel(
            "source",
            [marks.cloud(result.draws[: SHOWN // 2].T, grey, size=3), *before],
            layout(x, y, "Before the map", equal=True),
            [handles],
        ),
        Panel(
            "main",
            [marks.cloud(result.sample[:SHOWN].T, grey, "Samples", 3), *after],
            layout(u, v, "After the map", equal=True),
        ),
    ]
    summary = f"errors of the mean: Taylor {rows[1][1]}, unscented {rows[2][1]}"
    return Scene(panels, notes, ("source main", "source notes"), (3, 4.4), (1, 0), summary=summary)


def equations(s: Settings, result: Pushed) -> list[str]:
    """The points, and both approximations."""
    exact, taylor, unscented = (result.estimates[key] for key in ESTIMATES)
    return [
        r"\hat w_0=\mu,\quad\hat w_{\pm j}=\mu\pm\sqrt{\tfrac{D}{1-a_0}}\,\Sigma^{1/2}e_j,"
        rf"\qquad a_0={tex(s.a0)},\quad a_{{\pm j}}=\tfrac{{1-a_0}}{{2D}}={tex(result.weights[1])}",
        rf"\text{{Unscented: }}m=\sum_j a_jf(\hat w_j)={tex(unscented.mean)},"
        rf"\qquad\sum_j a_j(f(\hat w_j)-m)(f(\hat w_j)-m)^\top={tex(unscented.cov)}",
        rf"\text{{Taylor: }}f(\mu)={tex(taylor.mean)},\qquad J\Sigma J^\top={tex(taylor.cov)}",
        rf"\text{{Exact, by quadrature: }}\mathrm E[f(w)]={tex(exact.mean)},"
        rf"\qquad\mathrm{{Cov}}(f(w))={tex(exact.cov)}",
    ]
