"""The tracking page: its gestures, its controls, and its four views."""

from typing import Any

import numpy as np

from dashboard.spec.page import Gesture, Page, Preset, Slow, Study
from dashboard.spec.settings import changed, kinds
from dashboard.topics.tracking import equations
from dashboard.topics.tracking.close_up import close_up, close_up_numbers
from dashboard.topics.tracking.close_up_figure import draw_close_up
from dashboard.topics.tracking.comparison import compare, comparison_numbers, many_runs
from dashboard.topics.tracking.comparison_figure import draw_comparison
from dashboard.topics.tracking.compute import one_run, run_numbers
from dashboard.topics.tracking.data_motions import DATA_MOTIONS
from dashboard.topics.tracking.figure import draw_run
from dashboard.topics.tracking.motions import MOTIONS
from dashboard.topics.tracking.own_data import fit_data, track_data, tracked_numbers
from dashboard.topics.tracking.own_data_figure import draw_own_data
from dashboard.topics.tracking.presets import PRESETS, general_hint
from dashboard.topics.tracking.settings import LONGEST_OCCLUSION, Settings, has_learned_model
from dashboard.topics.tracking.simulation import occluded_steps, outlier_shifts, simulated_run
from dashboard.topics.tracking.timeline import with_players_together
from dashboard.topics.tracking.units import in_new_units


def touch(settings: Settings, gesture: Gesture) -> Settings:
    """The settings after a gesture on a player, the sensor, an end of the occlusion, or a measurement."""
    if gesture.kind == "seek" and settings.view == "step":
        return changed(settings, moment=gesture.index)
    if gesture.kind == "seek":
        return changed(settings, step=gesture.index)
    if gesture.target == "sensor":
        return changed(settings, sensor_x=gesture.x, sensor_y=gesture.y)
    if gesture.target == "gap":
        return _with_occlusion_end_moved(settings, gesture)
    return _with_measurement_moved(settings, gesture)


def _with_occlusion_end_moved(settings: Settings, gesture: Gesture) -> Settings:
    """Handle 0 stands half a step before the first occluded step, and handle 1 half a step after the last."""
    steps, dragged_to = occluded_steps(settings), round(gesture.x + 0.5)
    start, stop = steps.start, steps.stop
    if gesture.index == 0:
        earliest = max(1, stop - LONGEST_OCCLUSION)
        start = min(max(dragged_to, earliest), stop - 1)
    else:
        stop = max(dragged_to, start + 1)
    return changed(settings, gap_start=start, gap_length=stop - start)


def _with_measurement_moved(settings: Settings, gesture: Gesture) -> Settings:
    """The dragged measurement becomes an outlier, in place of any that its step had."""
    step = gesture.index + 1
    (shift,) = outlier_shifts(settings, simulated_run(settings).xs[[gesture.index]], np.array([[gesture.x, gesture.y]]))
    others = [row for row in settings.outliers if row[0] != step]
    return changed(settings, outliers=[*others, (step, *shift)])


def follow(before: Settings, after: Settings) -> Settings:
    """`after`, with the two players at one step, and each number in its unit."""
    return in_new_units(before, with_players_together(before, after))


def kept_at_reset(settings: Settings) -> dict[str, Any]:
    """The settings that hold a model from the learning page, and that put it to use if it is in use."""
    if not has_learned_model(settings):
        return {}
    kept: dict[str, Any] = {"learned": settings.learned}
    if MOTIONS[settings.motion].is_learned:
        kept |= {"motion": settings.motion, "sensor": settings.sensor}
    if DATA_MOTIONS[settings.data_motion].is_learned:
        kept["data_motion"] = settings.data_motion
    return kept


FACTORS = ("noise_factor", "process_factor")
FOLDED = {
    "World": ("motion", "axes", "sensor", "process", "steps", "seed", "sensor_x", "sensor_y"),
    "Filter": ("process_factor", "initial_sd", "a0", "particles"),
    "Occlusion and outliers": ("gap_start", "gap_length", "outliers"),
}
NOT_READ_BY_RUNS = {"view", "truth", "step", "moment", "compare", "run", "data", "data_motion", "ahead", "robust"}
MANY_RUNS = Slow(
    many_runs,
    needs=tuple(key for key in kinds(Settings) if key not in NOT_READ_BY_RUNS),
    doing="Running 200 times",
    switch="compare",
    button="Run 200 times",
)

PAGE = Page(
    "tracking",
    "Tracking",
    Settings,
    PRESETS,
    own=Preset("Your data", general_hint, {}),
    general_hint=general_hint,
    follow=follow,
    kept=kept_at_reset,
    studies={
        "run": Study(
            one_run,
            draw_run,
            equations.run_equations,
            run_numbers,
            controls=("lag", "bearing_noise", "noise", "noise_factor", "methods", "truth", "view"),
            folded=FOLDED,
            touch=touch,
        ),
        "step": Study(
            close_up,
            draw_close_up,
            equations.close_up_equations,
            close_up_numbers,
            controls=("bearing_noise", "noise", *FACTORS, "truth", "view"),
            folded={**FOLDED, "Filter": ("initial_sd",)},
            touch=touch,
        ),
        "compare": Study(
            compare,
            draw_comparison,
            equations.comparison_equations,
            comparison_numbers,
            controls=("run", "bearing_noise", "noise", "methods", "view"),
            folded={**FOLDED, "Filter": (*FACTORS, "initial_sd", "a0", "particles", "lag")},
            slow=MANY_RUNS,
        ),
        "data": Study(
            track_data,
            draw_own_data,
            equations.own_data_equations,
            tracked_numbers,
            controls=("process_factor", "noise_factor", "ahead", "data_motion", "robust"),
            slow=Slow(fit_data, needs=("data", "data_motion", "robust"), doing="Fitting the noise levels"),
        ),
    },
)
