"""What the viewer can choose on the learning page."""

import math
from dataclasses import dataclass

from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.settings import Choice, LogSlider, Seed, Several, Slider, Toggle, decades
from dashboard.topics.learning.systems import SYSTEMS

VIEWS = {"em": "Hidden", "supervised": "Given"}
SYMBOLS = {  # of the eight parameters, under the names that `core.em` takes
    "initial.mean": "μ₀",
    "initial.cov": "Σ₀",
    "transition.offset": "μₚ",
    "transition.matrix": "Ψ",
    "transition.cov": "Σₚ",
    "measurement.offset": "μₘ",
    "measurement.matrix": "Φ",
    "measurement.cov": "Σₘ",
}
MEANS = ("initial.mean", "transition.offset", "measurement.offset")  # those that move with the data's origin
MOST_ITERATIONS = 2000
LATEST = math.inf  # as the iteration shown: whichever EM has reached
ITERATIONS = (0, *(count for count in decades(1, MOST_ITERATIONS) if count.is_integer()), LATEST)


@dataclass(frozen=True)
class Settings:
    """The sequences, simulated or from `data`; which parameters to learn from them; and how far EM runs."""

    view: str = Choice("The states are", VIEWS).at("em")
    iteration: float = LogSlider("Iteration shown", ITERATIONS).at(LATEST)
    guess: float = LogSlider(
        "Error factor of the first guess",
        decades(1, 100),
        help="Σₘ starts this many times too large, and Σₚ this many times too small.",
    ).at(10.0)
    learn: tuple[str, ...] = Several("Parameters to learn", SYMBOLS, help="The others are held fixed.").at(
        ("transition.matrix", "transition.cov", "measurement.cov")
    )
    system: str = Choice("System", {key: each.label for key, each in SYSTEMS.items()}).at("spiral")
    sequences: int = Slider("Sequences", 1, 12, 1).at(4)
    length: int = Slider("Length of the longest", 10, 200, 1).at(80)
    missing: float = Slider("Fraction of values missing", 0.0, 0.6, 0.01).at(0.1)
    seed: int = Seed().at(1)
    iterations: int = Slider("Iterations, at most", 0, MOST_ITERATIONS, 1).at(300)
    stopped: int = Slider("Stopped at iteration", 0, MOST_ITERATIONS, 1, up_to="iterations").at(0)  # 0 if it was not
    fit: bool = Toggle("Run EM").at(True)
    data: Dataset | None = Data().at(None)
