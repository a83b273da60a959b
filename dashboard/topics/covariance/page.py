"""The covariance page, put together: its gestures, its hints, its presets, and a study for each view."""

from dashboard.plot.shaping import reshaped
from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.covariance import compute, equations, figure
from dashboard.topics.covariance.settings import Settings

COVARIANCE = ("rho", "s1", "s2")
MEAN = ("mean1", "mean2")
MARKS = ("samples", "seed", "show_axes", "show_probabilities")
VIEW_HINTS = {
    "shape": "Sweep **ρ**, or drag the mean and the ends of the axes, and watch Σ and its inverse follow.",
    "balls": "Change **p**: the matrix A that maps the circle to an ellipse maps any other ball too.",
    "gallery": "Whatever **ρ** is, the contour touches the same box: the marginals do not change.",
    "surface": "Move **ρ** towards ±1: the volume stays 1, so the thinner ridge grows taller. Drag to turn it.",
}


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a drag of the mean, of the end of an axis, or of the dotted ball's radius."""
    if gesture.target == "radius":
        return changed(settings, a=gesture.x - settings.mean1)
    return reshaped(settings, gesture, "mean1 mean2 s1 s2 rho", figure.HANDLE_RADIUS)


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, which is true at any `settings`."""
    if not settings.data:
        return VIEW_HINTS[settings.view]
    hint = "The Gaussian with your columns' means and covariance."
    if settings.show_probabilities:
        hint += " Compare the probability inside each contour with the fraction of your rows there."
    return hint


PRESETS = {
    "correlated": Preset("Correlated", general_hint, changes={}),
    "identity": Preset(
        "Identity",
        "At ρ = 0, Σ = I and every direction is alike. Move **ρ** and see Σ⁻¹ take the opposite sign.",
        changes={"rho": 0.0, "s1": 1.0, "s2": 1.0},
        despite=("rho", "contours", *MEAN, *MARKS),
    ),
    "diagonal": Preset(
        "Diagonal",
        "With ρ = 0 the density is a product of two 1-D ones. Change **s₁** and **s₂**.",
        changes={"rho": 0.0, "s1": 1.7, "s2": 0.7},
        despite=("s1", "s2", "contours", *MEAN, *MARKS),
    ),
    "balls": Preset("Norm balls", general_hint, changes={"view": "balls", "p": 1.0}),
    "gallery": Preset("Gallery of ρ", general_hint, changes={"view": "gallery", "s1": 1.0, "s2": 1.0, "rho": 0.99}),
    "surface": Preset("3-D density", general_hint, changes={"view": "surface", "s1": 1.4, "s2": 1.2}),
}

STUDIES = {
    "shape": Study(
        compute=compute.compute_contours,
        draw=figure.draw_contours,
        equations=equations.density_equations,
        numbers=compute.contour_columns,
        controls=(*COVARIANCE, "contours"),
        folded={"Mean": MEAN, "Samples and marks": MARKS},
        touch=on_gesture,
    ),
    "balls": Study(
        compute=compute.compute_balls,
        draw=figure.draw_balls,
        equations=equations.density_equations,
        numbers=compute.ball_columns,
        controls=("p", "q", "a", *COVARIANCE),
        folded={"Mean": MEAN},
        touch=on_gesture,
    ),
    "gallery": Study(
        compute=compute.compute_gallery,
        draw=figure.draw_gallery,
        equations=equations.gallery_equations,
        numbers=compute.gallery_columns,
        controls=COVARIANCE,
    ),
    "surface": Study(
        compute=compute.compute_contours,
        draw=figure.draw_surface,
        equations=equations.density_equations,
        numbers=compute.contour_columns,
        controls=COVARIANCE,
        folded={"Mean": MEAN},
    ),
    "data": Study(
        compute=compute.compute_contours,
        draw=figure.draw_data,
        equations=equations.density_equations,
        numbers=compute.contour_columns,
        controls=("contours",),
    ),
}

PAGE = Page(
    path="covariance",
    title="Covariance",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    own=Preset("Your data", general_hint, changes={}),
    general_hint=general_hint,
)
