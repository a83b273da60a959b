"""β*(R): the width β of the kernel K_β that maximises the marginal likelihood, for each noise variance R."""

from typing import NamedTuple

import numpy as np

from core import gp
from core.batch import Array
from core.gp.evidence import Peaks, Spectrum
from dashboard.spec.page import Numbers, Progress
from dashboard.topics.beta.settings import Settings
from dashboard.topics.gp.kernels import BELL
from dashboard.topics.gp.points import Points, points_of, x_range

NOISES = np.arange(1, 101) / 100  # the values of R, which are the slider's steps
MAX_ROWS = 300  # of a file: each β costs an eigendecomposition
MOST_MAXIMA = 3  # that are shown at the chosen R
TOO_FEW = "β sets how f is correlated between different x, so it needs points at two or more x."


class Search(NamedTuple):
    """The search over β at each of NOISES. Nothing here depends on the chosen R."""

    points: Points
    evidence: gp.BetaEvidence
    peaks: Peaks  # every local maximum over β, for each R
    jumps: list[float]  # the values of R at which another local maximum becomes the global one
    betas: Array  # (B,): the values at which the likelihood is drawn
    spectrum: Spectrum  # of the covariance matrix, at each of `betas`


class Maximum(NamedTuple):
    """A local maximum of the log marginal likelihood over β. A β of 0 or ∞ means that it rises to that limit."""

    beta: float
    log_likelihood: float


class Profile(NamedTuple):
    """The log marginal likelihood over β at the chosen R, and the regression at each of its maxima."""

    search: Search
    data_fit: Array  # (B,): −½ yᵀ(Σ + RI)⁻¹y at each of `search.betas`
    complexity: Array  # (B,): −½ log|2π(Σ + RI)|
    maxima: list[Maximum]  # the global one first
    x: Array  # (M,)
    curves: list[gp.Prediction]  # of f at x for each maximum, in the units of y


def is_interior(beta: Array) -> Array:
    """Return, for each `beta` (any shape), whether it is a real width, and not one of the limits 0 and ∞."""
    return (beta > 0) & np.isfinite(beta)


def betas_to_draw(evidence: gp.BetaEvidence, peaks: Peaks) -> Array:
    """Return values of β (90,), evenly spaced in log β, that take in every local maximum with a margin."""
    local = peaks.beta[is_interior(peaks.beta)]
    best = np.intersect1d(local, peaks.beta[peaks.best])
    if len(best):
        low, high = best.min() / 2.5, best.max() * 2
    else:  # the squared distances between the points set the scale
        low, high = evidence.closest / 20, evidence.farthest * 100
    low = min(low, local.min(initial=low) / 1.5)
    high = max(high, local.max(initial=0) * 1.5)
    return np.geomspace(low, high, 90)


def search_beta(s: Settings, progress: Progress) -> Search | None:
    """Return the search at every R, or None if the table has fewer than two x: then all β are equally likely."""
    points = points_of(s)
    if len(np.unique(points.x)) < 2:
        if s.data:
            raise ValueError(TOO_FEW)
        return None
    if len(points.x) > MAX_ROWS:
        raise ValueError(
            f"{len(points.x):,} rows are over this page's limit of {MAX_ROWS}. The GP regression page fits far more."
        )
    evidence = gp.BetaEvidence(points.x, points.scaled)
    peaks = evidence.peaks(NOISES)
    progress(0.6)
    betas = betas_to_draw(evidence, peaks)
    return Search(points, evidence, peaks, evidence.jumps(NOISES), betas, evidence.spectrum(betas))


def maxima_at(search: Search, noise: float) -> list[Maximum]:
    """Return the local maxima over β at the noise variance `noise`: the global one, then the others by height."""
    if noise in NOISES:
        peaks, row = search.peaks, int(np.searchsorted(NOISES, noise))
    else:  # a link may give an R between the slider's steps
        peaks, row = search.evidence.peaks([noise]), 0
    best = peaks.best[row]
    others = [entry for entry in np.flatnonzero(peaks.row == row) if entry != best]
    others.sort(key=lambda entry: peaks.log_likelihood[entry], reverse=True)
    return [Maximum(float(peaks.beta[entry]), float(peaks.log_likelihood[entry])) for entry in (best, *others)]


def predict_with(beta: float, noise: float, points: Points, x: Array) -> gp.Prediction:
    """Return the mean (M,) and the variance (M,) of f at `x` (M,) under K_β, in the units of y.

    A width far below the smallest gap between the points stands in for β = 0, and one far above their range for ∞.
    """
    smallest_gap = np.diff(np.unique(points.x)).min()
    beta = np.clip(beta, smallest_gap**2 * 1e-6, np.ptp(points.x) ** 2 * 1e14)
    mean, variance = gp.posterior(BELL.build(beta=beta), points.x, points.scaled, noise).predict(x)
    return gp.Prediction(points.centre + points.scale * mean, points.scale**2 * variance)


def profile(s: Settings, search: Search | None) -> Profile | None:
    """Return the profile at the chosen R, given what `search_beta` returned."""
    if search is None:
        return None
    points = search.points
    data_fit, complexity = search.spectrum.terms(np.array([s.noise]))
    count = MOST_MAXIMA if s.local_maxima else 1
    maxima = maxima_at(search, s.noise)[:count]
    low, high = (points.x.min(), points.x.max()) if s.data else x_range(points.x)
    x = np.union1d(np.linspace(low, high, 150), points.x)
    curves = [predict_with(maximum.beta, s.noise, points, x) for maximum in maxima]
    return Profile(search, data_fit[:, 0], complexity[:, 0], maxima, x, curves)


def beta_table(s: Settings, result: Profile | None) -> Numbers:
    """Return the exported columns: β*(R) and its jumps, then the likelihood's two terms over β at the chosen R."""
    if result is None:
        return {"R": NOISES, "best beta": np.full(len(NOISES), np.nan)}
    search, peaks = result.search, result.search.peaks
    return {
        "R": NOISES,
        "best beta": peaks.beta[peaks.best],
        "log-likelihood there": peaks.log_likelihood[peaks.best],
        "jump at R": search.jumps,
        "beta": search.betas,
        "fit": result.data_fit,
        "complexity": result.complexity,
    }
