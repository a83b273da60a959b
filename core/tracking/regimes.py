"""One filter step under each regime of a switching model, and the likelihood of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array, Mask, diagonal, matmul
from core.conditional import NonlinearGaussian
from core.gaussian import Gaussian, log_density_by_root
from core.mixture import Weight, collapse, deviations
from core.roots import RootGaussian, triangular_inverse, triangularize
from core.tracking import kalman
from core.tracking.fast.steps import covariance_step
from core.tracking.linearize import Linearization, Taylor
from core.tracking.model import StateSpaceModel


class Hypotheses(NamedTuple):
    """A batch of estimates. They also carry square roots from the first step at which covariances would lose digits."""

    states: Gaussian
    roots: Array | None = None

    def pick(self, index: int) -> "Hypotheses":
        """One entry of the first batch axis."""
        return Hypotheses(self.states[index], None if self.roots is None else self.roots[index])

    def flattened(self) -> "Hypotheses":
        """The same, with one batch axis."""
        size = self.states.size
        states = Gaussian.trusted(self.states.mean.reshape(-1, size), self.states.cov.reshape(-1, size, size))
        return Hypotheses(states, None if self.roots is None else self.roots.reshape(-1, size, size))

    def mixed(self, weights: Array, angles: Sequence[int]) -> "Hypotheses":
        """For each row of `weights` (J, K), the Gaussian with the moments of that mixture of the K estimates."""
        states = collapse(weights, self.states, angles)
        if self.roots is None:
            return Hypotheses(states)
        # Each estimate gives the columns √w L, and one more for its distance from the mean.
        root_weights, offsets = np.sqrt(weights)[..., None, None], deviations(weights, self.states.mean, angles)[1]
        columns = root_weights * np.concatenate([np.where(root_weights == 0, 0, self.roots), offsets[..., None]], -1)
        return Hypotheses(states, triangularize(np.concatenate(list(columns.swapaxes(0, 1)), -1)))

    def in_root_form(self) -> RootGaussian:
        """The estimates, by their roots."""
        return self.states.in_root_form() if self.roots is None else RootGaussian(self.states.mean, self.roots)


class Regimes:
    """The checked arguments of a switching model."""

    def __init__(
        self,
        models: Sequence[StateSpaceModel],
        switch: ArrayLike,
        mode_prior: ArrayLike,
        xs: ArrayLike,
        linearize: Linearization | None,
    ) -> None:
        shapes = {(model.start.mean.shape, type(model.initial)) for model in models}
        if len(shapes) != 1 or models[0].start.mean.ndim > 1:
            raise ValueError("models must each start from one Gaussian, all of one dimension")
        self.models, self.linearize = models, linearize or Taylor()
        self.xs, *_ = [model.check_data(xs) for model in models]
        self.seen = ~np.isnan(self.xs)
        self.complete = [bool(row.all()) for row in self.seen]  # for each step, whether no value is missing
        self.switch = Weight.of(checks.probabilities("switch", switch, (len(models), len(models))))
        self.prior = Weight.of(checks.probabilities("mode_prior", mode_prior, (len(models),)))
        self.starts = [Hypotheses(model.start) for model in models]
        self.angles = tuple({index for model in models for index in state_angles(model)})

    def step(self, t: int, starts: Sequence[Hypotheses]) -> tuple[Hypotheses, Weight]:
        """Advance starts[k] under regime k. The results and their likelihoods gain a last batch axis."""
        with np.errstate(all="ignore"):
            found = None
            if starts[0].roots is None:
                found = self._by_covariances(t, starts)
            if found is None:
                found = self._by_roots(t, starts)
            filtered, innovation, whitener = found
            x, seen, root = self.xs[t], self.seen[t], innovation.root
            if not self.complete[t]:
                x, root = np.where(seen, x, 0), np.where(seen[:, None], root, 0)
            log_likelihood = log_density_by_root(x, innovation.mean, root, whitener)
        return filtered, evidence(log_likelihood, root, seen, filtered.states)

    def _by_covariances(self, t: int, starts: Sequence[Hypotheses]) -> tuple[Hypotheses, RootGaussian, Array] | None:
        """The estimates, the innovations and their whiteners. None if any would lose digits."""
        seen = None if self.complete[t] else self.seen[t]
        steps = []
        for start, model in zip(starts, self.models):
            into = model.transition.at(t - 1) if t > 0 else None
            step = covariance_step(start.states, into, model.measurement.at(t), self.xs[t], self.linearize, seen)
            if not step.is_accurate():
                return None
            steps.append(step)
        innovation = _joined([RootGaussian(step.innovation, step.innovation_root) for step in steps])
        whitener = _join([step.whitener for step in steps], 2)
        means = _join([step.filtered.mean for step in steps], 1)
        covs = _join([step.filtered.cov for step in steps], 2)
        return Hypotheses(Gaussian.trusted(means, covs)), innovation, whitener

    def _by_roots(self, t: int, starts: Sequence[Hypotheses]) -> tuple[Hypotheses, RootGaussian, Array]:
        """The same in square-root form, which is slower, and right for wide starts and exact measurements."""
        updates = []
        for start, model in zip(starts, self.models):
            into = model.transition.at(t - 1).in_root_form() if t > 0 else None
            sensor = model.measurement.at(t).in_root_form()
            updates.append(kalman.step(start.in_root_form(), into, sensor, self.xs[t], self.linearize))
        mean, root = _joined([update.filtered for update in updates])
        innovation = _joined([update.innovation for update in updates])
        filtered = Hypotheses(Gaussian.trusted(mean, matmul(root, root.mT)), root)
        return filtered, innovation, triangular_inverse(innovation.root)


def evidence(log_likelihood: Array, innovation_root: Array, seen: Mask, filtered: Gaussian) -> Weight:
    """Return the likelihood of each hypothesis as a `Weight` of the shape of `log_likelihood`.

    A zero pivot in `innovation_root` (..., M, M), where `seen` (..., M), marks a value predicted exactly. A
    hypothesis whose `filtered` state is not finite gets 0.
    """
    finite = np.isfinite(filtered.mean).all(-1) & np.isfinite(filtered.cov).all((-2, -1)) & ~np.isnan(log_likelihood)
    return Weight(np.where(finite, log_likelihood, -np.inf), (seen & (diagonal(innovation_root) == 0)).sum(-1))


def stacked(states: Sequence[Gaussian]) -> Gaussian:
    """Join T Gaussians into one whose first batch axis has length T."""
    return Gaussian.trusted(np.array([state.mean for state in states]), np.array([state.cov for state in states]))


def _joined(parts: Sequence[RootGaussian]) -> RootGaussian:
    return RootGaussian(_join([part.mean for part in parts], 1), _join([part.root for part in parts], 2))


def _join(arrays: list[Array], rank: int) -> Array:
    """Join vectors (rank 1) or matrices (rank 2), with at most one batch axis, along a new last batch axis."""
    return np.array(arrays).swapaxes(0, -1 - rank)


def state_angles(model: StateSpaceModel) -> tuple[int, ...]:
    """The states that wrap at ±π: those that the transition lists as angles."""
    return model.transition.angles if isinstance(model.transition, NonlinearGaussian) else ()
