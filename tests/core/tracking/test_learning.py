from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from core import Gaussian, LinearGaussian, StateSpaceModel, em, fit_supervised, motion, sensors, simulate
from core.tracking.learning import PARAMETERS
from tests.core.oracle import dense_posterior, unit_model

TRUTH = StateSpaceModel(
    Gaussian(1, 2),
    LinearGaussian(0.9, 0.5, 0.4),
    LinearGaussian([[1], [0.8]], [[1.0, 0.1], [0.1, 1.2]], [1, -1]),
)


def ragged(lengths, missing=0.15):
    states, sequences = zip(*(simulate(TRUTH, steps, seed) for seed, steps in enumerate(lengths)))
    rng = np.random.default_rng(0)
    return states, [np.where(rng.random(xs.shape) < missing, np.nan, xs) for xs in sequences]


def nudged(model, parameter, change):
    part, name = parameter.split(".")
    old = getattr(model, part)
    fields = {key: value for key, value in vars(old).items() if key != "exact"}
    return replace(model, **{part: type(old)(**fields | {name: fields[name] + change})})


@pytest.mark.parametrize(
    "learn",
    [
        PARAMETERS[:5] + PARAMETERS[7:],
        PARAMETERS[5:],
        ["transition.matrix"],
        ["initial.cov", "measurement.matrix"],
    ],
)
def test_em_ends_at_a_maximum_of_the_dense_likelihood(learn):
    _, sequences = ragged([45, 9, 1, 24, 30, 6, 12, 18])

    def likelihood(model):
        return sum(dense_posterior(model, xs)[2] for xs in sequences)

    steps = list(em(TRUTH, sequences, learn=learn, tolerance=1e-8))
    fitted = steps[-1].model
    assert steps[-1].converged
    assert steps[-1].log_likelihood == pytest.approx(likelihood(fitted))
    assert (np.diff([step.log_likelihood for step in steps]) >= 0).all()
    for parameter in PARAMETERS:
        part, name = parameter.split(".")
        if parameter in learn:
            assert max(likelihood(nudged(fitted, parameter, d)) for d in (-0.003, 0.003)) < likelihood(fitted)
        else:
            assert_allclose(getattr(getattr(fitted, part), name), getattr(getattr(TRUTH, part), name))


def test_nile_reaches_the_published_variances():
    flow = np.loadtxt(Path(__file__).parents[3] / "dashboard/data/nile.csv", delimiter=",", skiprows=1)[:, 1]
    for guess in (1, 1e4):
        start = StateSpaceModel(Gaussian(0, 1e10), LinearGaussian(1, guess), LinearGaussian(1, guess))
        *_, last = em(start, [flow], learn=("transition.cov", "measurement.cov"))
        assert_allclose(
            [last.model.measurement.cov.item(), last.model.transition.cov.item()], [15099, 1469.1], rtol=0.003
        )


def test_noise_is_learned_with_irregular_steps():
    gaps = np.random.default_rng(0).exponential(size=39)
    model = StateSpaceModel(Gaussian([0, 0], np.eye(2)), motion.constant_velocity(gaps, 0.3), sensors.position(2, 1, 2))
    xs = simulate(model, 40, 0)[1]
    *_, last = em(model, xs, learn=["measurement.cov"])
    direct = minimize(
        lambda s: -dense_posterior(replace(model, measurement=sensors.position(s[0], 1, 2)), xs)[2],
        [2],
        method="Nelder-Mead",
    )
    assert last.model.measurement.cov.item() == pytest.approx(direct.x[0] ** 2, rel=0.005)


def test_supervised_fit_is_least_squares():
    states, sequences = ragged([40, 25, 30], missing=0)
    fitted = fit_supervised(unit_model(measurement=LinearGaussian([[1], [1]], np.eye(2))), states, sequences)
    before, after = (np.concatenate([path[span, 0] for path in states]) for span in (slice(-1), slice(1, None)))
    slope, intercept = np.polyfit(before, after, 1)
    found = [fitted.transition.matrix.item(), fitted.transition.offset.item(), fitted.transition.cov.item()]
    assert_allclose(found, [slope, intercept, np.var(after - slope * before)])
    line = np.polyfit(np.concatenate(states)[:, 0], np.concatenate(sequences), 1)
    assert_allclose([fitted.measurement.matrix[:, 0], fitted.measurement.offset], line)
    assert fitted.initial.cov.item() == pytest.approx(np.var([path[0, 0] for path in states]))


def test_supervised_fit_with_gaps_does_not_depend_on_the_guess():
    states, sequences = ragged([300, 200], missing=0.3)
    fits = [fit_supervised(guess, states, sequences) for guess in (TRUTH, nudged(TRUTH, "measurement.offset", 9))]
    assert_allclose(fits[0].measurement.cov, fits[1].measurement.cov, rtol=1e-6)
    assert_allclose(fits[0].measurement.cov, TRUTH.measurement.cov, atol=0.1)
