"""The beta page."""

from dashboard.figures import beta as figures
from dashboard.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.scenarios import beta as scenario
from dashboard.scenarios.beta import Settings
from dashboard.scenarios.points import FIVE
from dashboard.settings import changed


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Drag R, or edit the points."""
    return changed(s, noise=gesture.x) if gesture.target == "noise" else changed(s, points=edited(s.points, gesture))


def general_hint(s: Settings) -> str:
    """What to try, whatever the points."""
    if not s.data and len({x for x, _ in s.points}) < 2:
        return "Click in the lower right panel to add points: a width needs two or more x."
    edit = "" if s.data else " Drag the points, or click to add one."
    return "Move **R** to see how the preferred width depends on the noise that you assume." + edit


SEARCH = Slow(scenario.landscape, ("points", "data", "standardize"), "Searching over β")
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
            scenario.at_noise,
            figures.draw,
            figures.equations,
            scenario.beta_numbers,
            CONTROLS,
            {"Points": ("points",)},
            touch,
            SEARCH,
        ),
        "data": Study(
            scenario.at_noise,
            figures.draw,
            figures.equations,
            scenario.beta_numbers,
            CONTROLS,
            touch=touch,
            slow=SEARCH,
        ),
    },
    shared=("points", "data", "standardize"),
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
