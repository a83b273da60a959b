"""The beta page: its gestures, hints, presets and controls."""

from dataclasses import replace

from dashboard.spec.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.beta import compute, figure
from dashboard.topics.beta.equations import equations
from dashboard.topics.beta.settings import Settings
from dashboard.topics.gp.points import FIVE


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Return the settings after a gesture: a drag of R, or an edit of the points."""
    if gesture.target == "noise":
        return changed(s, noise=gesture.x)
    return changed(s, points=edited(s.points, gesture))


def general_hint(s: Settings) -> str:
    """Return what to try, whatever the points."""
    hint = "Move **R** to see how the best width depends on the noise that you assume."
    if s.data:
        return hint
    if len({x for x, _ in s.points}) < 2:
        return "Click in the lower right panel to add points: a width needs two or more x."
    return f"{hint} Drag the points, or click to add one."


CONTROLS = ("noise", "standardize", "local_maxima")
ON_DATA = Study(
    compute.profile,
    figure.draw,
    equations,
    compute.beta_table,
    controls=CONTROLS,
    touch=touch,
    slow=Slow(compute.search_beta, needs=("points", "data", "standardize"), doing="Searching over β"),
)
PRESETS = {
    "jump": Preset(
        "The jump",
        "Move **R** from 0.21 to 0.22: the other local maximum becomes the global one, and β* jumps.",
        {},
        despite=("noise", "local_maxima"),
    ),
    "unrelated": Preset(
        "No optimum: β → 0",
        "With the last point at −5, two close points disagree so much that no smoothness helps. Drag it back up.",
        {"points": (*FIVE[:-1], (4.0, -5.0))},
        despite=CONTROLS,
    ),
    "constant": Preset(
        "No optimum: β → ∞",
        "With all y alike, a wider kernel is always more likely. Drag one point away.",
        {"points": tuple((x, 3.0) for x, _ in FIVE)},
        despite=CONTROLS,
    ),
}
PAGE = Page(
    "beta",
    "Best width β*(R)",
    Settings,
    PRESETS,
    own=Preset("Your data", general_hint, {"standardize": True}),
    general_hint=general_hint,
    studies={"points": replace(ON_DATA, folded={"Points": ("points",)}), "data": ON_DATA},
    shared=("points", "data", "standardize"),
)
