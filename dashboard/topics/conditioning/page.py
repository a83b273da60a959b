"""The conditioning page, put together: its gestures, its hints, its presets, and a study for each view."""

from dashboard.plot.shaping import reshaped
from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.conditioning import compute, equations, figure
from dashboard.topics.conditioning.settings import Settings

COVARIANCE = ("rho", "s1", "s2")
MEAN = ("mean1", "mean2")


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a drag of the observed x₂, or of a handle of either Gaussian."""
    if gesture.target == "given":
        return changed(settings, given=gesture.y)
    if gesture.target == "likelihood":
        return reshaped(settings, gesture, "x1 x2 noise1 noise2 noise_rho")
    return reshaped(settings, gesture, "mean1 mean2 s1 s2 rho")


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, which is true at any `settings`."""
    if settings.view == "product":
        return "Drag either Gaussian. The posterior leans to whichever is more precise, direction by direction."
    if settings.view == "schur":
        if settings.inverse:
            return "Σ⁻¹ undoes each of the three factors of Σ, in the opposite order. Move **ρ**."
        return "Σ is a shear, a scaling and a shear. Move **ρ**, then build the inverse by undoing each."
    if settings.rho == 0:
        return "With ρ = 0, x₂ says nothing of x₁: the conditional is the marginal, wherever the line is. Move **ρ**."
    return "Drag the line: the conditional's mean moves, and its width does not."


def high_correlation_hint(settings: Settings) -> str:
    """A sentence on a narrow conditional while ρ is near 1, and else the general hint."""
    if settings.view == "slice" and settings.rho >= 0.95:
        return "Knowing x₂ now all but fixes x₁. Lower **ρ** to 0 and watch the conditional widen into the marginal."
    return general_hint(settings)


PRESETS = {
    "slice": Preset("Slice", general_hint, changes={}),
    "tight": Preset("ρ near 1", high_correlation_hint, changes={"rho": 0.98}),
    "schur": Preset("Schur complement", general_hint, changes={"view": "schur", "rho": 0.7, "s1": 1.0, "s2": 1.25}),
    "product": Preset(
        "Prior × likelihood",
        general_hint,
        changes={"view": "product", "mean1": -1.0, "mean2": 0.4, "s1": 1.3, "s2": 0.9, "rho": 0.7},
    ),
}

STUDIES = {
    "slice": Study(
        compute=compute.compute_slice,
        draw=figure.draw_slice,
        equations=equations.slice_equations,
        numbers=compute.slice_columns,
        controls=("given", *COVARIANCE),
        folded={"Mean": MEAN},
        touch=on_gesture,
    ),
    "schur": Study(
        compute=compute.compute_factorization,
        draw=figure.draw_factorization,
        equations=equations.factorization_equations,
        numbers=compute.factorization_columns,
        controls=(*COVARIANCE, "inverse"),
    ),
    "product": Study(
        compute=compute.compute_product,
        draw=figure.draw_product,
        equations=equations.product_equations,
        numbers=compute.product_columns,
        controls=("noise1", "noise2", "x1", "x2", "noise_rho"),
        folded={"Prior": (*COVARIANCE, *MEAN)},
        touch=on_gesture,
    ),
}

PAGE = Page(
    path="conditioning",
    title="Conditioning",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    general_hint=general_hint,
)
