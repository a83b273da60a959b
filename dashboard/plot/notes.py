"""The sentences, tables and live matrices beside a figure, and numbers as text."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.batch import Array
from dashboard.spec.scene import Note

ROUNDING = 1e-14  # a result this much smaller than the numbers that it came from is rounding error


def number(value: Any, digits: int = 3) -> str:
    """Return one number as text, to `digits` significant figures, but with all its whole digits.

    Below 0.0001 and from ten million on, it is written as 1.23e7. NaN is a dash.
    """
    value = float(value)
    if np.isnan(value):
        return "–"
    if np.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e7:
        decimals = max(0, digits - 1 - int(np.floor(np.log10(abs(value)))))
        text = f"{value:.{decimals}f}"
    else:
        mantissa, power = f"{value:.{digits - 1}e}".split("e")
        text = f"{mantissa}e{int(power)}"
    return text.replace("-", "−")


def plain(value: float) -> str:
    """Return a setting's value as text, with no trailing zeros."""
    return "∞" if np.isinf(value) else f"{value:g}".replace("e-0", "e-").replace("-", "−")


def fixed(value: Any, decimals: int = 2, scale: float = 1.0) -> str:
    """Return one number as text with a set count of `decimals`, so that its width does not change as it does.

    A small number gets more, to keep two significant figures: 0.0032 is never 0.00. Only rounding error
    prints as zero. `scale` is the size of the numbers that `value` was computed from.
    """
    smallest = min(1, 10.0 ** (1 - decimals))  # below this, `decimals` would show too few figures
    if abs(value) <= ROUNDING * scale:
        value = 0.0
    elif not smallest <= abs(value) < 1e7:
        return number(value, 2 if abs(value) < 1 else 3)
    return f"{float(value):.{decimals}f}".replace("-", "−")


def percent(share: Any, decimals: int = 0) -> str:
    """Return a fraction as a percentage in text: 0.5 is 50%.

    It gets more `decimals` if it would otherwise be rounded to 0% or 100%.
    """
    if not np.isfinite(share):
        return "–"
    if not ROUNDING < share < 1 - ROUNDING:
        return f"{float(share):z.{decimals}%}"
    for places in range(decimals, max(decimals, 2) + 1):
        if 0 < round(100 * float(share), places) < 100:
            return f"{float(share):.{places}%}"
    return "<0.01%" if share < 0.5 else ">99.99%"


def _scales(matrix: Array) -> Array:
    """For each entry of `matrix` (M, N), the size against which to judge whether it is rounding error.

    Each row and column may have its own unit.
    """
    size = np.where(np.isfinite(matrix), abs(matrix), 0)
    rows, columns = matrix.shape
    if rows == 1 or columns == 1:
        return np.full(matrix.shape, size.max())
    if rows == columns:
        deviations = np.sqrt(size.diagonal())
        products = np.outer(deviations, deviations)
        if (size <= 2 * products).all():  # as in a covariance, where |Σᵢⱼ| ≤ sᵢsⱼ
            return products
    return np.minimum.outer(size.max(1), size.max(0))


def _cells(values: ArrayLike) -> list[list[str]]:
    """The entries of a matrix (M, N) or a column (M,) as text, row by row. Rounding error is shown as 0."""
    matrix = np.asarray(values, dtype=float)
    matrix = matrix.reshape(len(matrix), -1)
    matrix = np.where(abs(matrix) <= ROUNDING * _scales(matrix), 0, matrix)
    largest = np.fmax.reduce(abs(matrix), axis=None)  # ignores NaN
    if 0.1 <= largest < 1000:
        return [[fixed(cell, scale=0) if cell else "0" for cell in row] for row in matrix]
    return [[number(cell, 3 if largest > 1 else 2) for cell in row] for row in matrix]


def heading(text: str) -> Note:
    """Return a note that shows `text` as a small title."""
    return {"type": "heading", "text": text}


def sentence(text: str, warning: bool = False) -> Note:
    """Return a note that shows `text`, perhaps as a warning. It is never read as markup."""
    return {"type": "warning" if warning else "sentence", "text": text}


def formula(*parts: str | ArrayLike) -> Note:
    """Return a note that shows `parts` in a row: text, numbers, columns (M,) and matrices (M, N).

    In the text, _{…} is a subscript.
    """
    shown: list[str | list[list[str]]] = []
    for part in parts:
        if isinstance(part, str):
            shown.append(part)
        elif np.size(part) == 1:
            shown.append(number(np.ravel(part)[0]))
        else:
            shown.append(_cells(part))
    return {"type": "formula", "parts": shown}


def table(head: Sequence[str], rows: Iterable[Sequence[str]], colors: Sequence[str] = ()) -> Note:
    """Return a note that shows a table, given its column headings and its rows of text.

    `colors` may give each row a coloured dot.
    """
    return {"type": "table", "head": list(head), "rows": [list(row) for row in rows], "colors": list(colors)}


def tex(values: ArrayLike) -> str:
    """Return a number, a column (M,) or a matrix (M, N) as LaTeX."""

    def entry(text: str) -> str:
        mantissa, _, power = text.replace("−", "-").replace("∞", r"\infty").replace("–", "?").partition("e")
        return rf"{mantissa}\cdot 10^{{{power}}}" if power else mantissa

    if np.size(values) == 1:
        return entry(number(np.ravel(values)[0], 4))
    rows = r" \\ ".join(" & ".join(map(entry, row)) for row in _cells(values))
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
