"""A linear model's eight parameters as one list of numbers, in which form a link carries them."""

from operator import attrgetter

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel
from core.batch import Array
from core.tracking.learning import PARAMETERS
from dashboard.spec.settings import Rows

PARAMETER_COUNTS = {8: 1, 26: 2}  # from how many numbers a model has, to how many states; all are measured


def flattened(model: StateSpaceModel) -> Rows:
    """A linear model's numbers, one to a row: in the order of PARAMETERS, each matrix row by row."""
    return tuple((float(value),) for name in PARAMETERS for value in attrgetter(name)(model).ravel())


def unflattened(rows: Rows, process_factor: float = 1, noise_factor: float = 1) -> StateSpaceModel:
    """The model that `flattened` made these rows from, with factors on its covariances Σ_p and Σ_m."""
    size, values = PARAMETER_COUNTS[len(rows)], iter(np.ravel(rows))

    def next_vector() -> Array:
        return np.fromiter(values, float, size)

    def next_matrix() -> Array:
        return np.fromiter(values, float, size * size).reshape(size, size)

    prior = Gaussian(next_vector(), next_matrix())
    transition = LinearGaussian(offset=next_vector(), matrix=next_matrix(), cov=process_factor * next_matrix())
    measurement = LinearGaussian(offset=next_vector(), matrix=next_matrix(), cov=noise_factor * next_matrix())
    return StateSpaceModel(prior, transition, measurement)
