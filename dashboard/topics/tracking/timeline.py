"""The tracking page's one current step, which two players count in frames of their own.

The run's frame is `step`: 0 for the whole run, 1 to T forwards, and then T more backwards if a smoother is shown.
The close-up's frame is `moment`, with three to a step.
"""

from dataclasses import replace
from enum import IntEnum

from dashboard.topics.tracking.estimators import ESTIMATORS
from dashboard.topics.tracking.settings import Settings

OPENING_STEP = 4  # at which the close-up stands until somebody moves it


class Phase(IntEnum):
    """The close-up's three frames of one step."""

    PREDICT = 0
    MEASURE = 1
    UPDATE = 2


def passes(settings: Settings) -> tuple[str, ...]:
    """The names of the run player's passes through the steps."""
    if any(ESTIMATORS[key].runs_backwards for key in settings.methods):
        return ("Forwards", "Backwards")
    return ("Forwards",)


def run_frame(settings: Settings) -> int:
    """The frame that the run shows."""
    return min(settings.step, len(passes(settings)) * settings.steps)


def run_step(settings: Settings) -> int:
    """The step that the run shows, from 1, or 0 for the whole run."""
    frame = run_frame(settings)
    return frame if frame <= settings.steps else 2 * settings.steps + 1 - frame


def close_up_frame(settings: Settings) -> int:
    """The frame that the close-up shows."""
    return min(settings.moment, len(Phase) * settings.steps)


def close_up_step(settings: Settings) -> tuple[int, Phase]:
    """The step that the close-up shows, from 1, and its phase."""
    finished_steps, phase = divmod(close_up_frame(settings) - 1, len(Phase))
    return finished_steps + 1, Phase(phase)


def _at_step(settings: Settings, step: int, backwards: bool) -> Settings:
    """Both players at one step. The close-up keeps its phase if it is there already."""
    step = min(step, settings.steps)
    frame = 2 * settings.steps + 1 - step if backwards and len(passes(settings)) == 2 else step
    moment = close_up_frame(settings) if close_up_step(settings)[0] == step else len(Phase) * (step - 1) + 1
    return replace(settings, step=frame, moment=moment)


def with_players_together(before: Settings, after: Settings) -> Settings:
    """`after`, with both players at the step that the viewer last saw or chose."""
    backwards = run_frame(before) > before.steps
    if after.step != before.step:  # the run's player was moved
        step, backwards = run_step(after), run_frame(after) > after.steps
    elif after.moment != before.moment:  # the close-up's player was moved
        step = close_up_step(after)[0]
    elif (after.view, after.steps, passes(after)) == (before.view, before.steps, passes(before)):
        return after
    elif before.view == "step" and (before.step or close_up_step(before)[0] != OPENING_STEP):
        step = close_up_step(before)[0]
    else:
        step = run_step(before)
    if step == 0:  # the whole run has no step of its own
        return after
    return _at_step(after, step, backwards)
