"""The gain of x = Aw + noise, and the covariance of w given x. None of it depends on a mean or on x.

Throughout, `cov` is Σ = Cov(w), (..., D, D); `matrix` is A, (..., M, D); and `noise` is the noise's
covariance C, (..., M, M), which is singular if `exact`. Outputs that are not `seen` (..., M) get a gain of 0.
"""

from typing import NamedTuple

import numpy as np

from core.batch import Array, Mask, diagonal, identity, matmul, matvec, outer, sandwich
from core.linalg import TOLERANCE, cholesky, factor, factor_in_order, unexplained
from core.roots import blocks, multiply, square_root, triangular_inverse, triangularize

SHRINK_LIMIT = 1e6  # covariances serve while no variance shrinks by more than this factor; beyond it, roots do
LARGE = 100  # variables, from which roots are slow


class Reversal(NamedTuple):
    """p(w) p(x|w), factored the other way: x ~ N(m, S) and w|x ~ N(μ + K(x − m), cov)."""

    innovation_cov: Array  # S = AΣAᵀ + C
    innovation_root: Array  # L, with LLᵀ = S over the outputs that are seen
    whitener: Array  # W = L⁻¹, so that WᵀW = S⁻¹
    gain: Array  # K = ΣAᵀS⁻¹
    cov: Array  # (I − KA) Σ (I − KA)ᵀ + K C Kᵀ


def reversal(cov: Array, matrix: Array, noise: Array, exact: bool, seen: Mask | None = None) -> Reversal:
    """Return the `Reversal`, whose gain is (..., D, M), by the quickest way that is accurate."""
    variances, noises = abs(diagonal(cov)), diagonal(noise)
    quick = reversal_by_covariances(cov, matrix, noise, seen)
    if not exact and is_well_conditioned(variances, matrix, noise, quick.whitener, quick.cov):
        return quick

    # A nearly singular Σ, with no clear rank, is itself known to few digits. Roots would gain nothing.
    left = diagonal(cholesky(cov)) ** 2
    nearly_singular = ((left > 0) & (left < 1e-8 * variances)).any()
    noise_survives = ((noises == 0) | (diagonal(quick.innovation_cov) < 1e10 * noises)).all()
    if (nearly_singular or cov.shape[-1] > LARGE) and noise_survives:
        pivoted = _reversal_with_pivoting(cov, matrix, noise, seen)
        used = diagonal(pivoted.whitener) > 0
        all_used = used.all() if seen is None else (used == seen).all()
        if nearly_singular or all_used:
            return pivoted

    root = square_root(cov)
    if nearly_singular:  # what `factor` took for determined may have had this much variance left
        left = np.where(diagonal(root) == 0, TOLERANCE * variances, 0)
        root = blocks([root, np.sqrt(left)[..., None] * identity(cov.shape[-1])])
    return _reversal_by_roots(root, matrix, square_root(noise), seen)


def reversal_by_covariances(cov: Array, matrix: Array, noise: Array, seen: Mask | None = None) -> Reversal:
    """The textbook's formulas, in Joseph's form. They lose as many digits as a variance shrinks by."""
    cross = matmul(matrix, cov)
    innovation_cov = matmul(cross, matrix.mT) + noise
    root, whitener = factor_in_order(
        innovation_cov, None if seen is None else np.where(seen, diagonal(innovation_cov), np.inf)
    )
    gain = matmul(matmul(whitener, cross).mT, whitener)
    remaining = cov - matmul(gain, cross)  # (I − KA) Σ; the next line multiplies out the rest
    remaining -= matmul(matmul(remaining, matrix.mT) - matmul(gain, noise), gain.mT)
    return Reversal(innovation_cov, root, whitener, gain, remaining)


def is_well_conditioned(variances: Array, matrix: Array, noise: Array, whitener: Array, remaining: Array) -> bool:
    """Whether `reversal_by_covariances` found `whitener` and the `remaining` covariance accurately.

    `variances` (..., D) is the diagonal of Σ. The noise must not be singular.
    """
    noises = diagonal(noise)
    terms = matvec(matrix**2, variances) + noises  # what was summed into S
    return not (
        np.count_nonzero(terms > SHRINK_LIMIT * noises)  # on small arrays, several times quicker than any()
        or np.count_nonzero(matvec(whitener**2, terms) > SHRINK_LIMIT)
        or np.count_nonzero(variances > SHRINK_LIMIT * diagonal(remaining))
    )


def _reversal_with_pivoting(cov: Array, matrix: Array, noise: Array, seen: Mask | None) -> Reversal:
    """Σ − ΣAᵀS⁻¹AΣ, by a factorisation of S that is safe where S is nearly singular."""
    innovation_cov = sandwich(matrix, cov) + noise
    root, whitener = factor(innovation_cov if seen is None else np.where(outer(seen, seen), innovation_cov, 0))
    cross = matmul(whitener, matmul(matrix, cov)).mT
    return Reversal(innovation_cov, root, whitener, matmul(cross, whitener), unexplained(cov, cross))


def _reversal_by_roots(root: Array, matrix: Array, noise_root: Array, seen: Mask | None) -> Reversal:
    """Triangularise the joint root of (x, w): [[AΣ^½, C^½], [Σ^½, 0]] becomes [[S^½, 0], [K S^½, cov^½]]."""
    outputs, size = matrix.shape[-2:]
    signal = multiply(matrix, root)
    innovation_cov = matmul(signal, signal.mT) + matmul(noise_root, noise_root.mT)
    if seen is not None:
        signal, noise_root = np.where(seen[..., None], signal, 0), np.where(seen[..., None], noise_root, 0)
    lower = triangularize(blocks([signal, noise_root], [root, None]), groups=(outputs, size))
    innovation_root, remaining = lower[..., :outputs, :outputs], lower[..., outputs:, outputs:]
    whitener = triangular_inverse(innovation_root)
    gain = matmul(lower[..., outputs:, :outputs], whitener)
    return Reversal(innovation_cov, innovation_root, whitener, gain, matmul(remaining, remaining.mT))
