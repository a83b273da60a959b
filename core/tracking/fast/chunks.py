"""Filtering a long linear series as a batch of short chunks that advance together.

Each chunk needs the state at which it starts. The ordinary loop, run from an unknown start s,
tells what the chunk does: it measures s, and it carries s to the chunk's end. Those are the
measurement and the transition of a coarse model with one step a chunk, whose filter gives every
start. This file holds that reduction and no filter mathematics.
"""

from functools import partial

import numpy as np

from core.batch import Array, identity, matmul, matvec, symmetric
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.linalg import factor_in_order
from core.tracking.fast.steps import covariance_steps
from core.tracking.linearize import Taylor


def split(array: Array, rank: int, length: int) -> Array:
    """A view with the time axis split: (..., chunks × length, *item) -> (..., chunks, length, *item)."""
    time = array.ndim - 1 - rank
    return array.reshape(*array.shape[:time], -1, length, *array.shape[time + 1 :], copy=False)


def cut(array: Array, rank: int, length: int) -> Array:
    """The same as a copy, with the chunks innermost in memory."""
    return np.asfortranarray(split(array, rank, length))


def cut_conditional(part: LinearGaussian, length: int) -> LinearGaussian:
    """`cut` each array of `part` that varies with time."""
    return part.map(partial(cut, length=length))


def coarse_model(
    transition: LinearGaussian, measurement: LinearGaussian, xs: Array
) -> tuple[LinearGaussian, LinearGaussian, Array]:
    """For chunks xs (..., chunks, length, M): p(end | s), and a measurement of s with its value.

    The filter's mean is affine in s, so D + 1 means share one covariance: the first starts at 0
    and sees the data and offsets, and the others start at unit vectors and see zeros.
    """
    size, batch = transition.cov.shape[-1], xs.shape[:-2]
    first = identity(size + 1)[0, :, None, None]

    def lift(vectors: Array) -> Array:
        """Add the axis of the D + 1 means: `vectors` for the first, and zeros for the others."""
        vectors = vectors[None] if vectors.ndim == 1 else vectors
        return np.multiply(vectors[..., None, :, :], first, order="F")

    def lifted(part: LinearGaussian) -> LinearGaussian:
        shared = part.map(lambda array, rank: np.expand_dims(array, -2 - rank))
        offset = lift(part.offset) if part.offset.any() else np.zeros(part.offset.shape[-1])
        if offset.ndim > 1:
            offset = np.broadcast_to(offset, (*offset.shape[:-2], xs.shape[-2], offset.shape[-1]))
        return LinearGaussian.trusted(shared.matrix, shared.cov, offset, part.exact)

    means = np.zeros((*batch, size + 1, size), order="F")
    means[..., 1:, :] = identity(size)
    state = Gaussian.trusted(means, np.zeros((*batch, 1, size, size), order="F"))

    # The chunk's log-likelihood is −½ (1, s)ᵀ gram (1, s), up to a constant.
    gram = np.zeros((*batch, size + 1, size + 1), order="F")
    seen = ~np.isnan(xs)[..., None, :, :]
    for step in covariance_steps(state, lifted(transition), lifted(measurement), lift(xs), seen, Taylor()):
        white = matvec(step.whitener, step.innovation)
        gram += matmul(white, white.mT)
        state = step.filtered

    carry = LinearGaussian.trusted(state.mean[..., 1:, :].mT, symmetric(state.cov[..., 0, :, :]), state.mean[..., 0, :])
    root, whitener = factor_in_order(gram[..., 1:, 1:])
    summary = LinearGaussian.trusted(root.mT, identity(size), np.zeros(size))
    return carry, summary, -matvec(whitener, gram[..., 1:, 0])
