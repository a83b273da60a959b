"""Every number in the shipped lectures' answers, computed from the stop's own link.

Each function takes the stop's link and gives the numbers in the order in which the answer has them.
"""

import numpy as np

from core import probability_within, radius_holding
from dashboard import explore
from dashboard.topics.tracking.compute import scores


def result(link, **changes):
    return explore(link, **changes).result


def scored(link, key, **changes):
    return scores(result(link, **changes))[key]


def plain(link):
    run = result(link)
    return np.sqrt(np.mean((run.xs[:, 0] - run.states[:, 0]) ** 2))


def widest(link, key):
    view = explore(link)
    s = view.settings
    return scores(view.result)[key].drawn.deviation[s.gap_start - 1 : s.gap_start - 1 + s.gap_length].max()


def sweep(link):
    return [0.9, np.linalg.inv(result(link, rho=0.9).gaussian.cov)[0, 1]]


def inside(link):
    return [100 * result(link).probabilities[1], 100 * probability_within(2, 1), 95, radius_holding(0.95, 2)]


def sliced(link):
    found = result(link)
    return [found.factors.slope.item(), found.conditional.variance.item(), found.marginal.variance.item()]


def tight(link):
    found = result(link)
    return [100 * (found.conditional.deviation / found.marginal.deviation).item()]


def induced(link):
    return [result(link).norm, 0.5, result(link, p=0.5).norm, result(link, p=np.inf).norm]


def product(link):
    view = explore(link)
    s = view.settings
    found = view.result
    gain = found.prior.cov @ np.linalg.inv(found.prior.cov + found.likelihood.cov)
    surprise = found.likelihood.mean - found.prior.mean
    assert found.posterior.mean[1] > max(s.mean2, s.x2) and (s.mean2, s.x2) == (0.4, -0.6)
    return [surprise[0], s.rho, gain[1, 0] * surprise[0], -gain[1, 1] * surprise[1]]


def one_step(link):
    step = result(link).step
    return [100 * step.gain[0, 0], step.predicted.variance[0], step.filtered.variance[0]]


def wrong_noise(link):
    wrong, right = scored(link, "filter"), scored(link, "filter", believed_noise=1.0)
    return [95, 100 * wrong.coverage, 100 * right.coverage, wrong.rmse, right.rmse]


def three_filters(link):
    averages = result(link, view="compare", compare=True).averages
    return [200, *(averages[key].overall_rmse for key in ("filter", "ukf", "particles"))]


def two_modes(link):
    found = result(link)
    return [12, 100 * found.mixture.weights[12, 0]]


def manoeuvre(link):
    found = result(link, noise=0.1)
    left, right = (turn.matrix @ [0, 0, 0.8, -0.6] for turn in found.turns)  # one step from the mean start
    chosen = found.greedy_regimes, found.imm.weights.argmax(1)
    greedy, imm = ((regimes == found.true_regimes)[1:].sum() for regimes in chosen)
    assert explore(link).settings.noise == 0.4
    return [np.linalg.norm(left[:2] - right[:2]), 0.1, greedy, len(found.true_regimes) - 1, imm]


def bad_guess(link):
    found = result(link)
    return [
        found.steps[0].log_likelihood,
        found.steps[-1].log_likelihood,
        len(found.steps) - 1,
        found.true_log_likelihood,
    ]


def probes(link):
    view = explore(link)
    s = view.settings
    pair = view.result.pair
    return [s.probe2 - s.probe1, pair.cov[0, 1] / pair.deviation.prod()]


def first_point(link):
    view = explore(link, step=2)
    found = view.result
    at = np.searchsorted(found.x, view.settings.points[0][0])
    return [1, np.sqrt(found.curves[0].variance[at])]


def bands(link):
    view = explore(link)
    s = view.settings
    found = view.result
    variance = found.curves[0].variance[np.searchsorted(found.x, 0)]
    return [0, np.sqrt(variance), np.sqrt(variance + s.noise)]


def more_noise(link):
    smooth, rough = (curve.scores.log_likelihood for curve in result(link).curves)
    assert rough > smooth
    return [0.5, *(curve.scores.log_likelihood for curve in result(link, noise=0.5).curves)]


def jump(link):
    s = explore(link).settings

    def wide_less_narrow(noise):
        found = result(link, noise=noise)
        return np.diff(found.search.evidence.terms(sorted(beta for beta, _ in found.maxima), [noise]), axis=1).ravel()

    (fit_before, _), (fit, complexity) = wide_less_narrow(s.noise), wide_less_narrow(0.22)
    return [s.noise, 0.22, -fit_before, -fit, complexity]


NUMBERS = {
    "gaussians": [sweep, inside, sliced, tight, induced, product],
    "tracking": [
        lambda link: [plain(link), scored(link, "filter", methods=("filter",)).rmse],
        one_step,
        wrong_noise,
        lambda link: [widest(link, "filter"), widest(link, "smoother")],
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
        lambda link: [10**3, 10],
    ],
}
