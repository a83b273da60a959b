"""The gp-kalman page."""

import pytest

from dashboard.runtime.render import finished_result
from dashboard.spec import links
from dashboard.topics import PAGES


@pytest.mark.parametrize("link", ["gp-kalman", "gp-kalman?v=1&preset=matern&timed=1&end=1"])
def test_no_link_starts_the_timing(link):
    page = PAGES["gp-kalman"]
    state, notices = links.decode(page, links.split(link)[1])
    assert not notices and not finished_result(page, state.settings).timings
