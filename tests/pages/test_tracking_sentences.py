"""What the tracking pages say is true of the figure beside it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from dashboard.lectures.file import shipped
from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from dashboard.topics.tracking.worlds import located
from tests.pages.helpers import drawn, numbers, random_settings

SIGMA = PAGES["sigma-points"]


def start(path, key, **changes):
    return replace(PAGES[path].start(key), **changes)


def words(path, settings):
    return json.dumps(drawn(PAGES[path], settings).notes, ensure_ascii=False)


def random_maps(name, count):
    rng = np.random.default_rng(3)
    return [replace(random_settings(SIGMA, rng), map=name) for _ in range(count)]


def test_on_a_parabola_the_unscented_mean_has_no_error():
    for s in random_maps("bend", 10):
        exact, taylor, unscented = (row[1] for row in drawn(SIGMA, s).notes[0]["rows"])
        assert (float(exact), float(unscented)) == (0, 0)
        assert float(taylor) == pytest.approx(s.s1**2 / 2, rel=0.05)
        slope = np.array([[1, 0], [s.mean1, 1]])
        table = numbers("sigma-points", s)
        expected = slope @ finished_result(SIGMA, s).source.cov @ slope.T + np.diag([0, s.s1**4 / 2])
        np.testing.assert_allclose(table["exact covariance"], expected, atol=1e-11)


def test_the_polar_reference_is_the_closed_form():
    for s in random_maps("polar", 20):
        table, cross = numbers("sigma-points", s), s.rho * s.s1 * s.s2
        # From the characteristic function: E[r e^{iθ}], E[r² e^{2iθ}] and E[r²].
        mean = (s.mean1 + 1j * cross) * np.exp(1j * s.mean2 - s.s2**2 / 2)
        square = ((s.mean1 + 2j * cross) ** 2 + s.s1**2) * np.exp(2j * s.mean2 - 2 * s.s2**2)
        power, mean = s.mean1**2 + s.s1**2, np.array([mean.real, mean.imag])
        second = np.array([[power + square.real, square.imag], [square.imag, power - square.real]]) / 2
        np.testing.assert_allclose(table["exact mean"], mean, atol=1e-11)
        np.testing.assert_allclose(table["exact covariance"], second - np.outer(mean, mean), atol=1e-11)


@pytest.mark.parametrize(("depth", "spread"), [(1.2, 0.45), (-0.3, 0.45), (-0.8, 1.5), (3.0, 1.5)])
def test_the_perspective_reference_is_the_integral(depth, spread):
    s = start("sigma-points", "perspective", mean2=depth, s2=spread, rho=0.5)
    table, law = numbers("sigma-points", s), stats.norm(depth, spread)

    def moments(w):
        sideways = s.mean1 + s.rho * s.s1 / spread * (w - depth)
        return law.pdf(w) / law.sf(-0.9) * np.array([sideways / (1 + w), 1 / (1 + w), 1 / (1 + w) ** 2])

    place, size, squared = integrate.quad_vec(moments, -0.9, 20)[0]
    assert [*table["exact mean"], table["exact covariance"][1, 1]] == pytest.approx([place, size, squared - size**2])


def test_the_close_up_shows_the_measurement_and_names_the_linearised_likelihood():
    s = start("tracking", "radar", view="step", moment=11)
    traces = {trace["name"]: trace for trace in drawn(PAGES["tracking"], s).panels[0].traces}
    place = located(s, numbers("tracking", s)["measurement"][None])[0]
    assert [*traces["Measurement"]["x"], *traces["Measurement"]["y"]] == pytest.approx(place)
    assert "Linearised likelihood, 95%" in traces and "far from the measurement" in words("tracking", s)
    assert "linearised" not in words("tracking", replace(s, sensor="position"))


def test_the_notes_name_only_what_is_drawn():
    assert "UKF" not in words("tracking", start("tracking", "linear", methods=("iekf",)))
    assert "Ellipses" not in words("tracking", start("tracking", "radar", methods=("particles",)))
    side = drawn(PAGES["tracking"], start("tracking", "linear", outliers=((10, 50, 0),))).panels[1]
    assert "Innovation beyond 4σ" in [trace["name"] for trace in side.traces]


def test_only_learned_parameters_get_a_formula():
    page = PAGES["learning"]
    s = start("learning", "guess", learn=("transition.matrix",), iterations=2)
    last, first = (
        " ".join(page.study(s).equations(each, finished_result(page, each))) for each in (s, replace(s, iteration=0))
    )
    learned, held = last.split("Held")
    assert r"\Psi=\mathrm E[(w_t-\mu_p)" in learned and r"\Phi" not in learned
    assert held.count("=") == 7 and r"\mathrm" not in held
    assert first.count("First guess") == 1 and r"\Psi=\mathrm" not in first


def test_the_nile_hint_gives_the_numbers_at_which_the_page_ends():
    s = start("learning", "nile")
    ends = [" ".join(note["parts"]) for note in drawn(PAGES["learning"], s).notes if note["type"] == "formula"]
    assert len(ends) == 2 and all(end in PAGES["learning"].hint("nile", s) for end in ends)


@pytest.mark.parametrize(
    ("path", "key", "claim", "harmless", "falsifying"),
    [
        ("tracking", "radar", "bearing noise", {"bearing_noise": 0.1}, {"sensor": "position"}),
        ("tracking", "radar", "press play", {"step": 7}, {"view": "compare"}),
        ("tracking", "step", "prediction", {"noise": 2.0}, {"view": "run"}),
        ("tracking", "occlusion", "both sides", {"gap_start": 5}, {"gap_length": 90}),
        ("tracking", "lag", "lag", {"lag": 9}, {"methods": ("filter",)}),
        ("tracking", "particles", "arc", {"step": 3}, {"gap_length": 0}),
        ("tracking", "pendulum", "sine", {"noise": 1.0}, {"sensor": "position"}),
        ("tracking", "nile", "1899", {"ahead": 30}, {"believed_process": 0.001}),
        ("sigma-points", "bend", "parabola", {"a0": 0.8}, {"map": "polar"}),
        ("mixtures", "three", "three", {"step": 9}, {"components": ((0, 0, 1),)}),
        ("messages", "viterbi", "**K**", {"grid": 30}, {"view": "messages"}),
        ("learning", "eight", "everything", {"iteration": 3.0}, {"learn": ()}),
        ("learning", "nile", "15101", {"iteration": 3.0}, {"stopped": 9}),
    ],
)
def test_a_hint_goes_when_a_control_makes_it_false(path, key, claim, harmless, falsifying):
    assert claim in PAGES[path].hint(key, start(path, key, **harmless))
    general = PAGES[path].hint(key, start(path, key, **falsifying))
    assert general and claim not in general


def test_the_stop_on_two_modes_shows_no_single_gaussian_until_asked():
    page, state, _ = shipped("tracking").stops[5].opened()
    assert "ingle Gaussian" not in str(drawn(page, state.settings))
    asked = words("mixtures", replace(state.settings, single=True))
    assert "Single Gaussian" in asked and "cannot be" not in asked
