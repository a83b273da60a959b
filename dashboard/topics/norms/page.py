"""The norms page."""

import math

from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.norms import compute, figure
from dashboard.topics.norms.compute import LIMIT, Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag the radius, or a column of the matrix. At the sliders' limit a column keeps its direction."""
    if gesture.target == "radius":
        return changed(s, radius=gesture.x)
    first, second = {"column1": ("a11", "a21"), "column2": ("a12", "a22")}[gesture.target]
    excess = max(1, abs(gesture.x) / LIMIT, abs(gesture.y) / LIMIT)
    return changed(s, **{first: gesture.x / excess, second: gesture.y / excess})


def general_hint(s: Settings) -> str:
    """What to try in the view on show."""
    if s.view == "gallery":
        return "Sweep **p** from star through diamond and circle to square."
    if s.reveal:
        return "The amber ball is the smallest that holds the image. Change **p** and **q**, or drag the columns."
    return "Move **r** until the dashed ball just holds the image, then reveal the norm. Drag the columns too."


def cusps_hint(s: Settings) -> str:
    """True while p is below 1."""
    if s.view == "induced" and s.p < 1:
        return "With **p** below 1 the ball has cusps, and must grow large to hold anything off the axes."
    return general_hint(s)


MATRIX = ("a11", "a12", "a21", "a22")
PAGE = Page(
    "norms",
    "Norms",
    Settings,
    presets={
        "spectral": Preset("Fit by eye", general_hint, {}),
        "columns": Preset(
            "1 to 1",
            "The corners of the 1-ball land on the columns, so this norm is the largest column sum of |aᵢⱼ|.",
            {"p": 1.0, "q": 1.0, "radius": 2.0},
            despite=("radius", "reveal", *MATRIX),
        ),
        "rows": Preset(
            "∞ to ∞",
            "Both balls are squares, so this norm is the largest row sum of |aᵢⱼ|.",
            {"p": math.inf, "q": math.inf, "radius": 2.0},
            despite=("radius", "reveal", *MATRIX),
        ),
        "cusps": Preset("Below 1", cusps_hint, {"p": 0.7, "q": 0.5, "radius": 3.0}),
        "singular": Preset(
            "Singular",
            "Parallel columns flatten the ball to a segment. The matrix still has a norm.",
            {"a12": -1.2, "a22": -0.6, "reveal": True},
            despite=("radius", "reveal", "p", "q"),
        ),
        "gallery": Preset("Gallery of balls", general_hint, {"view": "gallery", "p": 0.5}),
    },
    general_hint=general_hint,
    studies={
        "induced": Study(
            compute.induced,
            figure.draw_induced,
            figure.equations,
            compute.induced_numbers,
            ("radius", "p", "q", "reveal"),
            {"Matrix": MATRIX},
            touch,
        ),
        "gallery": Study(compute.ball_gallery, figure.draw_gallery, figure.equations, compute.gallery_numbers, ("p",)),
    },
)
