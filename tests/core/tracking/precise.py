"""The textbook filter and the adjoint (Bryson-Frazier) smoother in 300 digits, and hard models to try them on.

It shares no formula with `core`'s square roots, and at this precision no subtraction does harm.
"""

from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel
from tests.core.oracle import per_step

DIGITS = 300
NOTHING = Decimal(10) ** -200  # of the largest variance so far: what is left of one that is exactly 0
exactly = np.vectorize(Decimal, [object])


class Moments(NamedTuple):
    mean: np.ndarray
    cov: np.ndarray


class Answer(NamedTuple):
    predicted: Moments
    filtered: Moments
    smoothed: Moments
    lagged: Moments
    cross: np.ndarray  # Cov(w_{t+1}, w_t | all x)
    gain: np.ndarray
    white: np.ndarray  # the standardised innovations; 0 where missing or determined
    log_likelihoods: np.ndarray


def precise(model, xs, lag=0):
    with localcontext(prec=DIGITS):
        return _precise(model, np.asarray(xs, float).reshape(len(xs), -1), lag)


def _precise(model, xs, lag):
    (steps, outputs), size = xs.shape, model.initial.size
    moves, process_covs, drifts = (exactly(part) for part in per_step(model.transition, max(steps - 1, 1)))
    looks, noises, biases = (exactly(part) for part in per_step(model.measurement, steps))
    mean, cov, eye = exactly(model.initial.mean), exactly(model.initial.cov), exactly(np.eye(size))
    predicted, filtered, gains, whites, log_likelihoods, adjoints = [], [], [], [], [], []
    largest = exactly(np.zeros(size))
    for t, x in enumerate(xs):
        if t:
            mean, cov = moves[t - 1] @ mean + drifts[t - 1], moves[t - 1] @ cov @ moves[t - 1].T + process_covs[t - 1]
        predicted.append((mean, cov))
        largest = np.maximum(largest, cov.diagonal())
        look = looks[t]
        total, innovation = look @ cov @ look.T + noises[t], exactly(np.nan_to_num(x)) - look @ mean - biases[t]
        # Gram-Schmidt on the measured values, leaving out those that earlier ones determine.
        whitener, log_likelihood = exactly(np.zeros((outputs, outputs))), 0.0
        for j in np.flatnonzero(~np.isnan(x)):
            row = exactly(np.eye(outputs)[j]) - whitener.T @ (whitener @ total[j])
            left = row @ total @ row
            if left > NOTHING * (look[j] ** 2 @ largest + noises[t][j, j]):
                whitener[j] = row / left.sqrt()
                log_likelihood -= 0.5 * (np.log(2 * np.pi * float(left)) + float(whitener[j] @ innovation) ** 2)
        white, white_look = whitener @ innovation, whitener @ look
        gain = cov @ white_look.T @ whitener
        kept = eye - gain @ look
        mean, cov = mean + gain @ innovation, kept @ cov @ kept.T + gain @ noises[t] @ gain.T
        filtered.append((mean, cov))
        adjoints.append((kept, white_look.T @ white, white_look.T @ white_look))
        gains.append(gain)
        whites.append(white)
        log_likelihoods.append(log_likelihood)

    def backwards(last, first):
        """For t from `last` down to `first`: the state given x up to `last`, and the curvature at its prediction."""
        slope, curvature = exactly(np.zeros(size)), 0 * eye
        for t in range(last, first - 1, -1):
            (mean, cov), (kept, pull, information) = filtered[t], adjoints[t]
            state = mean + cov @ slope, cov - cov @ curvature @ cov
            slope, curvature = pull + kept.T @ slope, information + kept.T @ curvature @ kept
            yield state, curvature
            slope, curvature = moves[t - 1].T @ slope, moves[t - 1].T @ curvature @ moves[t - 1]

    smoothed, curvatures = zip(*reversed(list(backwards(steps - 1, 0))))
    lagged = [list(backwards(min(t + lag, steps - 1), t))[-1][0] for t in range(steps)] if lag else filtered
    cross = [(eye - predicted[t + 1][1] @ curvatures[t + 1]) @ moves[t] @ filtered[t][1] for t in range(steps - 1)]
    series = (
        Moments(*(np.array(part, float) for part in zip(*each))) for each in (predicted, filtered, smoothed, lagged)
    )
    cross = np.array(cross, float).reshape(-1, size, size)
    return Answer(*series, cross, np.array(gains, float), np.array(whites, float), np.array(log_likelihoods))


class Problem(NamedTuple):
    model: StateSpaceModel
    xs: np.ndarray
    units: np.ndarray  # of the states


def hard_problem(seed, steps, easy=False):
    """Any rank of Σ_p, Σ_m and the prior, stable or not, in any units, with wide starts and missing values.

    Entries are small dyadic numbers, so that a singular matrix is exactly singular. An `easy` one has full ranks.
    """
    rng = np.random.default_rng(seed)
    size, outputs = rng.integers(1, 5), rng.integers(1, 4)

    def dyadic(*shape):
        return rng.integers(-8, 9, shape) / 8

    def time(count):
        return (count,) if count and rng.random() < 0.2 else ()

    def root(count, batch, singular):
        if easy or rng.random() > singular:
            return np.concatenate(
                [dyadic(*batch, count, count), np.broadcast_to(np.eye(count) / 2, (*batch, count, count))], -1
            )
        return dyadic(*batch, count, rng.integers(0, count))

    match rng.integers(4):
        case 0:  # integrators
            move = np.eye(size) + np.triu(dyadic(*time(steps - 1), size, size), 1)
        case 1:  # an autoregression
            move = np.eye(size, k=1)
            move[:, 0] = dyadic(size) / 2
        case _:  # the largest eigenvalue may be past 1, but not so far that the data lose their digits
            move = dyadic(*time(steps - 1), size, size)
            radius = abs(np.linalg.eigvals(move)).max(-1)[..., None, None]
            wanted = rng.choice([0.5, 0.9, 1, min(1.5, 1e4 ** (1 / steps))])
            move = np.round(move * wanted / np.maximum(radius, 0.3) * 4096) / 4096
    look = dyadic(*time(steps), outputs, size) if rng.random() < 0.6 else np.eye(size)[rng.integers(size, size=outputs)]
    process_root, noise, first = root(size, time(steps - 1), 0.6), root(outputs, time(steps), 0.3), root(size, (), 0.3)
    if not easy:
        process_root, noise = (part * 2.0 ** -rng.choice([0, 0, 0, 5, 15]) for part in (process_root, noise))
    start, drift, bias = dyadic(size), dyadic(*time(steps - 1), size), dyadic(*time(steps), outputs)

    prior = first @ first.T
    if not easy and rng.random() < 0.5:  # up to 2¹⁰⁰, which is 10³⁰, in all states or in some
        wide = rng.random(size) < 0.8
        widths = np.where(wide, 2.0 ** rng.integers(8, 51, size if rng.random() < 0.4 else 1), 1)
        prior = (prior if rng.random() < 0.5 else np.diag(prior.diagonal())) * np.outer(widths, widths)
        first = 0 * first  # the data stay near the mean
    moves, process_roots, drifts = (
        np.array(np.broadcast_to(part, (steps - 1, *part.shape[-rank:])))
        for part, rank in ((move, 2), (process_root, 2), (drift, 1))
    )
    process = process_root @ process_root.mT
    if steps > 2 and rng.random() < 0.2:  # restarts, as between tracks
        at, process = rng.integers(steps - 1, size=2), process_roots @ process_roots.mT
        moves[at], process[at], process_roots[at], drifts[at] = 0, prior, 0, start
        move, drift = moves, drifts

    states = [start + first @ rng.normal(size=first.shape[-1])]
    for t in range(steps - 1):
        states.append(moves[t] @ states[-1] + drifts[t] + process_roots[t] @ rng.normal(size=process_root.shape[-1]))
    errors = noise @ rng.normal(size=(steps, noise.shape[-1], 1))
    xs = (look @ np.array(states)[..., None] + errors)[..., 0] + bias
    xs[rng.random(xs.shape) < rng.choice([0, 0.2, 0.5])] = np.nan

    units, scales = (2.0 ** (rng.integers(-20, 21, count) * rng.integers(2)) for count in (size, outputs))
    model = StateSpaceModel(
        Gaussian(start * units, prior * np.outer(units, units)),
        LinearGaussian(move * np.outer(units, 1 / units), process * np.outer(units, units), drift * units),
        LinearGaussian(look * np.outer(scales, 1 / units), noise @ noise.mT * np.outer(scales, scales), bias * scales),
    )
    return Problem(model, xs * scales, units)


def yardstick(right, units):
    """The standard deviations by which errors are measured. Those that are 0, or next to it, count as 10⁻⁶ units."""
    deviation = np.sqrt(np.einsum("tii->ti", right.cov).clip(0))
    return deviation + 1e-6 * units * np.maximum(1, abs(right.mean / units).max())


def error(found, right, units):
    """The largest error of the means and covariances, in standard deviations."""
    scale = yardstick(right, units)
    of_cov = abs(found.cov - right.cov) / (scale[:, :, None] * scale[:, None, :])
    return np.max([(abs(found.mean - right.mean) / scale).max(), of_cov.max()])
