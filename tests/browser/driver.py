"""A real server and a real browser, for the browser tests, the benchmarks and the pictures."""

import contextlib
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from dashboard.topics import PAGES, SECTIONS

ROOT = Path(__file__).resolve().parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
FLAGS = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
# Notes when Streamlit was last asked something that it has not begun to answer.
WATCH_SOCKET = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        if (this.url.endsWith('/stream')) window.askedAt = performance.now();
        this.addEventListener('message', () => this.url.endsWith('/stream') && (window.askedAt = null), {once: true});
        send.call(this, data);
    };
}"""
SETTLED = """() => (document.querySelector('.st-key-workspace, .st-key-home')
        ? document.querySelector('.gl-stage')?.dataset.settled === 'true'
        : window.gausslabTab?.ready && document.querySelector('.st-key-start-gaussians'))
    && !(window.askedAt > performance.now() - 3000)
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"""
MARKS = """[...document.querySelectorAll('.gl-panel')].sort((a, b) => a.style.order - b.style.order)
.flatMap((panel) => [...panel.querySelectorAll('.scatterlayer :is(path, text)')]).map((mark) => {
    const {fill, stroke, strokeWidth, strokeDasharray} = mark.style;
    const shape = [mark.getAttribute('d'), mark.getAttribute('transform'), mark.textContent];
    return [...shape, fill, stroke, strokeWidth, strokeDasharray];
})"""


def browser_path():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`gausslab` on a loopback port, or another command that takes Streamlit's flags."""

    def __init__(self, *flags, command=None, port=None, base="", cwd=ROOT):
        self.port = port or free_port()
        self.url = f"http://localhost:{self.port}{base}"
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        command = command or [sys.executable, "-c", "from dashboard.cli import main; main()"]
        flags = [f"--server.port={self.port}", "--server.headless=true", *flags]
        self.process = subprocess.Popen([*command, *flags], cwd=cwd, stdout=self.log, stderr=self.log)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while self.process.poll() is None:
            with contextlib.suppress(OSError):
                direct.open(f"{self.url}/_stcore/health", timeout=1).close()
                return
            time.sleep(0.03)
        raise RuntimeError(self.output())

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path(), args=FLAGS)
        yield browser
        browser.close()


class Tab:
    """One viewer. It notes every script error, and every request that leaves the app's own host."""

    def __init__(self, browser, url, width=1366, height=768, **options):
        self.url, self.errors = url, []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.add_init_script(WATCH_SOCKET)
        self.page = self.context.new_page()
        self.page.set_default_timeout(45_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        own = ("blob:", "data:", "file:", "http://localhost:", "http://127.0.0.1:")
        self.page.on("request", lambda request: request.url.startswith(own) or self.errors.append(request.url))

    def reload(self):
        self.page.reload()
        return self.settle()

    def open(self, link=""):
        self.page.goto(link if "://" in link else f"{self.url}/{link}")
        return self.settle()

    def settle(self):
        """Wait until nothing has been in flight, running or repainted for a moment."""
        for _ in range(3):
            self.page.wait_for_timeout(90)
            self.page.wait_for_function(SETTLED)
        return self

    def click(self, name):
        self.page.get_by_role("button", name=name).or_(self.page.get_by_role("radio", name=name)).first.click()
        return self.settle()

    def navigate(self, path):
        """Go to a page by the menu."""
        section = next(name for name, paths in SECTIONS.items() if path in paths)
        self.page.get_by_test_id("stTopNavSection").get_by_text(section, exact=True).click()
        self.page.get_by_test_id("stTopNavPopover").get_by_text(PAGES[path].title, exact=True).click()
        self.page.wait_for_url(f"**/{path}?**")
        return self.settle()

    @property
    def marks(self):
        """The shape and the look of everything that Plotly has drawn in 2-D."""
        return self.page.evaluate(MARKS)

    @property
    def query(self):
        return self.page.evaluate("Object.fromEntries(new URLSearchParams(location.search))")

    @property
    def paints(self):
        return int(self.page.locator(".gl-stage").get_attribute("data-paints"))

    @property
    def notes(self):
        return self.page.locator(".gl-notes").inner_text()

    def pixel(self, x, y, panel="main"):
        """Where a point of a panel's axes is on the screen."""
        return self.page.locator(f".gl-panel[data-name={panel}] .gl-plot").evaluate(
            """(plot, [x, y]) => {
                const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
                return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
            }""",
            [x, y],
        )

    def handle(self, name, index=0):
        box = self.page.locator(f'.gl-handle[data-name="{name}"][data-index="{index}"]').first.bounding_box()
        return box["x"], box["y"]

    def thumb(self, key):
        """The middle of a slider's thumb, and the left end and the width of its track."""
        slider = self.page.locator(f".st-key-{key}")
        thumb = slider.locator("input[type=range]").locator("xpath=../..").bounding_box()
        track = slider.bounding_box()
        return (thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2), track["x"], track["width"]

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()
        return self.settle()

    def slide(self, key, share, release=True):
        (x, y), left, width = self.thumb(key)
        return self.drag((x, y), (left + share * width, y), release)

    def close(self):
        self.context.close()
