"""The true systems from which the learning page simulates its sequences. To add one, list it in SYSTEMS."""

from typing import NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel


class System(NamedTuple):
    """A linear model to be learned, and its name on the page."""

    label: str
    model: StateSpaceModel


SYSTEMS = {
    "spiral": System(  # a rotation that decays, measured with correlated noise
        "Spiral, 2-D",
        StateSpaceModel(
            initial=Gaussian([4, 0], np.eye(2)),
            transition=LinearGaussian(matrix=[[0.93, -0.3], [0.3, 0.93]], cov=0.2 * np.eye(2)),
            measurement=LinearGaussian(matrix=np.eye(2), cov=[[0.8, 0.2], [0.2, 0.5]]),
        ),
    ),
    "level": System(  # a level that drifts back to 2
        "Level, 1-D",
        StateSpaceModel(
            initial=Gaussian([0], 4),
            transition=LinearGaussian(matrix=0.9, cov=0.5, offset=[0.2]),
            measurement=LinearGaussian(matrix=1, cov=1),
        ),
    ),
}
