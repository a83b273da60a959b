"""Gaussian processes: kernels, regression, the marginal likelihood and the state-space form."""

from core.gp.evidence import BetaEvidence, optimal_beta
from core.gp.fitting import fit
from core.gp.kernels import Bell, Kernel, Laplacian, Linear, Matern32, Matern52, Periodic, RationalQuadratic
from core.gp.markov import state_space
from core.gp.markov_posterior import MarkovPosterior
from core.gp.regression import DensePosterior, Posterior, Prediction, prior, sample_paths
from core.gp.solve import posterior

__all__ = [
    "Bell",
    "BetaEvidence",
    "DensePosterior",
    "Kernel",
    "Laplacian",
    "Linear",
    "MarkovPosterior",
    "Matern32",
    "Matern52",
    "Periodic",
    "Posterior",
    "Prediction",
    "RationalQuadratic",
    "fit",
    "optimal_beta",
    "posterior",
    "prior",
    "sample_paths",
    "state_space",
]
