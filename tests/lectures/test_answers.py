"""The shipped lectures' answers."""

import re

import pytest

from dashboard.lectures.file import SHIPPED, shipped
from tests.lectures.answers import NUMBERS


@pytest.mark.parametrize(("key", "position"), [(key, i) for key in SHIPPED for i in range(len(shipped(key).stops))])
def test_every_number_in_an_answer_is_computed(key, position):
    stop = shipped(key).stops[position]
    _, _, notices = stop.opened()
    written = re.findall(r"-?\d+(?:\.\d+)?", stop.answer.replace("−", "-"))
    computed = NUMBERS[key][position](stop.link)
    assert not notices and len(written) == len(computed)
    assert written == [f"{value:.{len(text.partition('.')[2])}f}" for text, value in zip(written, computed)]
