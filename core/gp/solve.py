"""The choice between the dense and the state-space solution, which give the same answer."""

from numpy.typing import ArrayLike

from core.gp.kernels import Kernel, as_points
from core.gp.markov import MarkovPosterior, is_markov
from core.gp.regression import DensePosterior, Posterior

LONG = 500  # points; from about here the state-space form is the faster


def posterior(kernel: Kernel, x: ArrayLike, y: ArrayLike, noise: float) -> Posterior:
    """Condition f ~ GP(0, kernel) on y (N,) at x (N,) or (N, D), measured with variance `noise`."""
    points = as_points("x", x)
    if len(points) > LONG and is_markov(kernel, points) and noise != 0:
        return MarkovPosterior(kernel, points, y, noise)
    return DensePosterior(kernel, points, y, noise)
