"""The equations under the figure of the mixtures page, with the present numbers put in."""

from dashboard.plot.notes import tex
from dashboard.topics.mixtures.compute import LEFT, RIGHT, MixturePrior, Switching
from dashboard.topics.mixtures.settings import Settings


def mixture_prior_equations(settings: Settings, result: MixturePrior) -> list[str]:
    """Lines of LaTeX: the filtered mixture with its weights at the step shown, and how a weight is updated."""
    weights_as_row = result.mixture.weights[settings.step][None]
    return [
        r"p(w_t\mid x_{1\ldots t})=\sum_k\lambda_{tk}\,\mathcal N(\mu_{tk},\Sigma_{tk}),"
        rf"\qquad\lambda_{{{settings.step}}}={tex(weights_as_row)}",
        r"\lambda_{tk}\propto\lambda_{t-1,k}\,\mathcal N\!\left(x_t;\ \mu_m+\Phi\mu_{+k},\ "
        r"\Phi\Sigma_{+k}\Phi^\top+\Sigma_m\right),\qquad\Phi=\begin{bmatrix}1&0\end{bmatrix},"
        rf"\quad\Sigma_m={tex(settings.noise**2)}",
    ]


def switching_equations(settings: Settings, result: Switching) -> list[str]:
    """Lines of LaTeX: the two regimes, and how each method weighs them."""
    return [
        rf"\Psi_1={tex(result.turns[LEFT].matrix)},\qquad\Psi_2={tex(result.turns[RIGHT].matrix)},"
        rf"\qquad P(r_t=r_{{t-1}})={tex(settings.stay_probability)}",
        r"\text{Greedy: }\hat r_t=\arg\max_k P(k\mid\hat r_{t-1})\,p(x_t\mid k,\hat r_{1\ldots t-1},x_{1\ldots t-1})",
        r"\text{IMM: regime }j\text{ starts from the mixture of all }i\text{, with weights}"
        r"\propto P(j\mid i)\,\lambda_{t-1,i}",
        r"\text{Max-marginal: }m_t(k)=\max_{r_{1\ldots T}:\ r_t=k}P(r_{1\ldots T}\mid x_{1\ldots T})",
    ]
