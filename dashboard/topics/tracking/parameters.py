"""A linear model's eight parameters as one list of numbers, in which form a link carries them."""

from operator import attrgetter

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel
from core.tracking.learning import PARAMETERS
from dashboard.spec.settings import Rows

PARAMETER_COUNTS = {8: 1, 26: 2}  # how many numbers a model has, with 1 or 2 states that are all measured


def flattened(model: StateSpaceModel) -> Rows:
    """In the order of PARAMETERS, each matrix row by row."""
    return tuple((float(value),) for name in PARAMETERS for value in attrgetter(name)(model).ravel())


def unflattened(rows: Rows, process: float = 1, noise: float = 1) -> StateSpaceModel:
    """The model again, with factors on Σ_p and Σ_m."""
    size, values = PARAMETER_COUNTS[len(rows)], iter(np.ravel(rows))

    def take(*shape: int) -> np.ndarray:
        return np.fromiter(values, float, int(np.prod(shape))).reshape(shape)

    def part(factor: float) -> LinearGaussian:
        return LinearGaussian(offset=take(size), matrix=take(size, size), cov=factor * take(size, size))

    return StateSpaceModel(Gaussian(take(size), take(size, size)), part(process), part(noise))
