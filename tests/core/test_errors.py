"""Bad arguments raise an error that names them."""

import numpy as np
import pytest

from core import (
    Gaussian,
    LinearGaussian,
    Mixture,
    NonlinearGaussian,
    Taylor,
    Unscented,
    em,
    enumerate_regimes,
    gp,
    imm_filter,
    induced_norm,
    kalman_filter,
    smooth,
)
from tests.core.oracle import unit_model

EYE, ONE, TWO = np.eye(2), unit_model(), unit_model(2)
CASES = [
    ("cov must have shape", lambda: Gaussian([0, 0], np.eye(3))),
    ("cov is not positive", lambda: Gaussian([0, 0], [[1, 2], [2, 1]])),
    ("cov is not positive", lambda: Gaussian([0, 0], [[1e12, 2], [2, 1e-12]])),
    ("cov is not positive", lambda: Gaussian([0, 0], [[0, 1e-9], [1e-9, 1]])),
    ("cov is not positive", lambda: Gaussian([0, 0], np.diag([1e9, -1e-9]))),
    ("cov is not symmetric", lambda: Gaussian([0, 0], [[1, 0.5], [0, 1]])),
    ("mean contains an infinity", lambda: Gaussian([np.inf, 0], EYE)),
    ("mean must be an array", lambda: Gaussian(["a", "b"], EYE)),
    ("matrix contains NaN", lambda: LinearGaussian([[np.nan]], 1)),
    ("offset must have shape", lambda: LinearGaussian(EYE, EYE, [1, 2, 3])),
    ("matrix .3,., cov .4,.", lambda: LinearGaussian(np.ones((3, 1, 1)), np.ones((4, 1, 1)))),
    ("transition.matrix", lambda: unit_model(2, transition=LinearGaussian(1, 1))),
    ("measurement.function", lambda: unit_model(2, measurement=NonlinearGaussian(lambda w: w[0], 1))),
    ("measurement.jacobian", lambda: unit_model(2, measurement=NonlinearGaussian(np.sin, EYE, np.cos))),
    ("angles", lambda: NonlinearGaussian(np.sin, 1, angles=[1])),
    ("xs must have shape", lambda: kalman_filter(TWO, np.zeros((5, 3)))),
    ("xs contains an infinity", lambda: kalman_filter(ONE, [1, np.inf])),
    ("xs is empty", lambda: kalman_filter(ONE, [])),
    (
        "transition has 3 steps",
        lambda: kalman_filter(unit_model(transition=LinearGaussian(1, np.ones((3, 1, 1)))), [1, 2, 3]),
    ),
    ("lag", lambda: smooth(kalman_filter(ONE, [1, 2]), lag=-1)),
    ("a0", lambda: Unscented(a0=1)),
    ("iterations", lambda: Taylor(0)),
    ("weights", lambda: Mixture([0.5, 0.6], Gaussian([[0], [1]], 1))),
    ("switch", lambda: imm_filter([ONE, ONE], [[0.9, 0.2], [0.1, 0.8]], [0.5, 0.5], [1])),
    ("xs has 17 steps", lambda: enumerate_regimes([ONE, ONE], EYE, [0.5, 0.5], np.zeros(17))),
    ("learn", lambda: em(ONE, [[1, 2]], learn=["noise"])),
    ("source", lambda: induced_norm(EYE, 0, 2)),
    ("beta", lambda: gp.Bell(beta=-1)),
    ("y must have shape", lambda: gp.posterior(gp.Bell(), [0, 1], [1], 0.1)),
    ("noise", lambda: gp.posterior(gp.Bell(), [0, 1], [1, 2], -0.1)),
    ("noise = 0 is too small", lambda: gp.posterior(gp.Bell(), [0, 0], [1, 2], 0)),
    ("x_new", lambda: gp.posterior(gp.Bell(), [0, 1], [1, 2], 0.1).predict(EYE)),
    ("dense limit", lambda: gp.fit(gp.Bell(), np.arange(20_000), np.ones(20_000))),
]


@pytest.mark.parametrize(("message", "call"), CASES, ids=[message for message, _ in CASES])
def test_error_names_the_argument(message, call):
    with pytest.raises(ValueError, match=message):
        call()
