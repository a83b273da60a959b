"""Typing into a table of numbers."""

import pytest

from dashboard.runtime.sheet import Sheet
from dashboard.spec.settings import Table
from dashboard.topics import PAGES

POINTS = Table("Points", {"x": (-1000, 1000), "y": (-1e6, 1e6)}, 1, 5)


@pytest.fixture
def sheet():
    sheet = Sheet(POINTS)
    sheet.follow(((0.0, 1.0), (2.0, 3.0)))
    return sheet


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("1e-3", 0.001), ("1,5", 1.5), ("−2", -2), ("–2,5e−1", -0.25), (" .5 ", 0.5), ("+7.", 7), ("0,125", 0.125)],
        *[("1.234", 1.234), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("12 345", 12345), ("１２", 12)],
    ],
)
def test_numbers_are_read_as_people_write_them(sheet, text, number):
    sheet.enter(sheet.lines[0].id, 1, [[text]])
    assert sheet.rows[0] == (0, number) and not sheet.notices()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[("5000", "outside the range from -1000 to 1000"), ("1,234", "could be 1.234 or 1234"), ("", "is empty")],
        *[(text, "not a number") for text in ("abc", "nan", "inf", "1e999", "1.2.3", "1 2", "1_0", "0." + "1" * 200)],
    ],
)
def test_a_refused_entry_is_named_and_changes_nothing(sheet, text, cause):
    sheet.enter(sheet.lines[1].id, 0, [[text]])
    (notice,) = sheet.notices()
    assert notice.startswith("Row 2, x: ") and cause in notice and sheet.rows == ((0, 1), (2, 3))


def test_a_paste_says_which_lines_do_not_count(sheet):
    note = sheet.paste("new", 0, "Run A\nx\ty\n4\t5\n\t6")
    assert "“Run A” was skipped" in note and "row 4" in note and sheet.rows[2:] == ((4, 5),)


def test_a_step_must_be_whole():
    sheet = Sheet(PAGES["tracking"].kinds["outliers"])
    sheet.paste("new", 0, "2.5\t1\t1\n3\t0.5\t1")
    assert sheet.rows == ((3, 0.5, 1),) and "not a whole number" in sheet.notices()[0]


@pytest.mark.parametrize(
    "text",
    [
        *["1.5\t2\r\n−3\t4\r\n", "x\ty\n1,5\t2\n-3\t4", "1,5;2\n-3;4", "x,y\n1.5,2\n-3,4\n\n", "1.5, 2\n-3, 4"],
        *["1,5 2\n-3   4", '"1.5","2"\n"-3","4"', "1.5\t2\t\n-3\t4\t"],
    ],
)
def test_pasted_rows_go_in_from_the_cell_down(sheet, text):
    sheet.paste(sheet.lines[1].id, 0, text)
    assert sheet.rows == ((0, 1), (1.5, 2), (-3, 4)) and not sheet.notices()


@pytest.mark.parametrize(
    ("text", "cause"), [("1\t2\t3", "has 3 columns"), ("1\t2\n" * 6, "up to 5"), ("1,5\n2,5", "one number or two")]
)
def test_a_paste_that_does_not_fit_changes_nothing(sheet, text, cause):
    with pytest.raises(ValueError, match=cause):
        sheet.paste(sheet.lines[0].id, 0, text)
    assert sheet.rows == ((0, 1), (2, 3))


def test_an_entry_finds_its_row_after_that_was_dragged(sheet):
    first, *others = sheet.rows
    line = sheet.lines[0].id
    sheet.follow(((first[0] + 0.5, first[1]), *others))
    sheet.enter(line, 1, [["7"]])
    assert sheet.rows == ((first[0] + 0.5, 7), *others)


def test_an_entry_finds_its_row_after_others_have_come_and_gone(sheet):
    second = sheet.lines[1].id
    sheet.enter("half", 0, [["9"]])
    sheet.follow(((2.0, 3.0), (4.0, 5.0)))
    sheet.enter(second, 1, [["7"]])
    sheet.enter("half", 1, [["8"]])
    assert sheet.rows == ((2, 7), (4, 5), (9, 8))
    sheet.paste(second, 0, "1\t1")
    sheet.remove(second)
    sheet.remove("half")
    with pytest.raises(ValueError, match="at least 1"):
        sheet.remove(sheet.lines[0].id)
