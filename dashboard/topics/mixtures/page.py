"""The mixtures page."""

from dataclasses import replace

from dashboard.spec.page import Gesture, Page, Preset, Study, edited
from dashboard.spec.settings import changed
from dashboard.topics.mixtures import compute, figure
from dashboard.topics.mixtures.compute import Settings


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Move through time, or edit the prior's components."""
    if gesture.kind == "seek" or gesture.target == "time":
        return changed(s, step=gesture.index - 1 if gesture.kind == "seek" else gesture.x)
    which = replace(gesture, index=int(gesture.target.removeprefix("component ")))
    return changed(s, components=edited(s.components, which, 1.0))


def general_hint(s: Settings) -> str:
    """What can be done in the view that is shown."""
    if s.view == "switching":
        return "Greedy keeps one history of turns. IMM keeps a filter for each turn, and mixes them at every step."
    return "Play, and watch the measurements weigh the components. Drag a start, or click to add one."


SWITCHING = {"view": "switching", "turn": 0.4, "noise": 0.4, "seed": 3}
PAGE = Page(
    "mixtures",
    "Mixtures",
    Settings,
    presets={
        "three": Preset(
            "Three hypotheses",
            "Play, and watch the measurements rule out two of three starts. Drag a start, or click to add one.",
            {},
            ("step", "single"),
        ),
        "two": Preset(
            "Two modes",
            "Both modes predict the same x at first. The single Gaussian starts between them, where the point is not.",
            {"components": ((2.0, 3.0, 1.0), (2.0, -3.0, 1.0)), "step": 3},
            ("step",),
        ),
        "switching": Preset(
            "Switching",
            "Raise the **noise**: greedy cannot take back a wrong choice, while IMM stays near the exact filter.",
            SWITCHING,
            ("noise",),
        ),
        "slalom": Preset(
            "A long slalom",
            "Over 48 steps there are too many sequences to try. IMM still costs two filters.",
            {**SWITCHING, "steps": 48, "every": 8, "turn": 0.3, "noise": 0.6, "stay": 0.9},
            ("noise", "stay", "turn", "every", "seed"),
        ),
    },
    general_hint=general_hint,
    studies={
        "prior": Study(
            compute.resolving,
            figure.draw_prior,
            figure.prior_equations,
            compute.resolving_numbers,
            ("step", "noise", "turn", "spread", "single"),
            {"Components": ("components", "seed")},
            touch,
        ),
        "switching": Study(
            compute.switching,
            figure.draw_switching,
            figure.switching_equations,
            compute.switching_numbers,
            ("noise", "stay", "turn", "steps"),
            {"The truth": ("every", "seed")},
        ),
    },
)
