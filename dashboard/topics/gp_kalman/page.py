"""The gp-kalman page: its gesture, presets and controls."""

from dashboard.spec.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.gp_kalman import compute, figure
from dashboard.topics.gp_kalman.equations import equations
from dashboard.topics.gp_kalman.settings import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Return the settings after an edit of the points."""
    return changed(s, points=edited(s.points, gesture))


TIMING = Slow(
    compute.measure_times, needs=("kernel",), doing="Timing both", switch="timed", button="Measure the time", fresh=True
)
GENERAL_HINT = (
    "Change anything, or drag a point: the smoother always equals the GP posterior, and its cost grows only as N."
)
PAGE = Page(
    "gp-kalman",
    "GP = Kalman smoother",
    Settings,
    presets={
        "matern": Preset("Matérn 3/2", GENERAL_HINT, {}),
        "laplacian": Preset(
            "K₂ is a random walk",
            "K₂ is an Ornstein-Uhlenbeck process, a random walk that is pulled back to 0. Its state is f alone.",
            {"kernel": "laplacian", "length": 2.0},
            despite=("noise", "filter", "points", "timed"),
        ),
        "filter": Preset(
            "With the filter",
            "The filter uses only the points to its left. The smoother's backward pass gives the GP posterior.",
            {"kernel": "matern52", "filter": True},
            despite=("length", "noise", "kernel", "points", "timed"),
        ),
    },
    general_hint=lambda s: GENERAL_HINT,
    studies={
        "comparison": Study(
            compute.compare,
            figure.draw,
            equations,
            compute.comparison_table,
            controls=("length", "noise", "kernel", "filter"),
            folded={"Points": ("points",)},
            touch=touch,
            slow=TIMING,
        )
    },
)
