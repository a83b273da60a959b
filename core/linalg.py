"""Roots and inverses of covariance matrices, singular ones included.

One rule serves the whole package. Variables are eliminated one by one, and a variable counts as
determined by the earlier ones when what is left of its variance is below `TOLERANCE` times its
own variance. No variable is compared with another, so units do not matter, and nothing is added
to the diagonal.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpstrf, dtrtri

from core.batch import Array, diagonal, identity, matmul, matvec, outer

TOLERANCE = 2e-14


def factor(cov: Array, margin: float = 1e-8) -> tuple[Array, Array]:
    """A root L and its inverse W, the whitener: L Lᵀ = Σ and W Σ Wᵀ = I. All have shape (..., D, D).

    A determined variable gets a zero column in L and a zero row in W. L is the lower Cholesky root,
    unless a variable keeps under `margin` of its variance. That would magnify rounding in the later
    ones, so the variables are then taken in another order, and L is triangular in that order.
    """
    root, whitener = factor_in_order(cov)
    left, variances = diagonal(root) ** 2, diagonal(cov)
    slight = left < margin * variances
    if not slight.any():
        return root, whitener
    scale = np.sqrt(abs(variances))
    wrong = abs(matmul(root, root.mT) - cov) > TOLERANCE * outer(scale, scale)
    unsafe = (slight & (left > 0)).any(-1) | wrong.any((-2, -1))
    if unsafe.any():
        root[unsafe], whitener[unsafe] = _factor_with_pivoting(cov[unsafe])
    return root, whitener


def factor_in_order(cov: Array, scale: Array | None = None) -> tuple[Array, Array]:
    """`factor` with no safeguard, for a Σ that is far from singular or a result that is checked later.

    `scale` (..., D) stands in for the variances. A variable whose scale is infinite is left out.
    """
    if scale is None:
        scale = diagonal(cov)
    if cov.ndim == 2:
        root, failed = dpotrf(cov, 1)
        pivots = zip(root.diagonal().tolist(), scale.tolist())
        if not failed and all(pivot * pivot > TOLERANCE * size for pivot, size in pivots):
            return root, dtrtri(root, 1)[0]

    # Eliminate on the rows of [Σ | I], which become [Lᵀ | W]. Transposing puts the batch last.
    size, entries, floor = cov.shape[-1], cov.T, TOLERANCE * scale.T
    rows = np.zeros((size, 2 * size, *entries.shape[2:]))
    for j in range(size):
        row = rows[j, j : size + j + 1]
        row[: size - j], row[-1] = entries[j:, j], 1
        above = rows[:j, j : size + j + 1]
        if j == 1:
            row -= above[0] * above[0, 0]
        elif j > 1:
            row -= np.einsum("ik...,i...->k...", above, above[:, 0])
        pivot = row[0]
        row /= np.sqrt(np.where(pivot > floor[j], pivot, np.inf))
    return rows[:, :size].T, rows[:, size:].T.mT


def _factor_with_pivoting(covs: Array) -> tuple[Array, Array]:
    """`factor` for (N, D, D), always taking next the variable with the largest share of its variance left."""
    count, size = covs.shape[:2]
    each, variances = np.arange(count), diagonal(covs)
    root, whitener = np.zeros(covs.shape), np.zeros(covs.shape)
    left, waiting = variances.copy(), variances > 0
    for _ in range(size):
        share = np.where(waiting, left / np.where(waiting, variances, 1), 0)
        chosen, active = share.argmax(-1), share.max(-1) > TOLERANCE
        if not active.any():
            break
        earlier, original = root[each, chosen], covs[each, chosen]
        column = original - matvec(root, earlier)
        column[~waiting | (abs(column) < TOLERANCE * abs(original))] = 0
        pivot = np.sqrt(np.where(active, left[each, chosen], np.inf))[:, None]
        column[each, chosen] = left[each, chosen]
        root[each, :, chosen] += column / pivot
        whitener[each, chosen] += (identity(size)[chosen] - matvec(whitener.mT, earlier)) / pivot
        left -= (column / pivot) ** 2
        waiting[each, chosen] = False
    return root, whitener


def cholesky(cov: Array) -> Array:
    """The root L of `factor`, with L Lᵀ = Σ, for shape (..., D, D)."""
    return factor(cov)[0]


def unexplained(cov: Array, root: Array) -> Array:
    """Σ − LLᵀ, for shapes (..., D, D) and (..., D, K). A variable that is left only rounding gets exactly 0."""
    left = cov - matmul(root, root.mT)
    uncertain = diagonal(left) > TOLERANCE * diagonal(cov)
    return np.where(outer(uncertain, uncertain), left, 0)


def inverse(cov: Array) -> Array:
    """Σ⁻¹ = Wᵀ W. For a singular Σ it is a generalised inverse G, with Σ G Σ = Σ."""
    whitener = factor(cov)[1]
    return matmul(whitener.mT, whitener)


def definite_inverse(cov: Array) -> Array:
    """`inverse` with no safeguard, for a Σ that is positive definite or a result that is checked later."""
    whitener = factor_in_order(cov)[1]
    return matmul(whitener.mT, whitener)


def eigen_factor(cov: Array) -> tuple[Array, Array]:
    """The root U Λ^½, whose columns are the principal axes, longest first, and its inverse."""
    values, vectors = np.linalg.eigh(np.nan_to_num(cov))
    values, vectors = values[..., None, ::-1], vectors[..., ::-1]
    lengths = np.sqrt(np.where(values > TOLERANCE * values[..., :1], values, 0))
    return vectors * lengths, (vectors / np.where(lengths > 0, lengths, np.inf)).mT


def symmetric_root(cov: Array) -> Array:
    """U Λ^½ Uᵀ: the root that changes continuously with Σ, even where Σ is singular."""
    values, vectors = np.linalg.eigh(cov)
    return (vectors * np.sqrt(values.clip(0))[..., None, :]) @ vectors.mT


def large_cholesky(cov: Array) -> tuple[Array, Array | slice]:
    """For one large (N, N) matrix: L and `kept`, with L Lᵀ = Σ[kept][:, kept].

    The variables left out are determined by those kept. Pivoting picks them, since elimination in
    order is unstable when hundreds of variables are nearly determined.
    """
    variances = cov.diagonal()
    root, failed = dpotrf(cov.T, 1)
    if not failed and (root.diagonal() ** 2 > TOLERANCE * variances).all():
        return root, slice(None)
    deviation = np.sqrt(np.where(variances > 0, variances, 1))
    root, order, rank, _ = dpstrf(cov / deviation / deviation[:, None], tol=TOLERANCE, lower=1)
    kept = order[:rank] - 1
    return np.tril(root[:rank, :rank]) * deviation[kept, None], kept


class Schur(NamedTuple):
    """Σ = U diag(C, Σ₂₂) Uᵀ, with U = [[I, B], [0, I]]."""

    slope: Array  # B = Σ₁₂ Σ₂₂⁻¹
    complement: Array  # C = Σ₁₁ − B Σ₂₁
    shear: Array  # U
    scale: Array  # diag(C, Σ₂₂)


def schur(cov: Array, split: int = 1) -> Schur:
    """Factorise one (D, D) matrix between its first `split` variables and the rest."""
    slope = cov[:split, split:] @ inverse(cov[split:, split:])
    complement = cov[:split, :split] - slope @ cov[split:, :split]
    shear, scale = np.eye(len(cov)), np.zeros(cov.shape)
    shear[:split, split:] = slope
    scale[:split, :split], scale[split:, split:] = complement, cov[split:, split:]
    return Schur(slope, complement, shear, scale)
