"""The mixtures page, put together: its gestures, its hints, its presets, and a study for each view."""

from dataclasses import replace

from dashboard.spec.page import Gesture, Page, Preset, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.mixtures import compute, equations, figure
from dashboard.topics.mixtures.settings import Settings

NEW_WEIGHT = 1.0  # of a component that a click adds
VIEW_HINTS = {
    "prior": "Play, and watch the measurements reweight the components. Drag a start, or click to add one.",
    "switching": "Greedy keeps one history of turns. The interacting multiple model (IMM) filter keeps a Kalman filter "
    "for each turn, and mixes them at every step.",
}


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a move through time, or after a component of the prior is dragged, added or removed."""
    if gesture.kind == "seek":
        return changed(settings, step=gesture.index - 1)  # the player's frames count from 1
    if gesture.target == "time":
        return changed(settings, step=gesture.x)
    row = int(gesture.target.removeprefix("component "))
    return changed(settings, components=edited(settings.components, replace(gesture, index=row), NEW_WEIGHT))


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, which is true at any `settings`."""
    return VIEW_HINTS[settings.view]


PRESETS = {
    "three": Preset(
        "Three hypotheses",
        "Play, and watch the measurements rule out two of three starts. Drag a start, or click to add one.",
        changes={},
        despite=("step", "show_single"),
    ),
    "two": Preset(
        "Two modes",
        "Both modes predict the same x at first. The single Gaussian starts between them, where the point is not.",
        changes={"components": ((2.0, 3.0, 1.0), (2.0, -3.0, 1.0)), "step": 3},
        despite=("step",),
    ),
    "switching": Preset(
        "Switching",
        "Raise the **noise**: greedy cannot take back a wrong choice, while the interacting multiple model (IMM) "
        "filter stays near the exact one.",
        changes={"view": "switching", "turn": 0.4, "noise": 0.4, "seed": 3},
        despite=("noise",),
    ),
    "slalom": Preset(
        "A long slalom",
        "Over 48 steps there are too many sequences to try. IMM still costs two filters.",
        changes={
            "view": "switching",
            "turn": 0.3,
            "noise": 0.6,
            "seed": 3,
            "steps": 48,
            "switch_every": 8,
            "stay_probability": 0.9,
        },
        despite=("noise", "stay_probability", "turn", "switch_every", "seed"),
    ),
}

STUDIES = {
    "prior": Study(
        compute=compute.compute_mixture_prior,
        draw=figure.draw_mixture_prior,
        equations=equations.mixture_prior_equations,
        numbers=compute.mixture_prior_columns,
        controls=("step", "noise", "turn", "component_sd", "show_single"),
        folded={"Components": ("components", "seed")},
        touch=on_gesture,
    ),
    "switching": Study(
        compute=compute.compute_switching,
        draw=figure.draw_switching,
        equations=equations.switching_equations,
        numbers=compute.switching_columns,
        controls=("noise", "stay_probability", "turn", "steps"),
        folded={"Simulation": ("switch_every", "seed")},
    ),
}

PAGE = Page(
    path="mixtures",
    title="Mixtures",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    general_hint=general_hint,
)
