"""Delivering a form's messages."""

import json

import pytest

from dashboard.lectures.draft import Draft
from dashboard.lectures.file import Lecture, Stop
from dashboard.shell.form import _deliver
from dashboard.spec.links import State
from dashboard.topics import PAGES

GP = PAGES["gp"]


def draft_of(titles, title="Week 3"):
    draft = Draft()
    draft.load(Lecture(title, [Stop(name, "", "", "gp") for name in titles]))
    return draft


def titles(draft):
    return "".join(stop.title[0] for stop in draft.own.stops)


def test_a_message_is_acted_on_once_even_in_the_next_session():
    def deliver(draft, memory, *numbers):
        batch = {"memory": memory, "messages": [{"number": number} for number in numbers]}
        _deliver(json.loads(json.dumps(batch)), draft, lambda message: draft.add(GP, State.of(GP)), {})

    first, second = draft_of("A"), Draft()
    deliver(first, None, 1)
    deliver(first, None, 1, 2)
    deliver(second, first.memory(), 2, 3)
    assert (titles(first), titles(second)) == ("AGG", "AGGG")
    for junk in (None, [], {"memory": 3, "messages": 3}, {"memory": {"lecture": "="}, "messages": [{"number": "a"}]}):
        _deliver(junk, Draft(), pytest.fail, {})
