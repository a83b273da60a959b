"""The numbers on beta."""

from dataclasses import replace

import pytest

from dashboard.topics import PAGES
from tests.topics.helpers import drawn, numbers


def preset(path, key, **changes):
    return numbers(path, replace(PAGES[path].start(key), **changes))


def test_beta_jumps_where_published_and_names_its_limits():
    table = preset("beta", "jump")
    assert table["jump at R"] == pytest.approx([0.212127], abs=1e-6)
    assert table["best beta"][[0, 20, 21, 99]] == pytest.approx([0.93253, 1.82445, 5.94790, 8.41727], abs=2e-5)
    for key, words in (("unrelated", "β* = 0:"), ("constant", "β* = ∞:")):
        assert drawn(PAGES["beta"], PAGES["beta"].start(key)).notes[-1]["text"].startswith(words)
