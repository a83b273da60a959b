"""The messages page, against Gaussian regression on the whole series at once, and a search of every path."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dashboard import explore
from dashboard.runtime.viewer import Viewer
from tests.topics.reading import after_gesture, as_numbers, column, drawn_points, table_rows

PROCESS, NOISE = 0.4, 0.8  # a variance, and a standard deviation
MODEL = {"process": PROCESS, "noise": NOISE}


def prior_cov(steps, state="position"):
    """Of the positions: a random walk or its integral, from a start whose entries have variance 4."""
    s, t = np.meshgrid(np.arange(steps), np.arange(steps))
    early, late = np.minimum(s, t), np.maximum(s, t)
    if state == "position":
        return 4 + PROCESS * early
    return 4 + 4 * s * t + PROCESS * early**2 * (3 * late - early) / 6


def posterior(xs, seen, state="position"):
    """The mean (T,) and covariance (T, T) of the positions, given the measurements at the steps `seen`."""
    prior = prior_cov(len(xs), state)
    gain = prior[:, seen] @ np.linalg.inv(prior[np.ix_(seen, seen)] + NOISE**2 * np.eye(len(seen)))
    return gain @ xs[seen], prior - gain @ prior[seen]


@pytest.mark.parametrize("state", ["position", "velocity"])
def test_the_product_the_smoother_and_the_map_path_are_the_posterior(state):
    view = explore("messages?preset=precision", state=state, steps=9, **MODEL)
    mean, cov = posterior(column(view, "x"), np.arange(9), state)
    for name in ("product mean", "smoother mean", "MAP path"):
        assert_allclose(column(view, name), mean)
    for name in ("product variance", "smoother variance"):
        assert_allclose(column(view, name), cov.diagonal())
    drawn_cov, size = view.scene.panels[1].traces[0]["z"], 2 if state == "velocity" else 1
    assert_allclose(drawn_cov[::size, ::size], cov, atol=1e-10)


def test_each_message_holds_its_own_measurements():
    view = explore("messages", step=4, steps=9, **MODEL)
    xs, now = column(view, "x"), 3

    def canonical(seen):
        mean, cov = posterior(xs, seen)
        return np.array([mean[now], 1]) / cov[now, now]

    expected = {
        "forward": canonical(np.arange(now)),
        "measurement": np.array([xs[now], 1]) / NOISE**2,
        "backward": canonical(np.arange(9)) - canonical(np.arange(now + 1)),
    }
    for name, (information, precision) in expected.items():
        assert column(view, f"{name} information")[now] == pytest.approx(information)
        assert column(view, f"{name} precision")[now] == pytest.approx(precision)
        shown = as_numbers(table_rows(view)[name.title()])
        assert shown == pytest.approx([information / precision, precision], abs=5e-4)
        x, density = drawn_points(view, f"{name.title()} message").T
        assert x[density.argmax()] == pytest.approx(information / precision)


def test_the_graph_colours_each_factor_by_the_message_that_carries_it():
    forward, measurement, backward = explore("messages", step=2, steps=3).scene.panels[0].traces[1:4]
    assert [list(each["x"]) for each in (forward, measurement, backward)] == [[0.5, 1, 1.5], [2], [2.5, 3]]


def test_the_last_state_gets_a_flat_backward_message():
    assert table_rows(explore("messages", step=16))["Backward"] == ["any", "0.000"]


def test_the_assumed_noise_levels_leave_the_data_alone():
    assert_allclose(column(explore("messages", process=5, noise=0.2), "x"), column(explore("messages"), "x"))


def test_viterbi_finds_the_best_of_all_paths_on_the_grid():
    view = explore("messages?preset=viterbi", grid=4, steps=5, **MODEL)
    xs = column(view, "x")
    grid = np.linspace(min(0, *xs), max(0, *xs), 4)
    paths = np.array(list(itertools.product(grid, repeat=5)))
    costs = (paths @ np.linalg.inv(prior_cov(5)) * paths).sum(1) + ((paths - xs) ** 2).sum(1) / NOISE**2
    best = paths[costs.argmin()]
    assert_allclose(column(view, "Viterbi path"), best)
    errors = dict(zip(column(view, "K"), column(view, "largest error")))
    assert errors[4] == pytest.approx(abs(best - posterior(xs, np.arange(5))[0]).max())
    assert errors[128] < np.ptp(grid) / 127


def test_the_time_never_exceeds_the_length():
    linked = explore("messages?v=1&step=16&steps=5&end=1")
    assert (linked.settings.step, linked.warnings) == (5, [])
    assert [after_gesture(linked, "drag", "time", x=x).step for x in (2.2, 9)] == [2, 5]
    viewer, page = Viewer(), linked.page
    viewer.set(page, "step", 16)
    viewer.set(page, "steps", 5)
    assert viewer.state(page).settings.step == page.kinds["step"].highest(linked.settings) == 5


def test_only_the_precision_view_offers_a_velocity():
    with pytest.raises(ValueError, match="does not suit"):
        explore("messages", state="velocity")
