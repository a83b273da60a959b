"""The Kalman filter and the Rauch-Tung-Striebel (RTS) smoother, step by step, in square-root form.

The model has D states w and M measured values x. Many books write F, H, Q and R for Ψ, Φ, Σ_p and Σ_m.

    w_t = μ_p + Ψ w_{t−1} + noise with covariance Σ_p
    x_t = μ_m + Φ w_t     + noise with covariance Σ_m

Each covariance is held as a square root L, with LLᵀ = Σ. A state is then w = μ + Lz, where the
*whitened state* z is N(0, I). Three rules turn the usual equations into those below:

    a sum     AAᵀ + BBᵀ   has the root [A, B], the two side by side
    a map     ΨΣΨᵀ        has the root ΨL
    a root may be multiplied by any orthogonal matrix, which `triangularize` uses to make it lower triangular

No variance is ever subtracted from another, and no state's covariance is inverted. So the same few lines are
right for singular noises, exact measurements and a very wide start.

`multiply` is the matrix product, and `blocks` builds a matrix from blocks. Any array may have leading axes,
for a batch of runs: that is what `...` stands for in an index.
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
    innovation: RootGaussian  # ν, (M,), and S^½, (M, M), with zeros where x is missing
    gain: Array  # K, (D, M)
    filtered: RootGaussian  # p(w_t | x_1…t)
    backward: RootConditional  # p(z_{t−1} | z_t, x_1…t), for the smoother


def predict(state: RootGaussian, transition: RootConditional) -> RootGaussian:
    """Move `state`, with mean (D,) and root (D, D), one step on. The result's root is (D, 2D).

    μ₊ = μ_p + Ψμ
    Σ₊ = ΨΣΨᵀ + Σ_p,   whose root is L₊ = [ΨL, Σ_p^½]
    """
    mean = transition.offset + matvec(transition.matrix, state.mean)
    root = blocks([multiply(transition.matrix, state.root), transition.root])
    return RootGaussian(mean, root)


def update(predicted: RootGaussian, measurement: RootConditional, x: Array) -> Update:
    """Condition the `predicted` state on x (M,), in which NaN marks a missing value. The usual equations are

        ν = x − μ_m − Φμ₊      the innovation
        S = ΦΣ₊Φᵀ + Σ_m        its covariance
        K = Σ₊ΦᵀS⁻¹            the Kalman gain
        μ = μ₊ + Kν
        Σ = Σ₊ − KSKᵀ

    One triangularisation gives S, K and Σ together. On the left is a root of the joint covariance of x, the
    state w, and the whitened state z of the step before. On the right is its triangular form.

        x   [ ΦL₊     Σ_m^½ ]       [ S^½    0   0 ]
        w   [ L₊      0     ]   →   [ KS^½   L   0 ]
        z   [ [I 0]   0     ]       [ B      A   C ]

    To see why, multiply each side by its own transpose, and compare the blocks:

        x with x   ΦΣ₊Φᵀ + Σ_m = S
        w with x   Σ₊Φᵀ = KS
        w with w   Σ₊ = KSKᵀ + LLᵀ,   so L is a root of Σ

    Only the smoother needs the last row: z_{t−1} = B S^−½ ν + A z_t + noise with the root C.
    """
    outputs, size = x.shape[-1], predicted.mean.shape[-1]
    seen = ~np.isnan(x)  # a missing value gets a row of zeros, and so changes nothing
    innovation = np.where(seen, x - measurement.function(predicted.mean), 0)

    signal_root = np.where(seen[..., None], multiply(measurement.matrix, predicted.root), 0)  # ΦL₊
    noise_root = np.where(seen[..., None], measurement.root, 0)  # Σ_m^½
    previous = identity(predicted.root.shape[-1])[:size]  # [I 0]: the first D columns of L₊ multiply z
    joint_root = blocks([signal_root, noise_root], [predicted.root, None], [previous, None])
    lower = triangularize(joint_root, groups=(outputs, size))

    of_x, of_w, of_z = slice(outputs), slice(outputs, outputs + size), slice(outputs + size, None)
    innovation_root = lower[..., of_x, of_x]  # S^½
    scaled_gain = lower[..., of_w, of_x]  # KS^½
    root = lower[..., of_w, of_w]  # L
    b, a, c = lower[..., of_z, of_x], lower[..., of_z, of_w], lower[..., of_z, of_z]

    whitener = triangular_inverse(innovation_root)  # S^−½
    white_innovation = matvec(whitener, innovation)  # S^−½ ν
    return Update(
        predicted=predicted,
        innovation=RootGaussian(innovation, innovation_root),
        gain=matmul(scaled_gain, whitener),
        filtered=RootGaussian(predicted.mean + matvec(scaled_gain, white_innovation), root),  # μ₊ + Kν, and L
        backward=RootConditional(matrix=a, root=c, offset=matvec(b, white_innovation)),
    )


def step(state: RootGaussian, transition: Part | None, measurement: Part, x: Array, linearize: Linearization) -> Update:
    """Predict from `state`, unless `transition` is None, and then update with x (M,).

    A nonlinear part is linearised first. That is all that the EKF and the UKF add.
    """
    if isinstance(transition, NonlinearGaussian):
        transition = linearize.in_root_form(transition, state)
    predicted = state if transition is None else predict(state, transition)
    if isinstance(measurement, RootConditional):
        return update(predicted, measurement, x)

    around = predicted
    for _ in range(linearize.iterations):  # the linearisation point moves; the prior stays, so that x counts once
        linear = linearize.in_root_form(measurement, around)
        unwrapped = measurement.nearest(x, linear.function(around.mean))  # x, unless it holds angles
        result = update(predicted, linear, unwrapped)
        around = result.filtered
    return result


def filter_steps(
    state: RootGaussian, transition: Part, measurement: Part, xs: Array, linearize: Linearization, first: bool = True
) -> Iterator[Update]:
    """The Kalman filter: yield one `Update` for each row of xs (T, M).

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


def smooth_whitened(backward: RootConditional, lag: int | None = None) -> RootGaussian:
    """The RTS smoother: return p(z_t | x_1…T), or p(z_t | x_1…t+lag), with means (T, D) and roots (T, D, D).

    `backward` holds the filter's T conditionals p(z_{t−1} | z_t, x_1…t). The usual equations, with the
    smoother's gain G = Σ_t Ψᵀ Σ₊⁻¹, are

        μ_{t|T} = μ_t + G (μ_{t+1|T} − μ₊)
        Σ_{t|T} = G Σ_{t+1|T} Gᵀ + (Σ_t − G Σ₊ Gᵀ)

    That is a prediction backwards in time, with G for Ψ and the bracket for Σ_p. Here it is made on
    z_t = L_t⁻¹ (w_t − μ_t), for which the gain is `update`'s A = L_t⁻¹ G L_{t+1}, and the bracket is CCᵀ.
    A is part of an orthogonal matrix, so it magnifies no rounding. The smoothed state is μ_t + L_t z_t.
    """
    whitened = standard_normals(backward)
    steps = whitened.mean.shape[-2]
    if lag is None:
        for t in range(steps - 1, 0, -1):
            whitened.put(t - 1, predict_triangular(whitened.at(t), backward.at(t)))
    else:
        earlier, later = slice(-1), slice(1, None)
        for _ in range(lag):  # each round conditions every state on one more measurement
            whitened.put(earlier, predict_triangular(whitened.at(later), backward.at(later)))
    return whitened


def predict_triangular(state: RootGaussian, transition: RootConditional) -> RootGaussian:
    """`predict`, with the root brought back from (D, 2D) to (D, D)."""
    mean, root = predict(state, transition)
    return RootGaussian(mean, triangularize(root, groups=mean.shape[-1:]))


def standard_normals(backward: RootConditional) -> RootGaussian:
    """Return p(z_t | x_1…t) = N(0, I) for each of the T steps of `backward`."""
    root = np.empty_like(backward.matrix)
    root[...] = identity(root.shape[-1])
    return RootGaussian(np.zeros_like(backward.offset), root)
