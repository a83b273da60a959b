"""A restart of the server, a closed lid and a reload lose nothing, and leave no dead page."""

import tomllib

from dashboard.lectures.file import shipped
from tests.browser.driver import Server
from tests.browser.latency import Delay
from tests.browser.test_sharing import WALK, download, upload, use


def come_back(tab):
    tab.page.locator(".gl-connection").wait_for(state="hidden")
    return tab.settle()


def test_after_a_restart_the_lecture_the_other_pages_and_the_file_are_back(new_tab):
    with Server() as first:
        tab = new_tab(first.url)
        upload(tab.open("tracking"), "walk.csv", WALK.encode())
        notes = use(tab).notes
        tab.click("Share").click("Add to my lecture").click("Close")
        rho = tab.navigate("covariance").slide("covariance--rho", 0.2).query["rho"]
        tab.page.get_by_role("link", name="Lectures").click()
        tab.page.locator(".st-key-start-gaussians button").click()
        tab.settle().page.keyboard.press("PageDown")  # after a whole run, Streamlit does not rerun on reconnecting
        query = tab.settle().query
    tab.page.get_by_text("Offline").wait_for()
    tab.page.keyboard.press("PageDown")  # this is not kept for later
    with Server(port=first.port) as second:
        assert come_back(tab).query == query and not tab.page.get_by_role("dialog").count()
        tab.page.keyboard.press("PageDown")
        assert tab.settle().page.get_by_role("heading", level=1).inner_text() == shipped("gaussians").stops[1].title
        assert tab.navigate("covariance").query["rho"] == rho
        before = tab.notes
        assert tab.slide("covariance--s1", 0.2, release=False).notes != before
        tab.page.mouse.up()
        assert tab.navigate("tracking").notes == notes
        assert tab.reload().notes == notes
        assert "Traceback" not in second.output()


def test_a_silent_connection_is_named_and_the_last_gesture_arrives(new_tab):
    with Server("--server.disconnectedSessionTTL=0") as server, Delay(server.port, 0.05) as network:
        tab = new_tab(network.url).open("gp")
        network.silent = True
        tab.page.mouse.click(*tab.pixel(2, 8))
        tab.page.get_by_text("Waiting for the server").wait_for()
        network.cut()
        tab.page.get_by_text("Offline").wait_for()
        network.silent = False
        assert come_back(tab).query["points"].count("~") == 5
        tab.page.keyboard.press("Control+z")
        assert tab.settle().query["points"].count("~") == 4


def test_a_stop_outlasts_a_reload_with_the_dialog_open_and_is_added_once(tab):
    tab.open("covariance?rho=-0.3").click("Share").page.get_by_role("button", name="Add to my lecture").dblclick()
    tab.page.get_by_text("of your lecture, under").wait_for()
    tab.settle().reload().page.get_by_role("link", name="Lectures").click()
    stops = tomllib.loads(download(tab, "Save").decode())["stop"]
    assert len(stops) == 1 and "rho=-0.3&" in stops[0]["link"]


def test_a_stop_finds_its_file_or_asks_for_it_and_a_lecture_leaves_the_pages_alone(tab, new_tab):
    upload(tab.open("tracking"), "walk.csv", WALK.encode())
    first = use(tab).notes
    tab.click("Share").click("Add to my lecture").click("Close")
    upload(tab, "short.csv", WALK[:900].rpartition("\n")[0].encode())
    second = use(tab).notes
    tab.page.get_by_role("link", name="Lectures").click()
    tab.page.locator(".st-key-start-tracking button").click()
    tab.settle().click("All lectures")
    tab.page.get_by_role("button", name="Show").first.click()
    tab.page.wait_for_url("**lecture=own**")
    assert tab.settle().notes == first != second

    other = new_tab().open(tab.page.url)
    assert "walk.csv" in other.page.locator(".gl-status").inner_text()
    upload(other, "walk.csv", WALK.encode())
    assert use(other).notes == first and other.query == tab.query
    assert tab.navigate("tracking").notes == second
