"""The sigma-points page."""

from dashboard.plot.shaping import reshaped
from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.topics.sigma_points import compute, figure
from dashboard.topics.sigma_points.compute import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Shape the input."""
    return reshaped(s, gesture, "mean1 mean2 s1 s2 rho")


ALL_BUT_THE_MAP = ("s1", "s2", "rho", "mean1", "mean2", "a0", "root", "seed")
PAGE = Page(
    "sigma-points",
    "Sigma points",
    Settings,
    presets={
        "polar": Preset(
            "Polar to Cartesian",
            "Widen the **second input**, the bearing: the cloud curls, Taylor's ellipse stays on the tangent, "
            "and five sigma points follow the curl.",
            {},
            ("s2", "a0", "root", "seed"),
        ),
        "perspective": Preset(
            "Perspective",
            "Drag the Gaussian towards the camera, at w = −1, until the map is too curved for either method.",
            {"map": "perspective", "mean1": 1.0, "mean2": 1.2, "s1": 0.25, "s2": 0.45},
            ALL_BUT_THE_MAP,
        ),
        "bend": Preset(
            "Bend",
            "For a parabola the sigma points get the mean exactly, whatever **a₀** is. It changes only the covariance.",
            {"map": "bend", "mean1": 0.0, "mean2": 0.0, "s1": 1.1, "s2": 0.35},
            ALL_BUT_THE_MAP,
        ),
        "roots": Preset(
            "Two roots",
            "Switch the **square root**: the points move, and both sets give back μ and Σ.",
            {"s1": 0.35, "s2": 0.5, "rho": 0.7, "root": "eigen"},
            ("root", "a0", "mean1", "mean2", "map", "seed"),
        ),
    },
    general_hint=lambda s: "Shape the Gaussian on the left, and compare each method with the exact moments.",
    studies={
        "map": Study(
            compute.pushed,
            figure.draw,
            figure.equations,
            compute.pushed_numbers,
            ("s2", "s1", "a0", "root"),
            {"Map and mean": ("map", "mean1", "mean2", "rho", "seed")},
            touch,
        )
    },
)
