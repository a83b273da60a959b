"""The norms page."""

import math

from dashboard.figures import norms as figures
from dashboard.page import Gesture, Page, Preset, Study
from dashboard.scenarios import norms as scenario
from dashboard.scenarios.norms import Settings
from dashboard.settings import changed


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag a column of the matrix, or the radius."""
    keys = {"column1": ("a11", "a21"), "column2": ("a12", "a22"), "radius": ("radius",)}[gesture.target]
    return changed(s, **dict(zip(keys, (gesture.x, gesture.y))))


PAGE = Page(
    "norms",
    "Norms",
    Settings,
    presets={
        "spectral": Preset(
            "Fit by eye",
            "Grow **r** until the dashed ball just holds the image, then reveal the norm. Drag the columns too.",
            {},
        ),
        "columns": Preset(
            "1 to 1",
            "The corners of the 1-ball land on the columns, so this norm is the largest column sum.",
            {"p": 1.0, "q": 1.0, "radius": 2.0},
        ),
        "rows": Preset(
            "∞ to ∞",
            "Square inside square: this norm is the largest row sum.",
            {"p": math.inf, "q": math.inf, "radius": 2.0},
        ),
        "cusps": Preset(
            "Below 1",
            "With **p** below 1 the ball has cusps, and must grow large to hold anything off the axes.",
            {"p": 0.7, "q": 0.5, "radius": 3.0},
        ),
        "singular": Preset(
            "Singular",
            "Parallel columns flatten the ball to a segment. It still has a norm.",
            {"a12": -1.2, "a22": -0.6, "reveal": True},
        ),
        "gallery": Preset(
            "Gallery of balls",
            "Sweep **p** from star through diamond and circle to square.",
            {"view": "gallery", "p": 0.5},
        ),
    },
    studies={
        "induced": Study(
            scenario.induced,
            figures.draw_induced,
            figures.equations,
            scenario.induced_numbers,
            ("radius", "p", "q", "reveal"),
            {"Matrix": ("a11", "a12", "a21", "a22")},
            touch,
        ),
        "gallery": Study(
            scenario.ball_gallery, figures.draw_gallery, figures.equations, scenario.gallery_numbers, ("p",)
        ),
    },
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
