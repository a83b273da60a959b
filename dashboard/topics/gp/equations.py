"""The equations of Gaussian-process regression."""

from typing import Any

from dashboard.plot.notes import tex
from dashboard.topics.gp.compute import Covariances, Regression
from dashboard.topics.gp.kernels import KERNELS, kernel_as_latex
from dashboard.topics.gp.own_data import DataRegression, has_estimated_mean
from dashboard.topics.gp.points import Points
from dashboard.topics.gp.settings import Settings, combination_of, kernel_keys

PREDICTION = (
    r"\mathrm E[f(x)]=k^\top(\Sigma+RI)^{-1}y,\qquad\mathrm{Var}[f(x)]=K(x,x)-k^\top(\Sigma+RI)^{-1}k,"
    r"\qquad\mathrm{Var}[y]=\mathrm{Var}[f]+R"
)
ESTIMATED_MEAN = (
    r"\text{As }c\text{ is estimated too, }\mathrm{Var}[f(x)]\text{ gains }"
    r"\frac{(1-k^\top(\Sigma+RI)^{-1}\mathbf 1)^2}{\mathbf 1^\top(\Sigma+RI)^{-1}\mathbf 1}"
)
LOG_LIKELIHOOD = r"-\tfrac12y^\top(\Sigma+RI)^{-1}y-\tfrac12\log|2\pi(\Sigma+RI)|"


def _whole_kernel(s: Settings, key: str, kernel: Any) -> str:
    """In LaTeX, the kernel of type `key`, with the second kernel if there is one."""
    combination = combination_of(s)
    if combination is None:
        return kernel_as_latex(KERNELS[key], kernel)
    first, second = kernel_as_latex(KERNELS[key], kernel.left), kernel_as_latex(KERNELS[s.second], kernel.right)
    return first + combination.latex + second


def scaling_equations(points: Points) -> list[str]:
    """Return a line of LaTeX that says how y is centred and scaled, or no line if it is not."""
    if points.centre == 0 and points.scale == 1:
        return []
    return [
        r"\text{Below, }y\text{ stands for }(y-c)/s,"
        rf"\qquad c={tex(points.centre)},\quad s={tex(points.scale)}"
    ]


def equations(s: Settings, result: Regression | Covariances | DataRegression) -> list[str]:
    """Return lines of LaTeX for any view's result: the kernels, the prediction and the marginal likelihood."""
    regression = result if isinstance(result, Regression) else result.regression
    lines = scaling_equations(regression.points)
    for key, curve in zip(kernel_keys(s), regression.curves):
        lines.append(rf"K(x,x')={_whole_kernel(s, key, curve.model.kernel)},\qquad R={tex(curve.model.noise)}")
    lines.append(PREDICTION)
    if has_estimated_mean(s):
        lines.append(ESTIMATED_MEAN)
    scale_term = "" if regression.points.scale == 1 else r"-N\log s"
    values = r",\ ".join(tex(curve.scores.log_likelihood) for curve in regression.curves)
    lines.append(rf"\log p(\text{{data}})={LOG_LIKELIHOOD}{scale_term}={values}")
    return lines
