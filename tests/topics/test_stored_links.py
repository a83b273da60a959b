"""Links that a release has written give the same numbers for ever."""

import json
from pathlib import Path

import numpy as np
import pytest

from dashboard import explore
from dashboard.spec import links
from dashboard.topics import PAGES

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize(
    "stored", json.loads((STORED / "links_v1.json").read_text("utf-8")), ids=lambda s: s["link"][:36]
)
def test_stored_links_give_their_numbers(stored):
    """Users hold links like these. Add to the file, and never change an entry."""
    path, query = links.split(stored["link"])
    _, notices = links.decode(PAGES[path], query)
    assert not notices
    table = explore(stored["link"]).table
    assert {name: np.nansum(table[name]) for name in stored["sums"]} == pytest.approx(
        stored["sums"], rel=1e-4, abs=1e-6
    )
