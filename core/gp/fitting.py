"""Hyperparameters and noise by maximum marginal likelihood, searched globally.

The likelihood has many local maxima, and plateaus on which a local search does not move. So a
range of kernels is screened, each against all noise levels at once, and the best few are
refined. Every range comes from the data, so units do not matter. The overall scale of K + RI has
a closed form and is never searched.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.optimize import minimize
from scipy.spatial import KDTree

from core import checks
from core.batch import Array
from core.gp.evidence import Spectrum
from core.gp.kernels import AllPairs, Kernel, Pairs, Role
from core.gp.markov import is_markov
from core.gp.regression import DENSE_LIMIT, LONG, Posterior, check_data
from core.gp.solve import posterior

SAMPLE = 150  # points on which a larger data set is screened
RATIOS = np.geomspace(1e-10, 1e6, 49)  # R over the kernel's mean variance
FAR = 100  # standard deviations of y, beyond which its mean is far from zero
DIFFERENCE_STEP = 1e-4  # of a logarithm, for central differences

Progress = Callable[[float], None]


def fit(
    kernel: Kernel, x: ArrayLike, y: ArrayLike, progress: Progress = lambda share: None, mean: float | None = None
) -> Posterior:
    """The posterior at the best hyperparameters and noise: see its `.kernel`, `.noise` and `.mean`.

    x is (N,) or (N, D), and y is (N,).
    `kernel` gives the form, and one of the starting points. `progress` is called with the share done.

    Unless it is given, the prior `mean` is 0. But a kernel that must reach a y far from zero can need so
    large a variance that the noise is lost in its rounding. The mean of y then serves, if it fits better.
    """
    points, values = check_data(x, y)
    if len(values) > DENSE_LIMIT and not is_markov(kernel, points):
        posterior(kernel, points, values, 1.0)  # refuses, and says what would work
    if mean is not None:
        return _fit(kernel, points, values, checks.number("mean", mean), progress)
    if not np.ptp(values) or abs(values.mean()) <= FAR * values.std():
        return _fit(kernel, points, values, 0.0, progress)

    from_zero = _fit(kernel, points, values, 0.0, lambda share: progress(share / 2))
    if from_zero.noise > 10 * RATIOS[0] * from_zero.kernel.on(Pairs(points, points)).mean():  # clear of the least ratio
        return from_zero
    centred = _fit(kernel, points, values, float(values.mean()), lambda share: progress((1 + share) / 2))
    return max(from_zero, centred, key=lambda fitted: fitted.log_marginal_likelihood)


def _fit(kernel: Kernel, points: Array, values: Array, mean: float, progress: Progress) -> Posterior:
    unit = float(abs(values - mean).max())
    if unit == 0:  # nothing to explain: the likelihood only grows as all variances vanish
        return posterior(kernel.scaled(1e-12), points, values, 1e-12, mean)
    whole = _Problem(kernel, points, (values - mean) / unit)
    ranges = _Ranges.of(kernel, points, whole.y)

    found = []
    samples = _samples(points)
    for index, sample in enumerate(samples):
        part = _Problem(kernel, points[sample], whole.y[sample])
        starts = part.screen(ranges.starts)
        for done, start in enumerate(starts):
            progress(0.4 * (index + done / len(starts)) / len(samples))
            found.append(part.refine(start, ranges.bounds))
    found.sort(key=whole.cost)
    if len(samples) > 1:
        finalists = _distinct(found)[:2]
        # A candidate that is far worse on all the data is not worth refining.
        finalists = [start for start in finalists if whole.cost(start) < whole.cost(finalists[0]) + 10]
        shares = iter(1 - 0.6 * 0.93 ** np.arange(10_000))
        found = [whole.refine(start, ranges.bounds, lambda: progress(next(shares))) for start in finalists]
        found.sort(key=whole.cost)

    shape, ratio = whole.unpack(found[0])
    scale = unit**2 * posterior(shape, points, whole.y, ratio).quadratic_form / len(values)
    return posterior(shape.scaled(scale), points, values, ratio * scale, mean)


@dataclass(frozen=True)
class _Ranges:
    """Where to search. A row holds the logarithms of the kernel's hyperparameters."""

    starts: Array  # (candidates, P)
    bounds: Array  # (P + 1, 2), the noise ratio last

    @classmethod
    def of(cls, kernel: Kernel, x: Array, y: Array) -> "_Ranges":
        distinct = np.unique(x, axis=0) if x.shape[1] > 1 else np.unique(x)[:, None]
        span = float(np.linalg.norm(np.ptp(x, axis=0))) or 1.0
        gaps = KDTree(distinct).query(distinct[:: 1 + len(distinct) // 2000], 2)[0][:, 1].clip(max=span)
        lengths = np.array([np.quantile(gaps, 0.1) / 3, 3 * span])
        screened = {
            Role.VARIANCE: np.array([1e-3, 1]),
            Role.SLOPE_VARIANCE: np.array([1e-3, 10]) / (float((x**2).sum(1).mean()) or 1),
            Role.LENGTH: lengths,
            Role.SQUARED_LENGTH: 2 * lengths**2,
            Role.PERIOD: np.array([min(2 * np.median(gaps), span / 2), span]),
            Role.SHAPE: np.array([0.3, 5]),
        }
        beyond = {Role.LENGTH: 7, Role.SHAPE: 10, Role.PERIOD: 0.01}  # how much further refining may go
        given, roles = zip(*kernel.hyperparameters())
        edges = np.log([screened[role] for role in roles])
        bounds = edges + np.outer([beyond.get(role, 14) for role in roles], [-1, 1])

        # A Latin hypercube, which for a single length is an even grid.
        rng = np.random.default_rng(0)
        count = 32 if len(roles) <= 2 else 40 * len(roles)
        starts = np.column_stack([rng.permutation(np.linspace(low, high, count)) for low, high in edges])
        for column in np.flatnonzero([role is Role.PERIOD for role in roles]):
            if x.shape[1] == 1:
                likely = np.log(_likely_periods(x[:, 0], y, *screened[Role.PERIOD]))
                starts[count // 4 :, column] = rng.choice(likely, count - count // 4)
        if len(roles) > 2:
            starts = np.vstack([starts, np.log(given).clip(*bounds.T)])
        return cls(starts, np.vstack([bounds, np.log(RATIOS[[0, -1]])]))


def _likely_periods(x: Array, y: Array, shortest: float, longest: float) -> Array:
    """The detrended periodogram's tallest peaks, and their doubles: too narrow to hit by luck."""
    along = (x - x.min()) / longest
    rest = y - np.polynomial.Chebyshev.fit(along, y, min(2, len(np.unique(x)) - 1), domain=[0, 1])(along)
    cycles = np.linspace(1, longest / shortest, int(min(8 * longest / shortest, 20_000)))
    parts = np.array_split(cycles, 1 + len(cycles) * len(x) // 1_000_000)
    power = np.concatenate([abs(np.exp(2j * np.pi * np.outer(part, along)) @ rest) for part in parts])
    padded = np.pad(power, 1)
    peaks = np.flatnonzero((power >= padded[:-2]) & (power >= padded[2:]))
    tallest = longest / cycles[peaks[np.argsort(-power[peaks])[:4]]]
    return np.concatenate([tallest, tallest[:1], 2 * tallest[:2]]).clip(max=longest)


def _samples(x: Array) -> list[Array]:
    """All points if they are few. Else a scattered sample, and ever closer ones that see short lengths."""
    if len(x) <= 1.5 * SAMPLE:
        return [np.arange(len(x))]
    rng = np.random.default_rng(0)
    by_distance = np.argsort(((x - np.median(x, axis=0)) ** 2).sum(1), kind="stable")
    levels = 1 + max(1, round(np.log(len(x) / SAMPLE) / np.log(10)))
    pools = np.geomspace(SAMPLE, len(x), levels).round().astype(int)
    return [by_distance[rng.choice(pool, SAMPLE, replace=False)] for pool in pools]


def _distinct(found: list[Array]) -> list[Array]:
    """Drop each point that lies close to an earlier one, the overall amplitude aside."""
    kept: list[Array] = []
    for point in found:
        which = -2 if len(point) == 3 else -1  # the largest difference, or with one amplitude the second largest
        if all(np.sort(abs(point - other))[which] > 0.5 for other in kept):
            kept.append(point)
    return kept


class _Problem:
    """−log p(y), with the best overall scale put in, as a function of logarithms of hyperparameters."""

    def __init__(self, kernel: Kernel, x: Array, y: Array) -> None:
        self.kernel, self.x, self.y = kernel, x, y
        self.each, self.all = Pairs(x, x), AllPairs(x, x)
        self.markov = len(y) > LONG and is_markov(kernel, x)
        self._costs: dict[bytes, float] = {}
        # With one amplitude, the overall scale already accounts for it.
        amplitudes = [role in (Role.VARIANCE, Role.SLOPE_VARIANCE) for _, role in kernel.hyperparameters()]
        self.fixed = np.zeros(len(amplitudes) + 1, dtype=bool)
        if sum(amplitudes) == 1:
            self.fixed[:-1] = amplitudes

    def unpack(self, logs: Array) -> tuple[Kernel, float]:
        """The kernel, scaled to a mean variance of 1, and the noise."""
        kernel = self.kernel.with_values(iter(np.exp(logs[:-1])))
        return kernel.scaled(1 / (float(kernel.on(self.each).mean()) or 1)), float(np.exp(logs[-1]))

    def _profiled(self, quadratic_form: ArrayLike, log_determinant: ArrayLike) -> Array:
        return 0.5 * (len(self.y) * np.log(np.maximum(quadratic_form, 1e-300)) + log_determinant)

    def cost(self, logs: Array) -> float:
        key = logs.tobytes()
        if key not in self._costs:
            kernel, noise = self.unpack(logs)
            solved = posterior(kernel, self.x, self.y, noise)
            self._costs[key] = float(self._profiled(solved.quadratic_form, solved.log_determinant))
        return self._costs[key]

    def screen(self, starts: Array) -> list[Array]:
        """The most promising of `starts`, each with its best noise ratio appended."""
        candidates = np.column_stack([starts, np.zeros(len(starts))])
        candidates[:, self.fixed] = 0
        costs = np.empty((len(starts), len(RATIOS)))
        for row, logs in zip(costs, candidates):
            fit, complexity = Spectrum.of(self.unpack(logs)[0].on(self.all), self.y).terms(RATIOS)
            row[:] = self._profiled(-2 * fit, -2 * complexity)
        # Noise far from the kernel's variance has no slope to follow: prefer less extreme ties.
        costs += 1e-3 * abs(np.log(RATIOS))
        candidates[:, -1] = np.log(RATIOS)[costs.argmin(1)]
        best = costs.min(1)
        if (~self.fixed).sum() > 2:
            return list(candidates[np.argsort(best)[:8]])
        order = np.argsort(candidates[:, :-1].sum(1))  # along the one length: take each local minimum
        padded = np.pad(best[order], 1, constant_values=np.inf)
        minima = order[(padded[1:-1] <= padded[:-2]) & (padded[1:-1] <= padded[2:])]
        return list(candidates[minima[np.argsort(best[minima])[:3]]])

    def refine(self, start: Array, bounds: Array, on_evaluation: Callable[[], None] = lambda: None) -> Array:
        """Descend from `start` to the nearest minimum."""
        # A period must be right to a small share of itself: measure it in steps of that size.
        roles = [role for _, role in self.kernel.hyperparameters()] + [None]
        cycles = np.maximum(np.ptp(self.x, axis=0).max() / np.exp(start), 1)
        units = np.where([role is Role.PERIOD for role in roles], 0.3 / cycles, 1.0)
        free, weight = np.flatnonzero(~self.fixed), min(1, 20 / len(self.y))

        def place(steps: Array) -> Array:
            logs = start.copy()
            logs[free] += steps * units[free]
            return logs

        def objective(steps: Array) -> tuple[float, Array]:
            on_evaluation()
            cost, gradient = self._with_gradient(place(steps), DIFFERENCE_STEP * np.diag(units)[free])
            return weight * cost, weight * gradient / DIFFERENCE_STEP

        step_bounds = ((bounds - start[:, None]) / units[:, None])[free]
        options = {"ftol": 1e-11, "gtol": weight * 2e-3, "maxfun": 40 * len(free), "maxls": 8}
        return place(
            minimize(objective, np.zeros(len(free)), jac=True, method="L-BFGS-B", bounds=step_bounds, options=options).x
        )

    def _with_gradient(self, logs: Array, shifts: Array) -> tuple[float, Array]:
        """The cost, and its change along each shift: ½ tr((A⁻¹ − N aaᵀ/yᵀa) dA), with a = A⁻¹y."""
        if self.markov:
            return self.cost(logs), np.array([self.cost(logs + d) - self.cost(logs - d) for d in shifts]) / 2

        kernel, noise = self.unpack(logs)
        cov = kernel.on(self.all)
        cov.flat[:: len(cov) + 1] += noise
        root, failed = dpotrf(cov.T, 1, overwrite_a=1)
        if failed:
            return 1e12, np.zeros(len(shifts))
        solved = cho_solve((root, True), self.y, check_finite=False)
        quadratic_form = max(float(self.y @ solved), 1e-300)
        cost = self._costs[logs.tobytes()] = float(self._profiled(quadratic_form, 2 * np.log(root.diagonal()).sum()))
        half = dpotri(root, 1, overwrite_c=1)[0].T  # one triangle of A⁻¹
        trace, inverse_scale = half.trace(), len(self.y) / quadratic_form

        gradient = []
        for shift in shifts[:-1]:  # differences of K itself, so that a new kernel needs no derivatives
            change = self.unpack(logs + shift)[0].on(self.all)
            change -= self.unpack(logs - shift)[0].on(self.all)
            traced = 2 * np.vdot(half, change) - half.diagonal() @ change.diagonal()
            gradient.append((traced - inverse_scale * solved @ change @ solved) / 4)
        return cost, np.array([*gradient, DIFFERENCE_STEP * noise * (trace - inverse_scale * solved @ solved) / 2])
