"""The numbers on learning."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime.render import finished_result
from dashboard.spec import links
from dashboard.topics import PAGES
from dashboard.topics.learning.page import to_tracking
from tests.topics.helpers import drawn, numbers


def preset(path, key, **changes):
    return numbers(path, replace(PAGES[path].start(key), **changes))


def test_both_nile_presets_reach_the_published_variances():
    table = preset("learning", "nile")
    assert [table["measurement.cov"].item(), table["transition.cov"].item()] == pytest.approx([15099, 1469.1], rel=0.01)
    (fit,) = finished_result(PAGES["tracking"], PAGES["tracking"].start("nile")).fitted.fits
    assert (fit.order, fit.noise, fit.density) == pytest.approx((1, 15099, 1469.1), rel=1e-3)


@pytest.mark.parametrize("key", ["guess", "eight", "nile"])
def test_a_learned_model_reaches_tracking_through_a_link(key):
    source, target = PAGES["learning"], PAGES["tracking"]
    learned = finished_result(source, source.start(key))
    name, changes = to_tracking(source.start(key), learned)
    sent = links.State(replace(target.start(name), **changes), name)
    settings = links.decode(target, links.encode(target, sent))[0].settings
    drawn(target, settings)
    tracked = finished_result(target, settings)
    if settings.data:
        np.testing.assert_allclose(tracked.tracks[0].smoothed.mean[:100], learned.track.mean)
    else:
        np.testing.assert_array_equal(tracked.model.transition.matrix, learned.model.transition.matrix)
