"""Smoothing: prediction backwards in time, through the reversed transitions."""

from math import prod

import numpy as np

from core.batch import allocate, by_step
from core.conditional import LinearGaussian, compose, predict, reverse
from core.gaussian import Gaussian
from core.tracking.filtering import WIDE
from core.tracking.loop import each_step
from core.tracking.run import FilterRun

BLOCK = 1000  # steps in hand at once, over all runs: few enough to stay in the processor's cache
SHORT = 8  # fewer steps than this are taken one by one


def backward_transitions(run: FilterRun, begin: int = 0, end: int | None = None) -> LinearGaussian:
    """p(w_t | w_{t+1}, x_1…t) for begin ≤ t < end. Its matrix is the gain C_t = Σ_t Ψᵀ Σ₊⁻¹."""
    span = slice(begin, run.filtered.mean.shape[-2] - 1 if end is None else end)
    return reverse(run.filtered[..., span], run.transition.at(span))[1]


def smooth(run: FilterRun, lag: int | None = None) -> Gaussian:
    """p(w_t | x_1…T), or p(w_t | x_1…t+lag): mean (T, D) and cov (T, D, D).

    μ_{t|T} = μ_t + C_t (μ_{t+1|T} − μ₊) and Σ_{t|T} = Σ_t + C_t (Σ_{t+1|T} − Σ₊) C_tᵀ. The run
    keeps its linearised transitions, so this is also the extended and the unscented smoother.
    """
    if lag is not None and (not isinstance(lag, int | np.integer) or lag < 0):
        raise ValueError(f"lag must be a whole number, 0 or more, not {lag}")
    *batch, steps, size = run.filtered.mean.shape
    mean, cov = run.filtered.mean, run.filtered.cov
    with np.errstate(all="ignore"):  # a diverged run stays NaN
        if lag is not None and lag < steps - 1:
            return _fixed_lag(Gaussian.trusted(mean.copy("F"), cov.copy("F")), backward_transitions(run), int(lag))
        smoothed = Gaussian.trusted(*allocate(mean.shape[:-1], [(size,), (size, size)]))
        smoothed.mean[..., -1, :], smoothed.cov[..., -1, :, :] = mean[..., -1, :], cov[..., -1, :, :]
        runs = prod(batch)
        block = max(1, BLOCK // runs) * (1 if runs >= WIDE else 12)  # pairing halves a block, again and again
        for end in range(steps - 1, 0, -block):
            begin = max(0, end - block)
            fill_backwards(smoothed[..., begin : end + 1], backward_transitions(run, begin, end))
    return smoothed


def fill_backwards(states: Gaussian, backward: LinearGaussian) -> None:
    """Given the last of n + 1 `states` and n backward steps, write the others in place.

    Neighbouring steps are composed in pairs, which halves the problem: n steps take 2 log₂ n
    rounds of array operations.
    """
    count = states.mean.shape[-2] - 1
    if count < SHORT or prod(states.mean.shape[:-2]) >= WIDE:  # pairing would save no time
        state, means, covs = states[..., count], by_step(states.mean, 1), by_step(states.cov, 2)
        for t, step in reversed(list(enumerate(each_step(backward, count)))):
            state = predict(state, step)
            means[t], covs[t] = state.mean, state.cov
        return
    spare = count % 2
    between = slice(1 - spare, count, 2)  # the states that the pairs jump over
    later = _packed(backward, between)
    pairs = compose(later.at(slice(spare, None)), _packed(backward, slice(spare, None, 2)))
    fill_backwards(states[..., spare::2], pairs)
    known = states[..., 2 - spare :: 2]
    filled = predict(Gaussian.trusted(known.mean.copy("F"), known.cov.copy("F")), later)
    states.mean[..., between, :], states.cov[..., between, :, :] = filled.mean, filled.cov


def _packed(steps: LinearGaussian, span: slice) -> LinearGaussian:
    """Every other step, copied together: products on contiguous arrays repay the copy."""
    matrix, cov, offset = (steps.matrix[..., span, :, :], steps.cov[..., span, :, :], steps.offset[..., span, :])
    return LinearGaussian.trusted(matrix.copy("F"), cov.copy("F"), offset.copy("F"))


def _fixed_lag(estimate: Gaussian, hop: LinearGaussian, lag: int) -> Gaussian:
    """Bring news from `lag` steps ahead, in hops of 1, 2, 4, … steps, one for each bit of `lag`."""
    last = estimate.mean.shape[-2] - 1
    span = 1
    while span <= lag:
        # hop[t] leads from step min(t + span, last) back to t.
        if lag & span:
            moved = predict(estimate[..., np.minimum(np.arange(last) + span, last)], hop)
            estimate.mean[..., :last, :], estimate.cov[..., :last, :, :] = moved.mean, moved.cov
        near = slice(last - span)
        longer = compose(hop.at(slice(span, None)), hop.at(near))
        hop.matrix[..., near, :, :], hop.cov[..., near, :, :] = longer.matrix, longer.cov
        hop.offset[..., near, :] = longer.offset
        span *= 2
    return estimate
