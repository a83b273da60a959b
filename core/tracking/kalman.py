"""The Kalman filter and smoother, step by step, in square-root form.

A state is w = μ + Lz, where LLᵀ = Σ and z is standard normal noise (see `core.roots`). No variance is
ever subtracted from another, and no state's covariance is inverted. So the same few lines are right
for singular noises, exact measurements and a very wide start. Leading axes are a batch of runs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.batch import Array, identity, matmul, matvec
from core.conditional import NonlinearGaussian
from core.roots import RootConditional, RootGaussian, blocks, multiply, triangular_inverse, triangularize
from core.tracking.linearize import Linearization

Part = RootConditional | NonlinearGaussian  # a transition or a measurement


class Update(NamedTuple):
    """What one step of the filter computed."""

    predicted: RootGaussian  # p(w_t | x_1…t−1)
    innovation: RootGaussian  # ν = x − μ_m − Φμ₊ and S^½, with zeros where x is missing
    gain: Array  # K = Σ₊ΦᵀS⁻¹, (D, M)
    filtered: RootGaussian  # p(w_t | x_1…t)
    backward: RootConditional  # p(z_{t−1} | z_t, x_1…t), for the smoother


def predict(state: RootGaussian, transition: RootConditional) -> RootGaussian:
    """μ₊ = μ_p + Ψμ and Σ₊ = ΨΣΨᵀ + Σ_p, whose root is [ΨL, Σ_p^½]."""
    root = blocks([multiply(transition.matrix, state.root), transition.root])
    return RootGaussian(transition.function(state.mean), root)


def update(predicted: RootGaussian, measurement: RootConditional, x: Array) -> Update:
    """Condition on x (M,), in which NaN marks a missing value.

    Write x, the state w and the last state's noise z in terms of independent noises. Then change
    to noises that make this triangular. The first of those is known: it is the whitened innovation.

        x   [ ΦL₊    Σ_m^½ ]       [ S^½    0   0 ]
        w   [ L₊     0     ]   →   [ KS^½   L   0 ]
        z   [ I 0    0     ]       [ B      A   C ]
    """
    outputs, size, seen = x.shape[-1], predicted.mean.shape[-1], ~np.isnan(x)
    signal = np.where(seen[..., None], multiply(measurement.matrix, predicted.root), 0)
    noise = np.where(seen[..., None], measurement.root, 0)
    last_noise = identity(predicted.root.shape[-1])[:size]
    lower = triangularize(blocks([signal, noise], [predicted.root, None], [last_noise, None]), groups=(outputs, size))
    of_x, of_w, of_z = slice(outputs), slice(outputs, outputs + size), slice(outputs + size, None)

    innovation = np.where(seen, x - measurement.function(predicted.mean), 0)
    whitener = triangular_inverse(lower[..., of_x, of_x])
    white = matvec(whitener, innovation)
    return Update(
        predicted,
        RootGaussian(innovation, lower[..., of_x, of_x]),
        matmul(lower[..., of_w, of_x], whitener),
        RootGaussian(predicted.mean + matvec(lower[..., of_w, of_x], white), lower[..., of_w, of_w]),
        RootConditional(lower[..., of_z, of_w], lower[..., of_z, of_z], matvec(lower[..., of_z, of_x], white)),
    )


def step(state: RootGaussian, transition: Part | None, measurement: Part, x: Array, linearize: Linearization) -> Update:
    """Predict, unless there is no transition, and update. Nonlinear parts are linearised first."""
    if isinstance(transition, NonlinearGaussian):
        transition = linearize.in_root_form(transition, state)
    predicted = state if transition is None else predict(state, transition)
    if isinstance(measurement, RootConditional):
        return update(predicted, measurement, x)

    around = predicted
    for _ in range(linearize.iterations):  # the linearisation point moves; the prior stays, so that x counts once
        linear = linearize.in_root_form(measurement, around)
        result = update(predicted, linear, measurement.nearest(x, linear.function(around.mean)))
        around = result.filtered
    return result


def filter_steps(
    state: RootGaussian, transition: Part, measurement: Part, xs: Array, linearize: Linearization, first: bool = True
) -> Iterator[Update]:
    """One update for each row of xs (T, M).

    `state` is the prior at the first row. If these are not the `first` steps of a series, it is the
    state one step earlier, and a transition leads into every row.
    """
    for t in range(xs.shape[-2]):
        if not first:
            into = transition.at(t)
        elif t > 0:
            into = transition.at(t - 1)
        else:
            into = None
        result = step(state, into, measurement.at(t), xs[..., t, :], linearize)
        state = result.filtered
        yield result


def predict_triangular(state: RootGaussian, transition: RootConditional) -> RootGaussian:
    """`predict`, with the root brought back to (D, D), as an update would."""
    mean, root = predict(state, transition)
    return RootGaussian(mean, triangularize(root, groups=mean.shape[-1:]))


def smooth_noises(backward: RootConditional, lag: int | None = None) -> RootGaussian:
    """p(z_t | x_1…T), or p(z_t | x_1…t+lag), from the filter's T `backward` conditionals.

    The smoothed state is then μ_t + L_t z_t. Smoothing is prediction backwards in time: the
    Rauch-Tung-Striebel smoother, in units of the filter's own noise. In those units its gain A is part
    of a rotation, so it magnifies no rounding.
    """
    noises = standard_noises(backward)
    steps = noises.mean.shape[-2]
    if lag is None:
        for t in range(steps - 1, 0, -1):
            noises.put(t - 1, predict_triangular(noises.at(t), backward.at(t)))
    else:
        earlier, later = slice(-1), slice(1, None)
        for _ in range(lag):  # each round lets every state see one more measurement
            noises.put(earlier, predict_triangular(noises.at(later), backward.at(later)))
    return noises


def standard_noises(backward: RootConditional) -> RootGaussian:
    """N(0, I) at every step: all that the filter knows of its own z_t."""
    root = np.empty_like(backward.matrix)
    root[...] = identity(root.shape[-1])
    return RootGaussian(np.zeros_like(backward.offset), root)
