"""The messages page."""

from dashboard.figures import messages as figures
from dashboard.page import Gesture, Page, Preset, Study
from dashboard.scenarios import messages as scenario
from dashboard.scenarios.messages import Settings
from dashboard.settings import changed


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
            scenario.solved,
            figures.draw_messages,
            figures.equations,
            scenario.solved_numbers,
            ("step", *MODEL),
            DATA,
            touch,
        ),
        "precision": Study(
            scenario.solved, figures.draw_precision, figures.equations, scenario.solved_numbers, (*MODEL, "state"), DATA
        ),
        "viterbi": Study(
            scenario.on_grid, figures.draw_viterbi, figures.equations, scenario.grid_numbers, ("grid", *MODEL), DATA
        ),
    },
)

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
