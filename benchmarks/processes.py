"""Gaussian processes: each problem solved by `core` and by a peer, which must agree."""

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel

from benchmarks.filters import Pair
from core import gp

FIVE = np.array([-2, -1, 0, 3.5, 4]), np.array([4.1, 0.9, 2, 12.3, 15.8])
NOISES = np.arange(1, 101) / 100


def wavy(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Two waves in noise, at random x."""
    rng = np.random.default_rng(count)
    x = np.sort(rng.uniform(0, count / 25, count))
    return x, np.sin(x) + 0.5 * np.sin(2.3 * x) + 0.3 * rng.standard_normal(count)


def beta_beside_sklearn() -> Pair:
    """The log-likelihood at β*(R). Where the restarts miss the optimum, ours must be the higher."""
    x, y = FIVE

    def mine() -> np.ndarray:
        peaks = gp.BetaEvidence(x, y).peaks(NOISES)
        return peaks.log_likelihood[peaks.best]

    def theirs() -> np.ndarray:
        fits = (
            GaussianProcessRegressor(RBF(1, (0.05, 50)), alpha=r, n_restarts_optimizer=5, random_state=0)
            for r in NOISES
        )
        return np.array([peer.fit(x[:, None], y).log_marginal_likelihood_value_ for peer in fits])

    return mine, theirs


def fit_beside_sklearn(count: int) -> Pair:
    """The best log marginal likelihood. scikit-learn makes one local search, from a good start."""
    x, y = wavy(count)
    peer = GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel(), alpha=0)
    return lambda: np.array(gp.fit(gp.Bell(), x, y).log_marginal_likelihood), lambda: np.array(
        peer.fit(x[:, None], y).log_marginal_likelihood_value_
    )


def matern_beside(peer: str, count: int) -> Pair:
    """Condition on the points, and predict mean and variance at 1,000 others."""
    (x, y), new = wavy(count), np.linspace(0, count / 25, 1000)

    def sklearn() -> np.ndarray:
        fitted = GaussianProcessRegressor(Matern(1.5, nu=1.5), alpha=0.1, optimizer=None).fit(x[:, None], y)
        mean, deviation = fitted.predict(new[:, None], return_std=True)
        return np.array([mean, deviation**2])

    def celerite() -> np.ndarray:
        import celerite2

        process = celerite2.GaussianProcess(celerite2.terms.Matern32Term(sigma=1, rho=1.5, eps=1e-4), t=x, diag=0.1)
        return np.array(process.predict(y, new, return_var=True))

    return lambda: np.array(gp.posterior(gp.Matern32(1.5), x, y, 0.1).predict(new)), {
        "scikit-learn": sklearn,
        "celerite2": celerite,
    }[peer]
