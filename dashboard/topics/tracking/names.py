"""What the methods and the axes are called."""

from core import LinearGaussian, StateSpaceModel
from dashboard.topics.tracking.worlds import Settings


def is_linear(model: StateSpaceModel) -> bool:
    """Whether nothing needs linearising."""
    return isinstance(model.transition, LinearGaussian) and isinstance(model.measurement, LinearGaussian)


def method_names(model: StateSpaceModel, lag: int) -> dict[str, str]:
    """On a linear model the EKF is the Kalman filter, and is called so."""
    first = (
        {"filter": "Kalman filter", "smoother": "Kalman smoother"}
        if is_linear(model)
        else {"filter": "EKF", "smoother": "EKF smoother"}
    )
    return first | {
        "ukf": "UKF",
        "uks": "UKF smoother",
        "iekf": "Iterated EKF",
        "particles": "Particles",
        "lag": f"Lag {lag} smoother",
    }


def axis_titles(s: Settings, axes: int) -> tuple[str, ...]:
    """The names of the coordinates that are drawn."""
    if axes == 1:
        return ("angle (radians)" if s.motion == "pendulum" else "position",)
    return ("sideways u", "depth w") if s.motion == "pedestrian" else ("x", "y")
