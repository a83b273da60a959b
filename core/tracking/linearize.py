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
        """Return the tangent of `conditional` at the mean (..., D) of `around`. Its matrix is (..., M, D)."""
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
            changes = matmul(slope, root)
            spurious = np.where(abs(changes) < 1e-7 * matmul(abs(slope), abs(root)), changes, 0)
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
        difference = conditional.wrap(above - conditional.function(mean[..., None, :] - shifts))
        return (difference / (2 * step[..., None])).mT, above.mT, step[..., None, :]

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
        """Return the points (..., 2D + 1, D) of `gaussian`, and their weights (2D + 1,)."""
        unit_points, weights, _, _ = _design(gaussian.size, self.a0)
        if self.root == "eigen":
            root, _ = eigen_factor(gaussian.cov)
        else:
            root, _ = factor(gaussian.cov)
        return gaussian.mean[..., None, :] + matmul(unit_points, root.mT), weights

    def __call__(self, conditional: NonlinearGaussian, around: Gaussian) -> LinearGaussian:
        """Return the regression of `conditional` on the sigma points of `around`. Its matrix is (..., M, D)."""
        mean = around.mean
        unit_points, weights, to_slope, to_residual = _design(mean.shape[-1], self.a0)
        root, whitener = _ROOTS[self.root](around.cov)
        images = conditional.function(mean[..., None, :] + matmul(unit_points, root.mT))
        changes = conditional.wrap(images - images[..., :1, :]).mT
        slope = matmul(matmul(changes, to_slope), whitener)
        residual = matmul(changes, to_residual)
        offset = images[..., 0, :] + matvec(changes, weights) - matvec(slope, mean)
        cov = conditional.cov + matmul(residual, residual.mT)
        return LinearGaussian.trusted(slope, cov, offset, conditional.exact)

    def in_root_form(self, conditional: NonlinearGaussian, around: RootGaussian) -> RootConditional:
        """The same linearisation, for the square-root filter. No rounding is left to pass for information."""
        mean, root = around.mean, triangularize(around.root)
        unit_points, weights, to_slope, to_residual = _design(mean.shape[-1], self.a0)
        whitener = triangular_inverse(root)
        if self.root == "eigen":  # rotate the root's columns onto the principal axes
            rotation = np.linalg.svd(np.nan_to_num(root, posinf=0, neginf=0)).Vh
            root, whitener = matmul(root, rotation.mT), matmul(rotation, whitener)
        points = mean[..., None, :] + matmul(unit_points, root.mT)
        images = conditional.function(points)
        changes = conditional.wrap(images - images[..., :1, :]).mT
        tangent = Taylor()(conditional, Gaussian.trusted(mean, around.cov)).matrix
        rounding = TOLERANCE * (matmul(abs(tangent), abs(points).mT) + abs(images).mT)

        def combined(weights: Array) -> Array:
            total = matmul(changes, weights)
            return np.where(abs(total) < matmul(rounding, abs(weights)), 0, total)

        slope = multiply(combined(to_slope), whitener)
        # Opposite points are added first, so that the rounding of a wide pair hides nothing of a narrow one.
        size = mean.shape[-1]
        pairs = (identity(2 * size + 1)[:, 1 : size + 1] + identity(2 * size + 1)[:, size + 1 :]) / 2
        curvature = matmul(combined(pairs), 2 * pairs.T)
        offset = images[..., 0, :] + matvec(curvature, weights) - matvec(slope, mean)
        noise_root = blocks([square_root(conditional.cov), multiply(curvature, to_residual)])
        return RootConditional(slope, noise_root, offset)


_ROOTS = {"cholesky": factor_in_order, "eigen": eigen_factor}


@cache
def _design(size: int, a0: float) -> tuple[Array, Array, Array, Array]:
    """Sigma points of N(0, I), their weights, and the maps from images to slopes and to residuals."""
    axes = np.sqrt(size / (1 - a0)) * np.eye(size)
    unit_points = np.vstack([np.zeros(size), axes, -axes])
    weights = np.array([a0, *[(1 - a0) / (2 * size)] * (2 * size)])
    to_slope = weights[:, None] * unit_points
    to_residual = (np.eye(len(weights)) - weights[:, None] - to_slope @ unit_points.T) * np.sqrt(weights)
    return unit_points, weights, to_slope, to_residual


Linearization = Taylor | Unscented
