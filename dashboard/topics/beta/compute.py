"""β*(R): the width of K_β that the marginal likelihood prefers, at each noise level."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import gp
from core.batch import Array
from core.gp.evidence import Peaks, Spectrum
from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.page import Numbers, Progress
from dashboard.spec.settings import Rows, Slider, Toggle
from dashboard.topics.gp.points import FIVE, POINTS, STANDARDIZE, Points, points_of, window

NOISES = np.arange(1, 101) / 100
ROWS = 300  # of a file, at most: each β costs an eigendecomposition
TOO_FEW = "β sets how alike different x are, so it needs points at two or more x."


@dataclass(frozen=True)
class Settings:
    noise: float = Slider("Noise variance R", 0.01, 1.0, 0.01).at(0.2)
    standardize: bool = STANDARDIZE.at(False)
    losing: bool = Toggle("Show the losing maxima").at(True)
    points: Rows = POINTS.at(FIVE)
    data: Dataset | None = Data(needs="curve").at(None)


class Landscape(NamedTuple):
    points: Points
    evidence: gp.BetaEvidence
    peaks: Peaks
    jumps: list[float]
    betas: Array  # spans the spacing of x, and every peak
    spectrum: Spectrum  # at each of them


def landscape(s: Settings, progress: Progress) -> Landscape | None:
    """All that does not depend on the chosen R. With fewer than two x, the likelihood does not depend on β."""
    points = points_of(s)
    if len(np.unique(points.x)) < 2:
        if s.data:
            raise ValueError(TOO_FEW)
        return None
    if len(points.x) > ROWS:
        raise ValueError(
            f"{len(points.x):,} rows are over this page's limit of {ROWS}. The GP regression page fits far more."
        )
    evidence = gp.BetaEvidence(points.x, points.scaled)
    peaks = evidence.peaks(NOISES)
    progress(0.6)
    inner = peaks.beta[(peaks.beta > 0) & np.isfinite(peaks.beta)]
    best = np.intersect1d(inner, peaks.beta[peaks.best])
    low, high = (best.min() / 2.5, best.max() * 2) if len(best) else (evidence.closest / 20, evidence.farthest * 100)
    betas = np.geomspace(min(low, inner.min(initial=low) / 1.5), max(high, inner.max(initial=0) * 1.5), 90)
    return Landscape(points, evidence, peaks, evidence.jumps(NOISES), betas, evidence.spectrum(betas))


class Choice(NamedTuple):
    landscape: Landscape
    fit: Array  # over `betas`, at the chosen R
    complexity: Array
    tops: list[tuple[float, float]]  # each maximum's β and log-likelihood there, the best first
    x: Array
    curves: list[gp.Prediction]  # of f at each maximum, in the units of y


def at_noise(s: Settings, land: Landscape | None) -> Choice | None:
    """The likelihood over β at one R, and the fit at each of its maxima."""
    if land is None:
        return None
    points = land.points
    fit, complexity = (term[:, 0] for term in land.spectrum.terms(np.array([s.noise])))
    if s.noise in NOISES:
        peaks, row = land.peaks, int(np.searchsorted(NOISES, s.noise))
    else:  # a link may give an R between the slider's steps
        peaks, row = land.evidence.peaks([s.noise]), 0
    entries = sorted(
        np.flatnonzero(peaks.row == row), key=lambda entry: (entry != peaks.best[row], -peaks.log_likelihood[entry])
    )
    tops = [(float(peaks.beta[entry]), float(peaks.log_likelihood[entry])) for entry in entries[: 3 if s.losing else 1]]
    low, high = (points.x.min(), points.x.max()) if s.data else window(points.x)
    x, curves = np.union1d(np.linspace(low, high, 150), points.x), []
    for beta, _ in tops:
        width = np.clip(
            beta, np.diff(np.unique(points.x)).min() ** 2 * 1e-6, np.ptp(points.x) ** 2 * 1e14
        )  # 0 and ∞ as limits
        mean, variance = gp.posterior(gp.Bell(width), points.x, points.scaled, s.noise).predict(x)
        curves.append(gp.Prediction(points.centre + points.scale * mean, points.scale**2 * variance))
    return Choice(land, fit, complexity, tops, x, curves)


def beta_numbers(s: Settings, result: Choice | None) -> Numbers:
    """β*(R) and its jumps, then the likelihood's two terms over β at the chosen R."""
    if result is None:
        return {"R": NOISES, "best beta": np.full(len(NOISES), np.nan)}
    land = result.landscape
    best = {
        "R": NOISES,
        "best beta": land.peaks.beta[land.peaks.best],
        "log-likelihood there": land.peaks.log_likelihood[land.peaks.best],
    }
    return {**best, "jump at R": land.jumps, "beta": land.betas, "fit": result.fit, "complexity": result.complexity}
