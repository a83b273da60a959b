"""The motions of a simulated run. To add one, add a record to MOTIONS.

The page's Settings list these records, so this file cannot import that class, and types `settings` as Any.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from core import Gaussian, LinearGaussian, StateSpaceModel, motion
from core.batch import Array
from core.conditional import Conditional
from dashboard.topics.tracking.parameters import PARAMETER_COUNTS, unflattened
from dashboard.topics.tracking.sensors import SENSORS, SensorSetup

DT = 0.5  # the time between steps


class World(NamedTuple):
    """A model, and the part of its state that is drawn."""

    model: StateSpaceModel  # its prior has the true first state as its mean
    projection: Array  # (axes, D)
    offset: Array  # (axes,)

    def drawn(self, states: Array) -> Array:
        """The drawn coordinates (..., axes) of states (..., D)."""
        return states @ self.projection.T + self.offset

    def drawn_estimate(self, estimate: Gaussian) -> Gaussian:
        """The Gaussian over the drawn coordinates, from one over the state."""
        return estimate.transform(self.projection, self.offset)


class Space(NamedTuple):
    """Where a motion is drawn: against time with one axis title, or in a plane with two."""

    axis_titles: tuple[str, ...]
    sensors: tuple[str, ...]  # the keys of those that suit it, the default first
    title: str = ""
    projection: tuple[tuple[float, ...], ...] = ()  # (axes, D), unless the first states are the ones drawn

    @property
    def axes(self) -> int:
        """How many coordinates are drawn: 1 or 2."""
        return len(self.axis_titles)


LINE = Space(("position",), ("position",))
PLANE = Space(("x", "y"), ("range_bearing", "position", "bearing"))


class StateVariable(NamedTuple):
    """One entry of the state vector."""

    name: str
    start: float  # its true value at the first step
    prior_sd: float  # the filter's standard deviation about that, before the setting `initial_sd` scales it


class Units(NamedTuple):
    """What positions are measured in, and the noise settings that suit that."""

    name: str
    default_noise: dict[str, float]


METRES = Units("metres", {"noise": 0.2, "process": 0.1})


class Motion(NamedTuple):
    """All that the page knows about one motion."""

    label: str
    transition: Callable[[float, int], Conditional]  # one step, from the process noise q and the number of axes
    states: dict[Space, list[StateVariable]]  # the state vector, in each space in which it can move
    equation: str  # the law of motion, in LaTeX
    units: Units = METRES
    hint: str = ""  # the sentence over the figure, if the usual one does not suit
    is_learned: bool = False

    def has_choice_of_axes(self) -> bool:
        """Whether it can move both on a line and in the plane."""
        return len(self.states) > 1

    def space(self, settings: Any) -> Space:
        """The space with as many axes as the settings ask for, or else its only one."""
        for space in self.states:
            if space.axes == int(settings.axes):
                return space
        return next(iter(self.states))

    def world(self, settings: Any, process_factor: float, noise_factor: float) -> World:
        """The model, with factors on the process noise's covariance and on the measurement noise's sd."""
        space = self.space(settings)
        axes, variables = space.axes, self.states[space]
        start = np.array([variable.start for variable in variables], float)
        prior_sd = settings.initial_sd * np.array([variable.prior_sd for variable in variables])
        setup = SensorSetup(
            (settings.sensor_x, settings.sensor_y),
            noise_factor * settings.noise,
            noise_factor * settings.bearing_noise,
            axes,
            len(start),
        )
        model = StateSpaceModel(
            Gaussian(start, np.diag(prior_sd**2)),
            _cached_transition(self.transition, process_factor * settings.process, axes),
            SENSORS[settings.sensor].model(setup),
        )
        projection = np.array(space.projection) if space.projection else np.eye(axes, len(start))
        return World(model, projection, np.zeros(axes))

    def filter_prior(self, prior: Gaussian, seed: int) -> Gaussian:
        """The prior with its mean drawn from it, so that the filter starts as far from the truth as it expects to."""
        return Gaussian.trusted(prior.sample(1, seed)[0], prior.cov)

    def equations(self, settings: Any) -> list[str]:
        """The state vector and the law of motion, in LaTeX."""
        names = r",\ ".join(rf"\text{{{variable.name}}}" for variable in self.states[self.space(settings)])
        return [rf"w_t=({names})^\top", self.equation]


class LearnedMotion(NamedTuple):
    """A whole model from the learning page, with its own start, sensor and noise. It is used as a `Motion` is."""

    label: str
    hint: str
    units: Units = Units("the data's own", {})
    is_learned: bool = True

    def has_choice_of_axes(self) -> bool:
        """No: the model's size decides."""
        return False

    def space(self, settings: Any) -> Space:
        """A line or a plane, as the model measures one value or two."""
        space = LINE if PARAMETER_COUNTS[len(settings.learned)] == 1 else PLANE
        return space._replace(sensors=("position",))

    def world(self, settings: Any, process_factor: float, noise_factor: float) -> World:
        """The model, with factors as in `Motion.world`. Its states are drawn as its sensor measures them."""
        model = unflattened(settings.learned, process_factor, noise_factor**2)
        _, _, measurement = model.linear_parts("tracking")
        return World(model, measurement.matrix, measurement.offset)

    def filter_prior(self, prior: Gaussian, seed: int) -> Gaussian:
        """The prior as it was learned."""
        return prior

    def equations(self, settings: Any) -> list[str]:
        """None: there is no law behind its matrices."""
        return []


@lru_cache(64)  # most changes of the settings leave the transition as it was
def _cached_transition(transition: Callable[[float, int], Conditional], q: float, axes: int) -> Conditional:
    return transition(q, axes)


def positions(*starts: float) -> list[StateVariable]:
    """The positions on one axis or two, from their true values at the first step."""
    return per_axis("position", starts, prior_sd=1)


def velocities(*starts: float) -> list[StateVariable]:
    """The velocities on one axis or two, from their true values at the first step."""
    return per_axis("velocity", starts, prior_sd=0.3)


def per_axis(name: str, starts: tuple[float, ...], prior_sd: float) -> list[StateVariable]:
    """One state variable for each of `starts`. In the plane they are called "x <name>" and "y <name>"."""
    if len(starts) == 1:
        return [StateVariable(name, starts[0], prior_sd)]
    return [StateVariable(f"{axis} {name}", start, prior_sd) for axis, start in zip("xy", starts)]


def _constant_acceleration(q: float, axes: int) -> LinearGaussian:
    """White-noise jerk of density q. Each axis has a position, a velocity and an acceleration."""
    matrix = np.array([[1, DT, DT**2 / 2], [0, 1, DT], [0, 0, 1]])
    cov = np.array([[DT**5 / 20, DT**4 / 8, DT**3 / 6], [DT**4 / 8, DT**3 / 3, DT**2 / 2], [DT**3 / 6, DT**2 / 2, DT]])
    return LinearGaussian(np.kron(matrix, np.eye(axes)), q * np.kron(cov, np.eye(axes)))


def _walking(q: float, axes: int) -> LinearGaussian:
    """A pedestrian's box (u₁, v₁, u₂, v₂) and depth w. The box drifts as a whole, and barely changes size."""
    sideways = np.array([1, 0, 1, 0, 0])
    cov = q * (np.outer(sideways, sideways) + np.diag([0.002, 0.002, 0.002, 0.002, 1])) * 0.1
    return LinearGaussian(np.eye(5), cov, [0.07, 0, 0.07, 0, -0.045])


MOTIONS: dict[str, Motion | LearnedMotion] = {
    "brownian": Motion(
        label="Brownian",
        transition=lambda q, axes: motion.brownian(DT, 10 * q, axes),
        states={LINE: positions(0), PLANE: positions(0, 6)},
        equation=rf"\text{{velocity}}=\text{{white noise of density }}10\,q,\qquad\Delta t={DT}",
    ),
    "velocity": Motion(
        label="Constant velocity",
        transition=lambda q, axes: motion.constant_velocity(DT, q, axes),
        states={LINE: positions(0) + velocities(0.5), PLANE: positions(-12, 5) + velocities(0.8, 0.1)},
        equation=rf"\text{{acceleration}}=\text{{white noise of density }}q,\qquad\Delta t={DT}",
    ),
    "acceleration": Motion(
        label="Constant acceleration",
        # The noise is integrated three times. At the full q, it would carry the object hundreds of metres away.
        transition=lambda q, axes: _constant_acceleration(q / 1000, axes),
        states={
            LINE: positions(0) + velocities(2.4) + per_axis("acceleration", (-0.16,), prior_sd=0.02),
            PLANE: positions(-12, 1) + velocities(0.8, 1.8) + per_axis("acceleration", (0, -0.12), prior_sd=0.02),
        },
        equation=r"\tfrac d{dt}\,\text{acceleration}=\text{white noise of density }q/1000,"
        rf"\qquad\Delta t={DT}",
    ),
    "damped": Motion(
        label="Damped",
        transition=lambda q, axes: motion.damped(DT, q, axes, friction=0.15),
        states={LINE: positions(0) + velocities(2), PLANE: positions(-10, 3) + velocities(3, 1)},
        equation=r"\text{acceleration}=-0.15\cdot\text{velocity}+\text{white noise of density }q,"
        rf"\qquad\Delta t={DT}",
    ),
    "oscillating": Motion(
        label="Oscillating",
        transition=lambda q, axes: motion.oscillating(DT, q, axes, frequency=0.4),
        states={LINE: positions(6) + velocities(0), PLANE: positions(9, 0) + velocities(0, 2.2)},
        equation=r"\text{acceleration}=-0.4^2\cdot\text{position}+\text{white noise of density }q,"
        rf"\qquad\Delta t={DT}",
    ),
    "turning": Motion(
        label="Turning",
        transition=lambda q, axes: motion.turning(DT, q, rate=0.17),
        states={PLANE: positions(9, 2) + velocities(0, 1.4)},
        equation=r"\text{acceleration}=0.17\begin{bmatrix}0&-1\\1&0\end{bmatrix}\text{velocity}"
        rf"+\text{{white noise of density }}q,\qquad\Delta t={DT}",
    ),
    "pendulum": Motion(
        label="Pendulum",
        transition=lambda q, axes: motion.pendulum(0.08, q),
        states={
            Space(("angle (radians)",), ("sine", "position")): [
                StateVariable("angle", start=1.5, prior_sd=0.3),
                StateVariable("angular velocity", start=0, prior_sd=0.3),
            ]
        },
        equation=r"\text{angular acceleration}=-9.81\sin(\text{angle})+\text{white noise of density }q,"
        r"\qquad\Delta t=0.08",
        units=Units("radians", {"noise": 0.25, "process": 0.1}),
    ),
    "pedestrian": Motion(
        label="Pedestrian",
        transition=_walking,
        states={
            # What is drawn is the middle of the box, and its depth.
            Space(("sideways u", "depth w"), ("camera",), "From above", ((0.5, 0, 0.5, 0, 0), (0, 0, 0, 0, 1))): [
                StateVariable("left", start=-2.3, prior_sd=0.1),
                StateVariable("bottom", start=-1.2, prior_sd=0.05),
                StateVariable("right", start=-1.7, prior_sd=0.1),
                StateVariable("top", start=0.6, prior_sd=0.05),
                StateVariable("depth", start=4, prior_sd=0.3),
            ]
        },
        equation=r"w_t=(u_1,v_1,u_2,v_2,w)^\top,\qquad\mu_p=(0.07,\ 0,\ 0.07,\ 0,\ -0.045)^\top",
        units=Units("focal lengths", {"noise": 0.015, "process": 0.02}),
        hint="A box walks towards the camera. Its size in the image is all that tells its depth.",
    ),
    "learned": LearnedMotion(
        label="Learned by EM",
        hint="A new run, drawn from the learning page's model and tracked with it. Drag a measurement, or press play.",
    ),
}
