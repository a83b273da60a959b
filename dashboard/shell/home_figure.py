"""The home page's figure: one small picture of each topic."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Gaussian, StateSpaceModel, covariance_2d, gp, kalman_filter, motion, sensors, smooth
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, reach
from dashboard.plot.estimates import over_time
from dashboard.plot.shaping import reshaped, shape_handles
from dashboard.plot.theme import BLUE, GREY, INK, MAIN, METHODS, PINK, Style, faint
from dashboard.spec.page import Gesture, Page, Preset, Study, edited
from dashboard.spec.scene import Handles, Panel, Scene
from dashboard.spec.settings import Rows, Slider, Table, changed

BOX = {"x": (-4, 4), "y": (-3, 3)}


@dataclass(frozen=True)
class Settings:
    mean1: float = Slider("μ₁", -3.0, 3.0, 0.01).at(0.0)
    mean2: float = Slider("μ₂", -3.0, 3.0, 0.01).at(0.0)
    s1: float = Slider("s₁", 0.1, 2.0, 0.01).at(1.25)
    s2: float = Slider("s₂", 0.1, 2.0, 0.01).at(0.95)
    rho: float = Slider("ρ", -0.99, 0.99, 0.01).at(0.65)
    track: Rows = Table("Measurements", BOX).at(tuple(enumerate((-1.9, -1.1, -1.4, 0.1, 0.2, 1.3, 0.7, 1.5, 0.4), -4)))
    points: Rows = Table("Points", BOX, 1, 30).at(((-3.0, -0.8), (-1.9, 1.0), (-0.9, 0.9), (1.6, -1.1), (2.6, 0.2)))


class Topics(NamedTuple):
    gaussian: Gaussian
    filtered: Gaussian
    smoothed: Gaussian
    function: Gaussian


X = np.linspace(-4.4, 4.4, 89)


def topics(s: Settings) -> Topics:
    """The track has ten steps to each measurement, so that the filter is seen to predict and then jump."""
    xs = np.full(len(X), np.nan)
    xs[4::10] = np.transpose(s.track)[1]
    run = kalman_filter(
        StateSpaceModel(
            Gaussian([-2, 0.5], np.eye(2) / 2), motion.constant_velocity(0.1, 0.15), sensors.position(0.45, 1, 2)
        ),
        xs,
    )
    x, y = np.transpose(s.points)
    function = gp.DensePosterior(gp.Bell(2.0), x, y, noise=0.02).joint(X)
    return Topics(Gaussian([s.mean1, s.mean2], covariance_2d(s.s1, s.s2, s.rho)), run.filtered, smooth(run), function)


def draw(s: Settings, result: Topics) -> Scene:
    """Every band and ellipse holds 95%."""
    function = Gaussian.trusted(result.function.mean[:, None], result.function.variance[:, None, None])
    paths = np.stack(np.broadcast_arrays(X, gp.sample_paths(result.function, 3, 2)), -1)
    pictures = {
        ("main", "x₁", "x₂", "A Gaussian, and its 95%"): (
            [
                marks.cloud(result.gaussian.sample(300, 1).T, faint(GREY, 0.7)),
                marks.ellipse(result.gaussian, MAIN, fill=0.12),
            ],
            shape_handles(result.gaussian),
        ),
        ("track", "time", "position", "Filter (blue) and smoother (green), 95%"): (
            [
                *over_time(X, result.filtered, Style(BLUE, width=1.5), "", 0.1),
                *over_time(X, result.smoothed, METHODS["smoother"], "", 0.18),
            ],
            Handles("track", np.transpose(s.track), "Drag the measurement", INK, "y"),
        ),
        ("function", "x", "y", "A function's 95%, and three draws"): (
            [*over_time(X, function, MAIN, "", 0.18), marks.guide(marks.joined(paths), Style(PINK, width=1))],
            Handles("points", np.transpose(s.points), "Drag; click twice to remove", INK, editable=True),
        ),
    }
    panels = []
    for (name, x_title, y_title, title), (traces, handles) in pictures.items():
        lines = [trace for trace in traces if trace["mode"] != "markers"]  # a stray sample moves no axis
        x = reach((X[0], X[-1]), *(trace["x"] for trace in lines))
        y = reach((-3.2, 3.2), *(trace["y"] for trace in lines))
        frame = layout(axis(x_title, x), axis(y_title, y), title, equal=name == "main")
        panels.append(Panel(name, traces, frame, [handles]))
    return Scene(panels, grid=("main track function",), columns=(1, 1, 1))


def touch(s: Settings, gesture: Gesture) -> Settings:
    """Shape the Gaussian, or move a point."""
    if gesture.target == "shape":
        return reshaped(s, gesture, "mean1 mean2 s1 s2 rho")
    return changed(s, **{gesture.target: edited({"track": s.track, "points": s.points}[gesture.target], gesture)})


PAGE = Page(
    "",
    "gausslab",
    Settings,
    {"home": Preset("", "", {})},
    {"home": Study(topics, draw, lambda s, result: [], lambda s, result: {}, (), touch=touch)},
)
