"""What the panels of a simulated run have in common: the step axis, the occlusion, and the player's passes."""

from typing import Any

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis
from dashboard.plot.theme import VIOLET
from dashboard.spec.scene import Handles, Trace
from dashboard.topics.tracking.estimators import Estimator
from dashboard.topics.tracking.settings import Settings
from dashboard.topics.tracking.simulation import occluded_steps

OCCLUSION_COLOR = VIOLET


def step_axis(settings: Settings) -> dict[str, Any]:
    """The horizontal axis of a panel that shows each step."""
    return axis("step", (0, settings.steps + 1))


def occlusion_marks(settings: Settings, low: float, high: float) -> tuple[list[Trace], list[Handles]]:
    """The occlusion on a step axis, as a band from `low` to `high`, and the handles at its ends. Both may be empty."""
    steps = occluded_steps(settings)
    if not steps:
        return [], []
    ends = np.array([steps.start, steps.stop]) - 0.5
    height = 0.93 * high + 0.07 * low
    handles = Handles("gap", (ends, [height, height]), "Drag the occlusion's end", OCCLUSION_COLOR, "x", rule=True)
    return [marks.band(ends, low, high, OCCLUSION_COLOR, "Occlusion", 0.13)], [handles]


def growing(trace: Trace, estimator: Estimator) -> Trace:
    """A trace with a point for each step, which the player draws as far as this estimator's pass has come."""
    return marks.revealed(trace, "backwards" if estimator.runs_backwards else "forwards")


def at_current_step(trace: Trace, estimator: Estimator, points: int) -> Trace:
    """A trace with so many `points` for each step, of which the player shows the step that this estimator is at."""
    return marks.revealed(trace, "smoother" if estimator.runs_backwards else "filter", points)
