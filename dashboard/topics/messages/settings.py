"""What the viewer can choose on the messages page."""

from dataclasses import dataclass

from dashboard.spec.settings import Choice, LogSlider, Seed, Slider, decades

VIEWS = {"messages": "Messages", "precision": "Precision", "viterbi": "Viterbi"}
STATES = {"position": "Position", "velocity": "With velocity"}


def states_on_offer(settings: "Settings") -> list[str]:
    """The keys of STATES that the view can draw. The messages and the grid have room for one dimension only."""
    if settings.view == "precision":
        return ["position", "velocity"]
    return ["position"]


@dataclass(frozen=True)
class Settings:
    """A short series, and the model that is assumed for it. The noise levels change the model, never the data."""

    view: str = Choice("View", VIEWS).at("messages")
    step: int = Slider("Time t", 1, 16, 1, up_to="steps").at(6)
    process: float = LogSlider(
        "Assumed process noise (variance)",
        decades(0.01, 10),
        help="The variance of the change in one step: of the position, or of the velocity if the state has one.",
    ).at(0.3)
    noise: float = LogSlider("Assumed measurement noise (sd)", decades(0.1, 5)).at(1.0)
    steps: int = Slider("Length T", 2, 16, 1).at(16)
    state: str = Choice("State", STATES, offered=states_on_offer).at("position")
    grid: int = Slider("Grid states K", 2, 128, 1).at(8)
    seed: int = Seed().at(4)
