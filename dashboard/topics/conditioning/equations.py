"""The equations under the figure of the conditioning page, with the present numbers put in."""

from core.linalg import inverse
from dashboard.plot.notes import tex
from dashboard.topics.conditioning.compute import Factorization, Product, Slice, compute_slice
from dashboard.topics.conditioning.settings import Settings


def slice_equations(settings: Settings, result: Slice) -> list[str]:
    """Lines of LaTeX: the slope b and the Schur complement c, the conditional, and the factors of Σ and Σ⁻¹."""
    slope, complement = tex(result.factors.slope), tex(result.factors.complement)
    return [
        rf"b=\frac{{s_{{12}}}}{{s_{{22}}}}={slope},\qquad c=s_{{11}}-\frac{{s_{{12}}^2}}{{s_{{22}}}}={complement}",
        r"p(x_1\mid x_2)=\mathcal N\big(\mu_1+b(x_2-\mu_2),\,c\big)"
        rf"=\mathcal N\big({tex(result.conditional.mean)},\,{complement}\big)",
        r"\Sigma=UDU^\top,\qquad U=\begin{bmatrix}1&b\\0&1\end{bmatrix}"
        rf"={tex(result.factors.shear)},"
        r"\quad D=\begin{bmatrix}c&0\\0&s_{22}\end{bmatrix}"
        rf"={tex(result.factors.scale)}",
        r"\Sigma^{-1}=\begin{bmatrix}1&0\\-b&1\end{bmatrix}D^{-1}\begin{bmatrix}1&-b\\0&1\end{bmatrix}"
        rf"={tex(inverse(result.joint.cov))}",
    ]


def factorization_equations(settings: Settings, result: Factorization) -> list[str]:
    """The same lines as for the slice, since the factors of Σ hold the conditional's slope and variance."""
    return slice_equations(settings, compute_slice(settings))


def product_equations(settings: Settings, result: Product) -> list[str]:
    """Lines of LaTeX: the product of two Gaussians, its moments, and its constant."""
    return [
        r"\mathcal N(w;\mu_+,\Sigma_+)\,\mathcal N(w;x,\Sigma_m)=\kappa\,\mathcal N(w;\mu,\Sigma)",
        r"\Sigma=(\Sigma_+^{-1}+\Sigma_m^{-1})^{-1}"
        rf"={tex(result.posterior.cov)},"
        r"\qquad\mu=\Sigma(\Sigma_+^{-1}\mu_++\Sigma_m^{-1}x)"
        rf"={tex(result.posterior.mean)}",
        rf"\log\kappa=\log\mathcal N(x;\mu_+,\Sigma_++\Sigma_m)={tex(result.log_constant)}",
    ]
