"""The equations of Gaussian-process regression."""

from dataclasses import fields

from core import gp
from core.gp.kernels import Combination, Product
from dashboard.plot.notes import tex
from dashboard.topics.gp.compute import Probed, Regression, Settings
from dashboard.topics.gp.own_data import OwnCurve, has_estimated_mean
from dashboard.topics.gp.points import Points

SYMBOLS = {"beta": "β", "length": "ℓ", "alpha": "α", "period": "period", "variance": "amplitude"}
FORMULAS = {
    gp.Bell: r"\exp(-r^2/\beta)",
    gp.Laplacian: r"\exp(-r/\ell)",
    gp.Matern32: r"(1+\sqrt3\,r/\ell)\exp(-\sqrt3\,r/\ell)",
    gp.Matern52: r"(1+\sqrt5\,r/\ell+5r^2/3\ell^2)\exp(-\sqrt5\,r/\ell)",
    gp.RationalQuadratic: r"(1+r^2/2\alpha\ell^2)^{-\alpha}",
    gp.Periodic: r"\exp(-2\sin^2(\pi r/\text{period})/\ell^2)",
    gp.Linear: r"x^\top x'",
}


def _written(kernel: gp.Kernel) -> str:
    if isinstance(kernel, Combination):
        return _written(kernel.left) + (r"\times " if isinstance(kernel, Product) else "+") + _written(kernel.right)
    values = {item.name: tex(getattr(kernel, item.name)) for item in fields(kernel)}
    text = values.pop("variance") + r"\," + FORMULAS.get(type(kernel), rf"\mathrm{{{type(kernel).__name__}}}(r)")
    return text + (
        r"\big|_{" + r",\ ".join(rf"\text{{{SYMBOLS.get(name, name)}}}={value}" for name, value in values.items()) + "}"
    ) * bool(values)


def scaling_equations(points: Points) -> list[str]:
    """What y stands for, if it is centred and scaled."""
    if (points.centre, points.scale) == (0, 1):
        return []
    return [
        r"\text{Below, }y\text{ stands for }(y-c)/s,"
        rf"\qquad c={tex(points.centre)},\quad s={tex(points.scale)}"
    ]


def equations(s: Settings, result: Regression | Probed | OwnCurve) -> list[str]:
    """The kernels, the prediction and the marginal likelihood."""
    fit = result if isinstance(result, Regression) else result.regression
    lines = [
        *scaling_equations(fit.points),
        *(rf"K(x,x')={_written(curve.kernel)},\qquad R={tex(curve.noise)}" for curve in fit.curves),
        r"\mathrm E[f(x)]=k^\top(\Sigma+RI)^{-1}y,\qquad\mathrm{Var}[f(x)]=K(x,x)-k^\top(\Sigma+RI)^{-1}k,"
        r"\qquad\mathrm{Var}[y]=\mathrm{Var}[f]+R",
    ]
    if has_estimated_mean(s):
        lines.append(
            r"\text{As }c\text{ is estimated too, }\mathrm{Var}[f(x)]\text{ gains }"
            r"\frac{(1-k^\top(\Sigma+RI)^{-1}\mathbf 1)^2}{\mathbf 1^\top(\Sigma+RI)^{-1}\mathbf 1}"
        )
    unit = "" if fit.points.scale == 1 else r"-N\log s"
    values = r",\ ".join(tex(curve.log_likelihood) for curve in fit.curves)
    likelihood = r"-\tfrac12y^\top(\Sigma+RI)^{-1}y-\tfrac12\log|2\pi(\Sigma+RI)|"
    return [*lines, rf"\log p(\text{{data}})={likelihood}{unit}={values}"]
