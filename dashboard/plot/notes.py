"""The sentences, tables and live matrices beside a figure, and numbers as text."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array
from dashboard.spec.scene import Note

ROUNDING = 1e-14  # a result this much smaller than the numbers that it came from is rounding noise


def number(value: Any, digits: int = 3) -> str:
    """A number to about `digits` significant figures, with all its whole digits up to ten million."""
    value = float(value) + 0.0
    if np.isnan(value):
        return "–"
    if np.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value and not 1e-4 <= abs(value) < 1e7:
        lead, power = f"{value:.{digits - 1}e}".split("e")
        text = f"{lead}e{int(power)}"
    else:
        text = f"{value:.{max(0, digits - 1 - int(np.floor(np.log10(abs(value) or 1))))}f}"
    return (text if value else "0").replace("-", "−")


def plain(value: float) -> str:
    """A setting's value, with no spare zeros."""
    return "∞" if np.isinf(value) else f"{value:g}".replace("e-0", "e-").replace("-", "−")


def fixed(value: Any, decimals: int = 2, scale: float = 1.0) -> str:
    """A number with a set count of decimals, so that it does not jitter as it changes.

    A small one gets more, to keep two significant figures: 0.0032 is never 0.00. Only rounding noise
    prints as zero, and `scale` is the size of the numbers whose rounding that is.
    """
    if abs(value) <= ROUNDING * scale:
        value = 0.0
    elif not min(1, 10.0 ** (1 - decimals)) <= abs(value) < 1e7:
        return number(value, 2 if abs(value) < 1 else 3)
    return f"{float(value):.{decimals}f}".replace("-", "−")


def percent(share: Any, decimals: int = 0) -> str:
    """A share as a percentage. It gets more decimals sooner than be rounded to none or to all."""
    if not np.isfinite(share):
        return "–"
    if not ROUNDING < share < 1 - ROUNDING:
        return f"{float(share):z.{decimals}%}"
    for places in range(decimals, max(decimals, 2) + 1):
        if 0 < round(100 * float(share), places) < 100:
            return f"{float(share):.{places}%}"
    return "<0.01%" if share < 0.5 else ">99.99%"


def _scales(matrix: Array) -> Array:
    """The size beside which each entry may be rounding noise. Each row and column may have its own unit."""
    size = np.where(np.isfinite(matrix), abs(matrix), 0)
    if 1 in matrix.shape:
        return np.full(matrix.shape, size.max())
    if len(matrix) == len(matrix.T):
        deviations = np.sqrt(size.diagonal())
        products = np.outer(deviations, deviations)
        if (size <= 2 * products).all():  # as in a covariance, where |Σᵢⱼ| ≤ sᵢsⱼ
            return products
    return np.minimum.outer(size.max(1), size.max(0))


def _cells(values: ArrayLike) -> list[list[str]]:
    """The entries of a matrix, or of a column. Rounding noise is shown as 0."""
    matrix = np.asarray(values, dtype=float)
    matrix = matrix.reshape(len(matrix), -1)
    matrix = np.where(abs(matrix) <= ROUNDING * _scales(matrix), 0, matrix)
    largest = np.fmax.reduce(abs(matrix), None)
    if 0.1 <= largest < 1000:
        return [[fixed(cell, scale=0) if cell else "0" for cell in row] for row in matrix]
    return [[number(cell, 3 if largest > 1 else 2) for cell in row] for row in matrix]


def heading(text: str) -> Note:
    """A small title."""
    return {"type": "heading", "text": text}


def sentence(text: str, warning: bool = False) -> Note:
    """Plain text, which is never read as markup."""
    return {"type": "warning" if warning else "sentence", "text": text}


def formula(*parts: str | ArrayLike) -> Note:
    """Text, numbers and matrices in a row. In the text, _{…} is a subscript."""
    shown = [p if isinstance(p, str) else _cells(p) if np.size(p) > 1 else number(np.ravel(p)[0]) for p in parts]
    return {"type": "formula", "parts": shown}


def table(head: Sequence[str], rows: Iterable[Sequence[str]], colors: Sequence[str] = ()) -> Note:
    """A table, whose rows may each start with a dot of colour."""
    return {"type": "table", "head": list(head), "rows": [list(row) for row in rows], "colors": list(colors)}


def tex(values: ArrayLike) -> str:
    """A number, column or matrix in LaTeX."""

    def entry(text: str) -> str:
        lead, _, power = text.replace("−", "-").replace("∞", r"\infty").replace("–", "?").partition("e")
        return rf"{lead}\cdot 10^{{{power}}}" if power else lead

    if np.size(values) == 1:
        return entry(number(np.ravel(values)[0], 4))
    rows = r" \\ ".join(" & ".join(map(entry, row)) for row in _cells(values))
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
