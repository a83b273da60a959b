"""The messages page, put together: its gesture, its hints, its presets, and a study for each view."""

from dashboard.spec.page import Gesture, Page, Preset, Study
from dashboard.spec.settings import changed
from dashboard.topics.messages import compute, equations, figure
from dashboard.topics.messages.settings import Settings

NOISE_LEVELS = ("process", "noise")
DATA = ("steps", "seed")
VIEW_HINTS = {
    "messages": "Pick a time: the forward message from the past, times the measurement, times the backward message "
    "from the future, is the smoothed marginal.",
    "precision": "Lower the **process noise**: the band keeps its width while correlations reach ever further.",
    "viterbi": "Raise **K**: the best path through the grid closes in on the smoother's.",
}


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a drag that picks a time."""
    return changed(settings, step=gesture.x)


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, which is true at any `settings`."""
    return VIEW_HINTS[settings.view]


PRESETS = {
    "messages": Preset("Sum-product", general_hint, changes={}),
    "precision": Preset(
        "Joint precision", general_hint, changes={"view": "precision", "state": "velocity", "process": 0.02}
    ),
    "viterbi": Preset("Viterbi on a grid", general_hint, changes={"view": "viterbi"}),
}

STUDIES = {
    "messages": Study(
        compute=compute.solve_chain,
        draw=figure.draw_messages,
        equations=equations.chain_equations,
        numbers=compute.chain_columns,
        controls=("step", *NOISE_LEVELS),
        folded={"Data": DATA},
        touch=on_gesture,
    ),
    "precision": Study(
        compute=compute.solve_chain,
        draw=figure.draw_precision,
        equations=equations.chain_equations,
        numbers=compute.chain_columns,
        controls=(*NOISE_LEVELS, "state"),
        folded={"Data": DATA},
    ),
    "viterbi": Study(
        compute=compute.compute_viterbi,
        draw=figure.draw_viterbi,
        equations=equations.viterbi_equations,
        numbers=compute.viterbi_columns,
        controls=("grid", *NOISE_LEVELS),
        folded={"Data": DATA},
    ),
}

PAGE = Page(
    path="messages",
    title="Messages",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    general_hint=general_hint,
)
