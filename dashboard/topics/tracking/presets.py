"""The tracking page's presets, and the sentence that each puts over the figure."""

from dashboard.data.dataset import bundled
from dashboard.spec.page import Preset
from dashboard.topics.tracking.data_motions import DATA_MOTIONS
from dashboard.topics.tracking.motions import MOTIONS
from dashboard.topics.tracking.sensors import SENSORS
from dashboard.topics.tracking.settings import Settings


def general_hint(settings: Settings) -> str:
    """What can be done in the view that is shown. It is true at any settings."""
    if settings.data:
        return DATA_MOTIONS[settings.data_motion].hint
    if settings.view == "step":
        return "Step through prediction, measurement and update, each with its numbers."
    if settings.view == "compare":
        return "One run can be lucky. Over 200, see which filter's covariance matches its errors."
    if MOTIONS[settings.motion].hint:
        return MOTIONS[settings.motion].hint
    dragged = "the sensor or a measurement" if SENSORS[settings.sensor].is_movable else "a measurement"
    return f"Drag {dragged}, or press play. Changing the filter's settings never changes the data."


def occlusion_hint(settings: Settings) -> str:
    """The occlusion preset's hint. The smoother's band closes only where there are measurements on both sides."""
    if not 1 < settings.gap_start < settings.gap_start + settings.gap_length <= settings.steps:
        return general_hint(settings)
    return "Drag the ends of the occlusion. The filter's band grows to the end; the smoother's closes from both sides."


PLAYER = ("step", "moment")  # the settings that only move a player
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
        (*PLAYER, "noise", "noise_factor", "seed"),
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
        (*PLAYER, "gap_start", "gap_length", "noise", "noise_factor", "truth", "seed"),
    ),
    "lag": Preset(
        "Fixed lag",
        "Slide the **lag** from 0, the filter, to the full smoother. A few steps of delay buy most of the gain.",
        {**LINE, "methods": ("filter", "smoother", "lag")},
        (*PLAYER, "lag", "truth"),
    ),
    "particles": Preset(
        "Particles",
        "After the occlusion the posterior is an arc, which no ellipse fits. Press play to follow the cloud.",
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
