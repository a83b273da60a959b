"""Ways to replace a nonlinear conditional by a linear one near a Gaussian.

Each returns a `LinearGaussian`, so that one filter and one smoother serve them all.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from core.batch import Array, identity, matmul, matvec
from core.conditional import LinearGaussian, NonlinearGaussian
from core.gaussian import Gaussian
from core.linalg import TOLERANCE, eigen_factor, factor


@dataclass(frozen=True)
class Taylor:
    """f(w) ≈ f(μ) + J(μ)(w − μ): the extended Kalman filter.

    With more `iterations`, each update is redone about its own result, from the same prior. That
    is the iterated EKF, a Gauss-Newton search for the most probable state.
    """

    iterations: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.iterations, int) or self.iterations < 1:
            raise ValueError(f"iterations must be a whole number, 1 or more, not {self.iterations}")

    def __call__(self, conditional: NonlinearGaussian, around: Gaussian) -> LinearGaussian:
        mean = around.mean
        slope = conditional.jacobian(mean) if conditional.jacobian else _differences(conditional, around)
        offset = conditional.function(mean) - matvec(slope, mean)
        return LinearGaussian.trusted(slope, conditional.cov, offset, conditional.exact)


def _differences(conditional: NonlinearGaussian, around: Gaussian) -> Array:
    """The Jacobian by central differences, with steps in the state's own units."""
    mean = around.mean
    step = np.maximum(1e-5 * around.deviation, 1e-8 * abs(mean))
    step = (mean + np.where(step > 0, step, 1e-5)) - mean  # exactly representable
    shifts = step[..., None] * identity(around.size)
    rise = conditional.function(mean[..., None, :] + shifts) - conditional.function(mean[..., None, :] - shifts)
    return (conditional.wrap(rise) / (2 * step[..., None])).mT


@dataclass(frozen=True)
class Unscented:
    """The weighted regression of f on 2D + 1 sigma points: the unscented Kalman filter.

    The points are μ, with weight a₀, and μ ± √(D/(1−a₀)) Σ^½ eⱼ, with weights (1−a₀)/2D. The
    regression's residual joins the noise, so that prediction gives the unscented mean and
    covariance. With root="eigen", Σ^½ = UΛ^½, and results depend on the states' units.
    """

    a0: float = 1 / 3
    root: Literal["cholesky", "eigen"] = "cholesky"
    iterations = 1

    def __post_init__(self) -> None:
        if not 0 <= self.a0 < 1:
            raise ValueError(f"a0 must be from 0 to below 1, not {self.a0}")
        if self.root not in _ROOTS:
            raise ValueError(f"root must be 'cholesky' or 'eigen', not {self.root!r}")

    def sigma_points(self, gaussian: Gaussian) -> tuple[Array, Array]:
        """The points (..., 2D + 1, D) and their weights (2D + 1,)."""
        pattern, weights, _, _ = _design(gaussian.size, self.a0)
        return gaussian.mean[..., None, :] + matmul(pattern, _ROOTS[self.root](gaussian.cov)[0].mT), weights

    def __call__(self, conditional: NonlinearGaussian, around: Gaussian) -> LinearGaussian:
        mean = around.mean
        pattern, weights, regress, leftover = _design(mean.shape[-1], self.a0)
        root, whitener = _ROOTS[self.root](around.cov)
        points = mean[..., None, :] + matmul(pattern, root.mT)
        images = conditional.function(points)
        spread = conditional.wrap(images - images[..., :1, :]).mT
        if conditional.exact:
            # With no noise to hide it, the images' rounding would pass for information.
            terms = matvec(abs(_differences(conditional, around)), abs(points).max(-2))
            spread[abs(spread) < TOLERANCE * terms[..., None]] = 0
        slope = matmul(matmul(spread, regress), whitener)
        residual = matmul(spread, leftover)
        offset = images[..., 0, :] + matvec(spread, weights) - matvec(slope, mean)
        cov = conditional.cov + matmul(residual, residual.mT)
        return LinearGaussian.trusted(slope, cov, offset, conditional.exact)


_ROOTS = {"cholesky": factor, "eigen": eigen_factor}


@cache
def _design(size: int, a0: float) -> tuple[Array, Array, Array, Array]:
    """Sigma points of N(0, I), their weights, and the maps from images to slopes and to residuals."""
    reach = np.sqrt(size / (1 - a0)) * np.eye(size)
    pattern = np.vstack([np.zeros(size), reach, -reach])
    weights = np.array([a0, *[(1 - a0) / (2 * size)] * (2 * size)])
    regress = weights[:, None] * pattern
    leftover = (np.eye(len(weights)) - weights[:, None] - regress @ pattern.T) * np.sqrt(weights)
    return pattern, weights, regress, leftover


Linearization = Taylor | Unscented
