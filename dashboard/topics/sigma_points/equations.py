"""The equations under the figure of the sigma-points page, with the present numbers put in."""

from dashboard.plot.notes import tex
from dashboard.topics.sigma_points.compute import Transformed
from dashboard.topics.sigma_points.settings import Settings


def transform_equations(settings: Settings, result: Transformed) -> list[str]:
    """Lines of LaTeX: the sigma points with their weights, and each method's mean and covariance."""
    exact, taylor, unscented = result.exact.gaussian, result.taylor.gaussian, result.unscented.gaussian
    return [
        r"\hat w_0=\mu,\quad\hat w_{\pm j}=\mu\pm\sqrt{\tfrac{D}{1-a_0}}\,\Sigma^{1/2}e_j,"
        rf"\qquad a_0={tex(settings.a0)},\quad a_{{\pm j}}=\tfrac{{1-a_0}}{{2D}}={tex(result.weights[1])}",
        rf"\text{{Unscented: }}m=\sum_j a_jf(\hat w_j)={tex(unscented.mean)},"
        rf"\qquad\sum_j a_j(f(\hat w_j)-m)(f(\hat w_j)-m)^\top={tex(unscented.cov)}",
        rf"\text{{Taylor: }}f(\mu)={tex(taylor.mean)},\qquad J\Sigma J^\top={tex(taylor.cov)}",
        rf"\text{{Exact, by quadrature: }}\mathrm E[f(w)]={tex(exact.mean)},"
        rf"\qquad\mathrm{{Cov}}(f(w))={tex(exact.cov)}",
    ]
