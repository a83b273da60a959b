"""Editing a lecture."""

import random

import pytest

from dashboard.lectures.draft import Draft
from dashboard.lectures.file import STOPS, Lecture, Stop, shipped
from dashboard.spec.links import State
from dashboard.topics import PAGES

GP = PAGES["gp"]


def draft_of(titles, title="Week 3"):
    draft = Draft()
    draft.load(Lecture(title, [Stop(name, "", "", "gp") for name in titles]))
    return draft


def titles(draft):
    return "".join(stop.title[0] for stop in draft.own.stops)


def test_recall_keeps_duplicates_and_new_stops_and_never_brings_back_a_removed_one():
    memory, draft = draft_of("AAB").memory(), Draft()
    draft.add(GP, State.of(GP))
    draft.recall(memory)
    draft.recall(memory)
    assert (draft.own.title, titles(draft)) == ("Week 3", "AABG")
    draft.remove(draft.own.stops[0].id)
    draft.move(draft.own.stops[1].id, -1)
    draft.write("", "title", "Week 4")
    draft.recall(memory)
    assert (draft.own.title, titles(draft)) == ("Week 4", "BAG")


@pytest.mark.parametrize(
    ("memory", "expected"), [(draft_of("").memory(), ""), ({"lecture": draft_of("AA").own.dumps()}, "AA")]
)
def test_recall_takes_a_title_alone_and_a_bare_file(memory, expected):
    draft = Draft()
    draft.recall(memory)
    draft.recall(memory)
    assert (draft.own.title, titles(draft)) == ("Week 3", expected)


def test_any_edits_are_undone_and_redone_in_turn():
    draft, rng, seen = draft_of("ABC"), random.Random(1), []
    for step in range(60):
        before, stop = draft.own.dumps(), rng.choice(draft.own.stops or [None])
        edits = [(draft.add, GP, State.of(GP)), (draft.load, shipped("tracking"), step % 3 > 0)]
        if stop:
            edits += [(draft.move, stop.id, rng.choice((-1, 1))), (draft.remove, stop.id)]
            edits += [(draft.write, stop.id, "answer", str(step)), (draft.write, "", "title", str(step))]
        steps, (edit, *arguments) = len(draft.done), rng.choice(edits)
        edit(*arguments)
        if len(draft.done) > steps:
            seen.append((before, draft.own.dumps()))
    for before, _ in seen[::-1]:
        draft.undo()
        assert draft.own.dumps() == before
    for _, after in seen:
        draft.redo()
        assert draft.own.dumps() == after
    assert len(seen) > 50


def test_a_run_of_typing_is_one_step_and_a_load_keeps_a_title():
    draft = draft_of("A", "My lecture")
    for text in ("W", "Wh", "Why"):
        draft.write(draft.own.stops[0].id, "question", text, run=1)
    draft.undo()
    assert draft.own.stops[0].question == ""
    draft.load(shipped("tracking"), add=True)
    draft.load(shipped("gaussians"), add=True)
    assert draft.own.title == "Tracking"


def test_a_lecture_never_outgrows_what_can_be_loaded():
    draft = draft_of("A" * STOPS)
    with pytest.raises(ValueError, match="up to 100 stops"):
        draft.load(shipped("tracking"), add=True)
    with pytest.raises(ValueError, match="kB"):
        draft.load(Lecture("Huge", [Stop("", "", "", "gp?" + "x" * 20_000)] * 60))
    assert titles(draft) == "A" * STOPS
