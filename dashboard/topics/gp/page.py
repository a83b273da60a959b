"""The gp page: its gestures, hints, presets and controls."""

from dashboard.data.dataset import bundled
from dashboard.spec.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.gp import compute, figure, heatmaps, own_data
from dashboard.topics.gp.equations import equations
from dashboard.topics.gp.settings import Settings, is_fitted, shows_slider


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Return the settings after a gesture: a move of the player or of a test input, or an edit of the points."""
    if gesture.kind == "seek":
        return changed(s, step=gesture.index if gesture.index <= len(s.points) else 0)
    if gesture.target in ("probe1", "probe2"):
        return changed(s, **{gesture.target: gesture.x})
    if gesture.target == "plane":
        return changed(s, plane=edited(s.plane, gesture, 1.0))
    points = edited(s.points, gesture)
    if gesture.kind == "drag" or s.step == 0:
        return changed(s, points=points)
    # The player is part of the way through, where frame k shows the first k − 1 points.
    observed = min(s.step - 1, len(s.points))
    if gesture.kind == "add":  # the new point is observed at once
        *old, new = points
        return changed(s, points=(*old[:observed], new, *old[observed:]), step=observed + 2)
    return changed(s, points=points, step=observed)


def _data_hint(s: Settings) -> str:
    if s.standardize and is_fitted(s):
        done = "Centred, scaled and fitted, and shown in the data's units."
    elif s.standardize:
        done = "Centred and scaled, and shown in the data's units."
    elif is_fitted(s):
        done = "Fitted, with a prior mean of 0."
    else:
        done = "The prior has mean 0."
    return f"{done} Try another **kernel**, and compare the leave-one-out scores."


def _plane_hint(s: Settings) -> str:
    edit = "Drag the points, or click to add one at y = 1."
    if is_fitted(s):
        return f"{edit} The kernel and R are fitted anew each time."
    return f"{edit} The uncertainty depends on where they are, never on their y."


def _matrix_hint(s: Settings) -> str:
    hint = "Drag the two test inputs together, and the values of f there agree."
    if s.points:
        hint += " Press play to observe the points one at a time."
    return hint


def _curve_hint(s: Settings) -> str:
    if not s.points:
        return "With no points, this is the prior. Click to add one."
    if is_fitted(s):
        return "Drag a point: the kernel and R are fitted anew, each time to their global optimum."
    if shows_slider(s, "beta"):
        sliders = "**β** and **R**"
    elif shows_slider(s, "length"):
        sliders = "**ℓ** and **R**"
    else:
        sliders = "**R**"
    return f"Move {sliders}. Drag a point, click to add one, click it twice to remove it."


def general_hint(s: Settings) -> str:
    """Return what to try in the present view. It names only controls that are shown."""
    if s.data:
        return _data_hint(s)
    if s.view == "plane":
        return _plane_hint(s)
    if s.view == "matrix":
        return _matrix_hint(s)
    return _curve_hint(s)


def moving_hint(s: Settings) -> str:
    """Return a hint about the moving samples while there are any, and else the general one."""
    if s.moving and s.samples and s.view != "plane" and not s.data:
        return "Every frame is an exact draw. The samples vary most where the posterior variance is large."
    return general_hint(s)


SAMPLE_CONTROLS = ("samples", "moving", "seed")
MAIN_CONTROLS = ("beta", "length", "noise", "kernel")
KERNEL_CONTROLS = ("amplitude", "alpha", "period", "combine", "second", "second_length", "second_amplitude")
FOLDED = {
    "More kernel settings": KERNEL_CONTROLS,
    "Band and samples": ("width", *SAMPLE_CONTROLS, "wide"),
    "Points": ("points",),
}
FIT = Slow(
    compute.fitted_models,
    needs=("view", "kernel", "combine", "second", "standardize", "points", "plane", "data"),
    doing="Fitting the kernel",
    switch="fit",
)
SIX_POINTS = ((-3.5, -0.6), (-2.0, 0.9), (-0.6, 1.3), (0.4, -0.2), (3.0, -1.1), (4.2, 0.5))
PRESETS = {
    "five": Preset("Five points", general_hint, {}),
    "classic": Preset(
        "Classic plot",
        "With a narrow kernel each point acts only nearby. Elsewhere the band for y is the prior's ±3√(1 + R).",
        {"beta": 0.2, "band": "y", "width": 3, "samples": 0, "wide": True},
        despite=("noise", "points", "step", "wide", *SAMPLE_CONTROLS),
    ),
    "kernels": Preset(
        "K₁, K₂ and Kβ",
        "The same points under three kernels. The marginal likelihood says which explains them best.",
        {"kernel": "three", "beta": 0.2, "samples": 1},
        despite=("beta", "noise", "amplitude", "standardize", "points", "band", "width", "wide", *SAMPLE_CONTROLS),
    ),
    "prior": Preset(
        "Prior covariance",
        general_hint,
        {"view": "matrix", "points": SIX_POINTS, "step": 1, "samples": 5},
    ),
    "moving": Preset(
        "Moving samples",
        moving_hint,
        {"points": SIX_POINTS, "kernel": "matern52", "noise": 0.005, "moving": True},
    ),
    "fitted": Preset("Fitted", general_hint, {"fit": True, "standardize": True}),
    "plane": Preset("Two inputs", general_hint, {"view": "plane", "beta": 4.0}),
    "co2": Preset(
        "Mauna Loa CO₂",
        "The kernel adds a trend and a yearly cycle. With a short **length** scale, the forecast loses the trend.",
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
            compute.regression_table,
            controls=(*MAIN_CONTROLS, "band", "standardize", "fit"),
            folded=FOLDED,
            touch=touch,
            slow=FIT,
        ),
        "matrix": Study(
            compute.covariances,
            heatmaps.draw_matrix,
            equations,
            compute.covariances_table,
            controls=("probe2", "probe1", *MAIN_CONTROLS),
            folded={**FOLDED, "Points": ("standardize", "fit", "points")},
            touch=touch,
            slow=FIT,
        ),
        "plane": Study(
            compute.regression,
            heatmaps.draw_plane,
            equations,
            compute.regression_table,
            controls=(*MAIN_CONTROLS, "band", "fit"),
            folded={"More kernel settings": KERNEL_CONTROLS, "Points": ("plane",)},
            touch=touch,
            slow=FIT,
        ),
        "data": Study(
            own_data.data_regression,
            figure.draw_data,
            equations,
            own_data.data_table,
            controls=("beta", "length", "ahead", "kernel", "band", "fit"),
            folded={"More kernel settings": ("noise", *KERNEL_CONTROLS, "standardize", "width")},
            slow=FIT,
        ),
    },
    shared=("points", "data", "standardize"),
)
