"""The beta page."""

from dashboard.spec.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.beta import compute, figure
from dashboard.topics.beta.compute import Settings
from dashboard.topics.gp.points import FIVE


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag R, or edit the points."""
    return changed(s, noise=gesture.x) if gesture.target == "noise" else changed(s, points=edited(s.points, gesture))


def general_hint(s: Settings) -> str:
    """What to try, whatever the points."""
    if not s.data and len({x for x, _ in s.points}) < 2:
        return "Click in the lower right panel to add points: a width needs two or more x."
    edit = "" if s.data else " Drag the points, or click to add one."
    return "Move **R** to see how the preferred width depends on the noise that you assume." + edit


SEARCH = Slow(compute.landscape, ("points", "data", "standardize"), "Searching over β")
CONTROLS = ("noise", "standardize", "losing")
PAGE = Page(
    "beta",
    "Best width β*(R)",
    Settings,
    presets={
        "jump": Preset(
            "The jump",
            "Move **R** from 0.21 to 0.22: two maxima trade places, and the best fit changes all at once.",
            {},
            despite=("noise", "losing"),
        ),
        "unrelated": Preset(
            "No optimum: β → 0",
            "With the last point at −5, two close points disagree so much that no smoothness helps. Drag it back up.",
            {"points": (*FIVE[:-1], (4.0, -5.0))},
            despite=CONTROLS,
        ),
        "constant": Preset(
            "No optimum: β → ∞",
            "With all y alike, no width beats the widest. Drag one point away.",
            {"points": tuple((x, 3.0) for x, _ in FIVE)},
            despite=CONTROLS,
        ),
    },
    own=Preset("Your data", general_hint, {"standardize": True}),
    general_hint=general_hint,
    studies={
        "points": Study(
            compute.at_noise,
            figure.draw,
            figure.equations,
            compute.beta_numbers,
            CONTROLS,
            {"Points": ("points",)},
            touch,
            SEARCH,
        ),
        "data": Study(
            compute.at_noise,
            figure.draw,
            figure.equations,
            compute.beta_numbers,
            CONTROLS,
            touch=touch,
            slow=SEARCH,
        ),
    },
    shared=("points", "data", "standardize"),
)
