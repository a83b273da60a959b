"""The numbers on tracking."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.topics import PAGES
from tests.topics.helpers import drawn, numbers


def preset(path, key, **changes):
    return numbers(path, replace(PAGES[path].start(key), **changes))


@pytest.mark.parametrize("changes", [{"noise_factor": 5.0}, {"process_factor": 0.01}, {"initial_sd": 8.0}, {"a0": 0.8}])
def test_what_the_filter_believes_never_redraws_the_data(changes):
    before, after = preset("tracking", "radar"), preset("tracking", "radar", **changes)
    np.testing.assert_array_equal(
        [before["truth 1"], before["measurement 2"]], [after["truth 1"], after["measurement 2"]]
    )
    assert not np.allclose(before["ukf mean 1"], after["ukf mean 1"])


@pytest.mark.parametrize("sensor", ["position", "range_bearing", "bearing"])
def test_the_close_up_is_the_filters_step_in_both_forms(sensor):
    step, run = preset("tracking", "step", sensor=sensor), preset("tracking", "step", sensor=sensor, view="run")
    assert step["gain-form mean"][0] == pytest.approx(run["filter mean 1"][3])
    for part in ("mean", "covariance"):
        np.testing.assert_allclose(step[f"gain-form {part}"], step[f"information-form {part}"], atol=1e-9)


def test_an_honest_filter_has_its_nees_in_the_band():
    table = preset("tracking", "linear", view="compare", compare=True)
    low, high = table["NEES band"]
    assert np.mean((low < table["filter NEES"]) & (table["filter NEES"] < high)) > 0.85


def test_a_filter_that_diverges_is_shown_as_diverged():
    settings = replace(PAGES["tracking"].start("pedestrian"), methods=("ukf",), initial_sd=10.0)
    assert "diverged" in drawn(PAGES["tracking"], settings).notes[0]["rows"][0]
