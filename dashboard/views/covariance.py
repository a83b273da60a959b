"""The covariance page."""

from dashboard.figures import covariance as figures
from dashboard.figures.shaping import reshaped
from dashboard.page import Gesture, Page, Preset, Study
from dashboard.scenarios import covariance as scenario
from dashboard.scenarios.covariance import Settings
from dashboard.settings import changed


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag the mean, the end of an axis, or the dotted ball's radius."""
    if gesture.target == "radius":
        return changed(s, a=gesture.x - s.mean1)
    return reshaped(s, gesture, "mean1 mean2 s1 s2 rho", figures.HANDLE_RADIUS)


def general_hint(s: Settings) -> str:
    """What to try in the view on show."""
    if s.data:
        compare = " Compare what each contour should hold with what it does." if s.shares else ""
        return "The Gaussian with your columns' means and covariance." + compare
    return {
        "shape": "Sweep **ρ**, or drag the mean and the ends of the axes, and watch Σ and its inverse follow.",
        "balls": "Change **p**: the same matrix A that makes a circle an ellipse carries any ball.",
        "gallery": "Whatever **ρ** is, the contour touches the same box: the marginals do not change.",
        "surface": "Move **ρ** towards ±1: the volume stays 1, so the thinner ridge grows taller. Drag to turn it.",
    }[s.view]


SHAPE, MEAN = ("rho", "s1", "s2"), {"Mean": ("mean1", "mean2")}
MARKS = ("samples", "seed", "principal", "shares")
PAGE = Page(
    "covariance",
    "Covariance",
    Settings,
    presets={
        "correlated": Preset("Correlated", general_hint, {}),
        "identity": Preset(
            "Identity",
            "At ρ = 0, Σ = I and every direction is alike. Move **ρ** and see Σ⁻¹ take the opposite sign.",
            {"rho": 0.0, "s1": 1.0, "s2": 1.0},
            despite=("rho", "mean1", "mean2", "contours", *MARKS),
        ),
        "diagonal": Preset(
            "Diagonal",
            "With ρ = 0 the density is a product of two 1-D ones. Change **s₁** and **s₂**.",
            {"rho": 0.0, "s1": 1.7, "s2": 0.7},
            despite=("s1", "s2", "mean1", "mean2", "contours", *MARKS),
        ),
        "balls": Preset("Norm balls", general_hint, {"view": "balls", "p": 1.0}),
        "gallery": Preset("Gallery of ρ", general_hint, {"view": "gallery", "s1": 1.0, "s2": 1.0, "rho": 0.99}),
        "surface": Preset("3-D density", general_hint, {"view": "surface", "s1": 1.4, "s2": 1.2}),
    },
    own=Preset("Your data", general_hint, {}),
    general_hint=general_hint,
    studies={
        "shape": Study(
            scenario.shape,
            figures.draw_shape,
            figures.equations,
            scenario.shape_numbers,
            (*SHAPE, "contours"),
            {**MEAN, "Samples and marks": MARKS},
            touch,
        ),
        "balls": Study(
            scenario.balls,
            figures.draw_balls,
            figures.equations,
            scenario.ball_numbers,
            ("p", "q", "a", *SHAPE),
            MEAN,
            touch,
        ),
        "gallery": Study(
            scenario.gallery, figures.draw_gallery, figures.gallery_equations, scenario.gallery_numbers, SHAPE
        ),
        "surface": Study(scenario.shape, figures.draw_surface, figures.equations, scenario.shape_numbers, SHAPE, MEAN),
        "data": Study(scenario.shape, figures.draw_shape, figures.equations, scenario.shape_numbers, ("contours",)),
    },
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
