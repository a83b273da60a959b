"""The marginal likelihood of K_β over β and R, and its global maximiser β*(R).

With Σ = U Λ Uᵀ, log p(y) = −½ Σᵢ (uᵢᵀy)²/(λᵢ + R) − ½ Σᵢ log 2π(λᵢ + R). So one
eigendecomposition for each β serves every R.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.batch import Array
from core.gp.kernels import AllPairs, decay
from core.gp.regression import check_data
from core.summary import summary

STEP = 0.125  # between the scanned values of log β
TIE = 1e-9  # a peak must beat the limits β → 0 and β → ∞ by this share of the log-likelihood


class Spectrum(NamedTuple):
    """Eigenvalues λ of covariance matrices, and y's squared components along them, (..., N)."""

    values: Array
    squared_components: Array

    @classmethod
    def of(cls, cov: Array, y: Array) -> "Spectrum":
        """For matrices (..., N, N) and y (N,)."""
        values, vectors = np.linalg.eigh(cov)
        return cls(values.clip(0), (y @ vectors) ** 2)

    def terms(self, noises: Array) -> tuple[Array, Array]:
        """The fit −½ yᵀA⁻¹y and the complexity −½ log|2πA|, (..., R), for A = Σ + RI."""
        total = self.values[..., None, :] + noises[..., None]
        return -0.5 * (self.squared_components[..., None, :] / total).sum(-1), -0.5 * np.log(2 * np.pi * total).sum(-1)

    def __repr__(self) -> str:
        return summary(self, "values", "squared_components")


class Peaks(NamedTuple):
    """Local maxima over β, one entry each. A β of 0 or ∞ means that the likelihood rises to that limit."""

    row: Array  # which R
    beta: Array
    log_likelihood: Array
    best: Array  # for each R, the entry of its global maximum

    def __repr__(self) -> str:
        return summary(self, "row", "beta", "log_likelihood", "best")


class BetaEvidence:
    """log p(y | β, R) for x, (N,) or (N, D), and y (N,), with zero mean and unit amplitude."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        points, self.y = check_data(x, y)
        self.squared = AllPairs(points, points).distance ** 2
        distinct = self.squared[self.squared > 0]
        self.closest, self.farthest = (float(distinct.min()), float(distinct.max())) if distinct.size else (1.0, 1.0)
        self._scanned: dict[int, Spectrum] = {}

    def spectrum(self, betas: ArrayLike) -> Spectrum:
        """The spectra of K_β for each of `betas`, which may include 0 and ∞."""
        parts = []
        values = np.maximum(np.asarray(betas, dtype=float), self.closest * 1e-4)
        for some in np.array_split(values, 1 + values.size * self.squared.size // 4_000_000):
            parts.append(Spectrum.of(decay(-self.squared / some[:, None, None]), self.y))
        return Spectrum(*(np.concatenate(column) for column in zip(*parts)))

    def terms(self, betas: ArrayLike, noises: ArrayLike) -> tuple[Array, Array]:
        """Return the fit and the complexity, each (len(betas), len(noises)). They sum to the log-likelihood."""
        return self.spectrum(betas).terms(_noises(noises))

    def _scan(self, indices: Array, noises: Array) -> Array:
        """The log-likelihood (β, R) at log β = STEP × indices. Spectra are computed once."""
        new = sorted(set(indices.tolist()) - self._scanned.keys())
        if new:
            self._scanned.update(zip(new, map(Spectrum, *self.spectrum(np.exp(STEP * np.array(new))))))
        spectra = Spectrum(*map(np.array, zip(*(self._scanned[index] for index in indices.tolist()))))
        return np.add(*spectra.terms(noises))

    def peaks(self, noises: ArrayLike) -> Peaks:
        """Return every local maximum over β, for each R in `noises`."""
        noises = _noises(noises)
        # Below this range all points are independent. Above it K_β differs from a constant by far
        # less than the noise can show.
        top = self.farthest * 1e3 * len(self.y) * max(1, 1 / noises.min(), float(np.mean(self.y**2)))
        coarse = np.arange(np.log(self.closest / 40) // STEP, np.log(top) / STEP + 2, 2).astype(int)
        limits = np.add(*self.terms([0, np.inf], noises))
        scan = self._scan(coarse, noises)

        tie = TIE * (1 + abs(scan).min(0))
        inner = scan[1:-1]
        found = (inner > scan[:-2]) & (inner >= scan[2:]) & (2 * inner - scan[:-2] - scan[2:] > tie)
        at, rows = np.nonzero(found)
        betas, heights = self._refine(coarse[at + 1], rows, noises)

        # A limit is a maximum if the curve falls on leaving it, or never moves.
        everything = np.arange(len(noises))
        for beta, limit, inwards in ((0, limits[0], scan), (np.inf, limits[1], scan[::-1])):
            moved = abs(inwards - limit) > tie
            is_peak = ~moved.any(0) | (inwards[moved.argmax(0), everything] < limit)
            is_peak |= limit + tie >= scan.max(0)
            rows, betas = np.append(rows, everything[is_peak]), np.append(betas, np.full(is_peak.sum(), beta))
            heights = np.append(heights, limit[is_peak])

        interior = (betas > 0) & np.isfinite(betas)
        order = np.lexsort((np.where(interior, tie[rows], 0) - heights, rows))
        return Peaks(rows, betas, heights, order[np.searchsorted(rows[order], everything)])

    def _refine(self, centres: Array, rows: Array, noises: Array) -> tuple[Array, Array]:
        """Interpolate nine scanned values round each peak by a polynomial, and find its top."""
        if not len(rows):
            return np.empty(0), np.empty(0)
        offsets = np.arange(-4, 5)
        needed, where = np.unique(centres[:, None] + offsets, return_inverse=True)
        values = self._scan(needed, noises)[where.reshape(-1, len(offsets)), rows[:, None]]
        fit = np.linalg.solve(np.vander(offsets / 4), (values - values[:, 4:5]).T)
        best, width = np.zeros(len(rows)), 0.5
        for _ in range(6):
            near = best + np.linspace(-width, width, 33)[:, None]
            curve = np.zeros_like(near)
            for coefficient in fit:
                curve = curve * near + coefficient
            best, width = near[curve.argmax(0), np.arange(len(rows))], width / 16
        return np.exp(STEP * (centres + 4 * best)), values[:, 4] + curve.max(0)

    def jumps(self, noises: ArrayLike) -> list[float]:
        """Each R, between neighbours of the sorted `noises`, at which another peak becomes the best."""
        noises = _noises(noises)
        found = []
        for start in np.flatnonzero(self._log_beta_changes(noises) > 0.2):
            span = noises[start : start + 2]
            for _ in range(4):  # a steep stretch flattens under the zoom; a jump does not
                fine = np.linspace(span[0], span[1], 33)
                changes = self._log_beta_changes(fine)
                span = fine[changes.argmax() :][:2]
            if changes.max() > 0.1:
                found.append(float(span.mean()))
        return found

    def _log_beta_changes(self, noises: Array) -> Array:
        """How far log β* moves between neighbouring R. The limits count as the ends of the scan."""
        peaks = self.peaks(noises)
        return abs(np.diff(np.log(peaks.beta[peaks.best].clip(self.closest / 8, self.farthest * 1e3))))

    def __repr__(self) -> str:
        return summary(self, "y")


def optimal_beta(x: ArrayLike, y: ArrayLike, noises: ArrayLike) -> Array:
    """β*(R): for each R in `noises`, the β that maximises the marginal likelihood globally.

    x is (N,) or (N, D), y is (N,), and the result has the shape of `noises`.
    It is 0 if the likelihood is best with all points independent, and ∞ if it is best with f constant.
    """
    peaks = BetaEvidence(x, y).peaks(noises)
    return peaks.beta[peaks.best].reshape(np.shape(noises))


def _noises(noises: ArrayLike) -> Array:
    values = checks.numbers("noises", noises, 1).ravel()
    if (values <= 0).any():
        raise ValueError("noises must all be above 0")
    return values
