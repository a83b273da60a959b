"""The posterior of a GP that has a state-space form, by Kalman filter and smoother, in O(N)."""

import numpy as np

from core.batch import Array, identity, matvec, outer
from core.conditional import LinearGaussian, reverse
from core.gaussian import Gaussian
from core.gp.markov import state_space
from core.gp.regression import Posterior, Prediction
from core.tracking.smoothing import smooth


class MarkovPosterior(Posterior):
    """The same posterior as `DensePosterior`, for a Laplacian or Matérn kernel in 1-D."""

    def _solve(self) -> tuple[float, float, int]:
        run, _ = self.filter()
        innovations, variances = run.innovations[:, 0], run.innovation_cov[:, 0, 0]
        free = variances > 0  # the others are determined by their neighbours
        self._check_residuals(innovations[~free])
        return (innovations[free] ** 2 / variances[free]).sum(), np.log(variances[free]).sum(), free.sum()

    def _predict(self, points: Array) -> Prediction:
        run, steps = self.filter(points)
        states = smooth(run)[steps[len(self.y) :]]
        return Prediction(states.mean[:, 0], states.variance[:, 0])

    def _joint(self, points: Array) -> Gaussian:
        """Cov(w_s, w_t) = G_s G_{s+1} … G_{t−1} Σ_{t|T} for s < t, where G is the smoother's gain."""
        run, steps = self.filter(points)
        wanted, place = np.unique(steps[len(self.y) :], return_inverse=True)
        states = smooth(run)[wanted]
        transition = self._transition(np.union1d(self.x, points))
        gains = reverse(run.filtered[:-1], transition)[1].matrix if len(wanted) > 1 else np.empty(0)

        cov, later = np.empty((len(wanted), len(wanted))), states.cov[:, :, 0].copy()
        for row in reversed(range(len(wanted))):  # later[j] becomes Cov(w at this row, f at row j)
            if row + 1 < len(wanted):
                later[row + 1 :] = later[row + 1 :] @ _product(gains[wanted[row] : wanted[row + 1]]).T
            cov[row, row:] = cov[row:, row] = later[row:, 0]
        np.fill_diagonal(cov, states.variance[:, 0])
        return Gaussian.trusted(states.mean[place, 0], cov[np.ix_(place, place)])

    def _inverse_terms(self) -> tuple[Array, Array]:
        """By de Jong's backward pass, which never divides by the noise, so that it may be 0.

        With the innovation ν, its variance S, the gain K and L = Ψ(I − KΦ), the later data leave
        r ← Φᵀν/S + Lᵀr and N ← ΦᵀΦ/S + LᵀNL. Then [A⁻¹y]_t = ν/S − (ΨK)ᵀr and [A⁻¹]_tt = 1/S + (ΨK)ᵀN(ΨK).
        """
        run, _ = self.filter()
        precision = 1 / run.innovation_cov[:, 0, 0]
        solved = run.innovations[:, 0] * precision
        if len(solved) > 1:
            move = self._transition(self._distinct.x[:, 0]).matrix
            first, gain = identity(move.shape[-1])[0], matvec(move, run.gain[:-1, :, 0])
            r, n = solved[1:, None] * first, precision[1:, None, None] * outer(first, first)
            _sum_backwards(np.ascontiguousarray((move - outer(gain, first))[1:].mT), r, n)
            solved[:-1] -= (gain * r).sum(-1)
            precision[:-1] += (gain * matvec(n, gain)).sum(-1)
        return solved, precision

    def _transition(self, x: Array) -> LinearGaussian:
        return state_space(self.kernel, x, self.noise).linear_parts("a GP")[1]


def _product(matrices: Array) -> Array:
    """The product of (T, D, D) matrices in their order, by multiplying neighbours in pairs."""
    while len(matrices) > 1:
        paired = len(matrices) // 2 * 2
        matrices = np.concatenate([matrices[:paired:2] @ matrices[1:paired:2], matrices[paired:]])
    return matrices[0]


def _sum_backwards(back: Array, r: Array, n: Array) -> None:
    """r_t += B_t r_{t+1} and N_t += B_t N_{t+1} B_tᵀ, in place from the last step to the first, for T − 1 matrices B.

    Each even step takes in the odd one after it, which halves the problem. The odd steps are then filled in.
    """
    if not len(back):
        return
    even, odd = back[::2], back[1::2]
    r[:-1:2] += matvec(even, r[1::2])
    n[:-1:2] += even @ n[1::2] @ even.mT
    _sum_backwards(even[: len(odd)] @ odd, r[::2], n[::2])
    r[1:-1:2] += matvec(odd, r[2::2])
    n[1:-1:2] += odd @ n[2::2] @ odd.mT
