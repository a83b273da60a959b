"""Links, exports, files and lectures, in a real browser."""

import tomllib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from dashboard.lectures.file import SHIPPED, shipped
from dashboard.topics import PAGES

WALK = "time;Höhe\n" + "".join(
    f"{t};{x:.2f}\n".replace(".", ",") for t, x in enumerate(np.sin(np.arange(300) / 9) + np.cos(np.arange(300) ** 2))
)


def first_slider(page, settings):
    return next(key for key in page.study(settings).controls if page.kinds[key].when(settings))


def upload(tab, name, content):
    tab.click("Your data").page.locator("[role=dialog] input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def use(tab):
    tab.page.get_by_role("button", name="Use these").click()
    tab.page.get_by_role("dialog").wait_for(state="detached")
    return tab.settle()


def download(tab, name):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=name).click()
    return Path(started.value.path()).read_bytes()


@pytest.mark.parametrize("path", ["tracking", "mixtures", "gp"])  # the sweep sends every page through a link
def test_the_address_reproduces_the_figure_in_another_browser(tab, new_tab, path):
    before = tab.open(path).notes
    assert tab.page.locator(".gl-stage").bounding_box()["y"] < 300
    tab.slide(f"{path}--{first_slider(PAGES[path], PAGES[path].settings())}", 0.68)
    other = new_tab().open(tab.page.url)
    assert tab.marks == other.marks  # the quick redraw leaves what a fresh one draws
    assert other.notes.split() == tab.notes.split() and other.query == tab.query
    assert tab.click("Reset").notes == before and tab.query != other.query


def test_state_survives_other_pages_a_reload_and_going_back(tab):
    rho = tab.open("covariance").slide("covariance--rho", 0.2).query["rho"]
    tab.navigate("gp").slide("gp--beta", 0.2)
    query = tab.query
    tab.page.reload()
    assert tab.settle().query == query
    assert tab.navigate("covariance").query["rho"] == rho
    notes = tab.notes
    tab.slide("covariance--rho", 0.9).page.go_back()
    assert tab.settle().notes == notes


def test_share_gives_a_large_code_and_says_what_the_link_cannot_do(tab):
    dialog = tab.open("gp").click("Share").page.get_by_role("dialog")
    assert dialog.get_by_test_id("stCode").inner_text() == tab.page.url
    assert dialog.locator("img").bounding_box()["width"] > 450 and "only works on this computer" in dialog.inner_text()
    many = "~".join(f"{i / 20}_{i % 7}.25" for i in range(200))
    tab.open(f"gp?points={many}").click("Share")
    assert "too long for a QR code" in dialog.inner_text() and tab.query["points"].count("~") == 199


def test_exports(tab, new_tab, tmp_path):
    tab.open("tracking").click("Export")
    assert download(tab, "PNG").startswith(b"\x89PNG")
    assert "EKF smoother" in "".join(ElementTree.fromstring(download(tab, "SVG")).itertext())
    assert b"ukf mean 1" in download(tab, "CSV") and b"from core import" in download(tab, "Python script")
    (tmp_path / "figure.html").write_bytes(download(tab, "HTML"))
    alone = new_tab(offline=True)
    alone.page.goto((tmp_path / "figure.html").as_uri())
    alone.page.get_by_role("button", name="Step forward").click()
    alone.page.get_by_text("Forwards: step 1 of 60").wait_for()
    assert alone.notes.split() == tab.notes.split()


def test_a_large_file_stays_with_its_viewer_and_is_asked_for_by_name(tab, new_tab):
    upload(tab.open("tracking"), "walk.csv", WALK.encode("cp1252"))
    notes = use(tab).slide("tracking--ahead", 0.7).notes
    assert "Höhe" in notes and "lacks your data" in tab.click("Share").page.get_by_role("dialog").inner_text()
    query, other = tab.query, new_tab().open(tab.click("Close").page.url)
    assert "walk.csv" in other.page.locator(".gl-status").inner_text() and not other.page.locator(".gl-plot").count()
    upload(other, "walk.csv", WALK.encode())
    assert use(other).notes == notes and other.query == query

    upload(tab, "broken.xlsx", b"PK\x03\x04 cut")
    tab.page.get_by_text("not a whole Excel workbook").wait_for()
    assert tab.notes == notes


def test_pasted_rows_are_asked_about_and_travel_once_shared(tab, new_tab):
    text = tab.open("gp").click("Your data").page.get_by_role("textbox", name="Or paste a table")
    text.fill("day\t<b>kg</b>\n" + "".join(f"0{d}/03/2024\t{70 + d % 3}\n" for d in range(1, 10)))
    text.blur()
    tab.page.get_by_text("day first", exact=True).click()
    notes, private = use(tab).notes, tab.query["data"]
    assert tab.page.locator(".gl-plot .ytitle").text_content() == "<b>kg</b>"
    tab.click("Share").click("Put the 9 rows in the link")
    assert tab.query["data"] != private and new_tab().open(tab.page.url).notes == notes


@pytest.mark.parametrize(
    ("key", "scheme", "size"), list(zip(SHIPPED, ("light", "dark", "light"), ((1366, 768), (1366, 768), (1920, 1080))))
)
def test_a_clicker_walks_through_a_lecture(new_tab, key, scheme, size):
    tab = new_tab(width=size[0], height=size[1], color_scheme=scheme).open(f"lectures?lecture={key}").click("Present")
    for stop in shipped(key).stops:
        page, state, _ = stop.opened()
        assert tab.page.get_by_role("heading", level=1).inner_text() == stop.title
        box = tab.page.locator(".gl-stage").bounding_box()
        assert box["y"] + box["height"] <= size[1] and tab.page.locator(".gl-plot .trace").count()
        assert tab.page.locator(".gl-notes").evaluate("(notes) => notes.scrollHeight <= notes.clientHeight + 2"), (
            stop.title
        )
        query = tab.query
        first = first_slider(page, state.settings)
        assert tab.slide(f"{page.path}--{first}", 0.41).query != query
        touched = tab.query[first]
        tab.page.keyboard.press("PageDown")
        assert tab.settle().page.locator(".st-key-answer").inner_text().replace("\u2060", "").strip() == stop.answer
        assert tab.query[first] == touched
        tab.page.keyboard.press("PageDown")
        tab.settle()
    tab.page.keyboard.press("PageUp")
    assert tab.settle().query["stop"] == str(len(shipped(key).stops) - 1)


def test_making_saving_and_loading_a_lecture(tab, new_tab):
    for link in ("covariance?rho=-0.5", "norms"):
        tab.open(link).click("Share").click("Add to my lecture").click("Close")
    tab.open("lectures").page.get_by_role("button", name="Up", exact=True).nth(1).click()
    question = tab.settle().page.get_by_role("textbox", name="Question").first
    question.fill("Is ![this](http://localhost:9/x.png) *text*?")
    saved = download(tab.settle(), "Save")
    assert [stop["link"].split("?")[0] for stop in tomllib.loads(saved.decode())["stop"]] == ["norms", "covariance"]

    other = new_tab().open("lectures")
    other.page.locator("input[type=file]").set_input_files(
        {"name": "l.toml", "mimeType": "text/plain", "buffer": saved}
    )
    other.page.locator(".gl-editor").get_by_role("button", name="Start").click()
    words = other.settle().page.locator(".st-key-question")
    assert "*text*" in words.inner_text() and not words.locator("img, a").count()
    other.click("Next").slide("covariance--s1", 0.2)
    query = other.query
    other.page.reload()
    other.page.locator(".gl-plot").wait_for()
    assert other.settle().query == query and query["rho"] == "-0.5"
