"""The equations under the figure of the norms page, with the present numbers put in."""

from dashboard.plot.notes import tex
from dashboard.topics.norms.compute import Gallery, InducedNorm
from dashboard.topics.norms.settings import Settings


def induced_norm_equations(settings: Settings, result: InducedNorm) -> list[str]:
    """Lines of LaTeX: the p-norm, and the induced norm, whose value is hidden until the viewer reveals it."""
    value = tex(result.norm) if settings.reveal else "?"
    return [
        _p_norm(settings.p),
        r"\|A\|_{q\to p}=\max_{x\ne0}\frac{\|Ax\|_p}{\|x\|_q}"
        rf"={value},\qquad A={tex(result.matrix)},\quad q={tex(settings.q)}",
    ]


def gallery_equations(settings: Settings, result: Gallery) -> list[str]:
    """One line of LaTeX: the p-norm."""
    return [_p_norm(settings.p)]


def _p_norm(p: float) -> str:
    return rf"\|x\|_p=\left(|x_1|^p+|x_2|^p\right)^{{1/p}},\qquad\|x\|_\infty=\max(|x_1|,|x_2|),\qquad p={tex(p)}"
