"""The sigma-points page."""

from dashboard.figures import sigma_points as figures
from dashboard.figures.shaping import reshaped
from dashboard.page import Gesture, Page, Preset, Study
from dashboard.scenarios import sigma_points as scenario
from dashboard.scenarios.sigma_points import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Shape the input."""
    return reshaped(s, gesture, "mean1 mean2 s1 s2 rho")


PAGE = Page(
    "sigma-points",
    "Sigma points",
    Settings,
    presets={
        "polar": Preset(
            "Polar to Cartesian",
            "Widen the bearing: the cloud curls, Taylor's ellipse stays on the tangent, "
            "and five sigma points follow the curl.",
            {},
        ),
        "perspective": Preset(
            "Perspective",
            "Drag the Gaussian towards the camera, at w = −1, until the map is too curved for either method.",
            {"map": "perspective", "mean1": 1.0, "mean2": 1.2, "s1": 0.25, "s2": 0.45},
        ),
        "bend": Preset(
            "Bend",
            "For a parabola the sigma points get the mean exactly, whatever **a₀** is. It changes only the covariance.",
            {"map": "bend", "mean1": 0.0, "mean2": 0.0, "s1": 1.1, "s2": 0.35},
        ),
        "roots": Preset(
            "Two roots",
            "Switch the **square root**: the points move, and both sets give back μ and Σ.",
            {"s1": 0.35, "s2": 0.5, "rho": 0.7, "root": "eigen"},
        ),
    },
    studies={
        "map": Study(
            scenario.pushed,
            figures.draw,
            figures.equations,
            scenario.pushed_numbers,
            ("s2", "s1", "a0", "root"),
            {"Map and mean": ("map", "mean1", "mean2", "rho", "seed")},
            touch,
        )
    },
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
