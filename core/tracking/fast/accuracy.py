"""The check that lets covariances stand in for their roots, and pieces for single steps.

Each entry of a covariance is rounded in proportion to the variances that went into it. If the
covariance is far larger than that error in every direction, the error is a small share of it, and
neither the filter nor the smoother magnifies such a share. If in some direction it is not, as
after a wide start or with no process noise, digits may be lost, and the check fails.
"""

import numpy as np

from core.batch import FEW, Array, diagonal, identity, matvec, outer, sandwich
from core.gaussian import Gaussian
from core.tracking.fast.steps import CovarianceRun

ROUNDING = 1e-15  # of one step, as a share of the variances
BLOCK = 8192  # steps in hand at once, over all runs: few enough to stay in the processor's cache


def mismatch(ends: Gaussian, starts: Gaussian, rounding: float) -> Array:
    """By how much each piece of a series ended away from where the next was started, (..., pieces).

    It is a share of the standard deviations, and leaves out the means' own relative `rounding`.
    """
    deviation = ends.deviation + 1e-150
    # Means far from zero round coarsely, and pass that rounding on to the other states.
    remoteness = abs(ends.mean) / deviation
    allowed = rounding * (remoteness + np.where(deviation > 1e-150, remoteness, 0).max(-1, keepdims=True))
    of_mean = (abs(ends.mean - starts.mean) / deviation - allowed).max(-1)
    of_cov = (abs(ends.cov - starts.cov) / outer(deviation, deviation)).max((-2, -1))
    return np.nan_to_num(np.maximum(of_mean, of_cov), nan=np.inf)


def accurate(run: CovarianceRun, begin: int, end: int, tolerance: float, errors: Array | None = None) -> bool:
    """Whether the steps from `begin` to `end` are right to `tolerance`. Runs that have diverged do not count.

    `errors` (..., end − begin) is the `mismatch` of the state from which each step started.
    """
    shares = np.asarray(ROUNDING / tolerance) if errors is None else (ROUNDING + 30 * errors) / tolerance
    if not (shares < 1).all():
        return False
    if begin == 0:
        start = run.initial[..., None]
        floor = ROUNDING / tolerance * start.variance
        if not (_exceeds(start.cov, floor) and _update_is_accurate(run, slice(1), floor)):
            return False
    count = max(1, BLOCK // run.xs[..., 0, 0].size)
    for first in range(max(begin, 1), end, count):
        last = min(first + count, end)
        before, into = run.filtered[..., first - 1 : last - 1], run.transition.at(slice(first - 1, last - 1))
        share = shares[..., first - begin : last - begin, None] if shares.ndim else shares
        floor = share * matvec(into.matrix**2, abs(diagonal(before.cov))) + ROUNDING / tolerance * diagonal(into.cov)
        # The smoother carries the means' rounding back too, and a variance that underflows has no digits.
        of_means = (0.3 * ROUNDING / tolerance / 10 * run.filtered.mean[..., first:last, :]) ** 2
        floor = np.where(floor > 0, floor + of_means + 1e-290, 0)
        if not _update_is_accurate(run, slice(first, last), floor):
            return False
        # The predicted covariance is at least the filtered one, which is at hand.
        filtered = run.filtered.cov[..., first:last, :, :]
        if not (_exceeds(filtered, floor) or _exceeds(sandwich(into.matrix, before.cov) + into.cov, floor)):
            return False
    return True


def _update_is_accurate(run: CovarianceRun, span: slice, floor: Array) -> bool:
    """Whether S is far above its rounding, and no variance shrank too far. `floor` is that of the prediction."""
    sensor, total = run.measurement.at(span), run.residuals.cov[..., span, :, :]
    if (diagonal(run.filtered.cov[..., span, :, :]) < 1e-3 * floor).any():  # Joseph's form allows this much
        return False
    return _exceeds(total, matvec(sensor.matrix**2, floor) + 1e-8 * diagonal(sensor.cov))


def _exceeds(cov: Array, floor: Array) -> bool:
    """Whether cov − diag(floor) is positive definite wherever it is a number. Variables with no floor pass."""
    size = cov.shape[-1]
    floor = np.where(floor == 0, -1, floor)
    if cov.size < 4 * FEW:
        try:
            np.linalg.cholesky(cov - floor[..., None] * identity(size))
        except np.linalg.LinAlgError:
            pass  # perhaps only through NaN
        else:
            return True
    # Cholesky's elimination, with the batch last.
    entries, floor = cov.T, np.broadcast_to(floor, cov.shape[:-1]).T
    rows = np.empty(entries.shape)
    for j in range(size):
        row = rows[j, j:]
        row[:] = entries[j:, j]
        row[0] -= floor[j]
        if j:
            row -= np.einsum("ik...,i...->k...", rows[:j, j:], rows[:j, j])
        if (row[0] <= 0).any():
            return False
        row[1:] /= np.sqrt(row[0])
    return True
