"""What tracking says is true of its figure."""

import json
from dataclasses import replace

import pytest

from dashboard.topics import PAGES
from dashboard.topics.tracking.simulation import measured_points
from tests.topics.helpers import drawn, numbers


def start(path, key, **changes):
    return replace(PAGES[path].start(key), **changes)


def words(path, settings):
    return json.dumps(drawn(PAGES[path], settings).notes, ensure_ascii=False)


def test_the_close_up_shows_the_measurement_and_names_the_linearised_likelihood():
    s = start("tracking", "radar", view="step", moment=11)
    traces = {trace["name"]: trace for trace in drawn(PAGES["tracking"], s).panels[0].traces}
    place = measured_points(s, numbers("tracking", s)["measurement"][None])[0]
    assert [*traces["Measurement"]["x"], *traces["Measurement"]["y"]] == pytest.approx(place)
    assert "Linearised likelihood, 95%" in traces and "far from the measurement" in words("tracking", s)
    assert "linearised" not in words("tracking", replace(s, sensor="position"))


def test_the_notes_name_only_what_is_drawn():
    assert "UKF" not in words("tracking", start("tracking", "linear", methods=("iekf",)))
    assert "Ellipses" not in words("tracking", start("tracking", "radar", methods=("particles",)))
    side = drawn(PAGES["tracking"], start("tracking", "linear", outliers=((10, 50, 0),))).panels[1]
    assert "Innovation beyond 4σ" in [trace["name"] for trace in side.traces]
