"""Gaussian-process regression. To add a kernel, add a row to KERNELS."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from core import Gaussian, gp
from core.batch import Array
from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.page import Numbers, Progress
from dashboard.spec.settings import Choice, LogSlider, Rows, Seed, Slider, Table, Toggle, decades
from dashboard.topics.gp.points import FIVE, POINTS, STANDARDIZE, Points, points_of, window

DENSE_ROWS, MARKOV_ROWS = 2000, 200_000  # limits of a file
GRID = 181  # points at which a curve is computed
PHASES = 40  # round the loop of a moving sample


class Form(NamedTuple):
    label: str
    build: Callable[["Settings", float], gp.Kernel]  # from the settings and a length
    uses: str = "length"  # the settings that shape it
    formula: str = ""  # if it is shown over the panel
    family: str = ""  # the key of the kernel that it becomes when fitted, if its own width is fixed


KERNELS = {
    "bell": Form("Kβ, exp(−r²/β)", lambda s, length: gp.Bell(s.beta), "beta", "exp(−r²/β)"),
    "k1": Form("K₁, smooth", lambda s, length: gp.Bell(), "", "exp(−r²/2)", "bell"),
    "k2": Form("K₂, rough", lambda s, length: gp.Laplacian(), "", "exp(−r/2)", "laplacian"),
    "laplacian": Form("Laplacian", lambda s, length: gp.Laplacian(length), formula="exp(−r/ℓ)"),
    "matern32": Form("Matérn 3/2", lambda s, length: gp.Matern32(length)),
    "matern52": Form("Matérn 5/2", lambda s, length: gp.Matern52(length)),
    "rq": Form("Rational quadratic", lambda s, length: gp.RationalQuadratic(length, s.alpha), "length alpha"),
    "periodic": Form("Periodic", lambda s, length: gp.Periodic(s.period, length), "length period"),
    "linear": Form("Linear", lambda s, length: gp.Linear(), ""),
}
SIDE_BY_SIDE = {"pair": ("k1", "k2"), "three": ("k1", "k2", "bell")}
LABELS = {key: form.label for key, form in KERNELS.items()}


def chosen(s: "Settings") -> tuple[str, ...]:
    """The kernels to show side by side."""
    return SIDE_BY_SIDE.get(s.kernel, (s.kernel,))


def is_fitted(s: "Settings") -> bool:
    """Whether a fit takes the sliders' place. It needs two points."""
    count = len(s.data.x) if s.data else len(s.plane if s.view == "plane" else s.points)
    return s.fit and count >= 2


def uses(s: "Settings", name: str) -> bool:
    """Whether a slider shapes any kernel on show."""
    keys = chosen(s) if s.combine == "none" or name == "length" else (*chosen(s), s.second)
    return not is_fitted(s) and any(name in KERNELS[key].uses for key in keys)


def _using(name: str) -> Callable[["Settings"], bool]:
    return lambda s: uses(s, name)


def _by_hand(s: "Settings") -> bool:
    return not is_fitted(s)


@dataclass(frozen=True)
class Settings:
    view: str = Choice("View", {"fit": "Curve", "matrix": "Matrix", "plane": "2-D"}).at("fit")
    kernel: str = Choice(
        "Kernel",
        LABELS | {"pair": "K₁ beside K₂", "three": "K₁, K₂ and Kβ"},
        lambda s: [*KERNELS, *(SIDE_BY_SIDE if s.view == "fit" and not s.data else ())],
    ).at("bell")
    beta: float = LogSlider("Width β", decades(0.01, 100), when=_using("beta")).at(2.0)
    length: float = LogSlider("Length ℓ", decades(0.05, 500), when=_using("length")).at(1.5)
    noise: float = LogSlider("Noise variance R", decades(1e-5, 10), when=_by_hand).at(0.05)
    amplitude: float = LogSlider(
        "Amplitude", decades(0.02, 50), when=_by_hand, help="The prior's standard deviation."
    ).at(1.0)
    alpha: float = LogSlider("Shape α", decades(0.001, 50), when=_using("alpha")).at(1.0)
    period: float = LogSlider("Period", decades(0.2, 20), when=_using("period")).at(3.0)
    combine: str = Choice("Second kernel", {"none": "None", "sum": "Sum", "product": "Product"}).at("none")
    second: str = Choice("Its form", LABELS, when=lambda s: s.combine != "none").at("periodic")
    second_length: float = LogSlider(
        "Its length",
        decades(0.05, 200),
        when=lambda s: s.combine != "none" and _by_hand(s) and "length" in KERNELS[s.second].uses,
    ).at(1.0)
    second_amplitude: float = LogSlider(
        "Its amplitude", decades(0.02, 50), when=lambda s: s.combine == "sum" and _by_hand(s)
    ).at(1.0)
    band: str = Choice("Band for", {"f": "f itself", "y": "y, with noise"}).at("f")
    width: int = Slider("Half-width of the band, in σ", 1, 3, 1).at(2)
    samples: int = Slider("Samples", 0, 6, 1).at(3)
    moving: bool = Toggle("Let the samples move").at(False)
    seed: int = Seed().at(1)
    standardize: bool = STANDARDIZE.at(False)
    fit: bool = Toggle("Fit the kernel and R", help="By maximum marginal likelihood, searched globally.").at(False)
    wide: bool = Toggle("Show x from −10 to 10").at(False)
    points: Rows = POINTS.at(FIVE)
    step: int = Slider("Frame: 1 is the prior, and 0 all the points", 0, 201, 1).at(0)
    probe1: float = Slider("First probe", -10.0, 10.0, 0.05).at(1.0)
    probe2: float = Slider("Second probe", -10.0, 10.0, 0.05).at(2.0)
    plane: Rows = Table("Points", {"x₁": (-4, 4), "x₂": (-4, 4), "y": (-1000, 1000)}, 1).at(
        (
            (-2.0, -1.5, -1.2),
            (-1.5, 1.5, 0.3),
            (0.0, 0.0, 0.8),
            (1.0, 2.0, 1.6),
            (2.2, -0.5, 0.4),
            (0.5, -2.2, -0.9),
            (2.5, 2.4, 0.9),
        )
    )
    data: Dataset | None = Data(needs="curve").at(None)
    ahead: int = Slider("Forecast, % of the record", 0, 50, 1).at(10)


def kernels_of(s: Settings) -> list[gp.Kernel]:
    """As the sliders set them."""
    firsts, second = (
        [KERNELS[key].build(s, s.length).scaled(s.amplitude**2) for key in chosen(s)],
        KERNELS[s.second].build(s, s.second_length),
    )
    if s.combine == "none":
        return firsts
    return [first + second.scaled(s.second_amplitude**2) if s.combine == "sum" else first * second for first in firsts]


def training_set(s: Settings) -> Points:
    """All the points. A file's x counts from its middle, so that a linear kernel turns about the data."""
    if s.view == "plane" and not s.data:
        return Points(np.array(s.plane)[:, :2], np.array(s.plane)[:, 2])
    points = points_of(s)
    if s.data and len(points.y) > (DENSE_ROWS if type(kernels_of(s)[0]) not in gp.markov.STATE_SIZES else MARKOV_ROWS):
        raise ValueError(
            f"{len(points.y):,} rows are too many for this kernel. "
            f"One Laplacian or Matérn kernel takes {MARKOV_ROWS:,}, "
            f"the others take {DENSE_ROWS:,}, and the tracking page smooths a million."
        )
    return points._replace(x=points.x - origin_of(s))


def origin_of(s: Settings) -> float:
    """Where the GP's x is 0."""
    return float(s.data.x.min() + s.data.x.max()) / 2 if s.data else 0.0


Fits = list[tuple[gp.Kernel, float]]


def best_fits(s: Settings, progress: Progress) -> Fits:
    """The best hyperparameters and noise, for each kernel on show."""
    if not is_fitted(s):
        return []
    points = training_set(s)
    forms = (kernel.with_values(repeat(1.0)) for kernel in kernels_of(s))  # the hidden sliders must not matter
    fits = (gp.fit(form, points.x, points.scaled, progress, mean=0) for form in forms)
    return [(best.kernel, best.noise) for best in fits]


class Curve(NamedTuple):
    """One kernel's answer, in the units of y."""

    kernel: gp.Kernel  # this and `noise` are in the units that the GP sees
    noise: float
    mean: Array
    variance: Array  # of f
    paths: Array  # (phases, samples, GRID)
    log_likelihood: float
    left_out: tuple[float, float]  # leave-one-out: the RMSE, and the mean log density


class Regression(NamedTuple):
    points: Points
    known: int  # how many of them are revealed
    x: Array  # where the curves are computed
    curves: list[Curve]


def posterior_of(points: Points, known: int, kernel: gp.Kernel, noise: float) -> gp.Posterior | None:
    """Given the first `known` points."""
    return gp.posterior(kernel, points.x[:known], points.scaled[:known], noise) if known else None


def joint_at(x: Array, points: Points, kernel: gp.Kernel, posterior: gp.Posterior | None) -> Gaussian:
    """f at x, in the units of y."""
    joint = posterior.joint(x) if isinstance(posterior, gp.DensePosterior) else gp.prior(kernel, x)
    return Gaussian.trusted(points.centre + points.scale * joint.mean, points.scale**2 * joint.cov)


def scores(points: Points, posterior: gp.Posterior | None) -> tuple[float, tuple[float, float]]:
    """The log marginal likelihood and the leave-one-out scores, of y in its own units."""
    if posterior is None:
        return 0.0, (np.nan, np.nan)
    mean, variance = posterior.leave_one_out()
    miss, unit = posterior.y - mean, np.log(points.scale)
    density = -0.5 * np.mean(miss**2 / variance + np.log(2 * np.pi * variance)) - unit
    return posterior.log_marginal_likelihood - len(miss) * unit, (points.scale * np.sqrt(np.mean(miss**2)), density)


def regression(s: Settings, fits: Fits | None) -> Regression:
    """Curves and samples, given the points revealed so far."""
    points = training_set(s)
    known = min(s.step - 1, len(points.y)) if s.step and s.view != "plane" else len(points.y)
    if s.view == "plane":
        x = np.stack(np.meshgrid(*[np.linspace(-4, 4, 41)] * 2), -1).reshape(-1, 2)
    else:
        low, high = window(points.x)
        probe_outside = s.view == "matrix" and not all(low <= x <= high for x in (s.probe1, s.probe2))
        if s.wide or probe_outside:
            low, high = window(points.x, -10, 10)
        x = np.linspace(low, high, GRID)
        x = np.union1d(x, points.x) if len(points.x) <= 30 else x  # a rough kernel has a corner at each point
    curves = []
    for kernel, noise in fits or [(kernel, s.noise) for kernel in kernels_of(s)]:
        posterior = posterior_of(points, known, kernel, noise)
        paths = np.empty((1, 0, len(x)))
        if s.view == "plane" and posterior:
            mean, variance = posterior.predict(x)
        else:
            joint = joint_at(x, points, kernel, posterior)
            mean, variance = joint.mean, joint.variance
            if s.samples:
                paths = gp.sample_paths(
                    joint, s.samples, s.seed, 2 * np.pi * np.arange(PHASES if s.moving else 1) / PHASES
                )
        curves.append(Curve(kernel, noise, mean, variance, paths, *scores(points, posterior)))
    return Regression(points, known, x, curves)


def regression_numbers(s: Settings, result: Regression) -> Numbers:
    """For each kernel, its curve and then its scores."""
    table: Numbers = dict(zip(("x1", "x2"), result.x.T)) if result.x.ndim == 2 else {"x": result.x}
    for key, curve in zip(chosen(s), result.curves):
        table |= {
            f"{key} mean": curve.mean,
            f"{key} variance of f": curve.variance,
            f"{key} variance of y": curve.variance + curve.noise * result.points.scale**2,
            f"{key} log marginal likelihood": curve.log_likelihood,
            f"{key} leave-one-out RMSE": curve.left_out[0],
        }
    return table


class Probed(NamedTuple):
    regression: Regression
    x: Array
    cov: Array  # of f at x
    pair: Gaussian  # f at the two probes


def probed(s: Settings, fits: Fits | None) -> Probed:
    """The covariance matrix, and two of its variables together."""
    result = regression(s, fits)
    kernel, x = result.curves[0].kernel, np.linspace(result.x[0], result.x[-1], 61)
    posterior = posterior_of(result.points, result.known, kernel, result.curves[0].noise)
    joint = joint_at(np.append(x, (s.probe1, s.probe2)), result.points, kernel, posterior)
    return Probed(result, x, joint.cov[:-2, :-2], joint.marginal([-2, -1]))


def probe_numbers(s: Settings, result: Probed) -> Numbers:
    """The curve, and the pair with its covariance row by row."""
    return regression_numbers(s, result.regression) | {
        "probe mean": result.pair.mean,
        "probe covariance": result.pair.cov,
    }
