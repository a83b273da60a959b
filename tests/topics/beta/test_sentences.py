"""What beta says is true of its figure."""

from dataclasses import replace

import numpy as np
import pytest

from core import gp
from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from dashboard.topics.gp.points import FIVE


def start(path, preset, **changes):
    return replace(PAGES[path].start(preset), **changes)


def test_beta_uses_the_r_of_a_link_between_the_sliders_steps():
    (beta, height), *_ = finished_result(PAGES["beta"], start("beta", "jump", noise=0.214)).maxima
    assert beta > 5  # past the jump at 0.212127, though nearer to 0.21 than to 0.22
    assert height == pytest.approx(gp.posterior(gp.Bell(beta), *np.transpose(FIVE), 0.214).log_marginal_likelihood)
