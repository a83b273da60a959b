"""Lists, pandas objects and masked arrays give what plain arrays do, in every public function."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from core import Gaussian, LinearGaussian, Mixture, diagnostics, gp, messages, motion, noise, sensors
from tests.core.oracle import unit_model

X, Y = np.array([0.0, 1, 2.5, 4, 4.5]), np.array([1.0, 3, 2, 6, 5])
ROWS, COV, MEAN = np.column_stack([X, Y]), np.array([[2, 0.5], [0.5, 1]]), np.array([1.0, 2])
SWITCH, PRIOR = np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([0.3, 0.7])
ONE, TWO, PLANE = unit_model(), unit_model(2), Gaussian(MEAN, COV)
REGIMES = [ONE, unit_model(measurement=LinearGaussian(1, 4))]
LINE_MIXTURE, PLANE_MIXTURE = Mixture(PRIOR, Gaussian([[0], [3]], 1)), Mixture(PRIOR, Gaussian(COV, COV))
LEVEL, PATH = core.kalman_filter(ONE, X).filtered, core.kalman_filter(TWO, ROWS).filtered
FITTED = gp.posterior(gp.Matern32(), X, Y, 0.1)
NONLINEAR = [sensors.range_bearing([9, 9], 1, 1), sensors.bearing([9, 9], 1), sensors.sine(1)]
NONLINEAR += [sensors.perspective(1, 1), motion.pendulum(0.1, 1)]


def labelled(array):
    """Labels that run backwards show up any alignment by index."""
    kind = pd.Series if array.ndim == 1 else pd.DataFrame
    return kind(array, index=range(len(array), 0, -1))


CONTAINERS = {
    "list": np.ndarray.tolist,
    "pandas": labelled,
    "nullable": lambda array: labelled(array).astype("Float64"),
    "masked": np.ma.masked_invalid,
}

# Each takes `c`, which puts an array into a container.
CALLS = {
    "Gaussian": lambda c: Gaussian(c(MEAN), c(COV)).log_density(c(ROWS)),
    "squared_distance": lambda c: PLANE.squared_distance(c(ROWS)),
    "marginal": lambda c: PLANE.transform(c(COV), c(MEAN)).marginal([1]).mean,
    "conditional": lambda c: PLANE.conditional([0], c(MEAN[:1])).mean,
    "predict": lambda c: core.predict(PLANE, LinearGaussian(c(COV), c(COV), c(MEAN))).mean,
    "update": lambda c: core.update(PLANE, TWO.measurement, c(ROWS)).mean,
    "function": lambda c: LinearGaussian(COV, COV).function(c(ROWS)),
    "Mixture": lambda c: Mixture(c(PRIOR), PLANE_MIXTURE.components).density(c(ROWS)),
    "p_norm": lambda c: core.p_norm(c(ROWS), 3),
    "induced_norm": lambda c: core.induced_norm(c(COV), 3, 1.5)[1],
    "kalman_filter": lambda c: core.kalman_filter(TWO, c(ROWS)).filtered.mean,
    "switch": lambda c: core.imm_filter(REGIMES, c(SWITCH), c(PRIOR), Y).weights,
    "rmse": lambda c: diagnostics.rmse(PATH, c(ROWS)),
    "nees": lambda c: diagnostics.nees(PATH, c(ROWS)),
    "coverage": lambda c: diagnostics.coverage(PATH, c(ROWS), 0.5),
    "at": lambda c: sensors.bearing(c(MEAN), 1).function(ROWS),
    "nonlinear functions": lambda c: np.hstack([part.function(c(ROWS)) for part in NONLINEAR]),
    "jacobians": lambda c: np.hstack([part.jacobian(c(ROWS)) for part in NONLINEAR]),
    "discretize": lambda c: motion.discretize(c(-COV), 1, 1).cov,
    "kernel": lambda c: gp.Bell()(c(ROWS), c(COV)),
    "optimal_beta": lambda c: gp.optimal_beta(c(X), c(Y), c(PRIOR)),
    "terms": lambda c: gp.BetaEvidence(X, Y).terms(c(MEAN), c(PRIOR)),
    "sample_paths": lambda c: gp.sample_paths(PLANE, 2, 0, c(X)),
}

# These take one series, which may be flat or a column.
SERIES = {
    "density": lambda c: Gaussian(0, 4).density(c(Y)),
    "Mixture.density": lambda c: LINE_MIXTURE.density(c(Y)),
    "update by each": lambda c: core.update(ONE.initial, ONE.measurement, c(Y)).mean,
    "function of each": lambda c: LinearGaussian(2, 1).function(c(Y)),
    "smooth": lambda c: core.smooth(core.kalman_filter(ONE, c(Y))).mean,
    "particle_filter": lambda c: core.particle_filter(ONE, c(Y), 20, 0).filtered.mean,
    "mixture_filter": lambda c: core.mixture_filter(unit_model(initial=LINE_MIXTURE), c(Y)).weights,
    "imm_filter": lambda c: core.imm_filter(REGIMES, SWITCH, PRIOR, c(Y)).weights,
    "greedy_regimes": lambda c: core.greedy_regimes(REGIMES, SWITCH, PRIOR, c(Y))[1].mean,
    "enumerate_regimes": lambda c: core.enumerate_regimes(REGIMES, SWITCH, PRIOR, c(Y)).marginals,
    "em": lambda c: next(core.em(ONE, c(Y))).log_likelihood,
    "fit_supervised": lambda c: core.fit_supervised(ONE, c(X), c(Y)).measurement.matrix,
    "viterbi": lambda c: messages.viterbi(messages.chain(ONE, c(Y)), c(X)),
    "rmse of a level": lambda c: diagnostics.rmse(LEVEL, c(Y)),
    "nees of a level": lambda c: diagnostics.nees(LEVEL, c(Y)),
    "coverage of a level": lambda c: diagnostics.coverage(LEVEL, c(Y)),
    "dt": lambda c: [make(c(Y), 1).cov for make in (motion.constant_velocity, motion.damped, motion.pendulum)],
    "track": lambda c: noise.track(noise.Series(c(X), c(Y), 1), 1, 1).smoothed.mean,
    "posterior": lambda c: gp.posterior(gp.Bell(), c(X), c(Y), 0.1).predict(c(Y)),
    "joint": lambda c: FITTED.joint(c(Y)).cov,
    "prior": lambda c: gp.prior(gp.Bell(), c(X)).cov,
    "fit": lambda c: gp.fit(gp.Linear(), c(X), c(Y)).noise,
    "state_space": lambda c: core.kalman_filter(gp.state_space(gp.Matern32(), c(X), c(Y)), Y).filtered.mean,
}


@pytest.mark.parametrize("name", CALLS)
def test_any_container_serves(name):
    right = CALLS[name](np.asarray)
    for kind, container in CONTAINERS.items():
        found = CALLS[name](container)
        assert type(found) is type(right), kind
        assert_allclose(found, right, err_msg=kind, strict=True)


@pytest.mark.parametrize("name", SERIES)
def test_one_series_is_flat_or_a_column_in_any_container(name):
    right = SERIES[name](lambda array: array[:, None])
    for kind, container in CONTAINERS.items():
        assert_allclose(SERIES[name](container), right, err_msg=kind, strict=True)
        assert_allclose(SERIES[name](lambda array, put=container: put(array[:, None])), right, strict=True)


@pytest.mark.parametrize("truth", [[3, None, 0], np.ma.array([3, 99, 0], mask=[0, 1, 0]), pd.Series([3, pd.NA, 0])])
def test_steps_with_no_truth_do_not_count(truth):
    estimate = Gaussian([[0], [0], [1]], 1)
    assert diagnostics.rmse(estimate, truth) == pytest.approx(5**0.5)
    assert diagnostics.coverage(estimate, truth) == 0.5
    assert_allclose(diagnostics.nees(estimate, truth), [9, np.nan, 1])


def test_many_runs_of_one_state():
    assert_allclose(diagnostics.rmse(Gaussian(np.zeros((2, 2, 1)), 1), [[1, 7], [2, 2]]), [5, 2])


@pytest.mark.parametrize("truth", [ROWS[:, :1], ROWS[:3]])
def test_a_truth_of_another_shape_is_refused(truth):
    with pytest.raises(ValueError, match="truth"):
        diagnostics.rmse(PATH, truth)
