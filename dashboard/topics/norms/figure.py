"""The figures of the norms page.

Each `draw_…` takes the settings and a result, and returns a scene: panels and notes, placed on a grid by name.
A mark takes its points as x and then y, so points (N, 2) go in transposed. A mark with a name enters the legend.
"""

from typing import Any

import numpy as np

from core import unit_ball
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.notes import fixed, formula, number, plain, sentence
from dashboard.plot.theme import AMBER, GREEN, GUIDE, INK, MAIN, PINK, VERMILION, Style
from dashboard.spec.scene import Handles, Note, Panel, Scene, Trace
from dashboard.topics.norms.compute import Gallery, InducedNorm
from dashboard.topics.norms.settings import Settings

FIRST_COLUMN, SECOND_COLUMN = Style(GREEN), Style(PINK)
GUESS, SMALLEST_BALL, MAXIMIZER = Style(VERMILION, "dash"), Style(AMBER), Style(INK, width=2.6)
ORIGIN = (0, 0)
LARGE_NORM = 8  # a larger ball would shrink the image to a dot, so it gets a panel of its own
BALLS_PER_ROW = 7  # in the gallery


def draw_induced_norm(settings: Settings, result: InducedNorm) -> Scene:
    """The scene of the unit q-ball before A, and of its image after A, with a p-ball to fit round it."""
    before = Panel("source", _marks_before(settings, result), _square_axes("x", 1.3, "Before A"))
    after = _marks_after(settings, result)
    notes = _notes(settings, result)
    summary = f"p = {plain(settings.p)}, q = {plain(settings.q)}, r = {plain(settings.radius)}"

    # A drag comes back to `page.on_gesture` under the name of its handle.
    column_handles = [
        Handles("column1", result.matrix[:, 0], "Drag the column", FIRST_COLUMN.color),
        Handles("column2", result.matrix[:, 1], "Drag the column", SECOND_COLUMN.color),
    ]
    radius_handle = Handles("radius", (settings.radius, 0), "Drag the radius", GUESS.color, along="x")
    largest_radius = max(settings.radius, result.norm) if settings.reveal else settings.radius

    if result.norm <= LARGE_NORM:
        _, edge = reach((-4, 4), abs(result.image), 1.05 * largest_radius)
        main = Panel("main", after, _square_axes("(Ax)", edge, "After A"), [*column_handles, radius_handle])
        grid = ("source main", "notes main")
        return Scene([main, before], notes, grid, columns=(3, 5), rows=(3, 2), summary=summary)

    _, edge = reach((-4, 4), abs(result.image))
    close_up = Panel("main", after, _square_axes("(Ax)", edge, "After A, close to the image"), column_handles)
    _, edge = reach((-LARGE_NORM, LARGE_NORM), 1.05 * largest_radius, result.norm)
    whole = Panel("whole", after, _square_axes("(Ax)", edge, "The whole ball"), [radius_handle])
    grid = ("source whole main", "notes notes main")
    return Scene([close_up, before, whole], notes, grid, columns=(2, 2, 4), rows=(3, 2), summary=summary)


def _marks_before(settings: Settings, result: InducedNorm) -> list[Trace]:
    """The unit q-ball, and the unit vectors that A sends to its columns."""
    traces = [
        marks.line(result.ball.T, MAIN, f"Unit {plain(settings.q)}-ball, and its image", fill=0.14),
        marks.arrow(ORIGIN, (1, 0), FIRST_COLUMN, "First column"),
        marks.arrow(ORIGIN, (0, 1), SECOND_COLUMN, "Second column"),
    ]
    if settings.reveal:
        traces.append(marks.arrow(ORIGIN, result.maximizer, MAXIMIZER, "The x that is stretched most"))
    return traces


def _marks_after(settings: Settings, result: InducedNorm) -> list[Trace]:
    """The image of the unit ball, the columns of A, and the p-ball of the viewer's radius."""
    per_quadrant = 64 if result.norm <= LARGE_NORM else 256  # a close-up shows only a few of the points
    p_ball = unit_ball(settings.p, per_quadrant)
    traces = [
        marks.line(result.image.T, MAIN, fill=0.14),
        marks.line(settings.radius * p_ball.T, GUESS, f"{plain(settings.p)}-ball of radius r"),
        marks.guide(np.column_stack([ORIGIN, result.matrix[:, 0]]), FIRST_COLUMN),
        marks.guide(np.column_stack([ORIGIN, result.matrix[:, 1]]), SECOND_COLUMN),
    ]
    if settings.reveal:
        traces.append(marks.line(result.norm * p_ball.T, SMALLEST_BALL, "The smallest ball that fits"))
        traces.append(marks.arrow(ORIGIN, result.matrix @ result.maximizer, MAXIMIZER))
    return traces


def _notes(settings: Settings, result: InducedNorm) -> list[Note]:
    """The matrix and the task; once revealed, the norm and how near the viewer came."""
    notes = [
        formula("A =", result.matrix),
        sentence("The norm is the least r for which the dashed ball holds the whole image."),
    ]
    if settings.reveal:
        symbol = f"‖A‖_{{{plain(settings.q)}→{plain(settings.p)}}}"
        notes.append(formula(f"{symbol} = {number(result.norm, 4)} at x =", result.maximizer))
        notes.append(sentence(_feedback(settings.radius, result.norm)))
    return notes


def _feedback(radius: float, norm: float) -> str:
    error = abs(radius - norm)
    if error <= 0.01:  # one step of the slider
        return "Your r is right."
    if radius > norm:
        return f"Your r is {fixed(error)} too large."
    return f"Your r is {fixed(error)} too small."


def _square_axes(vector: str, edge: float, title: str) -> dict[str, Any]:
    """A layout for the two coordinates of `vector`, each from −edge to edge."""
    return layout(axis(f"{vector}₁", (-edge, edge)), axis(f"{vector}₂", (-edge, edge)), title, equal=True)


def draw_gallery(settings: Settings, result: Gallery) -> Scene:
    """The scene of all the gallery's balls in rows, and of the slider's at full size over the unit circle."""
    title = f"p = {plain(settings.p)}"
    traces = [
        marks.guide(unit_ball(2).T, GUIDE),
        marks.line(result.balls[-1].T, Style(VERMILION), "The slider's p", fill=0.14),
    ]
    panels = [Panel("main", traces, _square_axes("x", 1.15, title)), _rows_of_balls(result)]
    return Scene(panels, grid=("all main",), columns=(5, 3), summary=title)


def _rows_of_balls(result: Gallery) -> Panel:
    """Every ball but the slider's, side by side on one pair of hidden axes."""
    orders, balls = result.orders[:-1], result.balls[:-1]
    row, column = np.divmod(np.arange(len(orders)), BALLS_PER_ROW)
    centres = np.column_stack([2.5 * column, -3.1 * row])
    placed = balls + centres[:, None, :]
    norms, quasi_norms = placed[orders >= 1], placed[orders < 1]
    traces = [
        marks.guide(marks.joined(norms), Style(MAIN.color, width=1.6), "A norm: the ball is convex", fill=0.14),
        marks.guide(marks.joined(quasi_norms), Style(AMBER, width=1.6), "Below 1, a quasi-norm", fill=0.2),
        marks.words((centres[:, 0], centres[:, 1] + 1.05), [f"p = {plain(p)}" for p in orders], at="top center"),
    ]
    x_axis, y_axis = axis("", (-1.2, 16.2), visible=False), axis("", (-7.4, 2), visible=False)
    return Panel("all", traces, layout(x_axis, y_axis, equal=True))
