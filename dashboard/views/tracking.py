"""The tracking page."""

import numpy as np

from dashboard.data.dataset import bundled
from dashboard.figures import close_up, comparison, own_track
from dashboard.figures import tracking as figures
from dashboard.page import Gesture, Page, Preset, Slow, Study
from dashboard.scenarios import own_track as own
from dashboard.scenarios import tracking as scenario
from dashboard.scenarios.worlds import Settings, axes_of
from dashboard.settings import changed, kinds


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

    away = np.array([gesture.x - s.sensor_x, gesture.y - s.sensor_y])
    polar = np.hypot(*away), np.arctan2(away[1], away[0])
    wanted = {"range_bearing": polar, "bearing": polar[1:]}.get(s.sensor, (gesture.x, gesture.y)[2 - axes_of(s) :])
    shift = np.nan_to_num(np.append(wanted - scenario.happened(s)[2][gesture.index], 0)[:2]).round(3)
    others = [row for row in s.outliers if row[0] != gesture.index + 1]
    return changed(s, outliers=[*others, (gesture.index + 1, *shift)])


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
    ),
    "linear": Preset(
        "Linear, 1-D",
        "Tell the filter the wrong **noise**: the data stay, and its band stops holding the truth.",
        {**LINE, "methods": ("filter", "smoother", "ukf")},
    ),
    "step": Preset(
        "One step",
        "Step through prediction, measurement and update, each with its numbers.",
        {**LINEAR, "view": "step", "process": 1.0, "noise": 0.8, "moment": 12},
    ),
    "occlusion": Preset(
        "Occlusion",
        "Drag the ends of the occlusion. The filter's band grows to the end; the smoother's closes from both sides.",
        {**LINE, "gap_start": 24, "gap_length": 13},
    ),
    "lag": Preset(
        "Fixed lag",
        "Slide the **lag** from 0, the filter, to the full smoother. A few steps of delay buy most of the gain.",
        {**LINE, "methods": ("filter", "smoother", "lag")},
    ),
    "particles": Preset(
        "Particles",
        "After the occlusion the belief is an arc, which no ellipse fits. Press play to follow the cloud.",
        {"methods": ("filter", "ukf", "particles"), "particles": 2000, "step": 41},
    ),
    "pendulum": Preset(
        "Pendulum",
        "Only the sine is measured, which is flat at the top of the swing. "
        "Raise the **noise** until a filter swings the wrong way.",
        {
            "motion": "pendulum",
            "sensor": "sine",
            "noise": 0.25,
            "process": 0.1,
            "gap_length": 0,
            "steps": 80,
            "seed": 1,
        },
    ),
    "pedestrian": Preset(
        "Pedestrian",
        "A box walks towards the camera. Its size in the image is all that tells its depth.",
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
        "One run can be lucky. Scrub through 200, and see which filter knows how wrong it is.",
        {"view": "compare", "compare": True},
    ),
    "nile": Preset(
        "The Nile",
        "A century of real data, with both noise levels fitted. The smoother finds the drop of 1899.",
        {"data": bundled("nile")},
    ),
}

BELIEF = ("believed_noise", "believed_process")
FOLDED = {
    "World": ("motion", "axes", "sensor", "process", "steps", "seed", "sensor_x", "sensor_y"),
    "Filter": ("believed_process", "doubt", "a0", "particles"),
    "Occlusion and outliers": ("gap_start", "gap_length", "outliers"),
}
UNSEEN = {"view", "truth", "outliers", "step", "moment", "compare", "run", "data", "data_motion", "ahead", "robust"}
TRIALS = Slow(
    scenario.trials,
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
    own=Preset(
        "Your data",
        "The start and the noise levels come from your data. **Export** gives the estimates beside your own times.",
        {},
    ),
    studies={
        "run": Study(
            scenario.one_run,
            figures.draw,
            figures.equations,
            scenario.run_numbers,
            ("lag", "bearing_noise", "noise", "believed_noise", "methods", "truth", "view"),
            FOLDED,
            touch,
        ),
        "step": Study(
            scenario.close_up,
            close_up.draw,
            close_up.equations,
            scenario.close_up_numbers,
            ("bearing_noise", "noise", *BELIEF, "truth", "view"),
            {**FOLDED, "Filter": ("doubt",)},
            touch,
        ),
        "compare": Study(
            scenario.compared,
            comparison.draw,
            comparison.equations,
            scenario.comparison_numbers,
            ("run", "bearing_noise", "noise", "methods", "view"),
            {
                "World": (*FOLDED["World"], "gap_start", "gap_length"),
                "Filter": (*BELIEF, "doubt", "a0", "particles", "lag"),
            },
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

if __name__ == "__main__":
    from dashboard.shell.workspace import show

    show(PAGE.path)
