"""The tracking page."""

from typing import Any

import numpy as np

from dashboard.data.dataset import bundled
from dashboard.spec.page import Gesture, Page, Preset, Slow, Study
from dashboard.spec.settings import changed, kinds
from dashboard.topics.tracking import close_up_figure as close_up
from dashboard.topics.tracking import comparison_figure as comparison
from dashboard.topics.tracking import compute, figure
from dashboard.topics.tracking import own_data as own
from dashboard.topics.tracking import own_data_figure as own_track
from dashboard.topics.tracking.timeline import in_step
from dashboard.topics.tracking.units import in_new_units, shifts_to
from dashboard.topics.tracking.worlds import Settings, has_learned


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Move the player, the sensor, an end of the occlusion, or a measurement."""
    if gesture.kind == "seek":
        return changed(s, **{"moment" if s.view == "step" else "step": gesture.index})
    if gesture.target == "sensor":
        return changed(s, sensor_x=gesture.x, sensor_y=gesture.y)
    if gesture.target == "gap":
        start, end, to = s.gap_start, min(s.gap_start + s.gap_length, s.steps + 1), round(gesture.x + 0.5)
        start, end = (start, max(to, start + 1)) if gesture.index else (min(max(to, 1, end - 100), end - 1), end)
        return changed(s, gap_start=start, gap_length=end - start)

    measured = compute.happened(s)[2][[gesture.index]]
    (shift,) = shifts_to(s, np.array([[gesture.x, gesture.y]]), measured)
    others = [row for row in s.outliers if row[0] != gesture.index + 1]
    return changed(s, outliers=[*others, (gesture.index + 1, *shift)])


def follow(before: Settings, after: Settings) -> Settings:
    """Keep the players at one step, and each number in its unit."""
    return in_new_units(before, in_step(before, after))


def learned_model(s: Settings) -> dict[str, Any]:
    """The settings that hold a model from the learning page, and that put it to use if it is in use."""
    if not has_learned(s):
        return {}
    in_use = {"motion": s.motion, "sensor": s.sensor} if s.motion == "learned" else {}
    if s.data_motion == "learned":
        in_use["data_motion"] = "learned"
    return {"learned": s.learned, **in_use}


def general_hint(s: Settings) -> str:
    """What can be done in the view that is shown."""
    if s.data and s.data_motion == "learned":
        return "The model comes from the learning page. **Export** gives the estimates beside the data's own times."
    if s.data:
        return "The start and the noise levels come from the data. **Export** gives the estimates beside their times."
    if s.view == "step":
        return "Step through prediction, measurement and update, each with its numbers."
    if s.view == "compare":
        return "One run can be lucky. Over 200, see which filter knows how wrong it is."
    if s.motion == "learned":
        return "A new run, drawn from the learning page's model and tracked with it. Drag a measurement, or press play."
    if s.sensor == "camera":
        return "A box walks towards the camera. Its size in the image is all that tells its depth."
    dragged = "the sensor or a measurement" if s.sensor in ("range_bearing", "bearing") else "a measurement"
    return f"Drag {dragged}, or press play. Changing what the filter believes never changes the data."


def occlusion_hint(s: Settings) -> str:
    """The smoother's band closes only where there are measurements on both sides."""
    if not 1 < s.gap_start < s.gap_start + s.gap_length <= s.steps:
        return general_hint(s)
    return "Drag the ends of the occlusion. The filter's band grows to the end; the smoother's closes from both sides."


PLAYER = ("step", "moment")
LINEAR = {
    "seed": 1,
    "motion": "velocity",
    "sensor": "position",
    "noise": 1.0,
    "process": 0.1,
    "gap_length": 0,
    "methods": ("filter", "smoother"),
}
LINE = {**LINEAR, "axes": "1", "noise": 1.5}
PRESETS = {
    "radar": Preset(
        "Range and bearing",
        "Move the **bearing noise**: the EKF's straight line fails before the UKF does. "
        "Drag the sensor or a measurement, or press play.",
        {},
        (*PLAYER, "bearing_noise", "truth"),
    ),
    "linear": Preset(
        "Linear, 1-D",
        "Make the **filter's measurement noise** too small: the data stay, and its band stops holding the truth.",
        {**LINE, "methods": ("filter", "smoother", "ukf")},
        (*PLAYER, "noise", "believed_noise", "seed"),
    ),
    "step": Preset(
        "One step",
        general_hint,
        {**LINEAR, "view": "step", "process": 1.0, "noise": 0.8, "moment": 12},
    ),
    "occlusion": Preset(
        "Occlusion",
        occlusion_hint,
        {**LINE, "gap_start": 24, "gap_length": 13},
        (*PLAYER, "gap_start", "gap_length", "noise", "believed_noise", "truth", "seed"),
    ),
    "lag": Preset(
        "Fixed lag",
        "Slide the **lag** from 0, the filter, to the full smoother. A few steps of delay buy most of the gain.",
        {**LINE, "methods": ("filter", "smoother", "lag")},
        (*PLAYER, "lag", "truth"),
    ),
    "particles": Preset(
        "Particles",
        "After the occlusion the belief is an arc, which no ellipse fits. Press play to follow the cloud.",
        {"methods": ("filter", "ukf", "particles"), "particles": 2000, "step": 41},
        (*PLAYER, "truth"),
    ),
    "pendulum": Preset(
        "Pendulum",
        "Only the sine is measured, which is flat at the top of the swing. "
        "Raise the **noise** until a filter loses the swing.",
        {
            "motion": "pendulum",
            "sensor": "sine",
            "noise": 0.25,
            "process": 0.1,
            "gap_length": 0,
            "steps": 80,
            "seed": 1,
        },
        (*PLAYER, "noise", "truth"),
    ),
    "pedestrian": Preset(
        "Pedestrian",
        general_hint,
        {
            "motion": "pedestrian",
            "sensor": "camera",
            "noise": 0.015,
            "process": 0.02,
            "seed": 1,
            "gap_length": 0,
            "methods": ("filter", "smoother", "iekf"),
        },
    ),
    "compare": Preset(
        "200 runs",
        general_hint,
        {"view": "compare", "compare": True},
    ),
    "nile": Preset(
        "The Nile",
        "A century of real data, with both noise levels fitted. The smoother finds the drop of 1899.",
        {"data": bundled("nile")},
        ("ahead",),
    ),
}

BELIEF = ("believed_noise", "believed_process")
FOLDED = {
    "World": ("motion", "axes", "sensor", "process", "steps", "seed", "sensor_x", "sensor_y"),
    "Filter": ("believed_process", "doubt", "a0", "particles"),
    "Occlusion and outliers": ("gap_start", "gap_length", "outliers"),
}
UNSEEN = {"view", "truth", "step", "moment", "compare", "run", "data", "data_motion", "ahead", "robust"}
TRIALS = Slow(
    compute.trials,
    tuple(key for key in kinds(Settings) if key not in UNSEEN),
    "Running 200 times",
    "compare",
    "Run 200 times",
)

PAGE = Page(
    "tracking",
    "Tracking",
    Settings,
    PRESETS,
    own=Preset("Your data", general_hint, {}),
    general_hint=general_hint,
    follow=follow,
    kept=learned_model,
    studies={
        "run": Study(
            compute.one_run,
            figure.draw,
            figure.equations,
            compute.run_numbers,
            ("lag", "bearing_noise", "noise", "believed_noise", "methods", "truth", "view"),
            FOLDED,
            touch,
        ),
        "step": Study(
            compute.close_up,
            close_up.draw,
            close_up.equations,
            compute.close_up_numbers,
            ("bearing_noise", "noise", *BELIEF, "truth", "view"),
            {**FOLDED, "Filter": ("doubt",)},
            touch,
        ),
        "compare": Study(
            compute.compared,
            comparison.draw,
            comparison.equations,
            compute.comparison_numbers,
            ("run", "bearing_noise", "noise", "methods", "view"),
            {**FOLDED, "Filter": (*BELIEF, "doubt", "a0", "particles", "lag")},
            slow=TRIALS,
        ),
        "data": Study(
            own.tracked,
            own_track.draw,
            own_track.equations,
            own.tracked_numbers,
            ("believed_process", "believed_noise", "ahead", "data_motion", "robust"),
            slow=Slow(own.fitted, ("data", "data_motion", "robust"), "Fitting the noise levels"),
        ),
    },
)
