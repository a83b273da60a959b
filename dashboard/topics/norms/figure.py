"""Figures of norm balls."""

from typing import Any

import numpy as np

from core import unit_ball
from core.batch import Array
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.notes import fixed, formula, number, plain, sentence, tex
from dashboard.plot.theme import AMBER, GREEN, GUIDE, INK, MAIN, PINK, VERMILION, Style
from dashboard.spec.scene import Handles, Panel, Scene
from dashboard.topics.norms.compute import GALLERY, Induced, Settings

COLUMNS = (Style(GREEN), Style(PINK))
BEST = Style(INK, width=2.6)
FAR = 8  # a norm beyond this would shrink the image to a speck, so the whole ball gets a panel of its own


def _square(x: str, y: str, edge: float, title: str) -> dict[str, Any]:
    return layout(axis(x, (-edge, edge)), axis(y, (-edge, edge)), title, equal=True)


def draw_induced(s: Settings, result: Induced) -> Scene:
    """The unit q-ball, and its image inside or outside a p-ball."""
    matrix, p, q = result.matrix, plain(s.p), plain(s.q)
    before = [marks.line(result.ball.T, MAIN, f"Unit {q}-ball, and its image", fill=0.14)]
    image = matrix @ result.ball.T
    ball = unit_ball(s.p, 64 if result.norm <= FAR else 256).T  # a close-up shows only a few of its points
    after = [
        marks.line(image, MAIN, fill=0.14),
        marks.line(s.radius * ball, Style(VERMILION, "dash"), f"{p}-ball of radius r"),
    ]
    for unit, style, name in zip(np.eye(2), COLUMNS, ("First column", "Second column")):
        before.append(marks.arrow((0, 0), unit, style, name))
        after.append(marks.guide(np.outer(matrix @ unit, (0, 1)), style))
    notes = [
        formula("A =", matrix),
        sentence("The norm is the least r for which the dashed ball holds the whole image."),
    ]
    if s.reveal:
        before.append(marks.arrow((0, 0), result.vector, BEST, "The x that is stretched most"))
        after.append(marks.line(result.norm * ball, Style(AMBER), "The smallest ball that fits"))
        after.append(marks.arrow((0, 0), matrix @ result.vector, BEST))
        verdict = (
            "Your r is right."
            if abs(s.radius - result.norm) <= 0.01
            else f"Your r is {fixed(abs(s.radius - result.norm))} too {'large' if s.radius > result.norm else 'small'}."
        )
        notes += [formula(f"‖A‖_{{{q}→{p}}} = {number(result.norm, 4)} at x =", result.vector), sentence(verdict)]

    handles = [
        Handles(f"column{j + 1}", matrix[:, j], "Drag the column", style.color) for j, style in enumerate(COLUMNS)
    ]
    radius = Handles("radius", (s.radius, 0), "Drag the radius", VERMILION, "x")
    largest = max(s.radius, result.norm) if s.reveal else s.radius
    source = Panel("source", before, _square("x₁", "x₂", 1.3, "Before A"))
    summary = f"p = {p}, q = {q}, r = {plain(s.radius)}"
    if result.norm <= FAR:
        _, edge = reach((-4, 4), abs(image), 1.05 * largest)
        main = Panel("main", after, _square("(Ax)₁", "(Ax)₂", edge, "After A"), [*handles, radius])
        return Scene([main, source], notes, ("source main", "notes main"), (3, 5), (3, 2), summary=summary)

    _, edge = reach((-4, 4), abs(image))
    main = Panel("main", after, _square("(Ax)₁", "(Ax)₂", edge, "After A, close to the image"), handles)
    _, edge = reach((-FAR, FAR), 1.05 * largest, result.norm)
    whole = Panel("whole", after, _square("(Ax)₁", "(Ax)₂", edge, "The whole ball"), [radius])
    grid = ("source whole main", "notes notes main")
    return Scene([main, source, whole], notes, grid, (2, 2, 4), (3, 2), summary=summary)


def draw_gallery(s: Settings, balls: Array) -> Scene:
    """All the balls in rows, and the slider's at full size."""
    centres = np.array([(2.5 * (i % 7), -3.1 * (i // 7)) for i in range(len(GALLERY))])
    placed, concave = balls[:-1] + centres[:, None], np.array(GALLERY) < 1
    rows = [
        marks.guide(marks.joined(placed[~concave]), MAIN._replace(width=1.6), "A norm: the ball is convex", fill=0.14),
        marks.guide(marks.joined(placed[concave]), Style(AMBER, width=1.6), "Below 1, a quasi-norm", fill=0.2),
        marks.words((centres[:, 0], centres[:, 1] + 1.05), [f"p = {plain(p)}" for p in GALLERY], at="top center"),
    ]
    large = [marks.guide(unit_ball(2).T, GUIDE), marks.line(balls[-1].T, Style(VERMILION), "The slider's p", fill=0.14)]
    panels = [
        Panel(
            "main", large, layout(axis("x₁", (-1.15, 1.15)), axis("x₂", (-1.15, 1.15)), f"p = {plain(s.p)}", equal=True)
        ),
        Panel(
            "all", rows, layout(axis("", (-1.2, 16.2), visible=False), axis("", (-7.4, 2), visible=False), equal=True)
        ),
    ]
    return Scene(panels, grid=("all main",), columns=(5, 3), summary=f"p = {plain(s.p)}")


def equations(s: Settings, result: Induced | Array) -> list[str]:
    """The p-norm, and the induced norm."""
    lines = [rf"\|x\|_p=\left(|x_1|^p+|x_2|^p\right)^{{1/p}},\qquad\|x\|_\infty=\max(|x_1|,|x_2|),\qquad p={tex(s.p)}"]
    if isinstance(result, Induced):
        value = tex(result.norm) if s.reveal else "?"
        lines.append(
            rf"\|A\|_{{q\to p}}=\max_{{x\ne0}}\frac{{\|Ax\|_p}}{{\|x\|_q}}={value},\qquad A={tex(result.matrix)},"
            rf"\quad q={tex(s.q)}"
        )
    return lines
