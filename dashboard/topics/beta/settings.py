"""The settings of the beta page."""

from dataclasses import dataclass

from dashboard.data.dataset import Dataset
from dashboard.data.setting import Data
from dashboard.spec.settings import Rows, Slider, Toggle
from dashboard.topics.gp.points import FIVE, POINTS, STANDARDIZE


@dataclass(frozen=True)
class Settings:
    """The model is y ~ N(f(x), R) with f ~ GP(0, K_β). R is `noise`."""

    noise: float = Slider("Noise variance R", 0.01, 1.0, 0.01).at(0.2)
    standardize: bool = STANDARDIZE.at(False)
    local_maxima: bool = Toggle("Show other local maxima").at(True, key="losing")
    points: Rows = POINTS.at(FIVE)
    data: Dataset | None = Data(needs="curve").at(None)
