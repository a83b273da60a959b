"""A seeded random walk through the app, over a slow network.

After each step the controls, the figure and the address must agree, and the address must draw the same figure in
a new tab. A step is a burst of up to three actions with no wait between them, since faults lie between features.

For a long walk: `python -m tests.browser.walk SEED STEPS`.
"""

import contextlib
import random
import sys
from itertools import zip_longest

from playwright.sync_api import Error as BrowserError

from dashboard.plot.notes import plain
from dashboard.spec import links
from dashboard.spec.settings import Choice, LogSlider, Several, Slider, Toggle
from dashboard.topics import PAGES
from tests.browser.driver import Server, Tab, chromium
from tests.browser.latency import Delay

CONTROLS = """() => Object.fromEntries([...document.querySelectorAll('[class*="st-key-"]')].flatMap((node) => {
    const key = node.className.match(/st-key-(?:\\S+--(\\w+)|(presets)-)/)?.slice(1).find(Boolean);
    if (!key) return [];
    const input = node.querySelector('input');
    const chosen = node.querySelectorAll('button:is([aria-checked=true], [aria-pressed=true])');
    if (input?.type === 'range') return [[key, node.querySelector('[data-testid=stSliderThumbValue]').innerText]];
    if (input?.type === 'checkbox') return [[key, input.checked]];
    return [[key, input ? input.value : [...chosen].map((button) => button.innerText.trim())]];
}))"""
WORDS = """() => ['.gl-notes', '.gl-legend', '.gl-player', '.gl-status', '.st-key-hint']
    .map((selector) => document.querySelector(selector))
    .map((node) => (node?.checkVisibility() ? node.innerText.split(/\\s+/).join(' ') : ''))"""


class Walk:
    """One viewer who does things at random. `log` says what."""

    def __init__(self, browser, seed, latency=0.15):
        self.browser, self.random, self.log = browser, random.Random(seed), []
        self.stack = contextlib.ExitStack()
        self.server = self.stack.enter_context(Server())
        self.tab = Tab(browser, self.stack.enter_context(Delay(self.server.port, latency)).url)
        self.witness = Tab(browser, self.server.url)
        self.witness.context.add_init_script("sessionStorage.clear()")
        self.page, self.mouse = self.tab.page, self.tab.page.mouse

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tab.close()
        self.witness.close()
        self.stack.close()

    def run(self, steps, restart_at=()):
        self.tab.open(self.random.choice(list(PAGES)))
        quick = [self.slide] * 3 + [self.drag] * 3 + [self.double_click, self.right_click, self.player] * 2
        quick += [self.preset, self.choose, self.choose, self.undo, self.undo, self.redo, self.pin, self.reset]
        for step in range(steps):
            self.log.append(f"-- step {step} on {self.page.url}")
            if step in restart_at:
                self.restart()
            elif (chance := self.random.random()) < 0.3:
                (self.reload if chance < 0.08 else self.back if chance < 0.12 else self.change_page)()
            else:
                for action in self.random.choices(quick, k=self.random.randint(1, 3)):
                    with contextlib.suppress(BrowserError):  # its target went away under the action before
                        action()
            self.check()

    def pick(self, selector):
        """The box of a random element that is in view, or None."""
        boxes = self.page.locator(selector).evaluate_all(
            "(nodes) => nodes.filter((n) => n.checkVisibility()).map((n) => n.getBoundingClientRect().toJSON())"
        )
        boxes = [box for box in boxes if box["top"] > 60 and box["bottom"] < 768 and box["right"] < 1366]
        return self.random.choice(boxes) if boxes else None

    def place(self, selector, anywhere=False):
        if box := self.pick(selector):
            across, down = (self.random.uniform(0.15, 0.85) if anywhere else 0.5 for _ in "xy")
            return round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])
        return None

    def press(self, what, selector, anywhere=False, **options):
        if place := self.place(selector, anywhere):
            self.log.append(f"{what} at {place}")
            self.mouse.click(*place, **options)
        return place

    def pull(self, what, start, reach):
        if start:
            end = [start[i] + self.random.randint(-reach[i], reach[i]) for i in range(2)]
            self.log.append(f"{what} from {start} to {end}")
            self.mouse.move(*start)
            self.mouse.down()
            self.mouse.move(*end, steps=3)
            self.mouse.up()

    def slide(self):
        self.pull("slide", self.place("[data-testid=stSlider] div:has(> * > input[type=range])"), (120, 0))

    def drag(self):
        self.pull("drag", self.place(".gl-handle"), (90, 90))

    def double_click(self):
        if place := self.place(self.random.choice([".gl-handle", ".gl-panel"]), anywhere=True):
            self.log.append(f"double click at {place}")
            self.mouse.dblclick(*place)

    def right_click(self):
        self.press("right click", ".gl-handle", button="right")

    def player(self):
        if self.press("player", ".gl-player :is(button, input)", anywhere=True):
            self.page.wait_for_timeout(self.random.choice([0, 400]))

    def preset(self):
        self.press("preset", "[class*=st-key-presets] button")

    def choose(self):
        self.press("choose", "[class*=st-key-][class*='--'] :is([data-testid=stCheckbox] p, [role$=group] button)")

    def undo(self):
        if self.random.random() < 0.5:
            self.press("Undo", ".st-key-tool-undo button")
        else:
            self.log.append("Ctrl+Z")
            self.page.keyboard.press("Control+z")

    def redo(self):
        self.press("Redo", ".st-key-tool-redo button")

    def pin(self):
        self.press("Pin", ".st-key-tool-push_pin button")

    def reset(self):
        self.press("Reset", ".st-key-tool-restart_alt button")

    def change_page(self):
        path = self.random.choice([path for path in PAGES if path != links.split(self.page.url)[0]])
        self.log.append(f"go to {path}")
        self.tab.navigate(path)

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.log.append("back")
            self.page.go_back()

    def reload(self):
        self.log.append("reload")
        before = self.page.url
        assert self.tab.reload().page.url == before

    def restart(self):
        self.log.append("restart")
        before = self.page.url
        self.server.__exit__()
        assert "Traceback" not in self.server.output()
        self.page.get_by_text("Offline").wait_for()
        self.server = self.stack.enter_context(Server(port=self.server.port))
        self.page.locator(".gl-connection").wait_for(state="hidden")
        assert self.tab.settle().page.url == before

    def rest(self):
        """Pause the player, stop any long job, and wait until nothing changes any more."""
        for _ in range(2):
            self.page.wait_for_timeout(400)
            buttons = self.page.locator('.gl-stage button:is([title="Pause"], [title="Stop"]):visible')
            buttons.evaluate_all("(buttons) => buttons.forEach((button) => button.click())")  # they may go at any time
        self.tab.settle()
        for button in self.page.get_by_role("button", name="Reset zoom").all():
            button.click()
        self.mouse.move(5, 300)
        self.tab.settle()

    def check(self):
        self.rest()
        path, query = links.split(self.page.url)
        page = PAGES[path]
        state, notices = links.decode(page, query)
        assert not notices and query["end"] == "1"
        controls = self.page.evaluate(CONTROLS)
        for key, shown in controls.items():
            if key in page.kinds:
                assert agrees(page, key, state.settings, shown), f"{key} shows {shown}, of {controls}"

        witness = self.witness.open(f"{path}?{self.page.url.partition('?')[2]}")
        assert witness.query == query
        assert (fresh := witness.page.evaluate(CONTROLS)) == controls, (fresh, controls)
        assert (fresh := witness.page.evaluate(WORDS)) == (words := self.page.evaluate(WORDS)), (fresh, words)
        assert self.page.locator(".gl-plot").count()
        if query.get("moving") != "1":
            differing = [pair for pair in zip_longest(witness.marks, self.tab.marks) if pair[0] != pair[1]]
            assert not differing, str(differing[0])[:2000]
        assert not self.tab.errors and not witness.errors and "Traceback" not in self.server.output()


def agrees(page, key, settings, shown):
    """Whether a control shows its setting."""
    kind, value, slow = page.kinds[key], getattr(settings, key), page.study(settings).slow
    if isinstance(kind, Slider | LogSlider):
        number = float(shown.replace("−", "-").replace("∞", "inf"))
        if slow and key == slow.shown:  # it ends at the job's last step
            return number <= value
        return number == float(plain(value).replace("−", "-").replace("∞", "inf"))
    if isinstance(kind, Several):
        return shown == [kind.options[each] for each in value]
    if isinstance(kind, Choice):
        return shown in (kind.options[value], [kind.options[value]])
    return not isinstance(kind, Toggle) or shown == value


if __name__ == "__main__":
    seed, steps = map(int, sys.argv[1:3])
    with chromium() as browser, Walk(browser, seed) as walk:
        try:
            walk.run(steps, restart_at=range(steps // 4, steps, 40))
        except BaseException:
            print(*walk.log[-14:], walk.page.url, walk.server.output(), *walk.tab.errors, sep="\n")
            raise
    print(f"Seed {seed}: {steps} steps, and all agreed.")
