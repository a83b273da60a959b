"""Results and models print a few lines, whatever their size."""

import numpy as np
import pytest

import core
from core import Gaussian, LinearGaussian, Mixture, gp, messages, motion, noise, sensors
from tests.core.oracle import unit_model

X = np.arange(60.0)
Y, ONE, REGIMES = np.sin(X), unit_model(), ([unit_model()] * 2, np.eye(2), [0.5, 0.5])
MANY = Mixture(np.full(60, 1 / 60), Gaussian(X[:, None], 1))
MAKERS = [
    ("Gaussian", lambda: Gaussian(X, np.eye(60))),
    ("Canonical", lambda: Gaussian(X, np.eye(60)).canonical()),
    ("Mixture", lambda: MANY),
    ("LinearGaussian", lambda: motion.turning(X, 1)),
    ("Pendulum", lambda: motion.pendulum(X / 100, 1)),
    ("StateSpaceModel", lambda: unit_model(4, transition=motion.turning(X, 1), measurement=sensors.sine(1))),
    ("FilterRun", lambda: core.kalman_filter(ONE, Y)),
    ("FilterRun", lambda: core.kalman_filter(ONE, np.zeros((9, 60, 1)))),
    ("ParticleRun", lambda: core.particle_filter(ONE, Y, 20, 0, keep=5)),
    ("MixtureRun", lambda: core.imm_filter(*REGIMES, Y)),
    ("Enumeration", lambda: core.enumerate_regimes(*REGIMES, Y[:9])),
    ("EMStep", lambda: next(core.em(ONE, Y))),
    ("Chain", lambda: messages.chain(ONE, Y)),
    ("Messages", lambda: messages.sum_product(messages.chain(ONE, Y))),
    ("Joint", lambda: messages.joint(messages.chain(ONE, Y))),
    ("Series", lambda: noise.Series(X, Y, 1)),
    ("NoiseFit", lambda: noise.fit_noise(noise.Series(X, Y, 1), rough=True)),
    ("Track", lambda: noise.track(noise.Series(X, Y, 2), 1, 1)),
    ("DensePosterior", lambda: gp.fit(gp.Linear(), X, Y)),
    ("MarkovPosterior", lambda: gp.MarkovPosterior(gp.Matern32(), X, Y, 0.1)),
    ("Prediction", lambda: gp.posterior(gp.Bell(), X, Y, 0.1).predict(X)),
    ("BetaEvidence", lambda: gp.BetaEvidence(X, Y)),
    ("Peaks", lambda: gp.BetaEvidence(X[:5], Y[:5]).peaks(X + 1)),
]


@pytest.mark.parametrize(("name", "make"), MAKERS, ids=[name for name, _ in MAKERS])
def test_a_few_lines(name, make):
    text = repr(make())
    assert text.startswith(f"{name}(")
    assert len(text.splitlines()) <= 6 and len(text) < 500


def test_small_arrays_show_their_values_and_large_ones_their_shape():
    assert repr(Gaussian([0, 0.0032], [[1, 0.8], [0.8, 1]])) == "Gaussian(mean=[0, 0.0032], cov=[[1, 0.8], [0.8, 1]])"
    assert (
        repr(LinearGaussian(2, np.ones((30, 1, 1))))
        == "LinearGaussian(matrix=[[2]], cov=<array (30, 1, 1)>, offset=[0])"
    )


def test_a_posterior_shows_its_kernel_and_its_likelihood():
    text = repr(gp.posterior(gp.Bell(), [-2, -1, 0, 3.5, 4], [4.1, 0.9, 2, 12.3, 15.8], 0.05))
    assert "Bell(beta=2.0, variance=1.0)" in text and "log_marginal_likelihood=-138.885" in text
