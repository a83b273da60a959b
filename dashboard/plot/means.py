"""Means of a user's data as text. A mean may lie far from 0, so its standard deviation decides its digits."""

import math

from core.batch import Array
from dashboard.plot.notes import number

FEWEST_DIGITS, MOST_DIGITS = 5, 12


def mean_text(mean: float, sd: float) -> str:
    """Return `mean` with digits down to the second significant one of `sd`: −104.99893 if `sd` is 0.00055."""
    if mean == 0 or sd == 0:
        return number(mean, FEWEST_DIGITS)
    digits = math.floor(math.log10(abs(mean))) - math.floor(math.log10(sd)) + 2
    return number(mean, min(max(digits, FEWEST_DIGITS), MOST_DIGITS))


def mean_tex(means: Array, sds: Array) -> str:
    """Return `means` (D,) as a column in LaTeX, each with the digits that its entry of `sds` (D,) calls for."""
    texts = [mean_text(mean, sd).replace("−", "{-}") for mean, sd in zip(means, sds)]
    entries = [rf"\mathrm{{{text}}}" for text in texts]
    if len(entries) == 1:
        return entries[0]
    return r"\begin{bmatrix}" + r"\\".join(entries) + r"\end{bmatrix}"
