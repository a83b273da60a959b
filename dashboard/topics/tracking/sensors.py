"""The sensors of a simulated run. To add one, add a record to SENSORS, and list it in the motions that it suits."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core import sensors
from core.batch import Array
from core.conditional import Conditional

Point = tuple[float, float]
RING_RADIUS = 3.0  # a measurement that is only a direction is drawn at this distance from the sensor


class SensorSetup(NamedTuple):
    """All that a sensor's model may depend on."""

    at: Point  # where the sensor stands
    noise: float  # a standard deviation
    bearing_noise: float  # a standard deviation, in radians
    axes: int  # how many positions the state begins with
    state_size: int


def _as_measured(xs: Array, at: Point, distance: float | Array) -> Array:
    return xs


def _range_bearing_to_points(xs: Array, at: Point, distance: float | Array) -> Array:
    return _bearing_to_points(xs[:, 1:], at, xs[:, :1])


def _bearing_to_points(xs: Array, at: Point, distance: float | Array) -> Array:
    bearings = xs[:, 0]
    return at + distance * np.column_stack([np.cos(bearings), np.sin(bearings)])


def _straight_shifts(xs: Array, at: Point, points: Array) -> Array:
    if xs.shape[1] == 1:  # drawn against time, so only the height counts
        return points[:, 1:] - xs
    return points - xs


def _range_bearing_shifts(xs: Array, at: Point, points: Array) -> Array:
    east, north = (points - at).T
    return np.column_stack([np.hypot(east, north) - xs[:, 0], _bearing_shifts(xs[:, 1:], at, points)])


def _bearing_shifts(xs: Array, at: Point, points: Array) -> Array:
    east, north = (points - at).T
    turn = np.arctan2(north, east) - xs[:, 0]
    shortest_turn = (turn + np.pi) % (2 * np.pi) - np.pi
    return shortest_turn[:, None]


class Sensor(NamedTuple):
    """All that the page knows about one sensor."""

    label: str
    model: Callable[[SensorSetup], Conditional]  # the measurement model p(x | w)
    equation: str  # LaTeX
    noise_settings: tuple[str, ...] = ("noise",)  # those that its model reads, and whose sliders are shown

    # From measurements (N, M), the sensor's place, and a distance for those that have none, to where they are drawn.
    to_points: Callable[[Array, Point, float | Array], Array] = _as_measured
    # From measurements (N, M), the sensor's place, and the points (N, 2) to which they are dragged, to what must be
    # added to them, (N, M).
    shifts_to: Callable[[Array, Point, Array], Array] = _straight_shifts

    # How it is drawn.
    legend: str = "Measurements"
    marker: str = ""  # if it stands in the plane, the name of its marker
    fixed_at: Point | None = None  # its place, if the viewer cannot move it
    direction_only: bool = False  # a measurement is a ray from the sensor, and not a point
    image_axes: tuple[str, str] | None = None  # if a measurement is a box in an image, the titles of that image's axes
    remark: str = ""  # a sentence under the scores

    @property
    def is_movable(self) -> bool:
        """Whether it can be dragged. Lines of sight are then drawn from it to its measurements."""
        return bool(self.marker) and self.fixed_at is None


SENSORS = {
    "range_bearing": Sensor(
        label="Range and bearing",
        model=lambda setup: sensors.range_bearing(setup.at, setup.noise, setup.bearing_noise),
        equation=r"f_m=\big(\lVert d\rVert,\ \operatorname{atan2}(d_2,d_1)\big)^\top,"
        r"\qquad d=\text{position}-\text{sensor's position}",
        noise_settings=("noise", "bearing_noise"),
        to_points=_range_bearing_to_points,
        shifts_to=_range_bearing_shifts,
        marker="Sensor",
    ),
    "position": Sensor(
        label="Position",
        model=lambda setup: sensors.position(setup.noise, setup.axes, setup.state_size),
        equation="",  # its matrix Φ says it all
    ),
    "bearing": Sensor(
        label="Bearing only",
        model=lambda setup: sensors.bearing(setup.at, setup.bearing_noise),
        equation=r"f_m=\operatorname{atan2}(d_2,d_1),\qquad d=\text{position}-\text{sensor's position}",
        noise_settings=("bearing_noise",),
        to_points=_bearing_to_points,
        shifts_to=_bearing_shifts,
        marker="Sensor",
        direction_only=True,
        remark="Bearings are drawn on a ring round the sensor.",
    ),
    "sine": Sensor(
        label="Sine of the angle",
        model=lambda setup: sensors.sine(setup.noise),
        equation=r"f_m=\sin(\text{angle})",
        legend="Measured sine",
    ),
    "camera": Sensor(
        label="Camera",
        model=lambda setup: sensors.perspective(setup.noise),
        equation=r"f_m=\frac{(u_1,v_1,u_2,v_2)^\top}{1+w},"
        r"\qquad\Phi=\frac1{1+w}\begin{bmatrix}I_4&-f_m\end{bmatrix},\qquad\Upsilon=I_4",
        legend="Measured box",
        marker="Camera",
        fixed_at=(0, -1),
        image_axes=("u/(1+w)", "v/(1+w)"),
        remark="One view cannot tell large and far from small and near.",
    ),
}
