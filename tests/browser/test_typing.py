"""The lecture editor, a table of points and the box for a paste, in a real browser behind a slow network."""

import pytest
from playwright.sync_api import expect

from dashboard.lectures.file import Lecture, Stop, shipped
from tests.browser.driver import Server
from tests.browser.latency import Delay
from tests.browser.test_sharing import download, upload, use

expect.set_options(timeout=30_000)
WEEK = Lecture(
    "Week 3",
    [Stop(name, f"{name}?", "", link) for name, link in zip("ABCD", ("covariance", "norms", "gp", "conditioning"))],
)
PASTE = """(node, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    node.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
def slow(server, new_tab):
    """A tab with a round trip of 150 ms, once its page has loaded."""
    with Delay(server.port, 0) as network:
        tab = new_tab(network.url)
        tab.page.on("websocket", lambda _: setattr(network, "seconds", 0.15))
        yield tab


def button(page, name, index=0):
    return page.locator(".gl-form").get_by_role("button", name=name, exact=True).nth(index)


def field(page, name, index=0):
    return page.get_by_role("textbox", name=name, exact=True).nth(index)


def load(page, lecture):
    file = {"name": "week.toml", "mimeType": "text/plain", "buffer": lecture.dumps().encode()}
    page.locator(".gl-editor input[type=file]").set_input_files(file)


def editor(tab, lecture=WEEK):
    tab.page.goto(f"{tab.url}/lectures")
    load(tab.page, lecture)
    expect(tab.page.locator(".gl-stop")).to_have_count(len(lecture.stops))
    return tab.page


def saved(tab):
    return Lecture.loads(download(tab, "Save").decode())


def titles(lecture):
    return "".join(stop.title for stop in lecture.stops)


def test_typed_text_reaches_the_file_the_next_session_and_the_stage(slow):
    page = editor(slow)
    field(page, "Answer").press_sequentially("<b>Just</b> typed")
    assert saved(slow).stops[0].answer == "<b>Just</b> typed"
    field(page, "Answer", 1).fill("Before a reload")
    page.reload()
    expect(field(page, "Answer", 1)).to_have_value("Before a reload")
    field(page, "Question", 2).fill("Before Show")
    button(page, "Show", 2).click()
    expect(page.locator(".st-key-question")).to_contain_text("Before Show")
    page.get_by_role("button", name="All lectures").click()
    field(page, "Question", 3).fill("Before leaving")
    page.get_by_role("link", name="gausslab").click()
    page.get_by_role("heading", name="One idea").wait_for()
    page.get_by_role("link", name="Lectures").click()
    lecture = saved(slow)
    assert [stop.question for stop in lecture.stops] == ["A?", "B?", "Before Show", "Before leaving"]
    assert (lecture.title, lecture.stops[1].answer) == ("Week 3", "Before a reload")


def test_a_double_click_is_one_edit_and_every_edit_can_be_undone(slow):
    page = editor(slow)
    field(page, "Answer", 2).fill("Of C")
    button(page, "Up", 2).dblclick(delay=60)
    button(page, "Remove", 0).dblclick(delay=60)
    lecture = saved(slow)
    assert titles(lecture) == "CBD" and lecture.stops[0] == Stop("C", "C?", "Of C", "gp")

    load(page, WEEK)
    button(page, "Add after my stops").click()
    assert titles(saved(slow)) == "CBDABCD"
    button(page, "Tracking").dblclick()
    button(page, "Replace my lecture").click()
    assert saved(slow) == shipped("tracking")
    button(page, "Undo").dblclick()
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert saved(slow) == WEEK
    page.keyboard.press("Control+Shift+z")
    button(page, "Redo").click()
    expect(field(page, "Answer", 1)).to_have_value("Of C")


def test_only_the_stops_in_view_get_pictures(tab):
    lacking = Stop("Mine", "", "", "gp?preset=own")
    page = editor(tab, Lecture("Long", [lacking, *WEEK.stops[:3] * 33]))
    pictures = page.locator(".gl-thumbnail")
    pictures.nth(2).scroll_into_view_if_needed()
    expect(pictures.first).to_contain_text("Needs")
    assert len({pictures.nth(place).locator("img").get_attribute("src") for place in (1, 2)}) == 2
    pictures.last.scroll_into_view_if_needed()
    pictures.last.locator("img").wait_for()
    assert pictures.locator("img").count() < 20


def points_table(tab, link):
    tab.open(link).page.locator("summary", has_text="Points").click()
    field(tab.page, "Row 1, x").click()
    return tab.page


def points(tab):
    tab.page.locator(".gl-sheet[data-settled=true]").wait_for()
    return tab.settle().query["points"]


def test_quick_typing_in_a_table_loses_nothing_and_bad_entries_are_named(slow):
    page = points_table(slow, "gp?points=0_1~1_2~2_3&colour=red")  # under a notice, which goes
    page.keyboard.type("1e-3\n1,5\n−2\n4\n0.5\n5", delay=40)
    page.keyboard.press("Tab")
    expect(field(page, "Row 5, y")).to_be_focused()
    page.locator(".gl-sheet").evaluate("(table) => table.remove()")  # as Streamlit may, until its next frame
    page.keyboard.type("6\n", delay=40)
    assert points(slow) == "0.001_1~1.5_2~-2_3~4_0.5~5_6"

    field(page, "Row 1, x").click()
    page.keyboard.type("5000\n1,234\nabc\n")
    assert points(slow) == "0.001_1~1.5_2~-2_3~4_0.5~5_6"
    for words in ("Row 1, x: “5000” is outside", "Row 2, x: “1,234” could be 1.234 or 1234", "Row 3, x: “abc” is not"):
        expect(page.locator(".gl-sheet .gl-notice")).to_contain_text(words)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Escape")
    expect(field(page, "Row 3, x")).to_have_value("-2")

    field(page, "Row 1, x").evaluate(PASTE, "x\ty\r\n0,5\t−1\r\n1\t2\r\n")
    button(page, "Remove row 3").dblclick(delay=60)
    assert points(slow) == "0.5_-1~1_2~4_0.5~5_6" and "Row" not in page.locator(".gl-sheet .gl-notice").inner_text()
    field(page, "Row 1, x").press("Control+z")
    expect(field(page, "Row 3, x")).to_have_value("-2")
    slow.settle().drag(slow.pixel(1, 2), slow.pixel(2, 1))
    x, y = points(slow).split("~")[1].split("_")
    assert x != "1" and [field(page, f"Row 2, {name}").input_value() for name in "xy"] == [x, y]


def test_typing_goes_on_through_a_restart(new_tab):
    with Server() as first:
        writer, typist = new_tab(first.url), new_tab(first.url)
        page, table = editor(writer), points_table(typist, "gp?points=0_1~1_2")
        table.keyboard.type("0.5\n\n3\n")  # a new row is half typed
        assert points(typist) == "0.5_1~1_2" and saved(writer) == WEEK
    button(page, "Remove", 1).dispatch_event("click")
    field(page, "Answer").fill("Typed offline")
    table.keyboard.type("4\n7")
    with Server(port=first.port):
        page.locator(".gl-editor[data-settled=true]").wait_for(timeout=90_000)
        assert saved(writer).stops == [Stop("A", "A?", "Typed offline", "covariance"), *WEEK.stops[2:]]
        assert points(typist) == "0.5_1~1_2~3_4"
        table.keyboard.type("\n8\n")
        assert points(typist) == "0.5_1~1_2~3_4~7_8"


def test_the_newer_of_a_file_and_a_paste_counts(slow):
    page = slow.open("gp").page
    upload(slow, "broken.xlsx", b"PK\x03\x04 cut")
    page.get_by_text("not a whole Excel workbook").wait_for()
    field(page, "Or paste a table").fill("x,mass\n1,2\n2,3\n3,5\n")
    page.get_by_role("button", name="Use these 3 rows").wait_for()
    expect(page.get_by_role("radio", name="The pasted table")).to_be_checked()
    field(page, "Or paste a table").fill("x,height\n1,2\n2,3\n3,5\n4,1\n")  # and Use, before the preview follows
    use(slow)
    expect(page.locator(".gl-plot .ytitle")).to_have_text("height")
