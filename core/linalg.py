"""Roots and inverses of covariance matrices, singular ones included.

One rule serves the whole package. Variables are eliminated in order, and a variable counts as
determined by the earlier ones when what is left of its variance is below `TOLERANCE` times its
own variance. No variable is compared with another, so units do not matter, and nothing is added
to the diagonal.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpstrf, dtrtri

from core.batch import Array, diagonal, matmul

TOLERANCE = 2e-14


def factor(cov: Array, scale: Array | None = None) -> tuple[Array, Array]:
    """The lower Cholesky root L and its inverse W, the whitener: L Lᵀ = Σ and W Σ Wᵀ = I.

    All three have shape (..., D, D). A determined variable gets a zero column in L and a zero row
    in W. `scale` (..., D) stands in for the variances where these are themselves a difference.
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
        if j:
            row -= above[0] * above[0, 0] if j == 1 else np.einsum("ik...,i...->k...", above, above[:, 0])
        pivot = row[0]
        row /= np.sqrt(np.where(pivot > floor[j], pivot, np.inf))
    return rows[:, :size].T, rows[:, size:].T.mT


def cholesky(cov: Array) -> Array:
    """The lower triangular L with L Lᵀ = Σ, for shape (..., D, D)."""
    return factor(cov)[0]


def inverse(cov: Array) -> Array:
    """Σ⁻¹ = Wᵀ W. For a singular Σ it is a generalised inverse G, with Σ G Σ = Σ."""
    whitener = factor(cov)[1]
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
