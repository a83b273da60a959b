"""A scene's panels in one Plotly figure."""

from itertools import combinations

import numpy as np
import pytest

from dashboard import explore
from dashboard.notebook.figure import as_figure
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout
from dashboard.plot.theme import BLUE, MAIN
from dashboard.spec.scene import Handles, Panel, Player, Scene

X = np.arange(4.0)


def panel(name, *traces, handles=(), **more):
    return Panel(name, list(traces), layout(axis("x", (0, 3)), axis("y", (0, 3)), **more), list(handles))


def test_panels_lie_on_the_grid_with_their_own_axes_under_one_legend():
    line = marks.line((X, X), MAIN, "<a>")
    panels = [
        panel("top", line),
        panel("left", marks.with_scale(marks.heatmap(X, X, np.eye(4), 0, 1)), title="Left"),
        panel("right", line, handles=[Handles("rule", (2.0, 0.0), "", BLUE, "x", rule=True)], equal=True),
    ]
    figure = as_figure(Scene(panels, grid=("top top notes", "left right notes"), columns=(1, 2, 5), rows=(1, 1)))
    xs, ys = ([each.domain for each in axes] for axes in (figure.select_xaxes(), figure.select_yaxes()))
    assert xs[0][0] < 0.1 and xs[0][1] > 0.9  # the notes take no room
    assert xs[1][1] < 1 / 3 < xs[2][0] and ys[1] != ys[0] and max(ys[1][1], ys[2][1]) < 0.5 < ys[0][0]
    assert [(trace.xaxis, trace.yaxis) for trace in figure.data] == [("x", "y"), ("x2", "y2"), ("x3", "y3")]
    assert (figure.layout.yaxis.scaleanchor, figure.layout.yaxis3.scaleanchor) == (None, "x3")
    assert [trace.name for trace in figure.data if trace.showlegend] == ["&lt;a&gt;"]
    assert figure.data[1].colorbar.x == xs[1][1]
    assert [(each.text, each.x, each.y) for each in figure.layout.annotations] == [("Left", xs[1][0], ys[1][1])]
    assert [(each.xref, each.x0, each.x1) for each in figure.layout.shapes] == [("x3", 2, 2)]


@pytest.mark.parametrize(
    ("frame", "forwards", "backwards", "filter", "smoother"),
    [
        (0, [0, 1, 2, 3], [0, 1, 2, 3], [], []),
        (2, [0, 1], [], [1], []),
        (4, [0, 1, 2, 3], [], [3], []),
        (5, [0, 1, 2, 3], [3], [], [3]),
        (7, [0, 1, 2, 3], [1, 2, 3], [], [1]),
    ],
)
def test_it_shows_the_players_step(frame, forwards, backwards, filter, smoother):
    lines = [marks.revealed(marks.line((X, X), MAIN), when) for when in ("forwards", "backwards", "filter", "smoother")]
    band = marks.revealed(marks.band(X, X, X + 1, BLUE), "forwards")
    figure = as_figure(Scene([panel("main", *lines, band)], player=Player(frame, 8, passes=("Forwards", "Backwards"))))
    shown = [list(trace.x) for trace in figure.data]
    assert shown == [forwards, backwards, filter, smoother, forwards + forwards[::-1]]


@pytest.mark.parametrize("link", ["beta", "gp?view=matrix", "messages", "tracking"])
def test_no_two_panels_of_a_page_overlap(link):
    figure = explore(link).figure
    areas = [(x.domain, y.domain) for x, y in zip(figure.select_xaxes(), figure.select_yaxes())]
    assert len(areas) > 1 and all(0 <= low < high <= 1 for area in areas for low, high in area)
    for one, other in combinations(areas, 2):
        assert any(a[1] < b[0] or b[1] < a[0] for a, b in zip(one, other))


def test_a_surface_a_pin_and_the_page_alone():
    surface = explore("covariance", view="surface").figure
    assert surface.data[0].scene == "scene" and surface.layout.scene.zaxis.title.text
    pinned = explore("covariance?pin=1&pin.rho=-0.5")
    assert "Pinned" in [trace.name for trace in pinned.figure.data]
    assert pinned.html().startswith("<!doctype html>") and "Pinned, in grey" in pinned.html()
