"""The tracking page's settings, and the worlds that they describe. To add a motion, add a row to MOTIONS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel, motion, sensors
from core.batch import Array
from core.conditional import Conditional
from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.settings import Choice, LogSlider, Rows, Seed, Several, Slider, Table, Toggle, decades
from dashboard.topics.tracking.parameters import PARAMETER_COUNTS, unflattened

DT = 0.5  # between steps
STEPS = 300  # at most
RING = 3.0  # bearings alone are drawn at this distance from the sensor
LIVE_ROWS = 200_000  # of a file, up to which sliders refilter it


class Motion(NamedTuple):
    label: str
    step: Callable[[float, int], Conditional]  # from the noise density and the number of axes
    start: tuple[tuple[float, ...], ...]  # the true first state: on a line if it can be, and in the plane
    sensors: tuple[str, ...] = ()  # if only its own will do
    unit: str = "metres"  # of the positions
    noise: float = 0.2  # the measurement noise, and
    process: float = 0.1  # the process noise, that suit that unit


def walking(density: float, axes: int) -> LinearGaussian:
    """A pedestrian's box (u₁, v₁, u₂, v₂) and depth w. The box drifts as a whole, and barely changes size."""
    sideways = np.array([1, 0, 1, 0, 0])
    cov = density * (np.outer(sideways, sideways) + np.diag([0.002, 0.002, 0.002, 0.002, 1])) * 0.1
    return LinearGaussian(np.eye(5), cov, [0.07, 0, 0.07, 0, -0.045])


MOTIONS = {
    "brownian": Motion("Brownian", lambda q, axes: motion.brownian(DT, 10 * q, axes), ((0,), (0, 6))),
    "velocity": Motion(
        "Constant velocity", lambda q, axes: motion.constant_velocity(DT, q, axes), ((0, 0.5), (-12, 5, 0.8, 0.1))
    ),
    "damped": Motion("Damped", lambda q, axes: motion.damped(DT, q, axes, 0.15), ((0, 2), (-10, 3, 3, 1))),
    "oscillating": Motion(
        "Oscillating", lambda q, axes: motion.oscillating(DT, q, axes, 0.4), ((6, 0), (9, 0, 0, 2.2))
    ),
    "turning": Motion("Turning", lambda q, axes: motion.turning(DT, q, 0.17), ((9, 2, 0, 1.4),)),
    "pendulum": Motion(
        "Pendulum", lambda q, axes: motion.pendulum(0.08, q), ((1.5, 0),), ("sine", "position"), "radians", 0.25
    ),
    "pedestrian": Motion(
        "Pedestrian", walking, ((-2.3, -1.2, -1.7, 0.6, 4),), ("camera",), "focal lengths", 0.015, 0.02
    ),
}
SENSORS = {
    "range_bearing": "Range and bearing",
    "position": "Position",
    "bearing": "Bearing only",
    "sine": "Sine of the angle",
    "camera": "Camera",
}
METHODS = {
    "filter": "Filter",
    "smoother": "Smoother",
    "ukf": "UKF",
    "uks": "UKF smoother",
    "iekf": "Iterated EKF",
    "particles": "Particles",
    "lag": "Fixed lag",
}
SMOOTHERS = ("smoother", "uks")  # the methods with a backward pass over the whole run
DATA_MOTIONS = {
    "auto": "The likelier of the two",
    "brownian": "Brownian",
    "velocity": "Constant velocity",
    "learned": "Learned by EM",
}


def has_learned(s: "Settings") -> bool:
    """Whether the learning page has sent a model."""
    return len(s.learned) in PARAMETER_COUNTS


def axes_of(s: "Settings") -> int:
    """How many coordinates of the state are drawn: 1 against time, or 2 in a plane."""
    if s.motion == "learned":
        return PARAMETER_COUNTS[len(s.learned)]
    return int(s.axes) if len(MOTIONS[s.motion].start) == 2 else 1 if s.motion == "pendulum" else 2


def sensors_for(s: "Settings") -> tuple[str, ...]:
    """The sensors that suit the motion."""
    if s.motion == "learned":
        return ("position",)
    return MOTIONS[s.motion].sensors or (("range_bearing", "position", "bearing") if axes_of(s) == 2 else ("position",))


def _sighting(s: "Settings") -> bool:
    return s.sensor in ("range_bearing", "bearing")


def _made_up(s: "Settings") -> bool:
    return s.motion != "learned"


def _refilters(s: "Settings") -> bool:
    return s.data is None or s.data.rows <= LIVE_ROWS


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", {"run": "Run", "step": "Close-up", "compare": "200 runs"}).at("run")
    learned: Rows = Table("Learned parameters", {"value": (-1e99, 1e99)}, 0, max(PARAMETER_COUNTS)).at(())
    motion: str = Choice(
        "Motion",
        {key: each.label for key, each in MOTIONS.items()} | {"learned": "Learned by EM"},
        lambda s: [*MOTIONS, *["learned"] * has_learned(s)],
    ).at("turning")
    axes: str = Choice(
        "Dimensions", {"1": "1-D", "2": "2-D"}, when=lambda s: _made_up(s) and len(MOTIONS[s.motion].start) == 2
    ).at("2")
    sensor: str = Choice("Sensor", SENSORS, sensors_for, when=_made_up).at("range_bearing")
    bearing_noise: float = LogSlider("Bearing noise (sd, radians)", decades(0.01, 1), when=_sighting).at(0.4)
    noise: float = LogSlider(
        "Measurement noise (sd)",
        decades(0.005, 10),
        when=lambda s: _made_up(s) and s.sensor != "bearing",
        help="A standard deviation: of the position, the range, the sine, or a place in the image.",
    ).at(0.2)
    process: float = LogSlider(
        "Process noise q", decades(0.001, 5), when=_made_up, help="It scales the covariance Σₚ."
    ).at(0.1)
    believed_noise: float = LogSlider(
        "Filter's measurement noise, × true",
        decades(0.03, 30),
        when=_refilters,
        help="Its standard deviation over the world's, or over the fitted one.",
    ).at(1.0)
    believed_process: float = LogSlider(
        "Filter's process noise, × true", decades(0.001, 1000), when=_refilters, help="A factor on the covariance Σₚ."
    ).at(1.0)
    doubt: float = LogSlider("Filter's doubt about the start", decades(0.1, 10), when=_made_up).at(2.0)
    methods: tuple[str, ...] = Several("Show", METHODS).at(("filter", "smoother", "ukf"))
    truth: bool = Toggle("Show the truth").at(True)
    lag: int = Slider("Lag, in steps", 0, 60, 1, when=lambda s: "lag" in s.methods).at(3)
    particles: int = Slider("Particles", 10, 2000, 10, when=lambda s: "particles" in s.methods).at(500)
    a0: float = Slider("UKF's centre weight a₀", 0.0, 0.9, 0.01, when=lambda s: {"ukf", "uks"} & set(s.methods)).at(
        0.33
    )
    steps: int = Slider("Steps", 10, STEPS, 1).at(60)
    seed: int = Seed().at(38)
    sensor_x: float = Slider("Sensor's x", -40.0, 40.0, 0.1, when=_sighting).at(0.0)
    sensor_y: float = Slider("Sensor's y", -40.0, 40.0, 0.1, when=_sighting).at(0.0)
    gap_start: int = Slider("Occlusion starts at", 1, STEPS, 1).at(30)
    gap_length: int = Slider("Occlusion lasts", 0, 100, 1).at(10)
    outliers: Rows = Table(
        "Added to the measurements",
        {"step": (1, STEPS), "first": (-1000, 1000), "second": (-1000, 1000)},
        0,
        50,
        whole=("step",),
        help="In the sensor's own units: for range and bearing, metres first and then radians.",
    ).at(())
    step: int = Slider("Frame of the player", 0, 2 * STEPS, 1).at(0)
    moment: int = Slider("Frame of the close-up", 1, 3 * STEPS, 1).at(10)
    compare: bool = Toggle("Compare over 200 runs").at(False)
    run: int = Slider("Run shown", 1, 200, 1).at(1)
    data: Dataset | None = Data().at(None)
    data_motion: str = Choice("Motion", DATA_MOTIONS, lambda s: list(DATA_MOTIONS)[: 3 + has_learned(s)]).at("auto")
    ahead: int = Slider("Forecast, % of the record", 0, 50, 1, when=_refilters).at(10)
    robust: bool = Toggle("Leave the outliers out", when=lambda s: s.data_motion != "learned").at(False)


class World(NamedTuple):
    model: StateSpaceModel  # whose start is the true first state, with the filter's doubt about it
    shown: Array  # (axes, D): with `origin`, the map from the state to what is drawn
    origin: Array

    def drawn(self, states: Array) -> Array:
        """States (..., D) as they are drawn, (..., axes)."""
        return states @ self.shown.T + self.origin


@lru_cache(64)  # most changes leave the motion alone
def transition_of(name: str, density: float, axes: int) -> Conditional:
    """One step of a motion."""
    return MOTIONS[name].step(density, axes)


def world_of(s: Settings, process: float = 1, noise: float = 1) -> World:
    """The world, or with factors on its two noise levels, what a filter believes it to be."""
    if s.motion == "learned":
        model = unflattened(s.learned, process, noise**2)
        _, _, measured = model.linear_parts("tracking")
        return World(model, measured.matrix, measured.offset)

    axes, kind, at = axes_of(s), MOTIONS[s.motion], (s.sensor_x, s.sensor_y)
    start = np.array(kind.start[axes - 1 if len(kind.start) == 2 else 0], float)
    spread, shown = np.where(np.arange(len(start)) < axes, 1, 0.3), np.eye(axes, len(start))
    if s.motion == "pendulum":
        spread = np.array([0.3, 0.3])
    if s.motion == "pedestrian":  # from above: the middle of the box, and its depth
        spread, shown = (np.array([0.1, 0.05, 0.1, 0.05, 0.3]), np.array([[0.5, 0, 0.5, 0, 0], [0, 0, 0, 0, 1]]))
    catalogue: dict[str, Callable[[], Conditional]] = {
        "position": lambda: sensors.position(noise * s.noise, axes, len(start)),
        "range_bearing": lambda: sensors.range_bearing(at, noise * s.noise, noise * s.bearing_noise),
        "bearing": lambda: sensors.bearing(at, noise * s.bearing_noise),
        "sine": lambda: sensors.sine(noise * s.noise),
        "camera": lambda: sensors.perspective(noise * s.noise),
    }
    initial = Gaussian(start, np.diag((s.doubt * spread) ** 2))
    model = StateSpaceModel(initial, transition_of(s.motion, process * s.process, axes), catalogue[s.sensor]())
    return World(model, shown, np.zeros(axes))


def belief_of(s: Settings) -> StateSpaceModel:
    """The model that the filters use."""
    return world_of(s, s.believed_process, s.believed_noise).model


def with_outliers(s: Settings, xs: Array) -> Array:
    """Measurements (..., T, M) with the outliers added. A row shifts the first two values of its step."""
    moved = xs.copy()
    for step, *shift in s.outliers:
        moved[..., int(step) - 1 : int(step), :2] += shift[: xs.shape[-1]]
    return moved


def located(s: Settings, xs: Array, ring: float | Array = RING) -> Array:
    """Where measurements (T, M) lie in the plane. A bearing alone is put at the distance `ring`."""
    if not _sighting(s):
        return xs
    distance = xs[:, :1] if s.sensor == "range_bearing" else ring
    return (s.sensor_x, s.sensor_y) + distance * np.column_stack([np.cos(xs[:, -1]), np.sin(xs[:, -1])])


def occluded(s: Settings, xs: Array) -> Array:
    """Measurements (..., T, M) with the occlusion's steps missing."""
    hidden = xs.copy()
    hidden[..., s.gap_start - 1 : s.gap_start - 1 + s.gap_length, :] = np.nan
    return hidden
