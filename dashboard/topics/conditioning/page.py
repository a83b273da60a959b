"""The conditioning page."""

from dashboard.plot.shaping import reshaped
from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.conditioning import compute, figure
from dashboard.topics.conditioning.compute import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag the conditioning line, or shape a Gaussian."""
    if gesture.target == "given":
        return changed(s, given=gesture.y)
    if gesture.target == "likelihood":
        return reshaped(s, gesture, "x1 x2 noise1 noise2 noise_rho")
    return reshaped(s, gesture, "mean1 mean2 s1 s2 rho")


def general_hint(s: Settings) -> str:
    """What to try in the view on show."""
    if s.view == "product":
        return "Drag either Gaussian. The posterior leans to whichever is surer, direction by direction."
    if s.view == "schur" and s.inverse:
        return "Σ⁻¹ undoes each of the three factors of Σ, in the opposite order. Move **ρ**."
    if s.view == "schur":
        return "Σ is a shear, a scaling and a shear. Move **ρ**, then build the inverse by undoing each."
    if s.rho == 0:
        return "With ρ = 0, x₂ says nothing of x₁: the conditional is the marginal, wherever the line is. Move **ρ**."
    return "Drag the line: the conditional's mean moves, and its width does not."


def tight_hint(s: Settings) -> str:
    """True while ρ is near 1."""
    if s.view == "slice" and s.rho >= 0.95:
        return "Knowing x₂ now all but fixes x₁. Lower **ρ** to 0 and watch the conditional widen into the marginal."
    return general_hint(s)


SHAPE = ("rho", "s1", "s2")
PAGE = Page(
    "conditioning",
    "Conditioning",
    Settings,
    presets={
        "slice": Preset("Slice", general_hint, {}),
        "tight": Preset("ρ near 1", tight_hint, {"rho": 0.98}),
        "schur": Preset("Schur complement", general_hint, {"view": "schur", "rho": 0.7, "s1": 1.0, "s2": 1.25}),
        "product": Preset(
            "Prior × likelihood",
            general_hint,
            {"view": "product", "mean1": -1.0, "mean2": 0.4, "s1": 1.3, "s2": 0.9, "rho": 0.7},
        ),
    },
    general_hint=general_hint,
    studies={
        "slice": Study(
            compute.sliced,
            figure.draw_slice,
            figure.equations,
            compute.slice_numbers,
            ("given", *SHAPE),
            {"Mean": ("mean1", "mean2")},
            touch,
        ),
        "schur": Study(
            compute.three_steps, figure.draw_steps, figure.equations, compute.step_numbers, (*SHAPE, "inverse")
        ),
        "product": Study(
            compute.multiplied,
            figure.draw_product,
            figure.product_equations,
            compute.product_numbers,
            ("noise1", "noise2", "x1", "x2", "noise_rho"),
            {"Prior": (*SHAPE, "mean1", "mean2")},
            touch,
        ),
    },
)
