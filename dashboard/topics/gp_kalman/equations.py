"""The equations of a Gaussian process as a state-space model."""

import numpy as np

from dashboard.plot.notes import tex
from dashboard.topics.gp_kalman.compute import Comparison
from dashboard.topics.gp_kalman.settings import Settings


def equations(s: Settings, result: Comparison) -> list[str]:
    """Return lines of LaTeX: the kernel's differential equation, its discrete model, and the likelihood."""
    start, transition, measurement = result.model.linear_parts("the equations")
    rate = np.sqrt(2 * start.size - 1) / s.length
    differential_equation = (
        rf"\left(\tfrac d{{dx}}+\lambda\right)^Df=\text{{white noise}},\qquad D={start.size},"
        rf"\quad\lambda=\sqrt{{2D-1}}/\ell={tex(rate)},\qquad w=(f,\ f'/\lambda,\ \ldots)"
    )
    discrete_model = (
        rf"\text{{For a step of 1: }}\Psi={tex(transition.matrix[0])},"
        rf"\quad\Sigma_p=\Sigma_0-\Psi\Sigma_0\Psi^\top={tex(transition.cov[0])},"
        rf"\quad\Sigma_0={tex(start.cov)},\quad\Phi={tex(measurement.matrix)},\quad\Sigma_m=R"
    )
    likelihood = (
        r"\log\mathcal N(y;0,\Sigma+RI)=\sum_i\log p(y_i\mid y_{1\ldots i-1})"
        rf"={tex(result.kalman_log_likelihood)}"
    )
    return [differential_equation, discrete_model, likelihood]
