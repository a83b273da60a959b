"""The settings of the gp-kalman page."""

from dataclasses import dataclass

from dashboard.spec.settings import Choice, Kind, LogSlider, Rows, Table, Toggle, decades
from dashboard.topics.gp.kernels import KERNELS

# Those with a state-space form that this page's one kernel slider sets.
KERNEL_LABELS = {
    key: kernel_type.label
    for key, kernel_type in KERNELS.items()
    if kernel_type.has_state_space and kernel_type.uses == ("length",)
}
WAVE = (
    (-4.2, -0.4),
    (-3.4, 0.7),
    (-2.6, 1.2),
    (-2.2, 0.8),
    (-0.8, -0.7),
    (-0.2, -1.1),
    (2.4, 0.9),
    (3.0, 1.5),
    (3.9, 0.6),
    (5.2, -0.5),
)


class Request(Kind):
    """The number of a press of a button, or 0. A link cannot press one, so there it always means 0."""

    def encode(self, value: int) -> str:
        return "0"

    def decode(self, text: str) -> int:
        Toggle(self.label).decode(text)  # refuses anything but 0 and 1
        return 0


@dataclass(frozen=True)
class Settings:
    """The model is y ~ N(f(x), R) with f ~ GP(0, K) and amplitude 1. R is `noise`."""

    length: float = LogSlider("Length scale ℓ", decades(0.1, 20)).at(1.5)
    noise: float = LogSlider("Noise variance R", decades(0.001, 5)).at(0.05)
    kernel: str = Choice("Kernel", KERNEL_LABELS).at("matern32")
    filter: bool = Toggle("Show the filter too").at(False)
    points: Rows = Table("Points", {"x": (-1000, 1000), "y": (-1000, 1000)}, fewest=1).at(WAVE)
    timed: int = Request("Measure the time").at(0)
