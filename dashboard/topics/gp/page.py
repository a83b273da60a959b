"""The gp page."""

from dashboard.data.dataset import bundled
from dashboard.spec.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.gp import compute, figure
from dashboard.topics.gp import own_data as own_curve
from dashboard.topics.gp.compute import Settings, is_fitted, uses
from dashboard.topics.gp.equations import equations


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Reveal points, move a probe, or edit the points."""
    if gesture.kind == "seek":
        return changed(s, step=gesture.index if gesture.index <= len(s.points) else 0)
    if gesture.target in ("probe1", "probe2"):
        return changed(s, **{gesture.target: gesture.x})
    if gesture.target == "plane":
        return changed(s, plane=edited(s.plane, gesture, 1.0))
    points = edited(s.points, gesture)
    if gesture.kind == "drag" or not s.step:
        return changed(s, points=points)
    known = min(s.step - 1, len(s.points))  # a new point joins those revealed
    if gesture.kind == "add":
        return changed(s, points=(*points[:known], points[-1], *points[known:-1]), step=known + 2)
    return changed(s, points=points, step=known)


def general_hint(s: Settings) -> str:
    """What to try, naming only controls that are on show."""
    if s.data:
        done = {
            (True, True): "Centred, scaled and fitted, and shown in the data's units.",
            (True, False): "Centred and scaled, and shown in the data's units.",
            (False, True): "Fitted, with a prior mean of 0.",
            (False, False): "The prior has mean 0.",
        }[s.standardize, is_fitted(s)]
        return f"{done} Try another **kernel**, and compare the leave-one-out scores."
    if s.view == "plane":
        edit = "Drag the points, or click to add one at y = 1."
        if is_fitted(s):
            return f"{edit} The kernel and R are fitted anew each time."
        return f"{edit} The uncertainty depends on where they are, never on their y."
    if s.view == "matrix":
        play = " Press play to meet the points one at a time." if s.points else ""
        return "Drag the probes together and their values agree." + play
    if not s.points:
        return "With no points, this is the prior. Click to add one."
    if is_fitted(s):
        return "Drag a point: the kernel and R are fitted anew, each time to their global optimum."
    width = "**β** and " if uses(s, "beta") else "**ℓ** and " if uses(s, "length") else ""
    return f"Move {width}**R**. Drag a point, click to add one, click it twice to remove it."


def moving_hint(s: Settings) -> str:
    """True while there are samples that move."""
    if s.moving and s.samples and s.view != "plane" and not s.data:
        return "Every frame is an exact draw. The samples roam where the points leave them free."
    return general_hint(s)


SAMPLES = ("samples", "moving", "seed")
SHAPE = ("beta", "length", "noise", "kernel")
KERNEL = ("amplitude", "alpha", "period", "combine", "second", "second_length", "second_amplitude")
FOLDED = {
    "More of the kernel": KERNEL,
    "Band and samples": ("width", "samples", "moving", "seed", "wide"),
    "Points": ("points",),
}
FIT = Slow(
    compute.best_fits,
    ("view", "kernel", "combine", "second", "standardize", "points", "plane", "data"),
    "Fitting the kernel",
    "fit",
)
GENTLE = ((-3.5, -0.6), (-2.0, 0.9), (-0.6, 1.3), (0.4, -0.2), (3.0, -1.1), (4.2, 0.5))
PRESETS = {
    "five": Preset("Five points", general_hint, {}),
    "classic": Preset(
        "Classic plot",
        "A narrow kernel forgets each point within a step, and the band for y returns to the prior's ±3√(1 + R).",
        {"beta": 0.2, "band": "y", "width": 3, "samples": 0, "wide": True},
        despite=("noise", "points", "step", "wide", *SAMPLES),
    ),
    "kernels": Preset(
        "K₁, K₂ and Kβ",
        "The same points under three kernels. The marginal likelihood says which explains them best.",
        {"kernel": "three", "beta": 0.2, "samples": 1},
        despite=("beta", "noise", "amplitude", "standardize", "points", "band", "width", "wide", *SAMPLES),
    ),
    "prior": Preset(
        "Prior and probes",
        general_hint,
        {"view": "matrix", "points": GENTLE, "step": 1, "samples": 5},
    ),
    "moving": Preset(
        "Moving samples",
        moving_hint,
        {"points": GENTLE, "kernel": "matern52", "noise": 0.005, "moving": True},
    ),
    "fitted": Preset("Fitted", general_hint, {"fit": True, "standardize": True}),
    "plane": Preset("Two inputs", general_hint, {"view": "plane", "beta": 4.0}),
    "co2": Preset(
        "Mauna Loa CO₂",
        "The kernel adds a trend and a yearly cycle. With a short **length**, the forecast forgets the trend.",
        {
            "data": bundled("mauna_loa"),
            "standardize": True,
            "kernel": "matern32",
            "length": 200.0,
            "amplitude": 5.0,
            "noise": 0.0005,
            "combine": "sum",
            "second": "periodic",
            "period": 1.0,
            "second_length": 1.4,
            "second_amplitude": 0.14,
            "band": "y",
            "ahead": 40,
        },
        despite=("length", "band", "width", "points"),
    ),
}
PAGE = Page(
    "gp",
    "GP regression",
    Settings,
    PRESETS,
    own=Preset("Your data", general_hint, {"kernel": "matern52", "fit": True, "standardize": True, "band": "y"}),
    general_hint=general_hint,
    studies={
        "fit": Study(
            compute.regression,
            figure.draw_curves,
            equations,
            compute.regression_numbers,
            (*SHAPE, "band", "standardize", "fit"),
            FOLDED,
            touch,
            FIT,
        ),
        "matrix": Study(
            compute.probed,
            figure.draw_probes,
            equations,
            compute.probe_numbers,
            ("probe2", "probe1", *SHAPE),
            {**FOLDED, "Points": ("standardize", "fit", "points")},
            touch,
            FIT,
        ),
        "plane": Study(
            compute.regression,
            figure.draw_plane,
            equations,
            compute.regression_numbers,
            (*SHAPE, "band", "fit"),
            {"More of the kernel": KERNEL, "Points": ("plane",)},
            touch,
            FIT,
        ),
        "data": Study(
            own_curve.own_curve,
            figure.draw_own,
            equations,
            own_curve.own_numbers,
            ("beta", "length", "ahead", "kernel", "band", "fit"),
            {"More of the kernel": ("noise", *KERNEL, "standardize", "width")},
            slow=FIT,
        ),
    },
    shared=("points", "data", "standardize"),
)
