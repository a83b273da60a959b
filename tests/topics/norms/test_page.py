"""The norms page, against the closed forms of the induced norms and a search by brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dashboard import explore
from tests.topics.reading import after_gesture, column, columns, drawn_points, words

A = np.array([[2.0, -0.5], [1.25, 0.25]])  # its row sums and column sums differ
ENTRIES = {"a11": A[0, 0], "a12": A[0, 1], "a21": A[1, 0], "a22": A[1, 1]}


@pytest.mark.parametrize(
    ("p", "q", "expected"),
    [
        (1, 1, 3.25),  # the largest column sum
        (np.inf, np.inf, 2.5),  # the largest row sum
        (2, 2, np.linalg.svd(A)[1][0]),  # the largest singular value
        (np.inf, 1, 2.0),  # the largest entry
        (1, np.inf, 4 - 0.5),  # at the corner (1, −1)
    ],
)
def test_the_induced_norm_has_its_closed_form(p, q, expected):
    assert column(explore("norms", p=p, q=q, **ENTRIES), "induced norm") == pytest.approx([expected])


@pytest.mark.parametrize(("p", "q"), [(3, 1.5), (0.7, 4)])
def test_the_norm_is_the_largest_ratio_and_is_attained(p, q):
    view = explore("norms", p=p, q=q, **ENTRIES)
    angles = np.linspace(0, np.pi, 20_001)
    x = np.array([np.cos(angles), np.sin(angles)])
    largest = (np.linalg.norm(A @ x, p, axis=0) / np.linalg.norm(x, q, axis=0)).max()
    best = column(view, "attained at")
    assert column(view, "induced norm") == pytest.approx([largest])
    assert [np.linalg.norm(best, q), np.linalg.norm(A @ best, p)] == pytest.approx([1, largest])


def test_the_table_and_the_figure_hold_the_unit_ball_and_its_image():
    view = explore("norms", p=1, q=3, radius=2.5, reveal=True, **ENTRIES)
    ball = columns(view, "x1", "x2")
    assert_allclose(np.linalg.norm(ball, 3, axis=1), 1)
    assert_allclose(columns(view, "Ax1", "Ax2"), [A @ x for x in ball], atol=1e-12)
    assert_allclose(abs(drawn_points(view, "1-ball of radius r")).sum(1), 2.5)
    assert_allclose(abs(drawn_points(view, "The smallest ball")).sum(1), column(view, "induced norm")[0])


def test_each_point_of_the_gallery_lies_on_its_own_ball():
    view = explore("norms?preset=gallery", p=1.3)
    for p, points in view.table.groupby("p"):
        assert_allclose(np.linalg.norm(points[["x1", "x2"]], p, axis=1), 1)
    assert view.table["p"].nunique() == 22
    assert_allclose(np.linalg.norm(drawn_points(view, "The slider's p"), 1.3, axis=1), 1)


def test_the_norm_is_hidden_until_it_is_revealed():
    hidden, revealed = (explore("norms?preset=columns", reveal=reveal, **ENTRIES) for reveal in (False, True))
    assert "3.25" not in words(hidden) + "".join(hidden.equations)
    assert "3.25" in words(revealed) and "3.25" in revealed.equations[-1]


@pytest.mark.parametrize(("radius", "feedback"), [(3, "0.25 too small"), (3.25, "right"), (4, "0.75 too large")])
def test_the_viewer_is_told_how_near_the_radius_is(radius, feedback):
    assert f"Your r is {feedback}." in words(explore("norms?preset=columns", radius=radius, reveal=True, **ENTRIES))


@pytest.mark.parametrize("p", [0.1, 0.2, 0.5, 2])
def test_the_radius_can_reach_the_norm_while_the_image_stays_large(p):
    norm = 6 * 2 ** (1 / p)  # of the image (6, 6) of a corner
    link = f"norms?p={p}&q=inf&a11=3&a12=3&a21=3&a22=3&reveal=1"
    view = explore(link)
    assert view.page.kinds["radius"].highest(view.settings) >= norm - 1e-9
    assert view.scene.panels[0].layout["xaxis"]["range"][1] < 12
    assert "Your r is right." in words(explore(link, radius=round(norm, 2)))


def test_a_dragged_column_keeps_its_direction_at_the_limit():
    view = explore("norms")
    first, second = (after_gesture(view, "drag", target, x=5, y=-2.5) for target in ("column1", "column2"))
    assert (first.a11, first.a21) == (second.a12, second.a22) == (3, -1.5)
