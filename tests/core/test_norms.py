import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import induced_norm, p_norm, unit_ball

ORDERS = [0.1, 0.5, 1, 1.5, 2, 5, np.inf]


@pytest.mark.parametrize("p", ORDERS)
def test_ball_is_closed_and_has_norm_one(p):
    ball = unit_ball(p)
    assert_allclose(np.linalg.norm(ball, p, axis=1), 1)
    assert_allclose(ball[0], ball[-1])
    assert_allclose(ball.max(0), 1)


@pytest.mark.parametrize("p", [1, 2, np.inf])
def test_closed_forms_match_numpy(p):
    matrix = np.random.default_rng(0).normal(size=(3, 4))
    assert induced_norm(matrix, p, p)[0] == pytest.approx(np.linalg.norm(matrix, p))


@pytest.mark.parametrize("source", ORDERS)
@pytest.mark.parametrize("target", ORDERS)
def test_induced_norm_is_attained_and_beats_brute_force(source, target):
    rng = np.random.default_rng(1)
    slopes = np.concatenate([np.geomspace(1e-30, 1, 4000), np.linspace(0, 1, 4001)])
    half = np.column_stack([np.ones_like(slopes), slopes])
    directions = np.vstack([half, half[:, ::-1], half * (1, -1), half[:, ::-1] * (1, -1)])
    for matrix in [
        *rng.normal(size=(4, 2, 2)),
        [[1, 2], [2, 4]],
        [[0, 0], [0, 3]],
        np.eye(2),
        np.zeros((2, 2)),
    ]:
        value, vector = induced_norm(matrix, source=source, target=target)
        brute = np.linalg.norm(directions @ np.transpose(matrix), target, axis=1) / np.linalg.norm(
            directions, source, axis=1
        )
        assert brute.max() * (1 - 1e-9) <= value <= brute.max() * 1.001
        assert p_norm(vector, source) == pytest.approx(1)
        assert p_norm(matrix @ vector, target) == pytest.approx(value)
