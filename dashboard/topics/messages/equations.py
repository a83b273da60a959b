"""The equations under the figure of the messages page, with the present numbers put in."""

from dashboard.plot.notes import tex
from dashboard.topics.messages.compute import SolvedChain, Viterbi
from dashboard.topics.messages.settings import Settings


def chain_equations(settings: Settings, result: SolvedChain) -> list[str]:
    """Lines of LaTeX: the messages, their product at the time shown, the joint precision, and Viterbi's recursion."""
    precisions = "+".join(tex(message.precision[settings.step - 1]) for message in result.messages)
    return [
        r"\alpha_{t+1}(w_{t+1})=\int\alpha_t(w_t)\,p(x_t\mid w_t)\,p(w_{t+1}\mid w_t)\,dw_t,"
        r"\qquad\beta_{t-1}(w_{t-1})=\int\beta_t(w_t)\,p(x_t\mid w_t)\,p(w_t\mid w_{t-1})\,dw_t",
        r"p(w_t\mid x_{1\ldots T})\propto\alpha_t\,p(x_t\mid w_t)\,\beta_t,"
        rf"\qquad\Sigma_{{{settings.step}\mid T}}^{{-1}}={precisions}",
        r"K_{tt}=\Phi^\top\Sigma_m^{-1}\Phi+\Sigma_p^{-1}+\Psi^\top\Sigma_p^{-1}\Psi\ \text{ inside the chain},"
        rf"\qquad K_{{t+1,t}}=-\Sigma_p^{{-1}}\Psi={tex(result.joint.below[0])},\qquad K\hat w=h",
        r"\text{Viterbi: }S_t(k)=\log p(x_t\mid k)+\max_j\left[S_{t-1}(j)+\log p(k\mid j)\right]",
    ]


def viterbi_equations(settings: Settings, result: Viterbi) -> list[str]:
    """The same lines, for the chain that the grid approximates."""
    return chain_equations(settings, result.exact)
