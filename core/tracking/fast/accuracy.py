"""The check that lets covariances stand in for their roots, and pieces for single steps.

Each entry of a covariance is rounded in proportion to the variances that went into it. If the
covariance is far larger than that error in every direction, the error is a small share of it, and
neither the filter nor the smoother magnifies such a share. If in some direction it is not, as
after a wide start or with no process noise, digits may be lost, and the check fails.
"""

import numpy as np

from core.batch import FEW, Array, diagonal, identity, matvec, outer
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.tracking.fast.steps import CovarianceRun, predictions

ROUNDING = 1e-14  # of one step, as a share of the variances, with a margin for the smoother
BLOCK = 8192  # steps in hand at once, over all runs: few enough to stay in the processor's cache


def accurate(run: CovarianceRun, begin: int, end: int, tolerance: float) -> bool:
    """Whether the steps from `begin` to `end` are right to `tolerance`. Runs that have diverged do not count."""
    share, count = ROUNDING / tolerance, max(1, BLOCK // run.xs[..., 0, 0].size)
    for first in range(begin, end, count):
        span = slice(first, min(first + count, end))
        filtered, sensor, terms = run.filtered[..., span], run.measurement.at(span), _terms(run, span)
        floor = _floor(terms, filtered.mean, share)
        if _exceeds(filtered.cov, floor):  # then so does the predicted covariance, which is larger
            if _independent(sensor):  # and so does S
                continue
        elif (
            (diagonal(filtered.cov) < 1e3 * share**2 * terms).any()  # Joseph's form lets a variance shrink this far
            or not _exceeds(_predicted_cov(run, span), floor)
        ):
            return False
        floor = matvec(sensor.matrix**2, floor) + share * diagonal(sensor.cov)
        if floor.shape[-1] > 1 and not _exceeds(run.residuals.cov[..., span, :, :], floor):
            return False
    return True


def accurate_at_once(run: CovarianceRun, required: Array, precisions: Array, tolerance: float) -> bool:
    """`joined` and `accurate` for a whole run, which is quick given the diagonals (T, D) of its filtered precisions."""
    steps = len(run.xs)
    floor = _floor(_terms(run, slice(0, steps)), run.filtered.mean, ROUNDING / tolerance)
    if _independent(run.measurement) and abs((floor + required) * precisions).max() * floor.shape[-1] < 1:
        return True
    return joined(run.filtered, required) and accurate(run, 0, steps, tolerance)


def _floor(terms: Array, means: Array, share: float) -> Array:
    """The variances that a covariance must exceed, or 0 for a state that is known exactly.

    The smoother carries the means' rounding back too, and a variance that underflows has no digits.
    """
    return np.where(terms > 0, share * terms + 1e-5 * share**2 * means**2 + 1e-290, 0)


def _independent(sensor: LinearGaussian) -> bool:
    """Whether the noises are uncorrelated."""
    return sensor.cov.shape[-1] == 1 or (sensor.cov.ndim == 2 and np.count_nonzero(sensor.cov) == len(sensor.cov))


def _terms(run: CovarianceRun, span: slice) -> Array:
    """The size of what was summed into each predicted variance, (..., steps, D)."""
    moves = slice(max(span.start - 1, 0), span.stop - 1)
    into = run.transition.at(moves)
    terms = matvec(into.matrix**2, abs(diagonal(run.filtered.cov[..., moves, :, :]))) + diagonal(into.cov)
    if span.start > 0:
        return terms
    whole = np.empty_like(run.filtered.mean[..., span, :])
    whole[..., 0, :], whole[..., 1:, :] = diagonal(run.initial.cov), terms
    return whole


def _predicted_cov(run: CovarianceRun, span: slice) -> Array:
    begin = max(span.start - 1, 0)
    into, filtered = run.transition.at(slice(begin, span.stop - 1)), run.filtered[..., begin : span.stop]
    return predictions(run.initial, into, filtered).cov[..., span.start - begin :, :, :]


def mismatch(ends: Gaussian, starts: Gaussian, rounding: float, tolerance: float) -> Array:
    """Variances (..., pieces, D) that `ends` must exceed, if each piece of a series is to end where the next started.

    The pieces together are then the filter, to `tolerance`. `rounding` is the relative error that a mean may gather.
    """
    variance = abs(diagonal(ends.cov))
    deviation = np.sqrt(variance) + 1e-140
    # Means far from zero round coarsely, and pass that rounding on to the other states.
    mean_in_deviations = abs(ends.mean) / deviation
    allowed = rounding * (mean_in_deviations + mean_in_deviations.max(-1, keepdims=True, where=variance > 0, initial=0))
    of_mean = (abs(ends.mean - starts.mean) / deviation - allowed).max(-1)
    of_cov = (abs(ends.cov - starts.cov) / outer(deviation, deviation)).max((-2, -1))
    share = 30 / tolerance * np.maximum(of_mean, of_cov)[..., None]  # the errors of many pieces add up
    return np.where(share < 1, share * variance, np.inf)


def joined(ends: Gaussian, required: Array) -> bool:
    """Whether pieces whose `mismatch` is `required` make one series."""
    return bool(required.max() < np.inf) and _exceeds(ends.cov, required)


def _exceeds(cov: Array, floor: Array) -> bool:
    """Whether cov − diag(floor) is positive definite wherever it is a number. Variables with no floor pass."""
    size = cov.shape[-1]
    floor = np.where(floor == 0, -1, floor)
    if size == 1:
        return not (cov[..., 0] <= floor).any()
    if cov.size < 4 * FEW:
        try:
            np.linalg.cholesky(np.where(identity(size), cov - floor[..., None], cov))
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
