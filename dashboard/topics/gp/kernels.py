"""The kernels of the gp, beta and gp-kalman pages. Each is one record, and no other code asks which it has.

To add a kernel, write its class in core/gp/kernels.py and add one record to KERNELS. A hyperparameter that no
kernel here has yet also needs a slider in settings.py, and an entry in `slider_values` there.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from core import gp
from dashboard.plot.notes import number, tex

DENSE_ROWS = 2000  # the most rows of a file for the O(N³) solution
STATE_SPACE_ROWS = 200_000  # the same for the O(N) solution by Kalman smoother


class KernelType(NamedTuple):
    """All that the pages know of one kernel. In the formulas, r is the distance between x and x′."""

    name: str  # in titles and tables
    formula: str  # as text, with amplitude 1
    latex: str  # the same in LaTeX, with a symbol for each hyperparameter
    build: Callable[..., gp.Kernel]  # takes the settings in `uses` by keyword, and gives amplitude 1
    uses: tuple[str, ...]  # the sliders that shape it
    symbols: Mapping[str, str]  # to describe a built or fitted one: the symbol of each attribute but `variance`
    has_state_space: bool = False  # whether a Kalman smoother gives its posterior, for 1-D x
    remark: str = ""  # follows the name in a menu
    fitted_formula: str = ""  # if `formula` fixes a number that a fit is free to change

    @property
    def label(self) -> str:
        """Its entry in a menu."""
        return f"{self.name}, {self.remark}" if self.remark else self.name

    @property
    def max_rows(self) -> int:
        """The most rows of a file that it takes."""
        return STATE_SPACE_ROWS if self.has_state_space else DENSE_ROWS


BELL = KernelType(
    name="Kβ",
    remark="exp(−r²/β)",
    formula="exp(−r²/β)",
    latex=r"\exp(-r^2/\beta)",
    build=gp.Bell,
    uses=("beta",),
    symbols={"beta": "β"},
)
LAPLACIAN = KernelType(
    name="Laplacian",
    formula="exp(−r/ℓ)",
    latex=r"\exp(-r/\ell)",
    build=gp.Laplacian,
    uses=("length",),
    symbols={"length": "ℓ"},
    has_state_space=True,
)
KERNELS = {  # by their keys in links
    "bell": BELL,
    "k1": BELL._replace(
        name="K₁",
        remark="smooth",
        formula="exp(−r²/2)",
        fitted_formula=BELL.formula,
        build=lambda: gp.Bell(beta=2.0),
        uses=(),
    ),
    "k2": LAPLACIAN._replace(
        name="K₂",
        remark="rough",
        formula="exp(−r/2)",
        fitted_formula=LAPLACIAN.formula,
        build=lambda: gp.Laplacian(length=2.0),
        uses=(),
    ),
    "laplacian": LAPLACIAN,
    "matern32": KernelType(
        name="Matérn 3/2",
        formula="(1 + √3 r/ℓ) exp(−√3 r/ℓ)",
        latex=r"(1+\sqrt3\,r/\ell)\exp(-\sqrt3\,r/\ell)",
        build=gp.Matern32,
        uses=("length",),
        symbols={"length": "ℓ"},
        has_state_space=True,
    ),
    "matern52": KernelType(
        name="Matérn 5/2",
        formula="(1 + √5 r/ℓ + 5r²/3ℓ²) exp(−√5 r/ℓ)",
        latex=r"(1+\sqrt5\,r/\ell+5r^2/3\ell^2)\exp(-\sqrt5\,r/\ell)",
        build=gp.Matern52,
        uses=("length",),
        symbols={"length": "ℓ"},
        has_state_space=True,
    ),
    "rq": KernelType(
        name="Rational quadratic",
        formula="(1 + r²/2αℓ²)^−α",
        latex=r"(1+r^2/2\alpha\ell^2)^{-\alpha}",
        build=gp.RationalQuadratic,
        uses=("length", "alpha"),
        symbols={"length": "ℓ", "alpha": "α"},
    ),
    "periodic": KernelType(
        name="Periodic",
        formula="exp(−2 sin²(πr/period)/ℓ²)",
        latex=r"\exp(-2\sin^2(\pi r/\text{period})/\ell^2)",
        build=gp.Periodic,
        uses=("period", "length"),
        symbols={"period": "period", "length": "ℓ"},
    ),
    "linear": KernelType(name="Linear", formula="xᵀx′", latex=r"x^\top x'", build=gp.Linear, uses=(), symbols={}),
}


class Combination(NamedTuple):
    """A way to make one kernel of two."""

    label: str
    symbol: str
    latex: str
    join: Callable[[gp.Kernel, gp.Kernel], gp.Kernel]
    has_second_amplitude: bool  # in a product it would only repeat the first kernel's


COMBINATIONS = {
    "sum": Combination("Sum", "+", "+", lambda first, second: first + second, has_second_amplitude=True),
    "product": Combination(
        "Product", "×", r"\times ", lambda first, second: first * second, has_second_amplitude=False
    ),
}


def build_kernel(kernel_type: KernelType, values: Mapping[str, float]) -> gp.Kernel:
    """Return a kernel of this type with amplitude 1. `values` gives at least the settings that it uses, by name."""
    return kernel_type.build(**{name: values[name] for name in kernel_type.uses})


def kernel_as_text(kernel_type: KernelType, kernel: Any, y_scale: float = 1) -> str:
    """Return the hyperparameters of a `kernel` of this type, such as "ℓ = 1.50, amplitude = 2.00".

    The amplitude is multiplied by `y_scale`, to put it in the units of y.
    """
    values = {symbol: getattr(kernel, name) for name, symbol in kernel_type.symbols.items()}
    values["amplitude"] = y_scale * math.sqrt(kernel.variance)
    return ", ".join(f"{symbol} = {number(value)}" for symbol, value in values.items())


def kernel_as_latex(kernel_type: KernelType, kernel: Any) -> str:
    """Return the formula of a `kernel` of this type in LaTeX, with its variance and its hyperparameters."""
    formula = rf"{tex(kernel.variance)}\,{kernel_type.latex}"
    values = [rf"\text{{{symbol}}}={tex(getattr(kernel, name))}" for name, symbol in kernel_type.symbols.items()]
    if not values:
        return formula
    return formula + r"\big|_{" + r",\ ".join(values) + "}"
