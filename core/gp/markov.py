"""In 1-D, a GP with a Laplacian or Matérn kernel is a state-space model, solved in O(N).

With λ = √(2D − 1)/ℓ, the state (f, f′/λ, f″/λ², …) of D = 1, 2 or 3 entries obeys
(d/dτ + 1)^D f = white noise in the time τ = λx.
"""

from functools import cache
from math import comb, factorial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc

from core import checks
from core.batch import Array
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.gp.kernels import Kernel, Laplacian, Matern32, Matern52
from core.tracking.model import StateSpaceModel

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


def state_space(kernel: Kernel, x: ArrayLike, noise: ArrayLike) -> StateSpaceModel:
    """Return the model whose first state, at the sorted inputs x (N,), is f ~ GP(0, `kernel`).

    `noise` is the variance of every measurement, or (N,) variances.
    """
    if not isinstance(kernel, Laplacian | Matern32 | Matern52):
        raise ValueError("kernel must be Laplacian, Matern32 or Matern52 to have a state-space form")
    size = STATE_SIZES[type(kernel)]
    terms, noises = _series(size)
    tau = np.diff(checks.series("x", x)) * np.sqrt(2 * size - 1) / kernel.length
    tau = np.minimum(tau, 230)  # the correlation is below 10⁻¹⁰⁰ by then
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
        LinearGaussian(np.eye(1, size), checks.series("noise", noise, rank=0)[..., None, None]),
    )
