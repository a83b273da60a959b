"""A guess at every filtered state of a short series, from the joint precision of all its states."""

import numpy as np
from scipy.linalg.lapack import dpbtrf, dtbtrs

from core.batch import Array, diagonal, matmul, matvec
from core.gaussian import Gaussian
from core.linalg import definite_inverse
from core.tracking.factors import Chain, joint


def eliminate(graph: Chain) -> tuple[Gaussian, Array]:
    """Each p(w_t | x_1…t) and the diagonal of its precision, by one banded Cholesky factorisation K = LLᵀ.

    Eliminating w_1…t−1 leaves the precision L_tt L_ttᵀ on w_t. That still holds the transition out
    of w_t, which is taken off again: a difference that loses digits where the process noise is small.
    If K is singular up to rounding, the result is nonsense. So it is a guess, which the caller checks.
    """
    whole = joint(graph)
    steps, size = whole.information.shape
    root = dpbtrf(whole.bands(), lower=1, overwrite_ab=1)[0]
    white = dtbtrs(root, whole.information.reshape(-1, 1), "L")[0].reshape(steps, size)
    blocks = np.zeros((steps, size, size), order="F")
    for j in range(size):
        blocks[:, j:, j] = root[: size - j, j::size].T
    precision, information = matmul(blocks, blocks.mT), matvec(blocks, white)
    precision[:-1] -= graph.transitions.precision[:, :size, :size]
    information[:-1] -= graph.transitions.information[:, :size]
    cov = definite_inverse(precision)
    return Gaussian.trusted(matvec(cov, information), cov), diagonal(precision)
