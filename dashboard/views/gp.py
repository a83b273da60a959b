"""The gp page."""

from dashboard.data.dataset import bundled
from dashboard.figures import gp as figures
from dashboard.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.scenarios import gp as scenario
from dashboard.scenarios import own_curve
from dashboard.scenarios.gp import Settings
from dashboard.settings import changed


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


SHAPE = ("beta", "length", "noise", "kernel")
KERNEL = ("amplitude", "alpha", "period", "combine", "second", "second_length", "second_amplitude")
FOLDED = {
    "More of the kernel": KERNEL,
    "Band and samples": ("width", "samples", "moving", "seed", "wide"),
    "Points": ("points",),
}
FIT = Slow(
    scenario.best_fits,
    ("view", "kernel", "combine", "second", "standardize", "points", "plane", "data"),
    "Fitting the kernel",
    "fit",
)
GENTLE = ((-3.5, -0.6), (-2.0, 0.9), (-0.6, 1.3), (0.4, -0.2), (3.0, -1.1), (4.2, 0.5))
PRESETS = {
    "five": Preset(
        "Five points", "Move **β** and **R**. Drag a point, click to add one, click it twice to remove it.", {}
    ),
    "classic": Preset(
        "Classic plot",
        "A narrow kernel forgets each point within a step, and the band for y returns to the prior's ±3√(1 + R).",
        {"beta": 0.2, "band": "y", "width": 3, "samples": 0, "wide": True},
    ),
    "kernels": Preset(
        "K₁, K₂ and Kβ",
        "The same points under three kernels. The marginal likelihood says which explains them best.",
        {"kernel": "three", "beta": 0.2, "samples": 1},
    ),
    "prior": Preset(
        "Prior and probes",
        "Drag the probes together and their values agree. Press play to meet the points one at a time.",
        {"view": "matrix", "points": GENTLE, "step": 1, "samples": 5},
    ),
    "moving": Preset(
        "Moving samples",
        "Every frame is an exact draw. The samples roam where the points leave them free.",
        {"points": GENTLE, "kernel": "matern52", "noise": 0.005, "moving": True},
    ),
    "fitted": Preset(
        "Fitted",
        "Drag a point: the kernel and R are fitted anew, each time to their global optimum.",
        {"fit": True, "standardize": True},
    ),
    "plane": Preset(
        "Two inputs",
        "Drag the points, or click to add one at y = 1. The uncertainty depends on where they are, never on their y.",
        {"view": "plane", "beta": 4.0},
    ),
    "co2": Preset(
        "Mauna Loa CO₂",
        "A slow trend plus a yearly cycle forecasts both. Shorten the **length** and the forecast loses its nerve.",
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
    ),
}
PAGE = Page(
    "gp",
    "GP regression",
    Settings,
    PRESETS,
    own=Preset(
        "Your data",
        "Centred, scaled and fitted, and shown in your units. Try another **kernel**, "
        "and compare the leave-one-out scores.",
        {"kernel": "matern52", "fit": True, "standardize": True, "band": "y"},
    ),
    studies={
        "fit": Study(
            scenario.regression,
            figures.draw_curves,
            figures.equations,
            scenario.regression_numbers,
            (*SHAPE, "band", "standardize", "fit"),
            FOLDED,
            touch,
            FIT,
        ),
        "matrix": Study(
            scenario.probed,
            figures.draw_probes,
            figures.equations,
            scenario.probe_numbers,
            ("probe2", "probe1", *SHAPE),
            {**FOLDED, "Points": ("standardize", "fit", "points")},
            touch,
            FIT,
        ),
        "plane": Study(
            scenario.regression,
            figures.draw_plane,
            figures.equations,
            scenario.regression_numbers,
            (*SHAPE, "band", "fit"),
            {"More of the kernel": KERNEL, "Points": ("plane",)},
            touch,
            FIT,
        ),
        "data": Study(
            own_curve.own_curve,
            figures.draw_own,
            figures.equations,
            own_curve.own_numbers,
            ("beta", "length", "ahead", "kernel", "band", "fit"),
            {"More of the kernel": ("noise", *KERNEL, "standardize", "width")},
            slow=FIT,
        ),
    },
    shared=("points", "data", "standardize"),
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
