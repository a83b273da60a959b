"""What the learning page says is true of its figure, and its gestures pick the iteration that they point at."""

import numpy as np
import pandas as pd
import pytest

from dashboard import explore
from tests.topics.reading import after_gesture, column, words

SHORT = "learning?system=level&sequences=1&length=20"


def test_only_learned_parameters_get_a_formula():
    link = f"{SHORT}&learn=transition.matrix&iterations=2"
    last, first = " ".join(explore(link).equations), " ".join(explore(link, iteration=0).equations)
    learned, held = last.split("Held")
    assert r"\Psi=\mathrm E[(w_t-\mu_p)" in learned and r"\Phi" not in learned
    assert held.count("=") == 7 and r"\mathrm" not in held
    assert first.count("First guess") == 1 and r"\Psi=\mathrm" not in first


@pytest.mark.parametrize(
    ("query", "warning"),
    [
        ("iterations=2", "Not converged at iteration 2, which is the limit."),
        ("iterations=9&stopped=3", "Stopped at iteration 3, of at most 9. Continue goes on."),
        ("fit=0", "Press Run EM to learn from it."),
    ],
)
def test_the_page_warns_when_em_has_not_finished(query, warning):
    assert explore(f"{SHORT}&{query}").warnings == [warning]


def test_the_page_says_where_em_converges():
    view = explore(f"{SHORT}&learn=measurement.cov")
    assert f"EM converges at iteration {len(column(view, 'log-likelihood')) - 1}." in words(view)
    assert view.warnings == []


def test_rows_off_the_equal_steps_are_counted():
    frame = pd.DataFrame({"t": [0, 1, 2, 3.4, 4, 5, 6, 7], "y": [1.0, 3, 2, 5, 4, 6, 5, 8]})
    assert "moved 1 of the rows" in words(explore("learning", data=frame, iterations=1))


def test_a_mean_far_from_zero_is_given_to_the_precision_of_the_noise():
    frame = pd.DataFrame({"t": range(6), "y": 5000.1234 + 0.002 * np.array([0, 1, -1, 1, -1, 1])})
    view = explore("learning", data=frame, learn=["initial.mean"], iterations=0)
    assert "5000.1234" in words(view) and "5000.1234" in view.equations[1]


def test_the_cursor_and_the_player_pick_the_iteration_that_they_show():
    view = explore(f"{SHORT}&iterations=9&iteration=7")
    (cursor,) = view.scene.panels[1].handles
    assert after_gesture(view, "drag", cursor.name, x=cursor.xy[0]).iteration == 7
    assert after_gesture(view, "seek", index=view.scene.player.frame).iteration == 7
