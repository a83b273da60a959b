"""What one browser tab has open, and how its actions change that."""

import math
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from dashboard import links
from dashboard.catalogue import PAGES
from dashboard.lecture import Podium
from dashboard.links import State
from dashboard.page import Gesture, Page
from dashboard.render import Frame, Renderer
from dashboard.settings import Ladder, Slider, changed
from dashboard.worker import WORKER

UNDO_DEPTH = 50
CROWD = 12  # viewers, from which on a second process computes the figures
VIEWERS: WeakValueDictionary[str, "Viewer"] = WeakValueDictionary()  # by id, while their sessions last


class Viewer:
    """Each page's state, the gesture under way, and the lecture."""

    def __init__(self) -> None:
        self.id = uuid4().hex
        VIEWERS[self.id] = self
        if len(VIEWERS) >= CROWD:
            WORKER.start()
        self.states: dict[str, State] = {}
        self.renderer, self.podium = Renderer(), Podium()
        self.live: Any = None  # the settings under a held slider or handle, not yet committed
        self.revision = 0  # counts commits, so that a late frame of an old gesture is known
        self.presenting = False
        self.notices: list[str] = []
        self.rungs: dict[tuple[str, str], tuple[float, ...]] = {}  # of each ladder, as its slider shows them
        self.answered = ""  # the id of the chart's last message
        self.address: dict[str, str] = {}  # the query last written to the address bar
        self.acted = False  # since the last whole run, so that the address bar may lag behind
        self.table: tuple[str, str, Any] | None = None  # the last file read: its name, identity and table
        self._linked: set[str] = set()  # the pages that were opened from a link
        self._history: defaultdict[str, deque[State]] = defaultdict(lambda: deque(maxlen=UNDO_DEPTH))

    def state(self, page: Page) -> State:
        """The committed state of a page."""
        if page.path not in self.states:
            self.states[page.path] = State.of(page)
        return self.states[page.path]

    def shown(self, page: Page) -> Any:
        """The settings that the figure shows."""
        return self.live if isinstance(self.live, page.settings) else self.state(page).settings

    def open(self, page: Page, state: State) -> None:
        """Put a page in a state, as one step that can be undone."""
        before = self.state(page)
        self.live, self.revision = None, self.revision + 1
        if state == before:
            return
        history = self._history[page.path]
        history.append(before)
        # Undo may bring back the previous file, but must not keep every file ever opened.
        while len({getattr(old.settings, "data", None) for old in history} - {None}) > 2:
            history.popleft()
        self._store(page, state)

    def with_files(self, page: Page, state: State) -> State:
        """`state`, with the rows of a file that it only names, if this viewer has that file."""
        held, named = (getattr(each.settings, "data", None) for each in (self.state(page), state))
        if held and named == held.without_rows():
            return replace(state, settings=replace(state.settings, data=held))
        return state

    def follow(self, page: Page, state: State, notices: list[str]) -> None:
        """Open a link. If it only names the file that is open already, that file serves."""
        self.open(page, self.with_files(page, state))
        self.notices = notices
        self._linked.add(page.path)

    def reset(self, page: Page) -> None:
        """Go back to the preset. A user's own data stays."""
        state = self.state(page)
        self.open(page, State(page.after_reset(state.preset, state.settings), state.preset, None, state.shared))

    def turn(self, by: int) -> None:
        """Move through the lecture; by 0, open the same stop afresh."""
        if self.podium.turn(by) and self.podium.stop:
            self.follow(*self.podium.stop.opened())

    def _store(self, page: Page, state: State) -> None:
        """Pages that share settings follow each other, unless one of them shows a bundled data set."""
        self.states[page.path] = state
        for other in PAGES.values():
            common = {key: getattr(state.settings, key) for key in page.shared if key in other.shared}
            held = (getattr(self.state(each).settings, "data", None) for each in (page, other) if common)
            if any(data and data.bundled for data in held):
                continue
            if any(getattr(self.state(other).settings, key) != value for key, value in common.items()):
                self.states[other.path] = self._following(other, common)

    def _following(self, page: Page, common: dict[str, Any]) -> State:
        """The state of a page that takes over settings which it shares with another."""
        state = self.state(page)
        if "data" in common and common["data"] != state.settings.data:
            state = State.of(page, "own" if common["data"] else None)
        return replace(state, settings=replace(state.settings, **common))

    def commit(self, page: Page, settings: Any) -> None:
        """Make `settings` the page's own."""
        self.open(page, replace(self.state(page), settings=page.revised(self.state(page).settings, settings)))

    def set(self, page: Page, key: str, value: Any) -> None:
        """Commit the nearest allowed value of one setting."""
        settings = self.state(page).settings
        exact = isinstance(page.kinds[key], Ladder)  # its rungs may include a value from a link
        self.commit(page, replace(settings, **{key: value}) if exact else changed(settings, **{key: value}))

    def undo(self, page: Page) -> None:
        """Go back one step."""
        if history := self._history[page.path]:
            self.live, self.revision = None, self.revision + 1
            self._store(page, history.pop())

    def stop_job(self, page: Page) -> None:
        """Stop waiting for the slow part, and keep what it has found if that is of use."""
        state = self.state(page)
        self.open(page, replace(state, settings=self.renderer.stop(page, state.settings)))

    def _asked(self, page: Page, message: dict[str, Any]) -> Any:
        """The settings that a gesture asks for, or None. It comes from the browser, so nothing is trusted."""
        settings = self.state(page).settings
        if not message.get("final") and message.get("revision") != self.revision:
            return None
        try:
            target, index = str(message.get("target", "")), int(message.get("index", 0))
            x, y = float(message.get("x", 0)), float(message.get("y", 0))
            if not (math.isfinite(x) and math.isfinite(y)) or index < 0:
                return None
            if message["kind"] != "slide":
                return page.study(settings).touch(settings, Gesture(message["kind"], target, index, x, y))
            if isinstance(page.kinds[target], Ladder):
                return replace(settings, **{target: self.rungs[page.path, target][int(x)]})
            return changed(settings, **{target: x}) if isinstance(page.kinds[target], Slider) else None
        except (LookupError, TypeError, OverflowError):  # meant for a figure that has since changed
            return None

    def gesture(self, page: Page, message: dict[str, Any]) -> None:
        """Follow a slider or a handle, and commit when it is let go."""
        try:
            settings = self._asked(page, message)
        except ValueError as error:
            self.notices = [str(error)]
            return
        if settings and message.get("final"):
            self.commit(page, settings)
        elif settings:
            self.live = page.revised(self.state(page).settings, settings)

    def preview(self, page: Page, message: dict[str, Any]) -> Frame | None:
        """What a gesture would show, with no change of state. Any thread may ask."""
        with suppress(ValueError):
            if settings := self._asked(page, message | {"final": False}):
                return self.renderer.frame(
                    page, page.revised(self.state(page).settings, settings), self.state(page).pinned
                )
        return None

    def memory(self) -> dict[str, str]:
        """What the tab should keep for after a reload, when the address bar tells of one page only."""
        kept = {path: links.write(PAGES[path], state) for path, state in self.states.items() if path}
        return kept | self.podium.memory()

    def recall(self, memory: dict[str, Any]) -> None:
        """Take back `memory`, for the pages that are still as new."""
        touched = [path for path in PAGES if path in self._linked or self._history[path]]
        for path, page in PAGES.items():
            if isinstance(link := memory.get(path), str) and path not in touched:
                self.states[path] = links.decode(page, links.split(link)[1])[0]
        for path in touched:  # what they share with other pages is newer than the memory
            self._store(PAGES[path], self.states[path])
        with suppress(ValueError):
            self.podium.recall(memory)
