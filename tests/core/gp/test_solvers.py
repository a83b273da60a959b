"""Which solver serves a GP never shows, whatever the noise. Nor does a y far from zero."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import gp

ORDERS = {gp.Laplacian: 1, gp.Matern32: 3, gp.Matern52: 5}


@mpmath.workdps(80)
def exact(kind, length, x, y, noise, new):
    """The joint mean and covariance at `new`, leave-one-out means and variances, and the log-likelihood."""

    def cov(first, second):
        def entry(a, b):
            s = mpmath.sqrt(ORDERS[kind]) * abs(mpmath.mpf(a) - b) / length
            return 2 * {1: 1, 3: 1 + s, 5: 1 + s + s * s / 3}[ORDERS[kind]] * mpmath.exp(-s)

        return mpmath.matrix([[entry(a, b) for b in second] for a in first])

    total, cross = cov(x, x) + noise * mpmath.eye(len(x)), cov(new, x)
    inverse = total**-1
    solved, rows = inverse * mpmath.matrix(y), range(len(x))
    joint = np.array((cov(new, new) - cross * inverse * cross.T).tolist(), float)
    left_out = np.array([(y[i] - solved[i] / inverse[i, i], 1 / inverse[i, i]) for i in rows], float).T
    log_likelihood = -(mpmath.fdot(y, solved) + mpmath.log(mpmath.det(2 * mpmath.pi * total))) / 2
    return np.array(list(cross * solved), float), joint, left_out, float(log_likelihood)


@pytest.mark.parametrize("kind", ORDERS)
@pytest.mark.parametrize("noise", [0, 1e-20, 1e-7, 0.1])
@pytest.mark.parametrize("length", [0.05, 2, 300])
def test_every_answer_matches_80_digits(kind, noise, length):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 12)
    x = np.append(x, x[[0, 0, 5]]) if noise else x
    y = np.sin(x) + np.sqrt(noise) * rng.normal(size=len(x))
    new = np.array([*rng.uniform(-2, 12, 4), x[0], x[1] + 1e-15, x[2] - 1e-9, 5, 5])
    mean, cov, left_out, log_likelihood = exact(kind, length, x, y, noise, new)

    for solver in (gp.posterior, gp.MarkovPosterior):
        fitted = solver(kind(length, 2), x, y, noise)
        assert_allclose(fitted.predict(new).mean, mean, atol=1e-6)
        assert_allclose(fitted.predict(new).variance, cov.diagonal(), rtol=1e-6, atol=1e-14)
        assert_allclose(fitted.joint(new).mean, mean, atol=1e-6)
        assert_allclose(fitted.joint(new).cov, cov, atol=1e-6 * cov.max())
        assert_allclose(fitted.leave_one_out().mean, left_out[0], atol=1e-6)
        assert_allclose(fitted.leave_one_out().variance, left_out[1], rtol=1e-6)
        assert fitted.log_marginal_likelihood == pytest.approx(log_likelihood, rel=1e-6)


@pytest.mark.parametrize("kind", ORDERS)
@pytest.mark.parametrize("noise", [0, 0.1])
def test_501_points_are_as_500(kind, noise):
    x, new = np.arange(501.0), [3.5, 499.2, -1, 3.7]
    long, short = (gp.posterior(kind(1), x[:count], np.sin(x[:count]), noise) for count in (501, 500))
    assert {name for name in dir(long) if name[0] != "_"} == {name for name in dir(short) if name[0] != "_"}
    dense = gp.DensePosterior(kind(1), x, np.sin(x), noise)
    assert_allclose(long.joint(new).cov, dense.joint(new).cov, atol=1e-12)
    assert_allclose(long.joint([7.5]).cov, dense.joint([7.5]).cov, atol=1e-12)
    assert_allclose(long.leave_one_out(), dense.leave_one_out(), atol=1e-12)


def test_leaving_out_a_point_with_almost_no_noise():
    x = np.arange(501.0)
    mean, variance = gp.posterior(gp.Laplacian(1), x, np.sin(x), 1e-20).leave_one_out()
    assert_allclose([mean[1], variance[1]], [np.sin(2) / (2 * np.cosh(1)), np.tanh(1)])


@pytest.mark.parametrize("solver", [gp.DensePosterior, gp.MarkovPosterior])
def test_a_repeated_point_with_no_noise_counts_once_or_is_refused(solver):
    once, twice = solver(gp.Matern32(), [0, 1], [1, 2], 0), solver(gp.Matern32(), [1, 0, 1], [2, 1, 2], 0)
    assert twice.log_marginal_likelihood == pytest.approx(once.log_marginal_likelihood)
    assert_allclose(np.transpose(twice.leave_one_out()), [[2, 0], np.transpose(once.leave_one_out())[0], [2, 0]])
    with pytest.raises(ValueError, match="noise = 0 is too small"):
        solver(gp.Matern32(), [1, 0, 1], [2, 1, 3], 0)


def test_no_noise_has_no_limit_on_the_points():
    x = np.arange(12_000) / 4
    assert gp.posterior(gp.Matern52(), x, np.sin(x), 0).predict([100.1]).mean == pytest.approx(np.sin(100.1), abs=1e-3)


@pytest.mark.parametrize(
    ("kernel", "count", "offset", "sd"),
    [(gp.Bell(), 60, 5e6, 0.1), (gp.Matern52(), 600, -1e11, 0.1), (gp.Bell(), 60, 500, 1e-3)],
)
def test_a_fit_far_from_zero_finds_the_noise(kernel, count, offset, sd):
    x = np.linspace(0, 100, count)
    y = offset + np.sin(x / 5) + sd * np.random.default_rng(0).normal(size=count)
    fitted = gp.fit(kernel, x, y)
    assert np.sqrt(fitted.noise) == pytest.approx(sd, rel=0.25)
    for mean in (fitted.predict(x).mean, fitted.joint(x).mean, fitted.leave_one_out().mean):
        assert np.std(mean - offset - np.sin(x / 5)) < sd and abs(np.mean(mean - y)) < sd
    again = gp.posterior(fitted.kernel, x, y, fitted.noise, fitted.mean)
    assert again.log_marginal_likelihood == fitted.log_marginal_likelihood


def test_the_mean_stays_zero_where_that_serves_or_is_asked_for():
    x, rng = np.linspace(1000, 1010, 30), np.random.default_rng(0)
    assert gp.fit(gp.Linear(), x, 2 * x + 0.1 * rng.normal(size=30)).mean == 0
    assert gp.fit(gp.Bell(), x, 20 + np.sin(x) + 0.1 * rng.normal(size=30)).mean == 0
    assert gp.fit(gp.Bell(), x, 5e6 + np.sin(x), mean=0).mean == 0


@pytest.mark.parametrize("length", [1, 2])
def test_on_a_fine_grid_the_solvers_agree_to_rounding(length):
    x, y, grid = [-2, -1, 0, 3.5, 4], [0.4, 0.1, 0.2, 1.2, 1.6], np.linspace(-4, 6, 150)
    dense, markov = (solver(gp.Matern32(length), x, y, 0.05) for solver in (gp.DensePosterior, gp.MarkovPosterior))
    assert abs(np.subtract(markov.predict(grid), dense.predict(grid))).max() < 2e-13
