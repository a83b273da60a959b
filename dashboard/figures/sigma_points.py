"""Figures of the unscented transform."""

import numpy as np

from dashboard.figures import marks
from dashboard.figures.notes import fixed, number, percent, sentence, table, tex
from dashboard.figures.scene import Panel, Scene, axis, layout
from dashboard.figures.shaping import shape_handles
from dashboard.figures.theme import GREY, METHODS, PAPER, PRIOR, TRUTH, faint
from dashboard.scenarios.sigma_points import SAMPLES, Pushed, Settings

SHOWN = 300  # of the samples
AXES = {  # of the input, then of the output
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
    "sample": (f"{SAMPLES:,} samples", TRUTH),
    "taylor": ("Taylor (EKF)", METHODS["filter"]),
    "unscented": ("Unscented (UKF)", METHODS["ukf"]),
}


def draw(s: Settings, result: Pushed) -> Scene:
    """The Gaussian before the map, and the three answers after it."""
    style = {"size": (6 + 20 * np.sqrt(result.weights)).tolist(), "opacity": 0.9, "line": {"color": PAPER, "width": 1}}
    color, grey = METHODS["ukf"].color, faint(GREY, 0.55)
    before = [
        marks.cloud(result.draws[: SHOWN // 2].T, grey, size=3),
        marks.ellipse(result.source, PRIOR, "Input, 95%"),
        marks.dots(result.points.T, color, "Sigma points, sized by weight", **style),
    ]
    after = [marks.cloud(result.sample[:SHOWN].T, grey, size=3), marks.dots(result.images.T, color, **style)]
    rows = []
    for key, (name, line) in ESTIMATES.items():
        estimate, (miss, misshape, inside) = result.estimates[key], result.errors[key]
        after += [
            marks.ellipse(estimate, line, f"{name}, 95%"),
            marks.dots(estimate.mean, line.color, size=9, symbol="x"),
        ]
        rows.append(
            [name, fixed(miss, 3), percent(misshape), percent(inside)]
            if np.isfinite(miss)
            else [name, "diverged", "", ""]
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
    if lost := SAMPLES - len(result.sample):
        notes.append(
            sentence(f"{lost:,} samples lie at or behind the camera, and are left out.", warning=lost > SAMPLES / 100)
        )
    x, y, u, v = (axis(*each) for each in AXES[s.map])
    panels = [
        Panel(
            "source",
            before,
            layout(x, y, "Before the map", equal=True),
            [shape_handles(result.source, color=PRIOR.color)],
        ),
        Panel("main", after, layout(u, v, "After the map", equal=True)),
    ]
    summary = f"errors of the mean: Taylor {rows[1][1]}, unscented {rows[2][1]}"
    return Scene(panels, notes, ("source main", "source notes"), (3, 4.4), (1, 0), summary=summary)


def equations(s: Settings, result: Pushed) -> list[str]:
    """The points, and both approximations."""
    taylor, unscented = result.estimates["taylor"], result.estimates["unscented"]
    return [
        r"\hat w_0=\mu,\quad\hat w_{\pm j}=\mu\pm\sqrt{\tfrac{D}{1-a_0}}\,\Sigma^{1/2}e_j,"
        rf"\qquad a_0={tex(s.a0)},\quad a_{{\pm j}}=\tfrac{{1-a_0}}{{2D}}={tex(result.weights[1])}",
        rf"\text{{Unscented: }}m=\sum_j a_jf(\hat w_j)={tex(unscented.mean)},"
        rf"\qquad\sum_j a_j(f(\hat w_j)-m)(f(\hat w_j)-m)^\top={tex(unscented.cov)}",
        rf"\text{{Taylor: }}f(\mu)={tex(taylor.mean)},\qquad J\Sigma J^\top={tex(taylor.cov)}",
    ]
