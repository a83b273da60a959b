"""What gp says is true of its figure."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.topics import PAGES
from dashboard.topics.gp.points import FIVE
from tests.topics.helpers import drawn, numbers


def start(path, preset, **changes):
    return replace(PAGES[path].start(preset), **changes)


def titles(**changes):
    return [panel.layout["title"]["text"] for panel in drawn(PAGES["gp"], start("gp", "kernels", **changes)).panels]


def test_a_title_gives_a_formula_only_if_it_is_the_kernel_drawn():
    assert titles()[:2] == ["K₁ = exp(−r²/2)", "K₂ = exp(−r/2)"]
    assert titles(amplitude=3.0)[0] == "K₁ ∝ exp(−r²/2)"
    assert titles(combine="sum")[0] == "K₁ + Periodic"
    assert titles(fit=True)[:2] == ["K₁'s form, fitted: exp(−r²/β)", "K₂'s form, fitted: exp(−r/ℓ)"]
    assert not any("/2)" in label for label in PAGES["gp"].kinds["kernel"].options.values())


@pytest.mark.parametrize("points", [FIVE, FIVE[:1]])
def test_with_fit_on_a_slider_is_shown_exactly_if_it_matters(points):
    settings = start("gp", "fitted", points=points)
    for key in ("beta", "noise", "amplitude", "length"):
        before, after = (
            numbers("gp", each)["bell variance of f"] for each in (settings, replace(settings, **{key: 7.0}))
        )
        assert bool(PAGES["gp"].kinds[key].when(settings)) == (not np.allclose(before, after))


def test_two_inputs_use_every_point_that_they_show():
    means = (numbers("gp", start("gp", "plane", step=step))["bell mean"] for step in (0, 3))
    np.testing.assert_array_equal(*means)
