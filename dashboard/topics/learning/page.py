"""The learning page, put together: its gestures, its hints, its presets, its slow job, and a study for each view."""

from dataclasses import replace
from typing import Any

from core.tracking.learning import PARAMETERS
from dashboard.data.dataset import bundled
from dashboard.spec.page import Gesture, Handoff, Page, Preset, Slow, Study
from dashboard.topics.learning import compute, equations, figure
from dashboard.topics.learning.compute import Learned
from dashboard.topics.learning.settings import LATEST, MOST_ITERATIONS, Settings
from dashboard.topics.tracking.parameters import flattened

SIMULATION = ("system", "sequences", "length", "missing", "seed")
NOISE_COVARIANCES = ("transition.cov", "measurement.cov")
ALL_BUT_THE_PRIOR = tuple(name for name in PARAMETERS if not name.startswith("initial."))


def on_gesture(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after the player, or a drag along the log-likelihood, picks an iteration."""
    if gesture.kind == "seek":
        iteration = gesture.index - 1  # the player's frames count from 1
    else:
        place = min(gesture.x, 4)  # log₁₀(1 + iteration); the limit keeps its power from overflowing
        iteration = round(10**place - 1)
    return replace(settings, iteration=float(min(max(iteration, 0), MOST_ITERATIONS)))


def follow_latest(before: Settings, after: Settings) -> Settings:
    """The settings `after` a change. If it starts EM or lets it go on, they show the latest iteration."""
    starts = not before.fit
    goes_on = after.stopped < before.stopped
    if after.fit and (starts or goes_on):
        return replace(after, iteration=LATEST)
    return after


def general_hint(settings: Settings) -> str:
    """The sentence over the figure, which is true at any `settings`."""
    if settings.data:
        return "EM starts from a random walk in noise. Choose what it may learn; the rest stays as guessed."
    if settings.view == "supervised":
        return "With the states given, learning is one regression. Choose what to learn; the rest is held."
    return "No iteration of EM lowers the likelihood. Choose what it may learn; the rest is held at the truth."


def to_tracking(settings: Settings, result: Learned) -> tuple[str, dict[str, Any]]:
    """A preset of the tracking page and changes to it, which track with the learned model.

    They track the same data, if these are not simulated, and else a new run drawn from the model.
    """
    learned = flattened(result.model)
    if not settings.data:
        return "linear", {"learned": learned, "motion": "learned", "sensor": "position"}
    preset = "nile" if settings.data.bundled == "nile" else "own"
    return preset, {"learned": learned, "data": settings.data, "data_motion": "learned"}


PRESETS = {
    "guess": Preset(
        "EM from a bad guess",
        "Go back to **iteration** 0 and play: expectation-maximisation (EM) only raises the likelihood, "
        "and the parameters close in on the truth.",
        changes={},
        despite=("iteration",),
    ),
    "eight": Preset(
        "All eight",
        "With everything free, EM reaches the true model's likelihood with different matrices.",
        changes={"learn": PARAMETERS, "sequences": 8, "system": "level"},
        despite=("iteration",),
    ),
    "supervised": Preset(
        "States given",
        "With the states given, learning is one regression. Add **sequences** and the estimates settle.",
        changes={"view": "supervised", "learn": ALL_BUT_THE_PRIOR},
        despite=SIMULATION,
    ),
    "nile": Preset(
        "The Nile",
        "EM crawls to Σₘ = 15101 and Σₚ = 1467.4, close to the 15099 and 1469.1 that Durbin and Koopman published.",
        changes={"learn": NOISE_COVARIANCES, "iterations": MOST_ITERATIONS, "data": bundled("nile")},
        despite=("iteration",),
    ),
}

EM_JOB = Slow(
    prepare=compute.em_steps,
    needs=("guess", "learn", *SIMULATION, "iterations", "data"),
    doing="Running EM",
    switch="fit",
    button="Run EM",
    stopped="stopped",
    shown="iteration",
)
EM_STUDY = Study(
    compute=compute.compute_em,
    draw=figure.draw_em,
    equations=equations.em_equations,
    numbers=compute.learned_columns,
    controls=("iteration", "guess", "learn"),
    folded={"Data and limit": (*SIMULATION, "iterations")},
    touch=on_gesture,
    slow=EM_JOB,
)
STUDIES = {
    "em": EM_STUDY,
    "supervised": Study(
        compute=compute.compute_supervised,
        draw=figure.draw_supervised,
        equations=equations.supervised_equations,
        numbers=compute.learned_columns,
        controls=("sequences", "length", "learn"),
        folded={"Data": ("system", "missing", "seed")},
    ),
    "data": replace(EM_STUDY, folded={"Limit": ("iterations",)}),  # a user's data need no controls for simulating
}

PAGE = Page(
    path="learning",
    title="Learning",
    settings=Settings,
    presets=PRESETS,
    studies=STUDIES,
    own=Preset("Your data", general_hint, changes={"learn": NOISE_COVARIANCES, "guess": 1.0, "iterations": 500}),
    handoff=Handoff("Track with this model", "tracking", to_tracking),
    general_hint=general_hint,
    follow=follow_latest,
)
