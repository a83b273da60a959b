"""What the viewer can choose on the mixtures page."""

from dataclasses import dataclass

from dashboard.spec.settings import Choice, LogSlider, Rows, Seed, Slider, Table, Toggle, decades

VIEWS = {"prior": "Mixture prior", "switching": "Switching"}
MEASUREMENT_COUNT = 24  # in the run from a mixture prior
MOST_ENUMERATED_STEPS = 14  # up to this length, the page tries every sequence of regimes
COMPONENT_COLUMNS = {"x": (-6, 6), "y": (-6, 6), "weight": (0.01, 100)}  # heading -> range
THREE_COMPONENTS = ((2.0, 3.0, 1.0), (2.0, -3.0, 1.0), (-3.0, 0.5, 1.0))


@dataclass(frozen=True)
class Settings:
    """A prior of several Gaussians, or dynamics that switch between two regimes."""

    view: str = Choice("View", VIEWS).at("prior")
    step: int = Slider("Measurements seen", 0, MEASUREMENT_COUNT, 1).at(4)
    components: Rows = Table("Components of the prior", COMPONENT_COLUMNS, fewest=1, most=6).at(THREE_COMPONENTS)
    component_sd: float = Slider("Width (sd) of each component", 0.1, 2.0, 0.01).at(0.45, key="spread")
    noise: float = LogSlider("Measurement noise (sd)", decades(0.05, 5)).at(1.5)
    turn: float = Slider("Turn per step (radians)", 0.0, 0.8, 0.01).at(0.05)
    show_single: bool = Toggle("Show a single Gaussian").at(True, key="single")
    stay_probability: float = Slider(
        "Assumed probability of no switch",
        0.5,
        0.99,
        0.01,
        help="The filters take each step to keep the regime of the last with this probability.",
    ).at(0.8, key="stay")
    steps: int = Slider(
        "Steps", 3, 60, 1, help=f"The exact answers need all 2ᵀ sequences, and stop at {MOST_ENUMERATED_STEPS} steps."
    ).at(12)
    switch_every: int = Slider("Steps between true switches", 2, 20, 1).at(4, key="every")
    seed: int = Seed().at(6)
