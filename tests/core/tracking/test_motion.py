"""Every motion, over uneven, long and empty steps."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from core import Gaussian, StateSpaceModel, Unscented, kalman_filter, motion, particle_filter, sensors, simulate, smooth

DRIFTS = {
    motion.constant_velocity: [[0, 1], [0, 0]],
    motion.damped: [[0, 1], [0, -0.3]],
    motion.oscillating: [[0, 1], [-0.36, 0]],
    motion.turning: [[0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, -0.25], [0, 0, 0.25, 0]],
}


def van_loan(drift, dt):
    """Ψ and Σ_p / q from one matrix exponential, with digits to spare for its cancellation."""
    size = len(drift)
    driven = np.diag(np.arange(size) >= size // 2)
    block = np.block([[-np.array(drift), driven], [np.zeros((size, size)), np.transpose(drift)]])
    with mpmath.workdps(40 + int(0.3 * dt)):
        both = mpmath.expm(mpmath.matrix(block.tolist()) * dt)
        matrix = both[size:, size:].T
        return [np.array(part.tolist(), float) for part in (matrix, matrix * both[:size, size:])]


@pytest.mark.parametrize("make", DRIFTS, ids=lambda make: make.__name__)
def test_each_interval_gets_its_own_exact_step(make):
    intervals = [3, 0, 1e-7, 400.5]  # as many as `turning` has states, which once let them pass for one matrix
    steps = make(intervals, 2.0)
    for t, dt in enumerate(intervals):
        matrix, cov = van_loan(DRIFTS[make], dt)
        deviation = np.sqrt(2 * cov.diagonal())
        for step in (steps.at(t), make(dt, 2.0)):
            assert_allclose(step.matrix, matrix, rtol=1e-11, atol=1e-14 * dt)
            assert (abs(step.cov - 2 * cov) <= 1e-12 * np.outer(deviation, deviation)).all()
    assert steps.exact and not make(1.0, 2.0).exact


def test_damping_over_very_long_steps_and_in_any_unit_of_time():
    assert_allclose(motion.damped([1, 2, 3, 4], 1).matrix[:, 0, 1], [0.864, 1.504, 1.978, 2.329], atol=5e-4)
    assert_allclose(motion.damped([150, 1e12], 1).matrix[:, 0, 1], 1 / 0.3)
    assert_allclose(motion.damped(1e12, 1).cov, [[1e12 / 0.09, 0.5 / 0.09], [0.5 / 0.09, 0.5 / 0.3]])
    assert_allclose(motion.damped(2e18, 1, friction=0.3e-18).matrix[0, 1], 1e18 * motion.damped(2, 1).matrix[0, 1])
    with pytest.raises(ValueError, match=r"dt = 10000 is too long"):
        motion.damped(1e4, 1, friction=-1)


def test_a_pendulum_follows_its_equation_over_long_steps():
    intervals, start = [0, 0.01, 0.5, 7], np.array([1.5, 0.3])
    steps = motion.pendulum(intervals, 0.1)
    for t, dt in enumerate(intervals):
        true = solve_ivp(lambda _, w: [w[1], -9.81 * np.sin(w[0])], (0, dt), start, rtol=1e-10, atol=1e-12).y[:, -1]
        step, nudges = steps.at(t), 1e-6 * np.eye(2)
        assert_allclose(step.function(start), true, atol=2e-3)
        slopes = (step.function(start + nudges) - step.function(start - nudges)).T / 2e-6
        assert_allclose(step.jacobian(start), slopes, atol=1e-6)
    assert_allclose(steps.cov[3], 0.1 * van_loan([[0, 1], [-9.81, 0]], 7)[1])
    with pytest.raises(ValueError, match="over the limit"):
        motion.pendulum(1e9, 0.1)


@pytest.mark.parametrize("count", [1, 40])
def test_the_filters_take_a_pendulum_at_uneven_times(count):
    intervals = np.random.default_rng(0).choice([0, 0.02, 0.05, 0.3], count)
    start, sensor = Gaussian([1, 0], 1e-4 * np.eye(2)), sensors.position(0.05, 1, 2)
    model = StateSpaceModel(start, motion.pendulum(intervals, 1e-4), sensor)
    states, xs = simulate(model, count + 1, seed=0)
    for t, dt in enumerate(intervals):
        assert_allclose(states[t + 1], motion.pendulum(dt, 0).function(states[t]), atol=0.03)
    runs = kalman_filter(model, xs), kalman_filter(model, xs, Unscented()), particle_filter(model, xs, 300, seed=0)
    for estimate in (*(run.filtered for run in runs), smooth(runs[0])):
        assert_allclose(estimate.mean[:, 0], states[:, 0], atol=0.05)
