"""The gp-kalman page."""

from dashboard.spec.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.gp_kalman import compute, figure
from dashboard.topics.gp_kalman.compute import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Edit the points."""
    return changed(s, points=edited(s.points, gesture))


TIMING = Slow(compute.timings, ("kernel",), "Timing both", "timed", "Measure the time", fresh=True)
GENERAL = "Change anything, or drag a point: the smoother never leaves the GP's curve, and its cost grows only as N."
PAGE = Page(
    "gp-kalman",
    "GP = Kalman smoother",
    Settings,
    presets={
        "matern": Preset("Matérn 3/2", GENERAL, {}),
        "laplacian": Preset(
            "K₂ is a random walk",
            "K₂ is a random walk that is pulled back to 0, so one number is all the state there is.",
            {"kernel": "laplacian", "length": 2.0},
            despite=("noise", "filter", "points", "timed"),
        ),
        "filter": Preset(
            "With the filter",
            "The filter knows only the points to its left. The backward pass turns it into the GP.",
            {"kernel": "matern52", "filter": True},
            despite=("length", "noise", "kernel", "points", "timed"),
        ),
    },
    general_hint=lambda s: GENERAL,
    studies={
        "bridge": Study(
            compute.bridge,
            figure.draw,
            figure.equations,
            compute.bridge_numbers,
            ("length", "noise", "kernel", "filter"),
            {"Points": ("points",)},
            touch,
            TIMING,
        )
    },
)
