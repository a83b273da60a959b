"""The covariance page."""

from dashboard.plot.shaping import reshaped
from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.covariance import compute, figure
from dashboard.topics.covariance.compute import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag the mean, the end of an axis, or the dotted ball's radius."""
    if gesture.target == "radius":
        return changed(s, a=gesture.x - s.mean1)
    return reshaped(s, gesture, "mean1 mean2 s1 s2 rho", figure.HANDLE_RADIUS)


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
            compute.shape,
            figure.draw_shape,
            figure.equations,
            compute.shape_numbers,
            (*SHAPE, "contours"),
            {**MEAN, "Samples and marks": MARKS},
            touch,
        ),
        "balls": Study(
            compute.balls,
            figure.draw_balls,
            figure.equations,
            compute.ball_numbers,
            ("p", "q", "a", *SHAPE),
            MEAN,
            touch,
        ),
        "gallery": Study(
            compute.gallery, figure.draw_gallery, figure.gallery_equations, compute.gallery_numbers, SHAPE
        ),
        "surface": Study(compute.shape, figure.draw_surface, figure.equations, compute.shape_numbers, SHAPE, MEAN),
        "data": Study(compute.shape, figure.draw_shape, figure.equations, compute.shape_numbers, ("contours",)),
    },
)
