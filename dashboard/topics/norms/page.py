"""The norms page, put together: its gestures, its hints, its presets, and a study for each view."""

import math

from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.norms import compute, equations, figure
from dashboard.topics.norms.settings import LARGEST_ENTRY, Settings

MATRIX_ENTRIES = ("a11", "a12", "a21", "a22")


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a drag of the radius, or of a column of A. `changed` rounds to the sliders' steps."""
    if gesture.target == "radius":
        return changed(settings, radius=gesture.x)

    # A column that is dragged past the sliders' limit is shortened, and keeps its direction.
    excess = max(1, abs(gesture.x) / LARGEST_ENTRY, abs(gesture.y) / LARGEST_ENTRY)
    x, y = gesture.x / excess, gesture.y / excess
    if gesture.target == "column1":
        return changed(settings, a11=x, a21=y)
    return changed(settings, a12=x, a22=y)


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, in Markdown. It is true at any `settings`, and names controls in bold."""
    if settings.view == "gallery":
        return "Sweep **p** from star through diamond and circle to square."
    if settings.reveal:
        return "The amber ball is the smallest that holds the image. Change **p** and **q**, or drag the columns."
    return "Move **r** until the dashed ball just holds the image, then reveal the norm. Drag the columns too."


def cusps_hint(settings: Settings) -> str:
    """A sentence on cusps while p is below 1, and else the general hint."""
    if settings.view == "induced" and settings.p < 1:
        return "With **p** below 1 the ball has cusps, and must grow large to hold anything off the axes."
    return general_hint(settings)


# The first preset is the default. A fixed hint gives way to the general one when the viewer changes
# any setting that is not listed in `despite`.
PRESETS = {
    "spectral": Preset("Fit by eye", general_hint, changes={}),
    "columns": Preset(
        "1 to 1",
        "The corners of the 1-ball land on the columns, so this norm is the largest column sum of |aᵢⱼ|.",
        changes={"p": 1.0, "q": 1.0, "radius": 2.0},
        despite=("radius", "reveal", *MATRIX_ENTRIES),
    ),
    "rows": Preset(
        "∞ to ∞",
        "Both balls are squares, so this norm is the largest row sum of |aᵢⱼ|.",
        changes={"p": math.inf, "q": math.inf, "radius": 2.0},
        despite=("radius", "reveal", *MATRIX_ENTRIES),
    ),
    "cusps": Preset("Below 1", cusps_hint, changes={"p": 0.7, "q": 0.5, "radius": 3.0}),
    "singular": Preset(
        "Singular",
        "Parallel columns flatten the ball to a segment. The matrix still has a norm.",
        changes={"a12": -1.2, "a22": -0.6, "reveal": True},
        despite=("radius", "reveal", "p", "q"),
    ),
    "gallery": Preset("Gallery of balls", general_hint, changes={"view": "gallery", "p": 0.5}),
}

# One study for each option of `Settings.view`. Its `controls` are in view, and the rest fold away under headings.
STUDIES = {
    "induced": Study(
        compute=compute.compute_induced_norm,
        draw=figure.draw_induced_norm,
        equations=equations.induced_norm_equations,
        numbers=compute.induced_norm_columns,
        controls=("radius", "p", "q", "reveal"),
        folded={"Matrix": MATRIX_ENTRIES},
        touch=on_gesture,
    ),
    "gallery": Study(
        compute=compute.compute_gallery,
        draw=figure.draw_gallery,
        equations=equations.gallery_equations,
        numbers=compute.gallery_columns,
        controls=("p",),
    ),
}

PAGE = Page(
    path="norms",
    title="Norms",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    general_hint=general_hint,
)
