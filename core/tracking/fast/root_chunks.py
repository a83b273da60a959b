"""The square-root filter on a long linear series, in chunks that advance together, as in `chunks`."""

from functools import partial
from math import prod

import numpy as np

from core.batch import Array, allocate, identity, matmul, matvec
from core.roots import SMALLEST, RootConditional, RootGaussian, blocks, multiply, triangular_inverse, triangularize
from core.tracking import kalman
from core.tracking.fast.backward import MANY
from core.tracking.fast.chunks import cut
from core.tracking.kalman import Part
from core.tracking.linearize import Linearization, Taylor
from core.tracking.run import History

BLOCK = 16_384  # steps in hand at once, over all runs
LENGTH = 7  # of a chunk
FEWEST = 4  # chunks that are worth a coarse model


def filter_by_roots(
    start: RootGaussian, transition: Part, measurement: Part, xs: Array, linearize: Linearization
) -> History:
    """`kalman.filter_steps`. Chunks count up to the first that began wrongly; from there steps are taken singly.

    The more often that happens in a row, the longer the single steps go on before chunks are tried again.
    """
    history, steps, runs = History.empty(xs, start.mean.shape[-1]), xs.shape[-2], prod(xs.shape[:-2])
    done, single, block = 0, 1 + (steps - 1) % LENGTH, BLOCK // runs
    while done < steps:
        end = min(done + single, steps)
        state = history.filtered.at(done - 1) if done > 0 else start
        parts = transition.at(slice(max(done - 1, 0), end - 1)), measurement.at(slice(done, end))
        for update in kalman.filter_steps(state, *parts, xs[..., done:end, :], linearize, first=done == 0):
            history.put(done, update)
            done += 1

        single *= 2
        if isinstance(transition, RootConditional) and isinstance(measurement, RootConditional) and runs < MANY:
            while (count := min(steps - done, block) // LENGTH * LENGTH) >= FEWEST * LENGTH:
                right = _in_chunks(history, transition, measurement, xs, done, done + count)
                done += right
                if right > 50 * LENGTH:
                    single = 1
                block = min(max(4 * right, 100 * LENGTH), BLOCK // runs)
                if right < count:
                    break
    return history


def _in_chunks(
    history: History, transition: RootConditional, measurement: RootConditional, xs: Array, begin: int, end: int
) -> int:
    """Filter the steps from `begin` to `end` into `history`. Returns how many of them are right."""
    transition = transition.at(slice(begin - 1, end - 1)).map(partial(cut, length=LENGTH))
    measurement = measurement.at(slice(begin, end)).map(partial(cut, length=LENGTH))
    xs = cut(xs[..., begin:end, :], 1, LENGTH)
    state = history.filtered.at(begin - 1)

    carry, summary, values = _coarse_model(transition, measurement, xs)
    earlier = slice(-1)  # all chunks but the last
    carry = carry.at(earlier)
    coarse = filter_by_roots(state, carry.at(earlier), summary.at(earlier), values[..., earlier, :], Taylor())
    later = kalman.predict_triangular(coarse.filtered, carry)
    starts = RootGaussian(*allocate(values.shape[:-1], [state.mean.shape[-1:], state.root.shape[-2:]]))
    starts.put(0, state)
    starts.put(slice(1, None), later)

    size = abs(starts.mean)
    for t, update in enumerate(kalman.filter_steps(starts, transition, measurement, xs, Taylor(), first=False)):
        history.put(slice(begin + t, end, LENGTH), update)
        size = np.maximum(size, abs(update.filtered.mean))
    agree = _agree(update.filtered.at(earlier), later, size[..., earlier, :])
    return end - begin if agree.all() else LENGTH * (1 + int(agree.argmin()))


def _agree(ends: RootGaussian, starts: RootGaussian, size: Array) -> Array:
    """Whether each chunk ended where the next was started, in all runs. `size` is that of the means in it."""
    difference = blocks([ends.root - starts.root, (ends.mean - starts.mean)[..., None]])
    rounding = 1e-12 * blocks([abs(ends.root), size[..., None]]) + SMALLEST
    # Compare each state by its own deviation, and by what is left of that given the earlier states.
    deviation, whitener = np.sqrt((ends.root**2).sum(-1, keepdims=True)), triangular_inverse(ends.root)
    alone = abs(difference) <= 1e-9 * deviation + rounding
    given = abs(matmul(whitener, difference)) <= 1e-8 + matmul(abs(whitener), rounding)
    agree = (alone & given).all((-2, -1))
    return agree.reshape(-1, agree.shape[-1]).all(0)


def _coarse_model(
    transition: RootConditional, measurement: RootConditional, xs: Array
) -> tuple[RootConditional, RootConditional, Array]:
    """For chunks xs (..., chunks, length, M): p(end | start s), and a measurement of s with its value.

    The filter is run from s = 0, and `slope` follows how its mean would change with s.
    """
    size, batch = transition.matrix.shape[-1], xs.shape[:-2]
    state = RootGaussian(np.zeros((*batch, size), order="F"), np.zeros((*batch, size, size), order="F"))
    slope, equations = identity(size), []
    for t, update in enumerate(kalman.filter_steps(state, transition, measurement, xs, Taylor(), first=False)):
        slope = multiply(transition.at(t).matrix, slope)
        seen_slope = multiply(measurement.at(t).matrix, slope)
        whitener = triangular_inverse(update.innovation.root)
        # The whitened innovation is W ν − W Φ slope s, and is standard normal.
        equations.append(
            blocks([multiply(whitener, seen_slope), matvec(whitener, update.innovation.mean)[..., None]]).mT
        )
        slope = multiply(blocks([identity(size), -update.gain]), blocks([slope], [seen_slope]))
    lower = triangularize(blocks(equations))  # least squares: as many equations as s has entries
    carry = RootConditional(slope, update.filtered.root, update.filtered.mean)
    summary = RootConditional(lower[..., :size, :size].mT, identity(size), np.zeros(size))
    return carry, summary, lower[..., size, :size]
