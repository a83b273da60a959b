"""The equations under the figure of the covariance page, with the present numbers put in."""

import numpy as np

from core.linalg import cholesky
from dashboard.plot.means import mean_tex
from dashboard.plot.notes import tex
from dashboard.topics.covariance.compute import Balls, Contours, Gallery, eigenvalues
from dashboard.topics.covariance.settings import Settings


def density_equations(settings: Settings, result: Contours | Balls) -> list[str]:
    """Lines of LaTeX: the density of the result's Gaussian, two factorisations of Σ, and the canonical form."""
    gaussian = result.gaussian
    root = cholesky(gaussian.cov)
    mean = mean_tex(gaussian.mean, gaussian.deviation) if settings.data else tex(gaussian.mean)
    lines = [
        r"\mathcal N(x;\mu,\Sigma)"
        r"=\frac{\exp\left(-\tfrac12(x-\mu)^\top\Sigma^{-1}(x-\mu)\right)}{\sqrt{|2\pi\Sigma|}},"
        rf"\qquad \mu={mean}",
        rf"\Sigma=\begin{{bmatrix}}s_1^2&\rho s_1s_2\\\rho s_1s_2&s_2^2\end{{bmatrix}}={tex(gaussian.cov)}"
        rf"=AA^\top,\qquad A={tex(root)}",
        r"\Sigma=U\Lambda U^\top,"
        rf"\qquad\Lambda={tex(np.diag(eigenvalues(gaussian.cov)))},"
        r"\qquad\text{and the columns of }U\text{ are the principal axes}",
        r"P\left((x-\mu)^\top\Sigma^{-1}(x-\mu)\le r^2\right)=1-e^{-r^2/2}",
    ]
    if np.all(root.diagonal() > 0):  # a singular Σ has no canonical form
        precision, information, log_scale = gaussian.canonical()
        lines.append(
            rf"\mathcal N=\exp\left(-\tfrac12x^\top Kx+h^\top x+g\right),\qquad K={tex(precision)},"
            rf"\quad h={tex(information)},\quad g={tex(log_scale)}"
        )
    return lines


def gallery_equations(settings: Settings, result: Gallery) -> list[str]:
    """One line of LaTeX: the 3σ contour, in standardised coordinates."""
    return [
        rf"\frac{{z_1^2-2\rho z_1z_2+z_2^2}}{{1-\rho^2}}=3^2,\qquad z_1=\frac{{x_1}}{{{tex(settings.s1)}}},"
        rf"\quad z_2=\frac{{x_2}}{{{tex(settings.s2)}}},\quad\rho={tex(settings.rho)}"
    ]
