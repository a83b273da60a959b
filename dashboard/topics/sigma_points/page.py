"""The sigma-points page, put together: its gesture, its hints, its presets and its one study."""

from dashboard.plot.shaping import reshaped
from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.topics.sigma_points import compute, equations, figure
from dashboard.topics.sigma_points.settings import Settings

ALL_BUT_THE_MAP = ("s1", "s2", "rho", "mean1", "mean2", "a0", "root", "seed")


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a drag of the input's mean, or of the end of one of its axes."""
    return reshaped(settings, gesture, "mean1 mean2 s1 s2 rho")


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, which is true at any `settings`."""
    return "Shape the Gaussian on the left, and compare each method with the exact moments."


PRESETS = {
    "polar": Preset(
        "Polar to Cartesian",
        "Widen the **second input**, the bearing: the samples bend into an arc, the Taylor ellipse stays on its "
        "tangent, and five sigma points follow the arc.",
        changes={},
        despite=("s2", "a0", "root", "seed"),
    ),
    "perspective": Preset(
        "Perspective",
        "Drag the Gaussian towards the camera, at w = −1, until the map is too curved for either method.",
        changes={"map": "perspective", "mean1": 1.0, "mean2": 1.2, "s1": 0.25, "s2": 0.45},
        despite=ALL_BUT_THE_MAP,
    ),
    "bend": Preset(
        "Bend",
        "For a parabola the sigma points get the mean exactly, whatever **a₀** is. It changes only the covariance.",
        changes={"map": "bend", "mean1": 0.0, "mean2": 0.0, "s1": 1.1, "s2": 0.35},
        despite=ALL_BUT_THE_MAP,
    ),
    "roots": Preset(
        "Two roots",
        "Switch the **square root**: the points move, and both sets give back μ and Σ.",
        changes={"s1": 0.35, "s2": 0.5, "rho": 0.7, "root": "eigen"},
        despite=("root", "a0", "mean1", "mean2", "map", "seed"),
    ),
}

STUDIES = {
    "map": Study(
        compute=compute.compute_transform,
        draw=figure.draw_transform,
        equations=equations.transform_equations,
        numbers=compute.transform_columns,
        controls=("s2", "s1", "a0", "root"),
        folded={"Map and mean": ("map", "mean1", "mean2", "rho", "seed")},
        touch=on_gesture,
    )
}

PAGE = Page(
    path="sigma-points",
    title="Sigma points",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    general_hint=general_hint,
)
