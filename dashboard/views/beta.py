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


SEARCH = Slow(scenario.landscape, ("points", "data", "standardize"), "Searching over β")
CONTROLS = ("noise", "standardize", "losing")
PAGE = Page(
    "beta",
    "Best width β*(R)",
    Settings,
    presets={
        "jump": Preset(
            "The jump",
            "Move **R** from 0.21 to 0.22: two maxima trade places, and the best fit changes all at once. "
            "These are the points of GP regression.",
            {},
        ),
        "unrelated": Preset(
            "No optimum: β → 0",
            "With the last point at −5, two close points disagree so much that no smoothness helps. Drag it back up.",
            {"points": (*FIVE[:-1], (4.0, -5.0))},
        ),
        "constant": Preset(
            "No optimum: β → ∞",
            "With all y alike, a wider kernel is always better. Drag one point away.",
            {"points": tuple((x, 3.0) for x, _ in FIVE)},
        ),
    },
    own=Preset(
        "Your data",
        "Move **R** to see how the preferred width depends on the noise that you assume.",
        {"standardize": True},
    ),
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
