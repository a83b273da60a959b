"""A 2-D Gaussian: set by hand, or fitted to two columns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Gaussian, covariance_2d, probability_within, radius_holding, unit_ball
from core.batch import Array
from core.linalg import cholesky, inverse
from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.page import Numbers
from dashboard.spec.settings import Choice, LogSlider, Seed, Slider, Toggle
from dashboard.topics.norms.settings import ORDERS

VIEWS = {"shape": "Contours", "balls": "Norm balls", "gallery": "Gallery of ρ", "surface": "3-D density"}
GALLERY = (-0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9)


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", VIEWS).at("shape")
    rho: float = Slider("Correlation ρ", -0.99, 0.99, 0.01).at(0.6)
    s1: float = Slider("Standard deviation s₁", 0.1, 2.0, 0.01).at(1.5)
    s2: float = Slider("Standard deviation s₂", 0.1, 2.0, 0.01).at(1.1)
    mean1: float = Slider("Mean μ₁", -4.0, 4.0, 0.01).at(0.0)
    mean2: float = Slider("Mean μ₂", -4.0, 4.0, 0.01).at(0.0)
    contours: str = Choice("Contours", {"sigma": "1, 2, 3σ", "percent": "50, 95, 99%"}).at("sigma")
    samples: int = Slider("Samples", 0, 2000, 50).at(400)
    principal: bool = Toggle("Principal axes").at(True)
    shares: bool = Toggle("Say what each contour holds").at(True)
    seed: int = Seed().at(1)
    p: float = LogSlider("p, of the solid ball", ORDERS).at(2.0)
    q: float = LogSlider("q, of the dotted ball", ORDERS).at(2.0)
    a: float = Slider("Radius a of the dotted ball", 0.2, 10.0, 0.01).at(2.0)
    data: Dataset | None = Data(needs="pairs").at(None)


class Shape(NamedTuple):
    gaussian: Gaussian
    points: Array  # samples, or the user's rows
    radii: Array  # of the contours
    holds: Array  # the probability inside each
    inside: Array  # the share of the points inside each


def shape(s: Settings) -> Shape:
    """The Gaussian, and how much lies within its contours."""
    if s.data:
        points = s.data.values[~np.isnan(s.data.values).any(1)]
        if len(points) < 2:
            raise ValueError("A covariance needs at least two whole rows.")
        gaussian = Gaussian(points.mean(0), np.cov(points.T))
    else:
        gaussian = Gaussian([s.mean1, s.mean2], covariance_2d(s.s1, s.s2, s.rho))
        points = gaussian.sample(s.samples, s.seed)
    radii = np.array([1, 2, 3] if s.contours == "sigma" else [radius_holding(p, 2) for p in (0.5, 0.95, 0.99)])
    within = gaussian.squared_distance(points) <= radii[:, None] ** 2
    inside = within.mean(1) if len(points) else np.full(3, np.nan)
    return Shape(gaussian, points, radii, np.array([probability_within(r, 2) for r in radii]), inside)


def eigenvalues(cov: Array) -> Array:
    """Those of a 2×2 covariance, the larger first. The smaller is |Σ|/λ₁, which keeps its digits in any units."""
    larger = np.linalg.eigvalsh(cov)[-1]
    return np.array([larger, cholesky(cov).diagonal().prod() ** 2 / larger if larger else 0.0])


def shape_numbers(s: Settings, result: Shape) -> Numbers:
    """Matrices are listed row by row."""
    cov = result.gaussian.cov
    return {
        "mean": result.gaussian.mean,
        "covariance": cov,
        "precision": inverse(cov),
        "cholesky": cholesky(cov),
        "contour radius": result.radii,
        "probability inside": result.holds,
        "share of points inside": result.inside,
        "x1": result.points[:, 0],
        "x2": result.points[:, 1],
        "eigenvalues": eigenvalues(cov),
    }


class Balls(NamedTuple):
    gaussian: Gaussian
    image: Array  # of the unit p-ball under chol(Σ), round the mean
    reference: Array  # the q-ball of radius a


def balls(s: Settings) -> Balls:
    """The two curves to compare."""
    gaussian = Gaussian([s.mean1, s.mean2], covariance_2d(s.s1, s.s2, s.rho))
    return Balls(
        gaussian, gaussian.mean + unit_ball(s.p) @ cholesky(gaussian.cov).T, gaussian.mean + s.a * unit_ball(s.q)
    )


def ball_numbers(s: Settings, result: Balls) -> Numbers:
    """Points along both curves."""
    names = ("p-ball x1", "p-ball x2", "q-ball x1", "q-ball x2")
    return dict(zip(names, [*result.image.T, *result.reference.T]))


def gallery(s: Settings) -> Array:
    """The 3σ contours (8, points, 2): one for each ρ of the gallery, and last that of the slider."""
    return Gaussian([0, 0], [covariance_2d(s.s1, s.s2, rho) for rho in (*GALLERY, s.rho)]).ellipse(3)


def gallery_numbers(s: Settings, contours: Array) -> Numbers:
    """Points along each contour."""
    return {"rho": np.repeat([*GALLERY, s.rho], contours.shape[1]), "x1": contours[..., 0], "x2": contours[..., 1]}
