"""What one browser tab has open, and how its actions change that."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from dashboard import links
from dashboard.catalogue import PAGES
from dashboard.desk import Desk
from dashboard.files import OpenFiles
from dashboard.lecture import SHIPPED, Podium
from dashboard.links import State
from dashboard.page import Gesture, Page
from dashboard.render import Frame, Renderer
from dashboard.settings import Ladder, Slider, changed
from dashboard.text import quoted
from dashboard.worker import WORKER

CROWD = 12  # viewers, from which on a second process computes the figures
VIEWERS: WeakValueDictionary[str, "Viewer"] = WeakValueDictionary()  # by id, while their sessions last


class Viewer:
    """Each page's state, the gesture under way, and the lecture."""

    def __init__(self) -> None:
        self.id = uuid4().hex
        VIEWERS[self.id] = self
        if len(VIEWERS) >= CROWD:
            WORKER.start()
        self.desk, self.lecture_desk = Desk(), Desk()  # so that playing a lecture leaves the pages as they are
        self.lecturing = False  # the figure on screen is a lecture's
        self.renderer, self.podium, self.files = Renderer(), Podium(), OpenFiles()
        self.live: Any = None  # the settings under a held slider or handle, not yet committed
        self.revision = 0  # counts commits, so that a late frame of an old gesture is known
        self.presenting = False
        self.notices: list[str] = []
        self.rungs: dict[tuple[str, str], tuple[float, ...]] = {}  # of each ladder, as its slider shows them
        self.answered = ""  # the id of the chart's last message
        self.table: tuple[str, str, Any] | None = None  # the last file read: its name, identity and table

    @property
    def shown_desk(self) -> Desk:
        """The desk of the figure on screen."""
        return self.lecture_desk if self.lecturing else self.desk

    @property
    def stop_page(self) -> Page:
        """The page of the lecture stop being played."""
        return PAGES[next(iter(self.lecture_desk.states))]

    def state(self, page: Page) -> State:
        """The committed state of a page."""
        return self.shown_desk.state(page)

    def shown(self, page: Page) -> Any:
        """The settings that the figure shows."""
        return self.live if isinstance(self.live, page.settings) else self.state(page).settings

    def subject(self, page: Page) -> str:
        """What the figure is of. A zoom, a running player or a gesture does not carry over to another subject."""
        state = self.state(page)
        stop = f"{self.podium.key} {self.podium.position}" if self.lecturing else ""
        data = state.data.digest.hex()[:12] if state.data else ""
        return "/".join([page.path, page.view(state.settings), state.preset, data, stop])

    def end_gesture(self) -> None:
        """Show the committed state again, and ignore frames that are still on their way."""
        self.live, self.revision = None, self.revision + 1

    def open(self, page: Page, state: State, edit: bool = True, series: str = "") -> None:
        """Put a page in a state, as one step that can be undone. See `Desk.open`."""
        self.end_gesture()
        if state.data != state.shared:  # rows that came in a link may be anyone's
            self.files.add(state.data)
        self.shown_desk.open(page, state, edit, series)

    def with_files(self, page: Page, state: State) -> State:
        """`state`, with the rows of a file that it only names, if this viewer has that file."""
        return self.files.fill(state, self.desk.state(page).datasets)

    def follow(self, page: Page, state: State, notices: list[str]) -> None:
        """Open a link."""
        self.open(page, self.with_files(page, state), edit=False)
        self.notices = notices

    def choose_preset(self, page: Page, preset: str) -> None:
        """Open a preset. A pinned result stays, for comparison."""
        self.open(page, replace(State.of(page, preset), pinned=self.state(page).pinned), edit=False)

    def reset(self, page: Page) -> None:
        """Go back to the preset, or in a lecture to the stop. A user's own data stays."""
        state = self.state(page)
        if self.lecturing and (stop := self.podium.stop) and stop.opened()[0] is page:
            self.follow(*stop.opened())
        else:
            settings = page.after_reset(state.preset, state.settings)
            self.open(page, State(settings, state.preset, None, state.shared), edit=False)

    def commit(self, page: Page, settings: Any, series: str = "") -> None:
        """Make `settings` the page's own."""
        state = self.state(page)
        self.open(page, replace(state, settings=page.revised(state.settings, settings)), series=series)

    def set(self, page: Page, key: str, value: Any) -> None:
        """Commit the nearest allowed value of one setting."""
        settings = self.state(page).settings
        exact = isinstance(page.kinds[key], Ladder)  # its rungs may include a value from a link
        self.commit(page, replace(settings, **{key: value}) if exact else changed(settings, **{key: value}))

    def undo(self, page: Page) -> None:
        """Go back one step."""
        self.end_gesture()
        self.shown_desk.undo(page)

    def redo(self, page: Page) -> None:
        """Go forward one step, after Undo."""
        self.end_gesture()
        self.shown_desk.redo(page)

    def stop_job(self, page: Page) -> None:
        """Stop the slow part, and keep what it has found if that is of use."""
        state = self.state(page)
        settings, pinned = (each and self.renderer.stop(page, each) for each in (state.settings, state.pinned))
        self.open(page, replace(state, settings=settings, pinned=pinned))

    def turn(self, by: int) -> None:
        """Move through the lecture; by 0, open the same stop afresh."""
        if self.podium.turn(by) and self.podium.stop:
            self._show_stop(*self.podium.stop.opened())

    def _show_stop(self, page: Page, state: State, notices: list[str]) -> None:
        self.lecture_desk, self.notices = Desk(), notices
        self.lecture_desk.states[page.path] = self.with_files(page, state)
        self.end_gesture()

    def lecture_place(self, page: Page) -> dict[str, str]:
        """What a lecture adds to a link, so that `go_to_stop` finds the stop again."""
        podium = self.podium
        answer = "1" if podium.revealed else "0"
        return {"lecture": podium.key, "stop": str(podium.position + 1), "answer": answer, "page": page.path}

    def go_to_stop(self, query: Mapping[str, str]) -> None:
        """Go to the stop that a link names, in the state that it spells if it spells one."""
        podium, key, number = self.podium, query.get("lecture", ""), query.get("stop", "1")
        is_number = number.isdecimal() and len(number) < 4 and int(number) > 0
        podium.key = key if key in (*SHIPPED, "own") and is_number else ""
        podium.position = int(number) - 1 if is_number else 0
        podium.revealed = query.get("answer") == "1"
        page = PAGES.get(query.get("page", ""))
        # A link to a lecturer's own lecture has its figure, though only their tab has its words.
        if page and (podium.key == "own" or (podium.stop and page is podium.stop.opened()[0])):
            self._show_stop(page, *links.decode(page, query))
        elif podium.stop:
            self._show_stop(*podium.stop.opened())
        else:
            podium.key = ""
            if key:
                self.notices = [f"The link was ignored: there is no stop {quoted(number)} in a lecture {quoted(key)}."]

    def _asked(self, page: Page, message: dict[str, Any]) -> Any:
        """The settings that a gesture asks for, or None. It comes from the browser, so nothing is trusted."""
        settings = self.state(page).settings
        # A removal names its point by number, which only the latest figure can give.
        needs_latest = not message.get("final") or message.get("kind") == "remove"
        if needs_latest and message.get("revision") != self.revision:
            return None
        if "subject" in message and message["subject"] != self.subject(page):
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
        """Follow a slider, a handle or the player, and commit when it is let go."""
        try:
            settings = self._asked(page, message)
        except ValueError as error:
            settings, self.notices = None, [str(error)]
        if message.get("final") and settings:
            self.commit(page, settings, series="player" if message["kind"] == "seek" else "")
        elif message.get("final"):
            self.end_gesture()
        elif settings:
            self.live = page.revised(self.state(page).settings, settings)

    def preview(self, page: Page, message: dict[str, Any]) -> Frame | None:
        """What a gesture would show, with no change of state. Any thread may ask."""
        with suppress(ValueError):
            if settings := self._asked(page, message | {"final": False}):
                state = self.state(page)
                return self.renderer.frame(page, page.revised(state.settings, settings), state.pinned)
        return None
