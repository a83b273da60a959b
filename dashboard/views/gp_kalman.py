"""The gp-kalman page."""

from dashboard.figures import gp_kalman as figures
from dashboard.page import Gesture, Page, Preset, Slow, Study, edited
from dashboard.scenarios import gp_kalman as scenario
from dashboard.scenarios.gp_kalman import Settings
from dashboard.settings import changed


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Edit the points."""
    return changed(s, points=edited(s.points, gesture))


TIMING = Slow(scenario.timings, ("kernel",), "Timing both", "timed", "Measure the time", fresh=True)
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
            scenario.bridge,
            figures.draw,
            figures.equations,
            scenario.bridge_numbers,
            ("length", "noise", "kernel", "filter"),
            {"Points": ("points",)},
            touch,
            TIMING,
        )
    },
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
