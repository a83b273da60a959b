"""The bootstrap particle filter: a belief of any shape, held as weighted samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array, matvec, stack
from core.conditional import Conditional, NonlinearGaussian, cut_loose
from core.gaussian import Gaussian
from core.linalg import cholesky
from core.mixture import moments, normalize
from core.tracking.model import StateSpaceModel, draw_initial
from core.tracking.regimes import state_angles
from core.tracking.run import log_evidence


@dataclass(frozen=True, eq=False)
class ParticleRun:
    """With many runs, every array has one more leading axis. A run that lost every particle holds NaN."""

    filtered: Gaussian  # the cloud's weighted mean (T, D) and covariance
    effective_size: Array  # (T,): 1 / Σ weight², the worth of the cloud in independent samples
    cloud: Array  # (T, keep, D): equally weighted draws from the cloud
    log_likelihood: Array  # the logarithm of an unbiased estimate of p(x_1…T)


def particle_filter(
    model: StateSpaceModel, xs: ArrayLike, particles: int = 1000, seed: int | None = None, keep: int = 0
) -> ParticleRun:
    """Filter xs, (T, M) or (runs, T, M), resampling whenever the effective size falls below half."""
    data = model.check_data(xs, runs=True)
    if particles < 1:
        raise ValueError(f"particles must be 1 or more, not {particles}")
    if model.measurement.exact:
        raise ValueError("measurement.cov must be positive definite: no particle meets an exact measurement")
    rng, size = np.random.default_rng(seed), model.start.size
    batch = data.shape[:-2]
    runs = int(np.prod(batch))
    cloud = draw_initial(model.initial, runs * particles, rng).reshape(*batch, particles, size)
    log_weights = np.full((*batch, particles), -np.log(particles))
    kicks = cholesky(model.transition.cov)

    rows, total = [], np.zeros(batch)
    with np.errstate(all="ignore"):
        for t in range(data.shape[-2]):
            if t:
                root = kicks if kicks.ndim == 2 else kicks[t - 1]
                white = rng.standard_normal(cloud.shape[::-1]).T
                cloud = model.transition.at(t - 1).function(cloud) + matvec(root, white)
            log_weights, gain = normalize(log_weights + _fit(model.measurement.at(t), cloud, data[..., t, :]))
            total = total + gain
            weights = np.exp(log_weights)
            belief = moments(weights, cloud, state_angles(model))
            effective = 1 / (weights**2).sum(-1)
            shown = _resample(cloud, weights, keep, np.asarray(0.5)) if keep else cloud[..., :0, :]
            rows.append((belief.mean, belief.cov, effective[..., None], shown))

            depleted = effective < particles / 2
            if depleted.any():
                fresh = _resample(cloud, weights, particles, rng.random((*batch, 1)))
                cloud = np.where(depleted[..., None, None], fresh, cloud)
                log_weights = np.where(depleted[..., None], -np.log(particles), log_weights)

    means, covs, sizes, clouds = (stack(list(column), rank) for column, rank in zip(zip(*rows), (1, 2, 1, 2)))
    return ParticleRun(Gaussian.trusted(means, covs), sizes[..., 0], clouds, total[()])


def _fit(measurement: Conditional, cloud: Array, x: Array) -> Array:
    """log p(x | particle), over the coordinates of x that are not missing."""
    seen = ~np.isnan(x)[..., None, :]
    miss = x[..., None, :] - measurement.function(cloud)
    if isinstance(measurement, NonlinearGaussian):
        miss = measurement.wrap(miss)
    fit = log_evidence(x[..., None, :], np.where(seen, miss, 0), cut_loose(measurement.cov, seen))
    # A particle that cannot be moved or measured is ruled out.
    return np.where(np.isfinite(cloud).all(-1) & ~np.isnan(fit), fit, -np.inf)


def _resample(cloud: Array, weights: Array, count: int, shift: Array) -> Array:
    """Systematic resampling: lay `count` evenly spaced pointers along the cumulative weights."""
    cumulative = weights.cumsum(-1)
    cumulative = np.nan_to_num(cumulative / cumulative[..., -1:], nan=1)  # rounding leaves no room for a weight of 0
    copies = np.diff(np.ceil(cumulative * count - shift).astype(int), prepend=0)
    chosen = np.repeat(np.arange(weights.size), copies.ravel())
    return cloud.reshape(-1, cloud.shape[-1])[chosen].reshape(*weights.shape[:-1], count, -1)
