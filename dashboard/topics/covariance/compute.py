"""The numbers of the covariance page: a 2-D Gaussian that is set by hand, or fitted to two columns."""

from typing import NamedTuple

import numpy as np

from core import Gaussian, covariance_2d, probability_within, radius_holding, unit_ball
from core.batch import Array
from core.linalg import cholesky, inverse
from dashboard.data.dataset import Dataset
from dashboard.spec.page import Numbers
from dashboard.topics.covariance.settings import Settings

GALLERY_CORRELATIONS = (-0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9)


def gaussian_of(settings: Settings) -> Gaussian:
    """The 2-D Gaussian that the sliders spell."""
    return Gaussian([settings.mean1, settings.mean2], covariance_2d(settings.s1, settings.s2, settings.rho))


def eigenvalues(cov: Array) -> Array:
    """The eigenvalues (2,) of a covariance (2, 2), the larger first.

    The smaller is computed as |Σ|/λ₁, which keeps its digits however different the two units are.
    """
    larger = np.linalg.eigvalsh(cov)[-1]
    if larger == 0:
        return np.zeros(2)
    determinant = cholesky(cov).diagonal().prod() ** 2
    return np.array([larger, determinant / larger])


class Contours(NamedTuple):
    """A Gaussian, three of its contours, and how much lies inside each."""

    gaussian: Gaussian
    points: Array  # (N, 2): samples, or the user's rows
    radii: Array  # (3,): the Mahalanobis distance of each contour from the mean
    probabilities: Array  # (3,): of lying inside each
    fractions: Array  # (3,): of the points that do, or NaN if there are no points


def compute_contours(settings: Settings) -> Contours:
    """The contours of the sliders' Gaussian over its samples, or of one fitted to the user's rows."""
    if settings.data:
        points = complete_rows(settings.data)
        gaussian = Gaussian(points.mean(axis=0), np.cov(points.T))
    else:
        gaussian = gaussian_of(settings)
        points = gaussian.sample(settings.samples, settings.seed)

    if settings.contours == "sigma":
        radii = np.array([1, 2, 3])
    else:
        radii = np.array([radius_holding(probability, 2) for probability in (0.5, 0.95, 0.99)])
    probabilities = np.array([probability_within(radius, 2) for radius in radii])

    fractions = np.full(len(radii), np.nan)
    if len(points) > 0:
        squared_distances = gaussian.squared_distance(points)
        fractions = np.array([np.mean(squared_distances <= radius**2) for radius in radii])
    return Contours(gaussian, points, radii, probabilities, fractions)


def complete_rows(data: Dataset) -> Array:
    """The rows (N, 2) of `data` in which neither value is missing. Fewer than two raise a ValueError."""
    rows = data.values[~np.isnan(data.values).any(axis=1)]
    if len(rows) < 2:
        raise ValueError("A covariance needs at least two whole rows.")
    return rows


def contour_columns(settings: Settings, result: Contours) -> Numbers:
    """The result as named columns. Matrices are listed row by row."""
    cov = result.gaussian.cov
    return {
        "mean": result.gaussian.mean,
        "covariance": cov,
        "precision": inverse(cov),
        "cholesky": cholesky(cov),
        "contour radius": result.radii,
        "probability inside": result.probabilities,
        "share of points inside": result.fractions,
        "x1": result.points[:, 0],
        "x2": result.points[:, 1],
        "eigenvalues": eigenvalues(cov),
    }


class Balls(NamedTuple):
    """Two closed curves round the mean of a Gaussian."""

    gaussian: Gaussian
    image: Array  # (N, 2): μ + Ax for x on the unit p-ball, where A = chol(Σ)
    reference: Array  # (N, 2): the q-ball of radius a


def compute_balls(settings: Settings) -> Balls:
    """The image of the unit p-ball under the Cholesky factor of Σ, and a q-ball to compare it with."""
    gaussian = gaussian_of(settings)
    image = gaussian.mean + unit_ball(settings.p) @ cholesky(gaussian.cov).T
    reference = gaussian.mean + settings.a * unit_ball(settings.q)
    return Balls(gaussian, image, reference)


def ball_columns(settings: Settings, result: Balls) -> Numbers:
    """The result as named columns: points along both curves."""
    return {
        "p-ball x1": result.image[:, 0],
        "p-ball x2": result.image[:, 1],
        "q-ball x1": result.reference[:, 0],
        "q-ball x2": result.reference[:, 1],
    }


class Gallery(NamedTuple):
    """K contours: one for each of GALLERY_CORRELATIONS, and last the one for the slider's ρ."""

    correlations: Array  # (K,)
    contours: Array  # (K, N, 2): at 3σ, round the origin


def compute_gallery(settings: Settings) -> Gallery:
    """The 3σ contours of Gaussians that share the sliders' standard deviations and differ in ρ."""
    correlations = np.array([*GALLERY_CORRELATIONS, settings.rho])
    covs = [covariance_2d(settings.s1, settings.s2, rho) for rho in correlations]
    return Gallery(correlations, Gaussian([0, 0], covs).ellipse(3))


def gallery_columns(settings: Settings, result: Gallery) -> Numbers:
    """The result as named columns, with a row for each point of each contour."""
    points_per_contour = result.contours.shape[1]
    return {
        "rho": np.repeat(result.correlations, points_per_contour),
        "x1": result.contours[..., 0],
        "x2": result.contours[..., 1],
    }
