"""In 1-D, a GP with a Laplacian or Matérn kernel is a state-space model, solved in O(N).

With λ = √(2D − 1)/ℓ, the state (f, f′/λ, f″/λ², …) of D = 1, 2 or 3 entries obeys
(d/dτ + 1)^D f = white noise in the time τ = λx.
"""

from functools import cache
from math import comb, factorial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc

from core.batch import Array
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.gp.kernels import Kernel, Laplacian, Matern32, Matern52
from core.gp.regression import Posterior, Prediction
from core.tracking.filtering import kalman_filter
from core.tracking.model import StateSpaceModel
from core.tracking.run import FilterRun
from core.tracking.smoothing import smooth

STATE_SIZES: dict[type[Kernel], int] = {Laplacian: 1, Matern32: 2, Matern52: 3}


def is_markov(kernel: Kernel, x: Array) -> bool:
    """Whether the GP on inputs x (N, D) has a state-space form."""
    return type(kernel) in STATE_SIZES and x.shape[1] == 1


@cache
def _series(size: int) -> tuple[Array, Array]:
    """The terms of Ψ(τ) = e^−τ Σ_k τ^k terms[k], and of Σ_p(τ) = Σ_n P(n + 1, 2τ) noise[n].

    P is the regularised incomplete gamma function. Unlike Σ∞ − ΨΣ∞Ψᵀ, this sum does not cancel
    when points lie close together.
    """
    drift = np.eye(size, k=1)
    drift[-1] = [-comb(size, k) for k in range(size)]
    terms = np.array([np.linalg.matrix_power(drift + np.eye(size), k) / factorial(k) for k in range(size)])
    noise = np.zeros((2 * size - 1, size, size))
    for j, k in np.ndindex(size, size):
        noise[j + k] += np.outer(terms[j, :, -1], terms[k, :, -1]) * factorial(j + k) / 2 ** (j + k + 1)
    return terms, noise / noise.sum(0)[0, 0]


def state_space(kernel: Kernel, x: Array, noise: float) -> StateSpaceModel:
    """The model whose first state at the sorted inputs x (N,) is the GP's f."""
    if not isinstance(kernel, Laplacian | Matern32 | Matern52):
        raise ValueError("kernel must be Laplacian, Matern32 or Matern52 to have a state-space form")
    size = STATE_SIZES[type(kernel)]
    terms, noises = _series(size)
    tau = np.minimum(np.diff(x) * np.sqrt(2 * size - 1) / kernel.length, 230)  # by then nothing is left
    if (tau < 0).any():
        raise ValueError("x must be sorted")

    powers = np.cumprod([np.exp(-tau), *[tau] * (2 * size - 2)], axis=0)  # τ^n e^−τ
    # Downwards, P(n, s) = P(n + 1, s) + sⁿ e^−s / n! only adds.
    shares = [gammainc(2 * size - 1, 2 * tau)]
    for n in range(2 * size - 2, 0, -1):
        shares.insert(0, shares[0] + powers[n] * powers[0] * 2**n / factorial(n))
    matrix = np.tensordot(terms.T, powers[:size], 1).T
    cov = np.tensordot(kernel.variance * noises.T, np.array(shares), 1).T
    return StateSpaceModel(
        Gaussian(np.zeros(size), kernel.variance * noises.sum(0)),
        LinearGaussian.trusted(matrix, cov, np.zeros(size)),
        LinearGaussian(np.eye(1, size), noise),
    )


class MarkovPosterior(Posterior):
    """The same posterior as `DensePosterior`, by Kalman filter and smoother."""

    def __init__(self, kernel: Kernel, x: ArrayLike, y: ArrayLike, noise: float) -> None:
        super().__init__(kernel, x, y, noise)
        if self.x.shape[1] != 1 or self.noise == 0:
            raise ValueError("the state-space form needs 1-D x, and noise above 0")
        run, _ = self.filter()
        spread = run.innovation_cov[:, 0, 0]
        self.count = len(self.y)
        self.misfit = float((run.innovations[:, 0] ** 2 / spread).sum())
        self.log_determinant = float(np.log(spread).sum())

    def filter(self, x_new: ArrayLike = ()) -> tuple[FilterRun, Array]:
        """Filter the data merged with `x_new` as missing values. Also gives each input's step."""
        x = np.append(self.x, x_new)
        order = np.argsort(x, kind="stable")
        y = np.append(self.y, np.full(len(x) - len(self.y), np.nan))
        steps = np.empty_like(order)
        steps[order] = np.arange(len(x))
        return kalman_filter(state_space(self.kernel, x[order], self.noise), y[order]), steps

    def _smoothed(self, x_new: ArrayLike = ()) -> Prediction:
        run, steps = self.filter(x_new)
        states = smooth(run)
        return Prediction(states.mean[steps, 0], states.variance[steps, 0])

    def predict(self, x_new: ArrayLike) -> Prediction:
        mean, variance = self._smoothed(self._new_points(x_new))
        return Prediction(mean[self.count :], variance[self.count :])

    def leave_one_out(self) -> Prediction:
        """Divide each point's own likelihood out of its smoothed marginal."""
        mean, variance = self._smoothed()
        others = np.maximum(1 - variance / self.noise, np.finfo(float).eps)
        return Prediction(self.y - (self.y - mean) / others, self.noise / others)
