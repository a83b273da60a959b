"""Every number in the shipped lectures' answers, computed from the stop's own link.

Each function takes the stop's settings and gives the numbers in the order in which the answer has them.
"""

from dataclasses import replace

import numpy as np

from core import probability_within, radius_holding
from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from dashboard.topics.tracking.compute import scores


def result(path, s, **changes):
    return finished_result(PAGES[path], replace(s, **changes))


def scored(s, key, **changes):
    return scores(result("tracking", s, **changes))[key]


def plain(s):
    run = result("tracking", s)
    return np.sqrt(np.mean((run.xs[:, 0] - run.states[:, 0]) ** 2))


def widest(s, key):
    return scored(s, key).drawn.deviation[s.gap_start - 1 : s.gap_start - 1 + s.gap_length].max()


def sweep(s):
    return [0.9, np.linalg.inv(result("covariance", s, rho=0.9).gaussian.cov)[0, 1]]


def inside(s):
    return [100 * result("covariance", s).probabilities[1], 100 * probability_within(2, 1), 95, radius_holding(0.95, 2)]


def sliced(s):
    found = result("conditioning", s)
    return [found.factors.slope.item(), found.conditional.variance.item(), found.marginal.variance.item()]


def tight(s):
    found = result("conditioning", s)
    return [100 * (found.conditional.deviation / found.marginal.deviation).item()]


def induced(s):
    return [result("norms", s).norm, 0.5, result("norms", s, p=0.5).norm, result("norms", s, p=np.inf).norm]


def product(s):
    found = result("conditioning", s)
    gain = found.prior.cov @ np.linalg.inv(found.prior.cov + found.likelihood.cov)
    surprise = found.likelihood.mean - found.prior.mean
    assert found.posterior.mean[1] > max(s.mean2, s.x2) and (s.mean2, s.x2) == (0.4, -0.6)
    return [surprise[0], s.rho, gain[1, 0] * surprise[0], -gain[1, 1] * surprise[1]]


def one_step(s):
    step = result("tracking", s).step
    return [100 * step.gain[0, 0], step.predicted.variance[0], step.filtered.variance[0]]


def wrong_noise(s):
    wrong, right = scored(s, "filter"), scored(s, "filter", noise_factor=1.0)
    return [95, 100 * wrong.coverage, 100 * right.coverage, wrong.rmse, right.rmse]


def three_filters(s):
    averages = result("tracking", s, view="compare", compare=True).averages
    return [200, *(averages[key].overall_rmse for key in ("filter", "ukf", "particles"))]


def two_modes(s):
    found = result("mixtures", s)
    return [12, 100 * found.mixture.weights[12, 0]]


def manoeuvre(s):
    found = result("mixtures", s)
    beliefs = found.greedy_regimes, found.imm.weights[:, 1] > 0.5, found.exact.best
    return [s.steps - 1, *((belief == found.true_regimes)[1:].sum() for belief in beliefs)]


def bad_guess(s):
    found = result("learning", s)
    return [
        found.steps[0].log_likelihood,
        found.steps[-1].log_likelihood,
        len(found.steps) - 1,
        found.true_log_likelihood,
    ]


def probes(s):
    pair = result("gp", s).pair
    return [s.probe2 - s.probe1, pair.cov[0, 1] / pair.deviation.prod()]


def first_point(s):
    found = result("gp", s, step=2)
    at = np.searchsorted(found.x, s.points[0][0])
    return [1, np.sqrt(found.curves[0].variance[at])]


def bands(s):
    found = result("gp", s)
    variance = found.curves[0].variance[np.searchsorted(found.x, 0)]
    return [0, np.sqrt(variance), np.sqrt(variance + s.noise)]


def more_noise(s):
    smooth, rough = (curve.scores.log_likelihood for curve in result("gp", s).curves)
    assert rough > smooth
    return [0.5, *(curve.scores.log_likelihood for curve in result("gp", s, noise=0.5).curves)]


def jump(s):
    def wide_less_narrow(noise):
        found = result("beta", s, noise=noise)
        return np.diff(found.search.evidence.terms(sorted(beta for beta, _ in found.maxima), [noise]), axis=1).ravel()

    (fit_before, _), (fit, complexity) = wide_less_narrow(s.noise), wide_less_narrow(0.22)
    return [s.noise, 0.22, -fit_before, -fit, complexity]


NUMBERS = {
    "gaussians": [sweep, inside, sliced, tight, induced, product],
    "tracking": [
        lambda s: [plain(s), scored(s, "filter", methods=("filter",)).rmse],
        one_step,
        wrong_noise,
        lambda s: [widest(s, "filter"), widest(s, "smoother")],
        three_filters,
        two_modes,
        manoeuvre,
        bad_guess,
    ],
    "gaussian-processes": [
        probes,
        first_point,
        more_noise,
        bands,
        jump,
        lambda s: [10**3, 10],
    ],
}
