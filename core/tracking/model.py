"""The state-space model, and drawing from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, by_step, matvec
from core.conditional import Conditional, LinearGaussian, NonlinearGaussian
from core.gaussian import Gaussian
from core.linalg import cholesky
from core.mixture import Mixture
from core.summary import summary


@dataclass(frozen=True, eq=False)
class StateSpaceModel:
    """w₁ ~ initial, w_t ~ transition(w_{t−1}) and x_t ~ measurement(w_t).

    `initial` is the first state, not yet measured. A time axis is T − 1 long on the transition
    and T long on the measurement.
    """

    initial: Gaussian | Mixture
    transition: Conditional
    measurement: Conditional

    def __post_init__(self) -> None:
        if not isinstance(self.initial, Gaussian | Mixture):
            raise ValueError("initial must be a Gaussian or a Mixture")
        _check_part("transition", self.transition, self.start, self.start.size)
        _check_part("measurement", self.measurement, self.start, None)

    @property
    def start(self) -> Gaussian:
        """The initial Gaussian, or the components of an initial mixture."""
        return self.initial.components if isinstance(self.initial, Mixture) else self.initial

    def linear_parts(self, purpose: str) -> tuple[Gaussian, LinearGaussian, LinearGaussian]:
        """The three parts of a model that `purpose` needs to be linear, with one Gaussian start."""
        if not isinstance(self.initial, Gaussian) or self.initial.mean.ndim > 1:
            raise ValueError(f"{purpose} needs model.initial to be one Gaussian")
        if not (isinstance(self.transition, LinearGaussian) and isinstance(self.measurement, LinearGaussian)):
            raise ValueError(f"{purpose} needs model.transition and model.measurement to be LinearGaussian")
        return self.initial, self.transition, self.measurement

    def check_steps(self, steps: int, name: str) -> None:
        """Raise unless the time axes suit a series of `steps` steps."""
        for part, needed in (("transition", steps - 1), ("measurement", steps)):
            batch = getattr(self, part).batch
            if batch not in ((), (needed,)):
                raise ValueError(f"{part} has {batch[0]} steps, but {name} has {steps}, which needs {needed}")

    def check_data(self, xs: ArrayLike, name: str = "xs", runs: bool = False) -> Array:
        """`xs` as a (T, M) array, or also (runs, T, M). A flat list serves when M = 1."""
        size = self.measurement.cov.shape[-1]
        data = checks.numbers(name, xs, 1, missing=True)
        if data.ndim == 1 and size == 1:
            data = data[:, None]
        ranks, shapes = [2], f"(T, {size})"
        if runs:
            ranks, shapes = [2, 3], f"(T, {size}) or (runs, T, {size})"
        if data.ndim not in ranks or data.shape[-1] != size:
            raise ValueError(f"{name} must have shape {shapes}, not {data.shape}")
        self.check_steps(data.shape[-2], name)
        return data

    def __repr__(self) -> str:
        return summary(self, "initial", "transition", "measurement")


def _check_part(name: str, part: Conditional, start: Gaussian, outputs: int | None) -> None:
    if not isinstance(part, LinearGaussian | NonlinearGaussian):
        raise ValueError(f"{name} must be a LinearGaussian or a NonlinearGaussian")
    if len(part.batch) > 1:
        raise ValueError(f"{name} may have one leading axis, for time, but has {part.batch}")
    shape = (outputs or part.cov.shape[-1], start.size)
    if isinstance(part, LinearGaussian):
        if part.matrix.shape[-2:] != shape:
            raise ValueError(f"{name}.matrix must be {shape} to suit initial, not {part.matrix.shape[-2:]}")
        return
    if part.cov.shape[-1] != shape[0]:
        raise ValueError(f"{name}.cov must be {shape[0]}×{shape[0]} to suit initial, not {part.cov.shape}")
    # An odd number of probes shows up a function that indexes its first axis, not its last.
    probes = np.tile(start.mean.reshape(-1, start.size)[0], (2 * start.size + 1, 1))
    for label, function, tail in (("function", part.function, shape[:1]), ("jacobian", part.jacobian, shape)):
        if function is None:
            continue
        expected = f"{name}.{label} must map (..., {start.size}) to an array (..., {str(tail)[1:-1].strip(',')})"
        try:
            with np.errstate(all="ignore"):
                found = function(probes).shape
        except (AttributeError, IndexError, ValueError) as error:
            raise ValueError(f"{expected}, but failed on {probes.shape}: {error}") from error
        if found != (len(probes), *tail) and (label, found) != ("jacobian", tail):
            raise ValueError(f"{expected}, but maps {probes.shape} to {found}")


def each_step(part: Conditional, count: int) -> Iterable:
    """Return the transition or measurement `part` at each of `count` steps."""
    if not part.batch:
        return repeat(part)
    if isinstance(part, NonlinearGaussian):
        return map(part.at, range(count))
    matrices, covs, offsets = _rows(part.matrix, 2), _rows(part.cov, 2), _rows(part.offset, 1)
    return map(LinearGaussian.trusted, matrices, covs, offsets, repeat(part.exact))


def _rows(array: Array, rank: int) -> Iterable[Array]:
    """The array at each step. Single matrices are packed, as numpy's calls on them are then cheaper."""
    if array.ndim == rank:
        return repeat(array)
    return np.ascontiguousarray(array) if array.ndim == rank + 1 else by_step(array, rank)


def draw_initial(initial: Gaussian | Mixture, count: int, rng: np.random.Generator) -> Array:
    """Return `count` draws of the first state, (count, D)."""
    if isinstance(initial, Gaussian):
        return initial.sample(count, rng)
    chosen = rng.choice(len(initial.weights), count, p=initial.weights)
    return initial.components[chosen].sample(1, rng)[0]


def simulate(
    model: StateSpaceModel, steps: int, seed: int | None = None, runs: int | None = None
) -> tuple[Array, Array]:
    """Draw T = `steps` states (T, D) and measurements (T, M) from `model`, with a leading axis if `runs` is given.

    One seed gives the same standard normal draws whatever the noise levels, and a longer series
    continues a shorter one.
    """
    if steps < 1:
        raise ValueError(f"steps must be 1 or more, not {steps}")
    model.check_steps(steps, "steps")
    count = runs or 1
    first, process, sensor = np.random.default_rng(seed).spawn(3)

    def noise(part: Conditional, length: int, rng: np.random.Generator) -> Array:
        white = rng.standard_normal((length, count, part.cov.shape[-1]))
        return matvec(cholesky(part.cov), white.swapaxes(0, 1))

    process_noise = noise(model.transition, steps - 1, process)
    states = np.empty((count, steps, model.start.size))
    states[:, 0] = draw_initial(model.initial, count, first)
    for t, move in zip(range(steps - 1), each_step(model.transition, steps - 1)):
        states[:, t + 1] = move.function(states[:, t]) + process_noise[:, t]
    xs = model.measurement.function(states) + noise(model.measurement, steps, sensor)
    if isinstance(model.measurement, NonlinearGaussian):
        xs = model.measurement.wrap(xs)
    if runs:
        return states, xs
    return states[0], xs[0]


def restarting(transition: LinearGaussian, steps: int, at: Sequence[int], start: Gaussian) -> LinearGaussian:
    """Return the transition for `steps` steps in which the states at the steps `at` are drawn afresh from `start`.

    Its arrays have a time axis of `steps` − 1. Independent sequences laid end to end are then one series, with no
    padding.
    """
    size, into = start.size, np.asarray(at, dtype=int) - 1
    matrix, cov = np.empty((steps - 1, size, size), order="F"), np.empty((steps - 1, size, size), order="F")
    offset = np.empty((steps - 1, size), order="F")
    matrix[:], cov[:], offset[:] = transition.matrix, transition.cov, transition.offset
    matrix[into], cov[into], offset[into] = 0, start.cov, start.mean
    return LinearGaussian.trusted(matrix, cov, offset, transition.exact)
