"""A viewer's own lecture and a table of numbers, as they are edited and remembered."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from dashboard.data.dataset import Dataset, pasted_name
from dashboard.data.export import as_csv
from dashboard.data.roles import load
from dashboard.lectures.draft import Draft
from dashboard.lectures.file import STOPS, Lecture, Stop, shipped
from dashboard.runtime.render import finished_result
from dashboard.runtime.script import as_script
from dashboard.runtime.sheet import Sheet
from dashboard.shell.form import _deliver
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.settings import Table
from dashboard.topics import PAGES

GP = PAGES["gp"]
POINTS = Table("Points", {"x": (-1000, 1000), "y": (-1e6, 1e6)}, 1, 5)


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


def test_a_misspelt_lecture_file_is_not_taken_for_an_empty_one():
    with pytest.raises(ValueError, match=r"has \[\[stops"):
        Lecture.loads('gausslab_lecture = 1\n[[stops]]\nlink = "gp"')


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


def pasted(tmp_path, text):
    file = tmp_path / pasted_name(text.encode())
    file.write_text(text)
    data = load(str(file), needs="curve")
    file.unlink()
    return replace(GP.start("own"), data=data)


def test_the_script_for_a_long_paste_runs_as_exported(tmp_path):
    settings = pasted(tmp_path, "x,y\n" + "".join(f"{i / 7},{i * i % 11}\n" for i in range(250)))
    settings = replace(settings, fit=False)
    (tmp_path / "script.py").write_text(as_script(GP, settings), "utf-8")
    run = f"import runpy; runpy.run_path({str(tmp_path / 'script.py')!r}, run_name='__main__')"
    printed = subprocess.check_output([sys.executable, "-c", run])
    assert printed == as_csv(GP.study(settings).numbers(settings, finished_result(GP, settings)))


def test_a_link_names_one_paste_and_no_other(tmp_path):
    first, second = (pasted(tmp_path, f"x,y\n1,2\n2,{last}\n") for last in (3, 4))
    named = links.decode(GP, links.encode(GP, State(first, "own")))[0].settings.data
    assert named == first.data.without_rows() != second.data.without_rows()
    assert named.may_be(first.data.name) and not named.may_be(second.data.name)
    assert Dataset("pasted table", named.roles).may_be(second.data.name)
