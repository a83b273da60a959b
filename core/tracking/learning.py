"""Learning a linear model: one regression, on observed statistics or, in EM, on expected ones."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, diagonal, identity, matmul, matvec, sandwich, symmetric
from core.conditional import LinearGaussian, reverse
from core.gaussian import Gaussian
from core.linalg import cholesky, inverse
from core.tracking.filtering import kalman_filter
from core.tracking.model import StateSpaceModel, restarting
from core.tracking.run import FilterRun

PARAMETERS = (
    "initial.mean",
    "initial.cov",
    "transition.offset",
    "transition.matrix",
    "transition.cov",
    "measurement.offset",
    "measurement.matrix",
    "measurement.cov",
)
DEGENERATE = (
    "The fit is degenerate: the model reproduces some measurements exactly, so their noise is "
    "heading to zero and the likelihood has no maximum."
)


class DegenerateFit(UserWarning):
    """EM stopped because the likelihood grows without bound."""


@dataclass(frozen=True, eq=False)
class EMStep:
    """The model after an iteration of EM. The last one is `converged`, or has a `message` that says why not."""

    model: StateSpaceModel
    log_likelihood: float
    converged: bool = False
    message: str = ""

    def __repr__(self) -> str:
        message = f", message={self.message!r}" if self.message else ""
        return f"EMStep(log_likelihood={self.log_likelihood:.6g}, converged={self.converged}{message})"


class _Examples(NamedTuple):
    """N examples of (input, output), each known as a joint Gaussian."""

    inputs: Gaussian
    outputs: Gaussian
    cross: Array  # Cov(output, input), (N, M, D)


def em(
    model: StateSpaceModel,
    sequences: Sequence[ArrayLike] | ArrayLike,
    learn: Collection[str] = PARAMETERS,
    iterations: int = 2000,
    tolerance: float = 1e-6,
) -> Iterator[EMStep]:
    """Expectation-maximisation from `model`, on one sequence (T, M) or a list of them, in which NaN is missing.

    `learn` names the `PARAMETERS` to change. Yields an `EMStep` for the starting model, then one for each of at
    most `iterations`. EM can be slow, so a small increase of the log-likelihood is no sign of the end: it has
    converged once all the increases still to come, extrapolated as a geometric series, are below `tolerance`.
    """
    data = _check(model, sequences, learn)
    return _em_steps(model, np.concatenate(data), _starts(data), learn, iterations, tolerance)


def _em_steps(
    model: StateSpaceModel, xs: Array, starts: Array, learn: Collection[str], iterations: int, tolerance: float
) -> Iterator[EMStep]:
    # Noise this far below both the data's variance and the first guess is no longer noise.
    variance = np.ma.masked_invalid(xs).var(0).filled(0)
    guess = diagonal(model.measurement.cov).reshape(-1, xs.shape[1]).min(0)
    floor = 1e-10 * np.where(variance > 0, np.minimum(variance, guess), guess)

    previous, last_increase = -np.inf, np.inf
    for iteration in range(iterations + 1):
        run = _filter_end_to_end(model, xs, starts)
        likelihood = float(run.log_likelihood)
        if not np.isfinite(likelihood):
            raise ValueError("model gives the sequences no finite likelihood: start from larger noises")
        increase = likelihood - previous
        if ((diagonal(run.innovation_factors[0]) ** 2 < floor) & ~np.isnan(xs)).any():
            warnings.warn(DEGENERATE, DegenerateFit, stacklevel=2)
            yield EMStep(model, likelihood, message=DEGENERATE)
            return
        still_to_come = np.inf
        if iteration > 3 and increase < last_increase < np.inf:
            still_to_come = increase / (1 - increase / last_increase)  # the sum of a geometric series
        if increase <= 0 or still_to_come < tolerance:
            yield EMStep(model, likelihood, converged=True)
            return
        if iteration == iterations:
            yield EMStep(model, likelihood, message=f"Still improving after {iterations} iterations.")
            return
        yield EMStep(model, likelihood)

        model = _maximize(model, *run.smoothed_pairs(), xs, starts, learn)
        previous, last_increase = likelihood, increase


def fit_supervised(
    model: StateSpaceModel,
    states: Sequence[ArrayLike] | ArrayLike,
    sequences: Sequence[ArrayLike] | ArrayLike,
    learn: Collection[str] = PARAMETERS,
) -> StateSpaceModel:
    """Return the most likely model when the `states` (T, D) behind the `sequences` (T, M) are given too.

    Each is one array or a list of them. `learn` names the `PARAMETERS` to change, and `model` supplies the rest.
    """
    data = _check(model, sequences, learn)
    size = model.start.size
    paths = [checks.numbers("states", path, 1) for path in _listed(states, size)]
    paths = [path.reshape(len(path), -1) for path in paths]
    if [path.shape for path in paths] != [(len(xs), size) for xs in data]:
        raise ValueError(f"states must hold one (T, {size}) array for each of sequences, of the same length")
    means, xs = np.concatenate(paths), np.concatenate(data)
    known = Gaussian.trusted(means, np.zeros((len(means), size, size)))
    # Partly missing measurements leave something to infer; otherwise one pass is the closed form.
    missing = np.isnan(xs)
    partly_missing = (missing.any(1) & ~missing.all(1)).any()
    for _ in range(500 if partly_missing else 1):
        model, before = _maximize(model, known, known.cov[1:], xs, _starts(data), learn), model
        new, old = model.measurement, before.measurement
        same_means = np.allclose(new.function(means), old.function(means), rtol=1e-12, atol=0)
        if same_means and np.allclose(new.cov, old.cov, rtol=1e-10, atol=0):
            break
    return model


def _check(model: StateSpaceModel, sequences: Sequence[ArrayLike] | ArrayLike, learn: Collection[str]) -> list[Array]:
    _, transition, measurement = model.linear_parts("learning")
    if isinstance(learn, str) or set(learn) - set(PARAMETERS):
        raise ValueError(f"learn must list some of {', '.join(PARAMETERS)}; got {learn!r}")
    data = [model.check_data(xs, "sequences") for xs in _listed(sequences, measurement.cov.shape[-1])]
    if all(np.isnan(xs).all() for xs in data):
        raise ValueError("sequences holds no measurement")
    for name, part in (("transition", transition), ("measurement", measurement)):
        if part.batch and len(data) > 1:
            raise ValueError(f"{name} varies with time, so sequences must hold one sequence")
        wanted = {parameter.split(".")[1] for parameter in learn if parameter.startswith(name)}
        if wanted and (part.cov.ndim > 2 or (part.batch and wanted != {"cov"})):
            raise ValueError(f"{name} varies with time, so learn can hold only its cov, and only if that is constant")
    return data


def _listed(sequences: Any, width: int) -> list[Any]:
    """A list of sequences, from a list of them or from one, whose rows hold `width` numbers."""
    if hasattr(sequences, "columns") or not isinstance(sequences, Iterable):  # a table iterates over its labels
        return [sequences]
    items = list(sequences)
    if not items or np.ndim(items[0]) == 0 or all(np.shape(item) == (width,) for item in items):
        return [sequences if isinstance(sequences, Sized) else items]
    return items


def _starts(data: list[Array]) -> Array:
    return np.cumsum([0] + [len(xs) for xs in data[:-1]])


def _filter_end_to_end(model: StateSpaceModel, xs: Array, starts: Array) -> FilterRun:
    initial, transition, _ = model.linear_parts("learning")
    if len(starts) > 1:
        model = replace(model, transition=restarting(transition, len(xs), starts[1:].tolist(), initial))
    return kalman_filter(model, xs)


def _maximize(
    model: StateSpaceModel, states: Gaussian, lagged: Array, xs: Array, starts: Array, learn: Collection[str]
) -> StateSpaceModel:
    """The M-step: regress first states on nothing, states on their predecessors, and x on states."""
    initial, transition, measurement = model.linear_parts("learning")

    first = states[starts]
    mean = first.mean.mean(0) if "initial.mean" in learn else initial.mean
    centred = first.mean - mean
    cov = (
        _valid_covariance(first.cov.mean(0) + centred.T @ centred / len(starts))
        if "initial.cov" in learn
        else initial.cov
    )

    def wanted(part: str) -> list[bool]:
        return [f"{part}.{name}" in learn for name in ("matrix", "offset", "cov")]

    if any(wanted("transition")) and len(xs) > len(starts):
        within = np.delete(np.arange(len(xs) - 1), starts[1:] - 1) if len(starts) > 1 else slice(None)
        examples = _Examples(states[:-1][within], states[1:][within], lagged[within])
        transition = _regress(transition, examples, *wanted("transition"))
    if any(wanted("measurement")):
        rows = np.flatnonzero(~np.isnan(xs).all(1))
        sensor = measurement.at(rows)
        fitted = _regress(sensor, _fill_in_missing(sensor, states[rows], xs[rows]), *wanted("measurement"))
        kept = measurement if measurement.batch else fitted
        measurement = LinearGaussian.trusted(kept.matrix, fitted.cov, kept.offset, fitted.exact)
    return StateSpaceModel(Gaussian.trusted(mean, cov), transition, measurement)


def _fill_in_missing(sensor: LinearGaussian, states: Gaussian, xs: Array) -> _Examples:
    """(w_t, x_t), with each missing coordinate inferred from the state and the others."""
    seen, size = ~np.isnan(xs), xs.shape[1]
    if seen.all():
        return _Examples(states, Gaussian.trusted(xs, np.zeros((1, size, size))), np.zeros((1, size, states.size)))
    # The noise ε = x − μ_m − Φw is known exactly in the coordinates that were seen.
    exactly = LinearGaussian.trusted(identity(size), np.zeros((size, size)), np.zeros(size)).observing(seen)
    _, noise = reverse(Gaussian.trusted(np.zeros(size), sensor.cov), exactly)
    expected = sensor.function(states.mean)
    slope = sensor.matrix - matmul(noise.matrix, sensor.matrix)
    mean = expected + matvec(noise.matrix, np.where(seen, xs - expected, 0))
    outputs = Gaussian.trusted(mean, sandwich(slope, states.cov) + noise.cov)
    return _Examples(states, outputs, matmul(slope, states.cov))


def _regress(
    old: LinearGaussian, examples: _Examples, new_matrix: bool, new_offset: bool, new_cov: bool
) -> LinearGaussian:
    """Expected least squares for output = b + A input + noise, holding the parts that are not new."""
    inputs, outputs, cross = examples
    matrix, offset, cov, count = old.matrix, old.offset, old.cov, len(inputs.mean)
    if new_matrix:
        # Solve for the change, so that directions that the inputs never explore keep their old values.
        w, residual = inputs.mean, outputs.mean - old.function(inputs.mean)
        if new_offset:
            w, residual = w - w.mean(0), residual - residual.mean(0)
        input_cov = inputs.cov.mean(0)
        cross_moment = residual.T @ w / count + cross.mean(0) - matrix @ input_cov
        matrix = matrix + cross_moment @ inverse(w.T @ w / count + input_cov)
    residual = outputs.mean - matvec(matrix, inputs.mean)
    if new_offset:
        offset = residual.mean(0)
    if not new_cov:
        return LinearGaussian.trusted(matrix, cov, offset, old.exact)
    residual = residual - offset
    shared = matmul(cross, matrix.mT).mean(0)
    cov = residual.T @ residual / count + outputs.cov.mean(0) - shared - shared.T + sandwich(matrix, inputs.cov).mean(0)
    cov = _valid_covariance(cov)
    return LinearGaussian.trusted(matrix, cov, offset, not cholesky(cov).diagonal().all())


def _valid_covariance(cov: Array) -> Array:
    """Remove the rounding that leaves a difference of covariances asymmetric or slightly negative."""
    root = cholesky(symmetric(cov))
    return root @ root.T
