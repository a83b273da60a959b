"""The settings of the gp page, and which of their controls are shown."""

from collections.abc import Callable
from dataclasses import dataclass

from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.settings import Choice, LogSlider, Rows, Seed, Slider, Table, Toggle, decades
from dashboard.topics.gp.kernels import COMBINATIONS, KERNELS, Combination
from dashboard.topics.gp.points import FIVE, POINTS, STANDARDIZE

KERNEL_LABELS = {key: kernel_type.label for key, kernel_type in KERNELS.items()}
COMBINATION_LABELS = {"none": "None"} | {key: combination.label for key, combination in COMBINATIONS.items()}
SIDE_BY_SIDE = {"pair": ("k1", "k2"), "three": ("k1", "k2", "bell")}
SIDE_BY_SIDE_LABELS = {"pair": "K₁ beside K₂", "three": "K₁, K₂ and Kβ"}
PLANE_POINTS = (
    (-2.0, -1.5, -1.2),
    (-1.5, 1.5, 0.3),
    (0.0, 0.0, 0.8),
    (1.0, 2.0, 1.6),
    (2.2, -0.5, 0.4),
    (0.5, -2.2, -0.9),
    (2.5, 2.4, 0.9),
)


def kernel_keys(s: "Settings") -> tuple[str, ...]:
    """Return the key in KERNELS of the chosen kernel, or of each of those shown side by side."""
    return SIDE_BY_SIDE.get(s.kernel, (s.kernel,))


def combination_of(s: "Settings") -> Combination | None:
    """Return how a second kernel is joined to the first, or None if there is no second."""
    return COMBINATIONS.get(s.combine)


def slider_values(s: "Settings", length: float) -> dict[str, float]:
    """Return each setting that a kernel may use, by name. The first and the second kernel share all but `length`."""
    return {"length": length, "beta": s.beta, "alpha": s.alpha, "period": s.period}


def is_fitted(s: "Settings") -> bool:
    """Return whether the hyperparameters and R are fitted, and not set by the sliders. A fit needs two points."""
    if s.data:
        count = len(s.data.x)
    elif s.view == "plane":
        count = len(s.plane)
    else:
        count = len(s.points)
    return s.fit and count >= 2


def shows_slider(s: "Settings", name: str) -> bool:
    """Return whether the slider of the hyperparameter `name` changes any kernel on the page."""
    if is_fitted(s):
        return False
    keys = list(kernel_keys(s))
    if combination_of(s) and name != "length":  # the second kernel has a length of its own
        keys.append(s.second)
    return any(name in KERNELS[key].uses for key in keys)


def _if_used(name: str) -> Callable[["Settings"], bool]:
    return lambda s: shows_slider(s, name)


def _unless_fitted(s: "Settings") -> bool:
    return not is_fitted(s)


def _has_second(s: "Settings") -> bool:
    return combination_of(s) is not None


def _shows_second_length(s: "Settings") -> bool:
    return _has_second(s) and not is_fitted(s) and "length" in KERNELS[s.second].uses


def _shows_second_amplitude(s: "Settings") -> bool:
    combination = combination_of(s)
    return combination is not None and combination.has_second_amplitude and not is_fitted(s)


def _offered_kernels(s: "Settings") -> list[str]:
    """Only the curve view has room for kernels side by side."""
    if s.view == "fit" and not s.data:
        return [*KERNELS, *SIDE_BY_SIDE]
    return list(KERNELS)


@dataclass(frozen=True)
class Settings:
    """The model is y ~ N(f(x), R) with f ~ GP(0, K). R is `noise`."""

    view: str = Choice("View", {"fit": "Curve", "matrix": "Matrix", "plane": "2-D"}).at("fit")
    kernel: str = Choice("Kernel", KERNEL_LABELS | SIDE_BY_SIDE_LABELS, _offered_kernels).at("bell")
    beta: float = LogSlider(
        "Width β",
        decades(0.01, 100),
        when=_if_used("beta"),
        help="Kβ is the squared-exponential or RBF (radial basis function) kernel, with length scale √(β/2).",
    ).at(2.0)
    length: float = LogSlider("Length scale ℓ", decades(0.05, 500), when=_if_used("length")).at(1.5)
    noise: float = LogSlider("Noise variance R", decades(1e-5, 10), when=_unless_fitted).at(0.05)
    amplitude: float = LogSlider(
        "Amplitude", decades(0.02, 50), when=_unless_fitted, help="The prior's standard deviation."
    ).at(1.0)
    alpha: float = LogSlider("Shape α", decades(0.001, 50), when=_if_used("alpha")).at(1.0)
    period: float = LogSlider("Period", decades(0.2, 20), when=_if_used("period")).at(3.0)

    combine: str = Choice("Combine with a second kernel", COMBINATION_LABELS).at("none")
    second: str = Choice("Second kernel", KERNEL_LABELS, when=_has_second).at("periodic")
    second_length: float = LogSlider("Second kernel's length scale", decades(0.05, 200), when=_shows_second_length).at(
        1.0
    )
    second_amplitude: float = LogSlider(
        "Second kernel's amplitude", decades(0.02, 50), when=_shows_second_amplitude
    ).at(1.0)

    band: str = Choice("Band for", {"f": "f itself", "y": "y, with noise"}).at("f")
    width: int = Slider("Half-width of the band, in σ", 1, 3, 1).at(2)
    samples: int = Slider("Samples", 0, 6, 1).at(3)
    moving: bool = Toggle("Animate the samples").at(False)
    seed: int = Seed().at(1)
    standardize: bool = STANDARDIZE.at(False)
    fit: bool = Toggle("Fit the kernel and R", help="By maximum marginal likelihood, searched globally.").at(False)
    wide: bool = Toggle("Show x from −10 to 10").at(False)

    points: Rows = POINTS.at(FIVE)
    step: int = Slider("Frame: 1 is the prior, and 0 all the points", 0, 201, 1).at(0)
    probe1: float = Slider("First test input", -10.0, 10.0, 0.05).at(1.0)
    probe2: float = Slider("Second test input", -10.0, 10.0, 0.05).at(2.0)
    plane: Rows = Table("Points", {"x₁": (-4, 4), "x₂": (-4, 4), "y": (-1000, 1000)}, fewest=1).at(PLANE_POINTS)
    data: Dataset | None = Data(needs="curve").at(None)
    ahead: int = Slider("Forecast, % of the data's range", 0, 50, 1).at(10)
