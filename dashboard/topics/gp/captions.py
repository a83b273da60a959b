"""The words in and beside the gp page's figures: titles, the table of scores, and the summary."""

from typing import Any

from dashboard.plot.notes import fixed, number, sentence, table
from dashboard.spec.scene import Note
from dashboard.topics.gp.compute import Regression
from dashboard.topics.gp.kernels import KERNELS, KernelType, kernel_as_text
from dashboard.topics.gp.settings import Settings, combination_of, is_fitted, kernel_keys


def _single_name(s: Settings, kernel_type: KernelType) -> str:
    """A fit changes the fixed width of a kernel such as K₁, and leaves only its form."""
    if kernel_type.fitted_formula and is_fitted(s):
        return f"{kernel_type.name}'s form"
    return kernel_type.name


def _name(s: Settings, key: str) -> str:
    """Such as "K₁", or "Matérn 3/2 + Periodic"."""
    first, combination = _single_name(s, KERNELS[key]), combination_of(s)
    if combination is None:
        return first
    return f"{first} {combination.symbol} {_single_name(s, KERNELS[s.second])}"


def _hyperparameters(s: Settings, key: str, kernel: Any, y_scale: float) -> str:
    """Those of the kernel of type `key`, and of the second if there is one, with amplitudes in the units of y."""
    combination = combination_of(s)
    if combination is None:
        return kernel_as_text(KERNELS[key], kernel, y_scale)
    first = kernel_as_text(KERNELS[key], kernel.left, y_scale)
    second = kernel_as_text(KERNELS[s.second], kernel.right, y_scale if combination.has_second_amplitude else 1)
    return f"({first}) {combination.symbol} ({second})"


def panel_title(s: Settings, key: str) -> str:
    """Return the title over the curve of the kernel `key`, or "" for a lone kernel whose menu entry says it all.

    It holds no slider's value, since a new title makes Plotly redraw the whole panel.
    """
    kernel_type, name = KERNELS[key], _name(s, key)
    if len(kernel_keys(s)) == 1 and not kernel_type.fitted_formula:
        return ""
    if combination_of(s):
        return name
    if is_fitted(s):
        return f"{name}, fitted: {kernel_type.fitted_formula or kernel_type.formula}"
    relation = "=" if s.amplitude == 1 and not s.standardize else "∝"
    return f"{name} {relation} {kernel_type.formula}"


def fit_warnings(s: Settings) -> list[Note]:
    """Return a warning if a fit is asked for and cannot be made, and else no note."""
    if s.fit and not is_fitted(s):
        return [sentence("A fit needs two points. Until then, the sliders set the kernel and R.", warning=True)]
    return []


def _kernel_heading(s: Settings, result: Regression) -> str:
    count = len(result.points.y)
    if not is_fitted(s):
        heading = "Kernel"
    elif result.observed == count:
        heading = "Fitted kernel"
    else:
        heading = f"Kernel fitted to all {count} points"
    if result.points.scale != 1:
        heading += ", in the units of y"
    return heading


def score_notes(s: Settings, result: Regression) -> list[Note]:
    """Return a table with a row for each kernel: its hyperparameters, R and its scores. Any warning follows."""
    y_scale = result.points.scale
    rows = [
        [
            f"{_name(s, key)}: {_hyperparameters(s, key, curve.model.kernel, y_scale)}",
            number(curve.model.noise * y_scale**2),
            fixed(curve.scores.log_likelihood, 3),
            number(curve.scores.leave_one_out_rmse),
            number(curve.scores.leave_one_out_log_density),
        ]
        for key, curve in zip(kernel_keys(s), result.curves)
    ]
    head = (
        _kernel_heading(s, result),
        "R",
        "Log marginal likelihood",
        "Leave-one-out RMSE",
        "Leave-one-out log density",
    )
    return [table(head, rows), *fit_warnings(s)]


def summary(s: Settings, result: Regression) -> str:
    """Return the line that stands for this result once it is pinned."""
    return "; ".join(
        f"{_hyperparameters(s, key, curve.model.kernel, result.points.scale)}, "
        f"log marginal likelihood {fixed(curve.scores.log_likelihood)}"
        for key, curve in zip(kernel_keys(s), result.curves)
    )
