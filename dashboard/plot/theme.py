"""The colours and line styles, which are the same on every page.

The hues are close to Okabe and Ito's colour-blind-safe set, and read on light and dark alike. The
browser swaps INK and PAPER for its theme's own.
"""

from typing import NamedTuple

INK, PAPER = "#1c2430", "#ffffff"
GREY, GRID = "#8791a0", "rgba(135,145,160,0.18)"
BLUE, VERMILION, GREEN, PINK = "#2682d4", "#e05a1b", "#0a9e74", "#cc6ba8"
AMBER, SKY, VIOLET = "#dd9a00", "#4fb3e8", "#8a6fe0"


class Style(NamedTuple):
    """A colour and a dash, so that lines differ without colour too."""

    color: str
    dash: str = "solid"
    width: float = 2.2


TRUTH = Style(INK, "dot", 1.6)
GUIDE = Style(GREY, "dot", 1.2)
MAIN = Style(BLUE)
PRIOR, LIKELIHOOD, POSTERIOR = Style(VIOLET, "dash"), Style(AMBER, "dashdot"), Style(BLUE, width=2.8)
METHODS = {
    "filter": Style(BLUE),
    "smoother": Style(GREEN, "solid", 3.4),
    "ukf": Style(VERMILION, "dash"),
    "uks": Style(PINK, "longdash", 3),
    "iekf": Style(VIOLET, "dashdot"),
    "particles": Style(AMBER, "dot", 2.6),
    "lag": Style(SKY, "longdashdot", 2.6),
}


def faint(color: str, opacity: float) -> str:
    """Return the `color` #rrggbb with an `opacity` from 0 to 1, as rgba(…)."""
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity:.3f})"


# Plotly colour scales: for values from low to high, and for values on both sides of 0.
SEQUENTIAL = [[0, faint(BLUE, 0.02)], [1, faint(BLUE, 0.9)]]
DIVERGING = [[0, faint(VERMILION, 1)], [0.5, faint(GREY, 0)], [1, faint(BLUE, 1)]]
