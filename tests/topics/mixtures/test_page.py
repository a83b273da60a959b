"""The mixtures page."""

import json
from dataclasses import replace

from dashboard.lectures.file import shipped
from dashboard.topics import PAGES
from tests.topics.helpers import drawn


def words(path, settings):
    return json.dumps(drawn(PAGES[path], settings).notes, ensure_ascii=False)


def test_the_stop_on_two_modes_shows_no_single_gaussian_until_asked():
    page, state, _ = shipped("tracking").stops[5].opened()
    assert "ingle Gaussian" not in str(drawn(page, state.settings))
    asked = words("mixtures", replace(state.settings, show_single=True))
    assert "Single Gaussian" in asked and "cannot be" not in asked
