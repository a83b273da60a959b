"""The messages page."""

from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.messages import compute, figure
from dashboard.topics.messages.compute import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Pick a time."""
    return changed(s, step=gesture.x)


def hint(s: Settings) -> str:
    """Each view's own, which holds at any settings."""
    return {
        "messages": "Pick a time: what the past says, times the measurement, times what the future says, "
        "is the smoothed marginal.",
        "precision": "Lower the **process noise**: the band keeps its width while correlations reach ever further.",
        "viterbi": "Raise **K**: the best path through the grid closes in on the smoother's.",
    }[s.view]


MODEL, DATA = ("process", "noise"), {"Data": ("steps", "seed")}
PAGE = Page(
    "messages",
    "Messages",
    Settings,
    presets={
        "messages": Preset("Sum-product", hint, {}),
        "precision": Preset("Joint precision", hint, {"view": "precision", "state": "velocity", "process": 0.02}),
        "viterbi": Preset("Viterbi on a grid", hint, {"view": "viterbi"}),
    },
    studies={
        "messages": Study(
            compute.solved,
            figure.draw_messages,
            figure.equations,
            compute.solved_numbers,
            ("step", *MODEL),
            DATA,
            touch,
        ),
        "precision": Study(
            compute.solved, figure.draw_precision, figure.equations, compute.solved_numbers, (*MODEL, "state"), DATA
        ),
        "viterbi": Study(
            compute.on_grid, figure.draw_viterbi, figure.equations, compute.grid_numbers, ("grid", *MODEL), DATA
        ),
    },
)
