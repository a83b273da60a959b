"""What learning says is true of its figure."""

from dataclasses import replace

from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from tests.topics.helpers import drawn


def start(path, key, **changes):
    return replace(PAGES[path].start(key), **changes)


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
