from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import Gaussian, kalman_filter, messages
from tests.core.oracle import blocks, dense_posterior, random_problem, unit_model


@pytest.mark.parametrize("steps", [2, 7])
@pytest.mark.parametrize("seed", range(6))
def test_messages_and_joint_match_the_dense_posterior(seed, steps):
    model, xs = random_problem(seed, steps)
    mean, cov, _ = dense_posterior(model, xs)
    graph = messages.chain(model, xs)
    passed, joint = messages.sum_product(graph), messages.joint(graph)
    assert_allclose(passed.smoothed().mean, mean, atol=1e-8)
    assert_allclose(passed.smoothed().cov, blocks(cov), atol=1e-8)
    assert_allclose(passed.filtered().mean, kalman_filter(model, xs).filtered.mean, atol=1e-8)
    assert_allclose(joint.mode(), mean, atol=1e-8)
    assert_allclose(np.linalg.inv(joint.precision()), cov.reshape(mean.size, -1), atol=1e-8)


def test_viterbi_beats_every_other_path_and_approaches_the_mode():
    xs, grid = np.array([0.4, 2.0, np.nan, -1.0]), np.linspace(-2, 2, 6)
    graph = messages.chain(unit_model(), xs)
    paths = np.array(list(product(grid, repeat=4)))
    cost = paths[:, 0] ** 2 + (np.diff(paths) ** 2).sum(1) + np.nansum((paths - xs) ** 2, 1)
    assert_allclose(messages.viterbi(graph, grid)[:, 0], paths[cost.argmin()])
    assert_allclose(messages.viterbi(graph, np.linspace(-2, 2, 401)), messages.joint(graph).mode(), atol=0.01)


def test_a_singular_start_has_no_factor_graph():
    with pytest.raises(ValueError, match="needs initial"):
        messages.chain(unit_model(initial=Gaussian(0, 0)), [1, 2])
