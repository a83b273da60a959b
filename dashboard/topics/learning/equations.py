"""The equations under the figure of the learning page: the M-step, which with given states is the whole fit."""

from typing import NamedTuple

from dashboard.plot.means import mean_tex
from dashboard.plot.notes import tex
from dashboard.topics.learning.compute import Learned
from dashboard.topics.learning.problem import parameters_of
from dashboard.topics.learning.settings import MEANS, Settings


class Update(NamedTuple):
    """How the M-step sets one parameter, in LaTeX."""

    symbol: str
    formula: str


def em_equations(settings: Settings, result: Learned) -> list[str]:
    """Lines of LaTeX: the E-step, and then each parameter at the iteration shown."""
    e_step = (
        r"\text{E-step, under the previous model: }\mu_{t|T},\ \Sigma_{t|T}\ \text{ and }\ "
        r"\mathrm{Cov}(w_t,w_{t+1})=C_t\Sigma_{t+1|T}.\quad\text{Below, E and Cov also average over the steps.}"
    )
    return [e_step, *_parameter_lines(settings, result, is_first_guess=result.shown == 0)]


def supervised_equations(settings: Settings, result: Learned) -> list[str]:
    """Lines of LaTeX: what the expectations mean when the states are given, and then each parameter."""
    averages = r"\text{The states are given, so E and Cov are averages over the steps and the sequences.}"
    return [averages, *_parameter_lines(settings, result, is_first_guess=False)]


def _parameter_lines(settings: Settings, result: Learned, is_first_guess: bool) -> list[str]:
    """A line for each parameter that is learned, and one for all that are held, which have no formula."""
    updates = {
        **_regression(settings, "transition", output="w_t", given="w_{t-1}", matrix=r"\Psi", subscript="p"),
        **_regression(settings, "measurement", output="x_t", given="w_t", matrix=r"\Phi", subscript="m"),
        "initial.mean": Update(r"\mu_0", r"\mathrm E[w_1]"),
        "initial.cov": Update(r"\Sigma_0", r"\mathrm E[(w_1-\mu_0)(\cdots)^\top]"),
    }
    values = parameters_of(result.model)
    lines, held = [], []
    for name, (symbol, formula) in updates.items():
        value = tex(values[name])
        if settings.data and name in MEANS:  # these need more digits
            value = mean_tex(values[name], result.noise_sds)
        if name not in settings.learn:
            held.append(f"{symbol}={value}")
        elif is_first_guess:
            lines.append(rf"\text{{First guess: }}{symbol}={value}")
        else:
            lines.append(f"{symbol}={formula}={value}")
    if held:
        lines.append(r"\text{Held: }" + r",\ ".join(held))
    return lines


def _regression(
    settings: Settings, part: str, output: str, given: str, matrix: str, subscript: str
) -> dict[str, Update]:
    """The updates of the three parameters of one `part` of the model, which regresses `output` on `given`."""
    offset = rf"\mu_{subscript}"
    if f"{part}.offset" in settings.learn:
        slope = rf"\mathrm{{Cov}}({output},{given})\,\mathrm{{Cov}}({given})^{{-1}}"
    else:
        slope = rf"\mathrm E[({output}-{offset})\,{given}^\top]\,\mathrm E[{given}{given}^\top]^{{-1}}"
    residual = f"{output}-{offset}-{matrix} {given}"
    return {
        f"{part}.matrix": Update(matrix, slope),
        f"{part}.offset": Update(offset, rf"\mathrm E[{output}-{matrix} {given}]"),
        f"{part}.cov": Update(rf"\Sigma_{subscript}", rf"\mathrm E[({residual})(\cdots)^\top]"),
    }
