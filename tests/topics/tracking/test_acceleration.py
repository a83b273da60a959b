"""The constant-acceleration motion."""

import numpy as np
import pytest
from scipy.linalg import expm

from dashboard import explore


@pytest.mark.parametrize("axes", [1, 2])
def test_its_matrices_are_those_of_white_noise_jerk(axes):
    step = explore("tracking?preset=linear", motion="acceleration", axes=axes, process=2).result.model.transition
    density, dt, per_axis = 2 / 1000, 0.5, np.eye(axes)

    matrix = [[1, 1 / 2, 1 / 8], [0, 1, 1 / 2], [0, 0, 1]]
    cov = [[1 / 640, 1 / 128, 1 / 48], [1 / 128, 1 / 24, 1 / 8], [1 / 48, 1 / 8, 1 / 2]]
    np.testing.assert_allclose(step.matrix, np.kron(matrix, per_axis))
    np.testing.assert_allclose(step.cov, density * np.kron(cov, per_axis))

    # Van Loan's method gives the same from the differential equation alone.
    size = 3 * axes
    drift, noise = np.eye(size, k=axes), np.kron(np.diag([0, 0, density]), per_axis)
    blocks = expm(dt * np.block([[-drift, noise], [np.zeros((size, size)), drift.T]]))
    np.testing.assert_allclose(step.matrix, blocks[size:, size:].T, atol=1e-15)
    np.testing.assert_allclose(step.cov, step.matrix @ blocks[:size, size:], atol=1e-15)


@pytest.mark.parametrize("axes", [1, 2])
def test_the_filter_is_consistent_over_200_runs(axes):
    view = explore("tracking?preset=linear", motion="acceleration", axes=axes, methods=["filter"], view="compare")
    assert view.table["filter NEES"].mean() == pytest.approx(3 * axes, rel=0.07)


def test_with_little_noise_the_path_is_a_parabola():
    table = explore("tracking", motion="acceleration", process=0.001, steps=20, methods=[]).table
    time = 0.5 * np.arange(20)
    np.testing.assert_allclose(table["truth 1"], -12 + 0.8 * time, atol=0.2)
    np.testing.assert_allclose(table["truth 2"], 1 + 1.8 * time - 0.12 * time**2 / 2, atol=0.2)
