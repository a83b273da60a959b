"""The bootstrap particle filter: a distribution of any shape, held as weighted samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array, matvec, stack
from core.conditional import Conditional, NonlinearGaussian, identity_where_missing
from core.gaussian import Gaussian
from core.linalg import cholesky
from core.mixture import moments, normalize
from core.summary import summary
from core.tracking.model import StateSpaceModel, draw_initial
from core.tracking.regimes import state_angles
from core.tracking.run import log_evidence


@dataclass(frozen=True, eq=False)
class ParticleRun:
    """A particle filter's results.

    With many runs, every array has one more leading axis. A run that lost every particle holds NaN.
    """

    filtered: Gaussian  # the cloud's weighted mean (T, D) and covariance
    effective_size: Array  # (T,): 1 / Σ weight², the effective sample size
    cloud: Array  # (T, keep, D): equally weighted draws from the cloud
    log_likelihood: Array  # the logarithm of an unbiased estimate of p(x_1…T)

    def __repr__(self) -> str:
        return summary(self, "log_likelihood", "filtered", "effective_size", "cloud")


def particle_filter(
    model: StateSpaceModel, xs: ArrayLike, particles: int = 1000, seed: int | None = None, keep: int = 0
) -> ParticleRun:
    """Filter xs, (T, M) or (runs, T, M), by `model` with so many `particles`, and return a `ParticleRun`.

    It resamples whenever the effective sample size falls below half. At each step, `keep` draws from the particles
    are kept in the result's `cloud`.
    """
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
    process_root = cholesky(model.transition.cov)

    means, covs, effective_sizes, clouds = [], [], [], []
    total = np.zeros(batch)
    with np.errstate(all="ignore"):
        for t in range(data.shape[-2]):
            if t > 0:
                root = process_root if process_root.ndim == 2 else process_root[t - 1]
                white = rng.standard_normal(cloud.shape[::-1]).T
                cloud = model.transition.at(t - 1).function(cloud) + matvec(root, white)
            log_weights, log_likelihood = normalize(
                log_weights + _log_likelihoods(model.measurement.at(t), cloud, data[..., t, :])
            )
            total = total + log_likelihood
            weights = np.exp(log_weights)
            estimate = moments(weights, cloud, state_angles(model))
            effective = 1 / (weights**2).sum(-1)
            kept = _resample(cloud, weights, keep, np.asarray(0.5)) if keep else cloud[..., :0, :]
            means.append(estimate.mean)
            covs.append(estimate.cov)
            effective_sizes.append(effective)
            clouds.append(kept)

            depleted = effective < particles / 2
            if depleted.any():
                resampled = _resample(cloud, weights, particles, rng.random((*batch, 1)))
                cloud = np.where(depleted[..., None, None], resampled, cloud)
                log_weights = np.where(depleted[..., None], -np.log(particles), log_weights)

    filtered = Gaussian.trusted(stack(means, rank=1), stack(covs, rank=2))
    return ParticleRun(filtered, np.stack(effective_sizes, -1), stack(clouds, rank=2), total[()])


def _log_likelihoods(measurement: Conditional, cloud: Array, x: Array) -> Array:
    """log p(x | particle), over the coordinates of x that are not missing."""
    seen = ~np.isnan(x)[..., None, :]
    residual = x[..., None, :] - measurement.function(cloud)
    if isinstance(measurement, NonlinearGaussian):
        residual = measurement.wrap(residual)
    logs = log_evidence(x[..., None, :], np.where(seen, residual, 0), identity_where_missing(measurement.cov, seen))
    # A particle that cannot be moved or measured is ruled out.
    return np.where(np.isfinite(cloud).all(-1) & ~np.isnan(logs), logs, -np.inf)


def _resample(cloud: Array, weights: Array, count: int, shift: Array) -> Array:
    """Systematic resampling: lay `count` evenly spaced pointers along the cumulative weights."""
    cumulative = weights.cumsum(-1)
    cumulative = np.nan_to_num(cumulative / cumulative[..., -1:], nan=1)  # rounding leaves no room for a weight of 0
    copies = np.diff(np.ceil(cumulative * count - shift).astype(int), prepend=0)
    chosen = np.repeat(np.arange(weights.size), copies.ravel())
    return cloud.reshape(-1, cloud.shape[-1])[chosen].reshape(*weights.shape[:-1], count, -1)
