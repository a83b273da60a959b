"""The conditioning page."""

import json
from dataclasses import replace

from dashboard.topics import PAGES
from tests.topics.helpers import drawn


def start(path, preset, **changes):
    return replace(PAGES[path].start(preset), **changes)


def notes(path, preset, **changes):
    return json.dumps(drawn(PAGES[path], start(path, preset, **changes)).notes, ensure_ascii=False)


def test_a_small_conditional_variance_keeps_its_digits():
    assert '"0.0032"' in notes("conditioning", "slice", s1=0.4, rho=0.99)
