"""The tracking page's settings, and when each control is shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.settings import Choice, LogSlider, Rows, Seed, Several, Slider, Table, Toggle, decades
from dashboard.topics.tracking.data_motions import DATA_MOTIONS, DataMotion
from dashboard.topics.tracking.estimators import ESTIMATORS
from dashboard.topics.tracking.motions import MOTIONS, LearnedMotion, Motion, Space
from dashboard.topics.tracking.parameters import PARAMETER_COUNTS
from dashboard.topics.tracking.sensors import SENSORS

MOST_STEPS = 300
LONGEST_OCCLUSION = 100
LIVE_ROWS = 200_000  # of a file, up to which the sliders filter it again


def has_learned_model(settings: "Settings") -> bool:
    """Whether the learning page has sent a model."""
    return len(settings.learned) in PARAMETER_COUNTS


def space_of(settings: "Settings") -> Space:
    """The line or the plane in which the chosen motion is drawn."""
    return MOTIONS[settings.motion].space(settings)


def _on_offer(settings: "Settings", motions: Mapping[str, Motion | LearnedMotion | DataMotion]) -> list[str]:
    return [key for key, motion in motions.items() if has_learned_model(settings) or not motion.is_learned]


def _is_built_in(settings: "Settings") -> bool:
    return not MOTIONS[settings.motion].is_learned


def _sensor_is_movable(settings: "Settings") -> bool:
    return SENSORS[settings.sensor].is_movable


def _sensor_reads(setting: str) -> Callable[["Settings"], bool]:
    return lambda settings: _is_built_in(settings) and setting in SENSORS[settings.sensor].noise_settings


def _an_estimator_reads(setting: str) -> Callable[["Settings"], bool]:
    return lambda settings: any(setting in ESTIMATORS[key].settings for key in settings.methods)


def _is_quick_to_filter(settings: "Settings") -> bool:
    return settings.data is None or settings.data.rows <= LIVE_ROWS


@dataclass(frozen=True)
class Settings:
    """All that a link to the page holds, in the link's order."""

    view: str = Choice("View", {"run": "Run", "step": "Close-up", "compare": "200 runs"}).at("run")

    # The simulated world.
    learned: Rows = Table("Learned parameters", {"value": (-1e99, 1e99)}, 0, max(PARAMETER_COUNTS)).at(())
    motion: str = Choice(
        "Motion", {key: motion.label for key, motion in MOTIONS.items()}, lambda settings: _on_offer(settings, MOTIONS)
    ).at("turning")
    axes: str = Choice(
        "Dimensions", {"1": "1-D", "2": "2-D"}, when=lambda settings: MOTIONS[settings.motion].has_choice_of_axes()
    ).at("2")
    sensor: str = Choice(
        "Sensor",
        {key: sensor.label for key, sensor in SENSORS.items()},
        lambda settings: space_of(settings).sensors,
        when=_is_built_in,
    ).at("range_bearing")
    bearing_noise: float = LogSlider(
        "Bearing noise (sd, radians)", decades(0.01, 1), when=_sensor_reads("bearing_noise")
    ).at(0.4)
    noise: float = LogSlider(
        "Measurement noise (sd)",
        decades(0.005, 10),
        when=_sensor_reads("noise"),
        help="A standard deviation: of the position, the range, the sine, or a place in the image.",
    ).at(0.2)
    process: float = LogSlider(
        "Process noise q", decades(0.001, 5), when=_is_built_in, help="It scales the covariance Σₚ."
    ).at(0.1)

    # The estimators, whose model may differ from the world's.
    noise_factor: float = LogSlider(
        "Filter's measurement noise (factor)",
        decades(0.03, 30),
        when=_is_quick_to_filter,
        help="A factor on the standard deviation. 1 is the true level in a simulation, and the fitted level on data.",
    ).at(1.0, key="believed_noise")
    process_factor: float = LogSlider(
        "Filter's process noise (factor)",
        decades(0.001, 1000),
        when=_is_quick_to_filter,
        help="A factor on the covariance Σₚ. 1 is the true level in a simulation, and the fitted level on data.",
    ).at(1.0, key="believed_process")
    initial_sd: float = LogSlider(
        "Filter's initial uncertainty",
        decades(0.1, 10),
        when=_is_built_in,
        help="It scales the standard deviations of the prior on the first state.",
    ).at(2.0, key="doubt")
    methods: tuple[str, ...] = Several("Show", {key: estimator.label for key, estimator in ESTIMATORS.items()}).at(
        ("filter", "smoother", "ukf")
    )
    truth: bool = Toggle("Show the truth").at(True)
    lag: int = Slider("Lag, in steps", 0, 60, 1, when=_an_estimator_reads("lag")).at(3)
    particles: int = Slider("Particles", 10, 2000, 10, when=_an_estimator_reads("particles")).at(500)
    a0: float = Slider("UKF's centre weight a₀", 0.0, 0.9, 0.01, when=_an_estimator_reads("a0")).at(0.33)

    # The run and its measurements.
    steps: int = Slider("Steps", 10, MOST_STEPS, 1).at(60)
    seed: int = Seed().at(38)
    sensor_x: float = Slider("Sensor's x", -40.0, 40.0, 0.1, when=_sensor_is_movable).at(0.0)
    sensor_y: float = Slider("Sensor's y", -40.0, 40.0, 0.1, when=_sensor_is_movable).at(0.0)
    gap_start: int = Slider("Occlusion starts at", 1, MOST_STEPS, 1).at(30)
    gap_length: int = Slider("Occlusion lasts", 0, LONGEST_OCCLUSION, 1).at(10)
    outliers: Rows = Table(
        "Added to the measurements",
        {"step": (1, MOST_STEPS), "first": (-1000, 1000), "second": (-1000, 1000)},
        0,
        50,
        whole=("step",),
        help="In the sensor's own units: for range and bearing, metres first and then radians.",
    ).at(())

    # The two players (see timeline.py), and the 200 runs.
    step: int = Slider("Frame of the player", 0, 2 * MOST_STEPS, 1).at(0)
    moment: int = Slider("Frame of the close-up", 1, 3 * MOST_STEPS, 1).at(10)
    compare: bool = Toggle("Compare over 200 runs").at(False)
    run: int = Slider("Run shown", 1, 200, 1).at(1)

    # A user's data.
    data: Dataset | None = Data().at(None)
    data_motion: str = Choice(
        "Motion",
        {key: motion.label for key, motion in DATA_MOTIONS.items()},
        lambda settings: _on_offer(settings, DATA_MOTIONS),
    ).at("auto")
    ahead: int = Slider("Forecast, % of the record", 0, 50, 1, when=_is_quick_to_filter).at(10)
    robust: bool = Toggle(
        "Leave the outliers out", when=lambda settings: not DATA_MOTIONS[settings.data_motion].is_learned
    ).at(False)
