"""The smoother's backward pass in few rounds of array operations, on covariances or on roots."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from core.batch import Array, allocate, by_step, matmul, matvec, sandwich
from core.conditional import LinearGaussian
from core.gaussian import Gaussian
from core.reversal import reversal_by_covariances
from core.roots import RootConditional, RootGaussian, blocks, multiply, triangularize
from core.tracking.kalman import standard_normals

BLOCK = 1000  # steps in hand at once, over all runs: few enough to stay in the processor's cache
MANY = 64  # a batch of this many runs gains nothing from cutting time into pieces
SHORT = 8  # fewer steps than this are taken one by one


class Form(NamedTuple):
    """The arithmetic of covariances, or of their roots. Below, a `scale` is the one or the other."""

    times: Callable[[Array, Array], Array]  # the product of two gains
    carry: Callable[[Array, Array, Array], Array]  # from A and the scales of w and ε, that of A w + ε


COVARIANCES = Form(matmul, lambda matrix, cov, noise: sandwich(matrix, cov) + noise)
ROOTS = Form(
    multiply, lambda matrix, root, noise: triangularize(blocks([multiply(matrix, root), noise]), matrix.shape[-1:])
)


class States(NamedTuple):
    """A series of Gaussians."""

    mean: Array  # (..., T, D)
    scale: Array  # (..., T, D, D)

    def at(self, time: slice | Array) -> "States":
        return States(self.mean[..., time, :], self.scale[..., time, :, :])

    def put(self, time: slice, states: "States") -> None:
        self.mean[..., time, :], self.scale[..., time, :, :] = states

    def packed(self) -> "States":
        """A copy: products on contiguous arrays repay it."""
        return States(self.mean.copy("F"), self.scale.copy("F"))


class Steps(NamedTuple):
    """A series of steps back in time: the earlier state is `gain` times the later one, plus `noise`."""

    gain: Array  # (..., T, D, D)
    noise: States

    def at(self, time: slice) -> "Steps":
        return Steps(self.gain[..., time, :, :], self.noise.at(time))

    def packed(self) -> "Steps":
        return Steps(self.gain.copy("F"), self.noise.packed())

    def back_from(self, later: States, form: Form) -> States:
        """The earlier states."""
        mean = matvec(self.gain, later.mean) + self.noise.mean
        return States(mean, form.carry(self.gain, later.scale, self.noise.scale))

    def after(self, later: "Steps", form: Form) -> "Steps":
        """Two steps back as one."""
        return Steps(form.times(self.gain, later.gain), self.back_from(later.noise, form))


def smooth(filtered: Gaussian, transition: LinearGaussian, lag: int | None) -> Gaussian:
    """The Rauch-Tung-Striebel smoother, on covariances."""
    mean, cov = filtered.mean, filtered.cov
    steps, size = mean.shape[-2:]
    backward = partial(_backward_steps, filtered, transition)
    if lag is not None and lag < steps - 1:
        states = States(mean, cov).packed()
        _fixed_lag(states, backward(slice(steps - 1)), lag, COVARIANCES)
    else:
        states, last = States(*allocate(mean.shape[:-1], [(size,), (size, size)])), slice(-1, None)
        states.put(last, States(mean, cov).at(last))
        _fill_in_blocks(states, backward, COVARIANCES)
    return Gaussian.trusted(*states)


def smooth_pairs(filtered: Gaussian, transition: LinearGaussian) -> tuple[Gaussian, Array]:
    """The same, and Cov(w_{t+1}, w_t) = (G_t Σ_{t+1|T})ᵀ."""
    backward = _backward_steps(filtered, transition, slice(filtered.mean.shape[-2] - 1))
    states = States(filtered.mean, filtered.cov).packed()
    _fill(states, backward, COVARIANCES)
    return Gaussian.trusted(*states), matmul(backward.gain, states.scale[..., 1:, :, :]).mT


def smooth_whitened(backward: RootConditional, lag: int | None, last: RootGaussian | None = None) -> RootGaussian:
    """`kalman.smooth_whitened`. If the series goes on elsewhere, `last` is what that says of the last z."""
    whitened = standard_normals(backward)
    if last is not None:
        whitened.put(-1, last)
    steps = Steps(backward.matrix, States(backward.offset, backward.root)).at(slice(1, None))
    if lag is not None:
        _fixed_lag(States(*whitened), steps.packed(), lag, ROOTS)
    else:
        _fill_in_blocks(States(*whitened), steps.at, ROOTS)
    return whitened


def _backward_steps(filtered: Gaussian, transition: LinearGaussian, span: slice) -> Steps:
    """p(w_t | w_{t+1}, x_1…t) for each t in `span`. Its gain is G_t = Σ_t Ψᵀ Σ₊⁻¹."""
    states, into = filtered[..., span], transition.at(span)
    step = reversal_by_covariances(states.cov, into.matrix, into.cov)
    return Steps(step.gain, States(states.mean - matvec(step.gain, into.function(states.mean)), step.cov))


def _fill_in_blocks(states: States, steps: Callable[[slice], Steps], form: Form) -> None:
    """`_fill`, with the steps of one span of time in hand at once."""
    runs = prod(states.mean.shape[:-2])
    block = max(1, BLOCK // runs)
    if runs < MANY:
        block *= 12  # pairing halves a block, again and again
    for end in range(states.mean.shape[-2] - 1, 0, -block):
        begin = max(0, end - block)
        _fill(states.at(slice(begin, end + 1)), steps(slice(begin, end)), form)


def _fill(states: States, backward: Steps, form: Form) -> None:
    """Given the last of n + 1 `states` and n backward steps, write the others in place.

    Neighbouring steps are joined in pairs, which halves the problem: n steps take 2 log₂ n
    rounds of array operations.
    """
    count = states.mean.shape[-2] - 1
    if count < SHORT or prod(states.mean.shape[:-2]) >= MANY:  # pairing would save no time
        means, scales = by_step(states.mean, 1), by_step(states.scale, 2)
        gains = by_step(backward.gain, 2)
        offsets, noises = by_step(backward.noise.mean, 1), by_step(backward.noise.scale, 2)
        mean, scale = means[count], scales[count]
        for t in reversed(range(count)):
            mean, scale = matvec(gains[t], mean) + offsets[t], form.carry(gains[t], scale, noises[t])
            means[t], scales[t] = mean, scale
        return
    spare = count % 2
    between = slice(1 - spare, count, 2)  # the states that the pairs jump over
    later = backward.at(between).packed()
    pairs = backward.at(slice(spare, None, 2)).packed().after(later.at(slice(spare, None)), form)
    _fill(states.at(slice(spare, None, 2)), pairs, form)
    states.put(between, later.back_from(states.at(slice(2 - spare, None, 2)).packed(), form))


def _fixed_lag(states: States, hop: Steps, lag: int, form: Form) -> None:
    """Condition each of the filtered `states` on the next `lag` measurements, in place.

    That takes hops of 1, 2, 4, … steps, one for each bit of `lag`.
    """
    last = states.mean.shape[-2] - 1
    span = 1
    while span <= lag:
        # hop[t] leads from step min(t + span, last) back to t.
        if lag & span:
            states.put(slice(last), hop.back_from(states.at(np.minimum(np.arange(last) + span, last)), form))
        near = slice(last - span)
        longer = hop.at(near).after(hop.at(slice(span, None)), form)
        hop.gain[..., near, :, :] = longer.gain
        hop.noise.put(near, longer.noise)
        span *= 2
