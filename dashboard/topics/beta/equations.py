"""The equations of β*(R)."""

from dashboard.plot.notes import tex
from dashboard.topics.beta.compute import Profile
from dashboard.topics.beta.settings import Settings
from dashboard.topics.gp.equations import scaling_equations
from dashboard.topics.gp.kernels import BELL

LOG_LIKELIHOOD = (
    r"\log p(y\mid\beta,R)"
    r"=\underbrace{-\tfrac12y^\top(\Sigma_\beta+RI)^{-1}y}_{\text{data fit}}\ "
    r"\underbrace{-\tfrac12\log|2\pi(\Sigma_\beta+RI)|}_{\text{complexity}},"
    rf"\qquad[\Sigma_\beta]_{{ij}}={BELL.latex},\quad r=|x_i-x_j|"
)


def equations(s: Settings, result: Profile | None) -> list[str]:
    """Return lines of LaTeX: the two terms of the log marginal likelihood, and its maximiser if there is one."""
    if result is None:
        return [LOG_LIKELIHOOD]
    beta, log_likelihood = result.maxima[0]
    return [
        *scaling_equations(result.search.points),
        LOG_LIKELIHOOD,
        rf"\beta^*({tex(s.noise)})=\arg\max_\beta\log p(y\mid\beta,R)={tex(beta)},\qquad\log p={tex(log_likelihood)}",
    ]
