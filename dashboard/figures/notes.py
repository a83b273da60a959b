"""The sentences, tables and live matrices beside a figure, and numbers as text."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dashboard.figures.scene import Note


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


def fixed(value: Any, decimals: int = 2) -> str:
    """A number with a set count of decimals, so that it does not jitter as it changes."""
    return f"{float(value):z.{decimals}f}".replace("-", "−") if abs(value) < 1e7 else number(value)


def percent(share: Any, decimals: int = 0) -> str:
    """A share as a percentage."""
    return f"{float(share):.{decimals}%}" if np.isfinite(share) else "–"


def _cells(values: ArrayLike) -> list[list[str]]:
    """The entries of a matrix, or of a column. Rounding noise beside large entries is shown as 0."""
    array = np.asarray(values, dtype=float)
    array = array.reshape(len(array), -1)
    largest = np.fmax.reduce(abs(array), None)
    if 0.1 <= largest < 1000:
        return [[fixed(cell) if cell else "0" for cell in row] for row in array]
    return [[number(0 if abs(cell) < 1e-12 * largest else cell, 2 + (largest > 1)) for cell in row] for row in array]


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
