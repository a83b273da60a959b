"""The gestures in Firefox, through Selenium. They skip unless `firefox` and `geckodriver` are on PATH."""

import shutil
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.browser.driver import SETTLED, Server

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ("firefox", "geckodriver"))), reason="no Firefox on PATH")
PIXEL = """const [x, y] = arguments, plot = document.querySelector('.gl-panel[data-name=main] .gl-plot');
    const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
    return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];"""


class Fox:
    """One Firefox window on the app."""

    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, link):
        self.driver.get(f"{self.url}/{link}")
        return self.settle()

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 45, 0.05).until(lambda driver: driver.execute_script(f"return {condition}"))

    def settle(self):
        for _ in range(4):
            time.sleep(0.1)
            self.wait(f"({SETTLED})()")
        return self

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.settle().driver.current_url).query))

    @property
    def notes(self):
        return self.settle().driver.find_element("css selector", ".gl-notes").text

    def rows(self, key):
        return [tuple(map(float, row.split("_"))) for row in self.query[key].split("~")]

    def pixel(self, x, y):
        return self.driver.execute_script(PIXEL, x, y)

    def centre(self, selector):
        box = self.driver.find_element("css selector", selector).rect
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def handle(self, name, index=0):
        return self.centre(f'.gl-handle[data-name="{name}"][data-index="{index}"]')

    def mouse(self, *steps):
        """Each step is a place to go to, or "down", "up", "click" or "right"."""
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        actions = ActionBuilder(self.driver, duration=30)
        pointer = actions.pointer_action
        for step in steps:
            if isinstance(step, str):
                buttons = {"down": pointer.pointer_down, "up": pointer.pointer_up, "right": pointer.context_click}
                buttons.get(step, pointer.click)()
            else:
                pointer.move_to_location(*map(round, step))
        actions.perform()
        return self


@pytest.fixture(scope="module")
def fox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox")
    options.add_argument("--headless")
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with Server() as server, webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1366, 860)
        yield Fox(driver, server.url)
        assert "Traceback" not in server.output()


def test_sliders_handles_clicks_keys_and_the_player(fox):
    before = fox.open("covariance").notes
    x, y = fox.centre(".st-key-covariance--rho div:has(> * > input[type=range])")
    assert fox.mouse((x, y), "down", (x - 100, y), (x - 260, y)).notes != before and fox.query["rho"] == "0.6"
    assert fox.mouse("up").query["rho"] == "-0.99"
    query = fox.mouse(fox.handle("shape"), "down", fox.pixel(0.5, 0), fox.pixel(1, -1), "up").query
    assert (float(query["mean1"]), float(query["mean2"])) == pytest.approx((1, -1), abs=0.06)

    fox.open("gp").mouse(fox.pixel(2, 8), "click", "click")
    assert len(fox.rows("points")) == 6 and fox.rows("points")[5] == pytest.approx((2, 8), abs=0.1)
    fox.mouse(fox.handle("points", 0), "right", "right", fox.handle("points", 1), "click", "click")
    assert [x for x, _ in fox.rows("points")][:3] == [0, 3.5, 4]
    fox.driver.find_element("tag name", "body").send_keys("\ue009z")  # Ctrl+Z
    assert len(fox.rows("points")) == 5
    fox.driver.refresh()
    assert len(fox.rows("points")) == 5

    fox.open("tracking").mouse(fox.centre('.gl-player button[title="Play"]'), "click")
    fox.wait("document.querySelector('.gl-player input').value > 8")
    query = fox.mouse(fox.centre(".st-key-tool-push_pin button"), "click").query
    assert query["pin"] == "1" and 8 < int(query["step"]) < 120
    assert 50 < int(fox.mouse(fox.centre(".gl-player input"), "click").query["step"]) < 70
