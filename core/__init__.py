"""Gaussians, Kalman tracking and Gaussian processes, on numpy and scipy alone."""

from core import gp
from core.conditional import LinearGaussian, NonlinearGaussian, predict, reverse, update
from core.gaussian import Gaussian, covariance_2d, probability_within, radius_holding
from core.mixture import Mixture
from core.norms import induced_norm, p_norm, unit_ball
from core.tracking import diagnostics, messages, motion, noise, sensors
from core.tracking.convert import from_filterpy, from_pykalman, from_statsmodels
from core.tracking.filtering import kalman_filter
from core.tracking.learning import em, fit_supervised
from core.tracking.linearize import Taylor, Unscented
from core.tracking.model import StateSpaceModel, simulate
from core.tracking.particle import particle_filter
from core.tracking.run import FilterRun
from core.tracking.smoothing import smooth
from core.tracking.switching import enumerate_regimes, greedy_regimes, imm_filter, mixture_filter

__all__ = [
    "FilterRun",
    "Gaussian",
    "LinearGaussian",
    "Mixture",
    "NonlinearGaussian",
    "StateSpaceModel",
    "Taylor",
    "Unscented",
    "covariance_2d",
    "diagnostics",
    "em",
    "enumerate_regimes",
    "fit_supervised",
    "from_filterpy",
    "from_pykalman",
    "from_statsmodels",
    "gp",
    "greedy_regimes",
    "imm_filter",
    "induced_norm",
    "kalman_filter",
    "messages",
    "mixture_filter",
    "motion",
    "noise",
    "p_norm",
    "particle_filter",
    "predict",
    "probability_within",
    "radius_holding",
    "reverse",
    "sensors",
    "simulate",
    "smooth",
    "unit_ball",
    "update",
]
