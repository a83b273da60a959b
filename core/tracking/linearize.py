"""Ways to replace a nonlinear conditional by a linear one near a Gaussian.

Each returns a `LinearGaussian`, or the same in root form, so that one filter and one smoother serve them all.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from core.batch import Array, identity, matmul, matvec
from core.conditional import LinearGaussian, NonlinearGaussian
from core.gaussian import Gaussian
from core.linalg import TOLERANCE, eigen_factor, factor, factor_in_order
from core.roots import RootConditional, RootGaussian, blocks, multiply, square_root, triangular_inverse, triangularize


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

    def in_root_form(self, conditional: NonlinearGaussian, around: RootGaussian) -> RootConditional:
        """The same linearisation, for the square-root filter."""
        slope, noise_root, offset = self(conditional, Gaussian.trusted(around.mean, around.cov)).in_root_form()
        if conditional.jacobian is None:
            # Differences have about half the digits. Their error must not pass for information.
            root = triangularize(around.root)
            rises = matmul(slope, root)
            spurious = np.where(abs(rises) < 1e-7 * matmul(abs(slope), abs(root)), rises, 0)
            change = matmul(spurious, triangular_inverse(root))
            slope, offset = slope - change, offset + matvec(change, around.mean)
        return RootConditional(slope, noise_root, offset)


def _differences(conditional: NonlinearGaussian, around: Gaussian) -> Array:
    """The Jacobian by central differences, with steps in the state's own units."""
    mean = around.mean

    def slopes(step: Array) -> tuple[Array, Array, Array]:
        step = (mean + step) - mean  # exactly representable
        shifts = step[..., None] * identity(around.size)
        above = conditional.function(mean[..., None, :] + shifts)
        rise = conditional.wrap(above - conditional.function(mean[..., None, :] - shifts))
        return (rise / (2 * step[..., None])).mT, above.mT, step[..., None, :]

    step = np.maximum(1e-5 * around.deviation, 1e-8 * abs(mean))
    step = np.where(step > 0, step, 1e-5)
    slope, _, _ = slopes(step)
    if not (step > 1e-4).any() or not (step > 1e-4 * np.maximum(abs(mean), 1)).any():
        return slope
    # A very wide state gives no unit. Its long step stands only where a short one agrees, up to rounding.
    near, values, short = slopes(np.minimum(step, 1e-5 * np.maximum(abs(mean), 1)))
    rounding = TOLERANCE * (abs(values) + matvec(abs(near), abs(mean))[..., None]) / short
    return np.where(abs(slope - near) <= rounding, slope, near)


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
        root, _ = eigen_factor(gaussian.cov) if self.root == "eigen" else factor(gaussian.cov)
        return gaussian.mean[..., None, :] + matmul(pattern, root.mT), weights

    def __call__(self, conditional: NonlinearGaussian, around: Gaussian) -> LinearGaussian:
        mean = around.mean
        pattern, weights, regress, leftover = _design(mean.shape[-1], self.a0)
        root, whitener = _ROOTS[self.root](around.cov)
        images = conditional.function(mean[..., None, :] + matmul(pattern, root.mT))
        rises = conditional.wrap(images - images[..., :1, :]).mT
        slope = matmul(matmul(rises, regress), whitener)
        residual = matmul(rises, leftover)
        offset = images[..., 0, :] + matvec(rises, weights) - matvec(slope, mean)
        cov = conditional.cov + matmul(residual, residual.mT)
        return LinearGaussian.trusted(slope, cov, offset, conditional.exact)

    def in_root_form(self, conditional: NonlinearGaussian, around: RootGaussian) -> RootConditional:
        """The same linearisation, for the square-root filter. No rounding is left to pass for information."""
        mean, root = around.mean, triangularize(around.root)
        pattern, weights, regress, leftover = _design(mean.shape[-1], self.a0)
        whitener = triangular_inverse(root)
        if self.root == "eigen":  # turn the root's columns onto the principal axes
            turn = np.linalg.svd(np.nan_to_num(root, posinf=0, neginf=0)).Vh
            root, whitener = matmul(root, turn.mT), matmul(turn, whitener)
        points = mean[..., None, :] + matmul(pattern, root.mT)
        images = conditional.function(points)
        rises = conditional.wrap(images - images[..., :1, :]).mT
        tangent = Taylor()(conditional, Gaussian.trusted(mean, around.cov)).matrix
        rounding = TOLERANCE * (matmul(abs(tangent), abs(points).mT) + abs(images).mT)

        def combined(weights: Array) -> Array:
            total = matmul(rises, weights)
            return np.where(abs(total) < matmul(rounding, abs(weights)), 0, total)

        slope = multiply(combined(regress), whitener)
        # Opposite points are added first, so that the rounding of a wide pair hides nothing of a narrow one.
        size = mean.shape[-1]
        pairs = (identity(2 * size + 1)[:, 1 : size + 1] + identity(2 * size + 1)[:, size + 1 :]) / 2
        bends = matmul(combined(pairs), 2 * pairs.T)
        offset = images[..., 0, :] + matvec(bends, weights) - matvec(slope, mean)
        noise_root = blocks([square_root(conditional.cov), multiply(bends, leftover)])
        return RootConditional(slope, noise_root, offset)


_ROOTS = {"cholesky": factor_in_order, "eigen": eigen_factor}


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
