"""The equations of each view, as lines of LaTeX."""

from collections.abc import Iterable

from core import FilterRun, NonlinearGaussian, StateSpaceModel
from core.batch import Array
from core.conditional import Conditional
from dashboard.plot.notes import tex
from dashboard.topics.tracking.close_up import CloseUp
from dashboard.topics.tracking.comparison import RUNS, Comparison
from dashboard.topics.tracking.compute import Run
from dashboard.topics.tracking.estimators import ESTIMATORS, KALMAN_SMOOTHER, is_linear
from dashboard.topics.tracking.motions import MOTIONS
from dashboard.topics.tracking.own_data import Tracked
from dashboard.topics.tracking.parameters import unflattened
from dashboard.topics.tracking.sensors import SENSORS
from dashboard.topics.tracking.settings import Settings

COLUMNS_IN_A_LINE = 8  # at most, of two matrices side by side
OTHER_NOTATION = r"\text{Elsewhere }\Psi,\Phi,\Sigma_p,\Sigma_m\text{ are called }F,H,Q,R."
LINEARISING = (
    r"\text{Predict and update are linear: the EKF uses the tangent of }f\text{, "
    r"and the UKF a regression on sigma points.}"
)


def _conditional(part: Conditional, start: Array, result: str, given: str, matrix: str, subscript: str) -> list[str]:
    """The law of `result` given `given`, with its numbers. A nonlinear one is shown by its Jacobian at `start`."""
    noise = rf"\Sigma_{subscript}"
    if isinstance(part, NonlinearGaussian):
        assert part.jacobian
        mean = rf"f_{subscript}({given})"
        value = rf"\left.\frac{{\partial f_{subscript}}}{{\partial w}}\right|_{{\mu_0}}={tex(part.jacobian(start))}"
    else:
        mean, value = rf"\mu_{subscript}+{matrix} {given}", tex(part.matrix)
    lines = [rf"{result}\sim\mathcal N({mean},{noise}),\qquad {matrix}={value}", f"{noise}={tex(part.cov)}"]
    if len(start) + len(part.cov) > COLUMNS_IN_A_LINE:
        return lines
    return [r",\qquad ".join(lines)]


def _model(model: StateSpaceModel) -> list[str]:
    """The transition, and then the measurement."""
    return [
        *_conditional(model.transition, model.start.mean, "w_t", "w_{t-1}", r"\Psi", "p"),
        *_conditional(model.measurement, model.start.mean, "x_t", "w_t", r"\Phi", "m"),
    ]


def _estimators(keys: Iterable[str]) -> list[str]:
    """The equations of these estimators. One that several share is given once."""
    return list(dict.fromkeys(line for key in keys for line in ESTIMATORS[key].equations))


def run_equations(settings: Settings, run: Run) -> list[str]:
    """The model that the estimators use, and the steps of those that are shown."""
    lines = [*MOTIONS[settings.motion].equations(settings), *_model(run.model)]
    if SENSORS[settings.sensor].equation:
        lines.append(SENSORS[settings.sensor].equation)
    lines += _estimators(run.estimates)
    if not is_linear(run.model) and any(isinstance(each.filter_run, FilterRun) for each in run.estimates.values()):
        lines.append(LINEARISING)
    return [*lines, OTHER_NOTATION]


def close_up_equations(settings: Settings, result: CloseUp) -> list[str]:
    """The model and the filter."""
    return run_equations(settings, result.run)


def comparison_equations(settings: Settings, result: Comparison) -> list[str]:
    """NEES and its band."""
    low, high = result.band
    return [
        r"\mathrm{NEES}_t=(w_t-\mu_t)^\top\Sigma_t^{-1}(w_t-\mu_t)\sim\chi^2_D\quad\text{if the filter is consistent}",
        rf"\frac1N\sum_{{\text{{runs}}}}\mathrm{{NEES}}_t\sim\frac{{\chi^2_{{ND}}}}N"
        rf"\in[{tex(low)},\ {tex(high)}]\text{{ with probability }}0.95,\qquad N={RUNS},\ D={result.state_size}",
    ]


def own_data_equations(settings: Settings, result: Tracked) -> list[str]:
    """The learned model, or else each column's fitted one; then the filter and the smoother."""
    candidate = result.fitted.candidate
    if candidate is None:
        lines = _model(unflattened(settings.learned, settings.process_factor, settings.noise_factor**2))
    else:
        lines = [
            rf"{candidate.equation},\qquad q={tex(settings.process_factor * fit.density)},"
            rf"\quad\Sigma_m={tex(settings.noise_factor**2 * fit.noise)}"
            for fit in result.fitted.fits
        ]
    return [*lines, *_estimators([KALMAN_SMOOTHER]), OTHER_NOTATION]
