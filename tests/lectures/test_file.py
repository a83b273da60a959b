"""Lecture files."""

from pathlib import Path

import pytest

from dashboard.lectures.file import Lecture


def test_a_misspelt_lecture_file_is_not_taken_for_an_empty_one():
    with pytest.raises(ValueError, match=r"has \[\[stops"):
        Lecture.loads('gausslab_lecture = 1\n[[stops]]\nlink = "gp"')


STORED = Path(__file__).parents[1] / "stored"


def test_a_stored_lecture_opens_whole_and_saves_unchanged():
    lecture = Lecture.loads((STORED / "lecture_v1.toml").read_text("utf-8"))
    assert [stop.opened()[2] for stop in lecture.stops] == [[], []]
    assert lecture.stops[1].question == 'A "quoted" question,\nin two lines?'
    assert Lecture.loads(lecture.dumps()) == lecture


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no gausslab_lecture line"),
        ("gausslab_lecture = 2", "has format"),
        ('gausslab_lecture = "1"', "with no quotes"),
        ("gausslab_lecture = 1\ntitle = 'a' 'b'", "at line 2, column 13"),
        ('gausslab_lecture = 1\ntitle = "cut', "not a whole lecture"),
        ('gausslab_lecture = 1\n[[stop]]\nlink = "nowhere?v=1"', "Stop 1 has no link"),
        ('gausslab_lecture = 1\n[[stop]]\nlink = "gp"\ntitle = 3', "Stop 1 needs its title"),
    ],
)
def test_a_bad_lecture_file_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Lecture.loads(text)
