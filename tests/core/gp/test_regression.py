import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from core import gp
from tests.outside import outside

X, Y = np.array([-2, -1, 0, 3.5, 4]), np.array([4.1, 0.9, 2, 12.3, 15.8])
NOISES = np.arange(1, 101) / 100


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (gp.Bell(), [7.976245, 0.248895, -138.884941]),
        (gp.Laplacian(), [9.519063, 0.461950, -132.173362]),
        (gp.Bell(beta=0.2), [2.441462, 0.966572, -166.652099]),
    ],
)
def test_five_point_example(kernel, expected):
    fitted = gp.posterior(kernel, X, Y, noise=0.05)
    mean, variance = fitted.predict([3])
    assert_allclose([mean[0], variance[0] + 0.05, fitted.log_marginal_likelihood], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("ours", "theirs", "dimensions"),
    [
        (gp.Bell(2 * 0.7**2, 3), 3 * sk.RBF(0.7), 3),
        (gp.Laplacian(0.7), sk.Matern(0.7, nu=0.5), 2),
        (gp.Matern32(0.7), sk.Matern(0.7, nu=1.5), 2),
        (gp.Matern52(0.7), sk.Matern(0.7, nu=2.5), 4),
        (gp.RationalQuadratic(0.7, 2), sk.RationalQuadratic(0.7, 2), 2),
        (gp.Periodic(1.3, 0.7), sk.ExpSineSquared(0.7, 1.3), 1),
        (gp.Bell() * gp.Periodic() + gp.Linear(2), sk.RBF() * sk.ExpSineSquared() + 2 * sk.DotProduct(0), 1),
    ],
)
def test_posterior_matches_scikit_learn(ours, theirs, dimensions):
    rng = np.random.default_rng(0)
    x, y, new = rng.normal(size=(30, dimensions)), rng.normal(size=30), rng.normal(size=(9, dimensions))
    fitted, reference = (
        gp.posterior(ours, x, y, 0.1),
        GaussianProcessRegressor(theirs, alpha=0.1, optimizer=None),
    )
    with np.errstate(divide="ignore"):
        mean, cov = reference.fit(x, y).predict(new, return_cov=True)
    assert_allclose(fitted.predict(new), [mean, cov.diagonal()], atol=1e-9)
    assert_allclose(fitted.joint(new).cov, cov, atol=1e-9)
    assert fitted.log_marginal_likelihood == pytest.approx(reference.log_marginal_likelihood_value_)


def test_periodic_kernel_is_valid_in_two_dimensions():
    assert np.linalg.eigvalsh(gp.Periodic()(np.random.default_rng(0).normal(size=(60, 2)))).min() > -1e-10


@pytest.mark.parametrize("kind", [gp.Laplacian, gp.Matern32, gp.Matern52])
@pytest.mark.parametrize("length", [0.001, 0.5, 300])
@pytest.mark.parametrize("count", [1, 300])
def test_state_space_form_equals_the_dense_one(kind, length, count):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 10, count).round(2), rng.normal(size=count)  # unsorted, with repeats
    new = np.append(rng.uniform(-2, 12, 40), x[0])
    dense, markov = (solver(kind(length, 2), x, y, 0.1) for solver in (gp.DensePosterior, gp.MarkovPosterior))
    assert_allclose(markov.predict(new), dense.predict(new), atol=1e-8)
    assert_allclose(markov.leave_one_out(), dense.leave_one_out(), atol=1e-8)
    assert markov.log_marginal_likelihood == pytest.approx(dense.log_marginal_likelihood)


def test_leave_one_out_equals_refitting():
    mean, variance = gp.posterior(gp.Bell(), X, Y, 0.05).leave_one_out()
    for i in range(5):
        refit = gp.posterior(gp.Bell(), np.delete(X, i), np.delete(Y, i), 0.05).predict(X[i : i + 1])
        assert_allclose([mean[i], variance[i]], [refit.mean[0], refit.variance[0] + 0.05])


def test_samples_have_the_right_covariance_at_every_phase():
    joint = gp.prior(gp.Bell(), X)
    start, later = gp.sample_paths(joint, 20_000, 0, phases=[0, 1])
    for paths in (start, later):
        assert_allclose(np.cov(paths.T), joint.cov, atol=0.04)
    assert_allclose(start.T @ later / 20_000, np.cos(1) * joint.cov, atol=0.04)


def test_optimal_beta_and_its_jump():
    found = gp.optimal_beta(X, Y, [0.01, 0.05, 0.10, 0.21, 0.22, 0.50, 1.00])
    assert_allclose(found, [0.93253, 1.04488, 1.21016, 1.82445, 5.94790, 6.78100, 8.41727], atol=1e-5)
    evidence = gp.BetaEvidence(X, Y)
    assert evidence.jumps(NOISES) == [pytest.approx(0.212127, abs=1e-6)]
    assert_allclose(NOISES[np.bincount(evidence.peaks(NOISES).row) > 1][[0, -1]], [0.18, 0.23], atol=0.011)


def test_optimal_beta_at_the_limits_and_in_other_units():
    assert (gp.optimal_beta(X, [4.1, 0.9, 2, 12.3, -5], [0.01, 0.05, 0.5]) == 0).all()
    assert (gp.optimal_beta(X, np.full(5, 3.0), NOISES) == np.inf).all()
    assert_allclose(gp.optimal_beta(1e6 * X + 1.7e9, Y, NOISES), 1e12 * gp.optimal_beta(X, Y, NOISES), rtol=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_optimal_beta_beats_brute_force(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 5, 1 + seed % 9).round(1)
    y = (rng.normal(size=len(x)) * rng.choice([0.01, 0.3, 1]) + rng.normal()) * rng.choice([0.3, 1, 10])

    def likelihood(betas, noise):
        cov = np.exp(-((x[:, None] - x) ** 2) / np.clip(betas, 1e-12, None)[:, None, None]) + noise * np.eye(len(x))
        return -0.5 * (np.linalg.solve(cov, y) @ y + np.linalg.slogdet(cov)[1])

    for noise, beta in zip([0.01, 0.2, 1], gp.optimal_beta(x, y, [0.01, 0.2, 1])):
        brute = likelihood(np.geomspace(1e-5, 1e10, 3000), noise).max()
        assert likelihood(np.array([beta]), noise)[0] >= brute - 1e-7 * (1 + abs(brute))


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e6, 1e-5), (1e-4, 1e7)])
def test_fit_finds_the_gpml_optimum_in_any_units(x_unit, y_unit):
    x, y = np.loadtxt(outside("reference/gpml_demo_20.csv"), delimiter=",", skiprows=1).T
    fitted = gp.fit(gp.Bell(), x * x_unit, y * y_unit)
    assert fitted.log_marginal_likelihood + 20 * np.log(y_unit) == pytest.approx(-14.13, abs=0.005)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(8))
def test_fit_is_at_least_as_good_as_scikit_learn_with_restarts(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, (rng.integers(8, 40), 1 + seed % 2))
    y = np.sin(x.sum(1) * rng.uniform(0.3, 3)) + 0.3 * x[:, 0] + rng.normal(size=len(x)) * rng.choice([0.03, 0.4])
    ours, theirs = [
        (gp.Bell(), sk.RBF()),
        (gp.Matern32(), sk.Matern(nu=1.5)),
        (gp.RationalQuadratic(), sk.RationalQuadratic()),
    ][seed % 3]
    reference = GaussianProcessRegressor(1.0 * theirs + sk.WhiteKernel(), n_restarts_optimizer=8, random_state=0).fit(
        x, y
    )
    assert gp.fit(ours, x, y).log_marginal_likelihood >= reference.log_marginal_likelihood_value_ - 0.01


@pytest.mark.parametrize(("kernel", "count"), [(gp.Bell(), 500), (gp.Matern52(), 4000)])
def test_fit_on_many_points_finds_fine_detail(kernel, count):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, count / 3, count)
    fitted = gp.fit(kernel, x, np.sin(x) + 0.1 * rng.normal(size=count))
    assert fitted.noise == pytest.approx(0.01, rel=0.25)


def test_fit_finds_a_period():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 500, 140)
    fitted = gp.fit(gp.Periodic() + gp.Linear(), x, np.sin(2 * np.pi * x / 4.3) + x / 100 + 0.4 * rng.normal(size=140))
    assert fitted.kernel.left.period == pytest.approx(4.3, rel=0.005)
