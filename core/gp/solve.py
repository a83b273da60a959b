"""The choice between the dense and the state-space solution, which give the same answer."""

from numpy.typing import ArrayLike

from core import checks
from core.gp.kernels import Kernel, Pairs
from core.gp.markov import is_markov
from core.gp.markov_posterior import MarkovPosterior
from core.gp.regression import LONG, DensePosterior, Posterior, check_data

SMALL_NOISE = 1e-8  # noise over the kernel's variance; below it the dense matrix may lose half its digits


def posterior(kernel: Kernel, x: ArrayLike, y: ArrayLike, noise: float, mean: float = 0.0) -> Posterior:
    """Condition f ~ GP(mean, kernel) on y (N,) at x (N,) or (N, D), measured with variance `noise`.

    Returns a `Posterior`. Rows where y is missing are left out.
    """
    points, values = check_data(x, y)
    noise = checks.positive("noise", noise, or_zero=True)
    if is_markov(kernel, points) and (len(points) > LONG or noise < SMALL_NOISE * kernel.on(Pairs(points, points))[0]):
        return MarkovPosterior(kernel, points, values, noise, mean)
    return DensePosterior(kernel, points, values, noise, mean)
