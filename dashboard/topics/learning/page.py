"""The learning page."""

from dataclasses import replace
from math import inf
from typing import Any

from core.tracking.learning import PARAMETERS
from dashboard.data.dataset import bundled
from dashboard.spec.page import Gesture, Handoff, Page, Preset, Slow, Study
from dashboard.topics.learning import compute, figure
from dashboard.topics.learning.compute import Learned, Settings
from dashboard.topics.tracking.parameters import flattened


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Move through the iterations."""
    iteration = gesture.index - 1 if gesture.kind == "seek" else round(10 ** min(gesture.x, 4) - 1)
    return replace(s, iteration=float(min(max(iteration, 0), 2000)))


def follow(before: Settings, after: Settings) -> Settings:
    """When EM starts or goes on, the figure follows its latest iteration."""
    if after.fit and (not before.fit or after.stopped < before.stopped):
        return replace(after, iteration=inf)
    return after


def general_hint(s: Settings) -> str:
    """What can be done in the view that is shown."""
    if s.data:
        return "EM starts from a random walk in noise. Choose what it may learn; the rest stays as guessed."
    if s.view == "supervised":
        return "With the states in hand, learning is one regression. Choose what to learn; the rest is held."
    return "No iteration of EM lowers the likelihood. Choose what it may learn; the rest is held at the truth."


def to_tracking(s: Settings, result: Learned) -> tuple[str, dict[str, Any]]:
    """Track the same data with the model, or else a new run drawn from it."""
    model = {"learned": flattened(result.model)}
    if s.data:
        return "nile" if s.data.bundled == "nile" else "own", {**model, "data": s.data, "data_motion": "learned"}
    return "linear", {**model, "motion": "learned", "sensor": "position"}


EM = Slow(
    compute.em_steps,
    ("guess", "learn", "system", "sequences", "length", "missing", "seed", "iterations", "data"),
    "Running EM",
    "fit",
    "Run EM",
    stopped="stopped",
    shown="iteration",
)
DATA = ("system", "sequences", "length", "missing", "seed")
NOISES = {"learn": ("transition.cov", "measurement.cov"), "iterations": 2000}
PAGE = Page(
    "learning",
    "Learning",
    Settings,
    presets={
        "guess": Preset(
            "EM from a bad guess",
            "Go back to **iteration** 0 and play: the likelihood only climbs, "
            "and the parameters close in on the truth.",
            {},
            ("iteration",),
        ),
        "eight": Preset(
            "All eight",
            "With everything free, EM reaches the true model's likelihood with different matrices.",
            {"learn": PARAMETERS, "sequences": 8, "system": "level"},
            ("iteration",),
        ),
        "supervised": Preset(
            "States given",
            "With the states in hand, learning is one regression. Add **sequences** and the estimates settle.",
            {"view": "supervised", "learn": PARAMETERS[2:]},
            DATA,
        ),
        "nile": Preset(
            "The Nile",
            "EM crawls to Σₘ = 15101 and Σₚ = 1467.4, close to the 15099 and 1469.1 that Durbin and Koopman published.",
            {**NOISES, "data": bundled("nile")},
            ("iteration",),
        ),
    },
    own=Preset(
        "Your data",
        general_hint,
        {**NOISES, "guess": 1.0, "iterations": 500},
    ),
    studies={
        "em": Study(
            compute.learned,
            figure.draw_em,
            figure.equations,
            compute.learned_numbers,
            ("iteration", "guess", "learn"),
            {"Data and limit": (*DATA, "iterations")},
            touch,
            EM,
        ),
        "supervised": Study(
            compute.supervised,
            figure.draw_supervised,
            figure.equations,
            compute.learned_numbers,
            ("sequences", "length", "learn"),
            {"Data": ("system", "missing", "seed")},
        ),
        "data": Study(
            compute.learned,
            figure.draw_em,
            figure.equations,
            compute.learned_numbers,
            ("iteration", "guess", "learn"),
            {"Limit": ("iterations",)},
            touch,
            EM,
        ),
    },
    handoff=Handoff("Track with this model", "tracking", to_tracking),
    general_hint=general_hint,
    follow=follow,
)
