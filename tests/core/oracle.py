"""The dense joint Gaussian of all states and measurements, built with plain numpy and scipy."""

import numpy as np
from scipy.linalg import block_diag
from scipy.stats import multivariate_normal

from core import Gaussian, LinearGaussian, StateSpaceModel, simulate


def per_step(part, count):
    return (
        np.broadcast_to(part.matrix, (count, *part.matrix.shape[-2:])),
        np.broadcast_to(part.cov, (count, *part.cov.shape[-2:])),
        np.broadcast_to(part.offset, (count, part.offset.shape[-1])),
    )


def dense_posterior(model, xs, upto=None):
    """Means (T, D), the full covariance (T, D, T, D) and the log-likelihood, given the first `upto` rows."""
    steps, size = len(xs), model.initial.size
    moves, process_covs, drifts = per_step(model.transition, steps - 1)
    looks, noises, biases = per_step(model.measurement, steps)
    system = np.eye(steps * size)
    for t, move in enumerate(moves):
        system[(t + 1) * size : (t + 2) * size, t * size : (t + 1) * size] = -move
    propagate = np.linalg.inv(system)
    mean = propagate @ np.concatenate([model.initial.mean, *drifts])
    cov = propagate @ block_diag(model.initial.cov, *process_covs) @ propagate.T

    seen = ~np.isnan(xs)
    if upto is not None:
        seen[upto:] = False
    seen = seen.ravel()
    log_likelihood = 0.0
    if seen.any():
        look = block_diag(*looks)[seen]
        total = look @ cov @ look.T + block_diag(*noises)[np.ix_(seen, seen)]
        miss = (xs - biases).ravel()[seen] - look @ mean
        gain = np.linalg.solve(total, look @ cov).T
        mean, cov = mean + gain @ miss, cov - gain @ look @ cov
        log_likelihood = multivariate_normal(cov=total).logpdf(miss)
    return mean.reshape(steps, size), cov.reshape(steps, size, steps, size), log_likelihood


def blocks(cov):
    return np.einsum("titj->tij", cov)


def random_cov(rng, size, batch=(), rank=None):
    root = rng.normal(size=(*batch, size, size + 2 if rank is None else rank))
    return root @ root.mT / size


def random_problem(seed, steps, varying=None, singular=False, missing=0.2):
    """A stable model with offsets, each of whose arrays may vary with time, and data from it."""
    rng = np.random.default_rng(seed)
    size, outputs = rng.integers(1, 5), rng.integers(1, 4)

    def time(count):
        return (count,) if (rng.random() < 0.5 if varying is None else varying) and count else ()

    moves = np.linalg.qr(rng.normal(size=(*time(steps - 1), size, size)))[0] * rng.uniform(0.8, 1)
    rank = rng.integers(0, size) if singular else None
    model = StateSpaceModel(
        Gaussian(rng.normal(size=size), random_cov(rng, size, rank=max(rank, 1) if singular else None)),
        LinearGaussian(moves, random_cov(rng, size, time(steps - 1), rank), rng.normal(size=(*time(steps - 1), size))),
        LinearGaussian(
            rng.normal(size=(*time(steps), outputs, size)),
            random_cov(rng, outputs, time(steps)),
            rng.normal(size=(*time(steps), outputs)),
        ),
    )
    xs = simulate(model, steps, seed)[1]
    xs[rng.random(xs.shape) < missing] = np.nan
    return model, xs


def unit_model(size=1, **changes):
    """Ψ = Φ = Σ_p = Σ_m = I, from N(0, I)."""
    eye = np.eye(size)
    parts = {
        "initial": Gaussian(np.zeros(size), eye),
        "transition": LinearGaussian(eye, eye),
        "measurement": LinearGaussian(eye, eye),
    }
    return StateSpaceModel(**(parts | changes))
