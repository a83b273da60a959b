"""What one browser tab has open, and how its actions change that."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from dashboard.runtime.desk import Desk
from dashboard.runtime.files import OpenFiles
from dashboard.runtime.render import Frame, Renderer
from dashboard.runtime.worker import WORKER
from dashboard.spec.links import State
from dashboard.spec.page import Gesture, Page
from dashboard.spec.settings import LogSlider, Slider, changed

CROWD = 12  # viewers, from which on a second process computes the figures
VIEWERS: WeakValueDictionary[str, "Viewer"] = WeakValueDictionary()  # by id, while their sessions last


class Viewer:
    """Each page's state, the gesture under way, and the user's files."""

    def __init__(self) -> None:
        self.id = uuid4().hex
        VIEWERS[self.id] = self
        if len(VIEWERS) >= CROWD:
            WORKER.start()
        self.desk, self.lecture_desk = Desk(), Desk()  # so that playing a lecture leaves the pages as they are
        self.lecturing = False  # the figure on screen is a lecture's
        self.stop_name = ""  # tells that figure's stop from all others
        self.renderer, self.files = Renderer(), OpenFiles()
        self.live: Any = None  # the settings under a held slider or handle, not yet committed
        self.revision = 0  # counts commits, so that a late frame of an old gesture is known
        self.fresh_starts = 0  # counts presets, links and Resets, each of which gives up what is half typed
        self.presenting = False
        self.notices: list[str] = []
        self.slider_positions: dict[tuple[str, str], tuple[float, ...]] = {}  # of each LogSlider, as shown
        self.answered = ""  # the id of the chart's last message
        self.table: tuple[str, str, Any] | None = None  # the last file read: its name, identity and table

    @property
    def shown_desk(self) -> Desk:
        """The desk of the figure on screen."""
        return self.lecture_desk if self.lecturing else self.desk

    def state(self, page: Page) -> State:
        """The committed state of a page."""
        return self.shown_desk.state(page)

    def shown(self, page: Page) -> Any:
        """The settings that the figure shows."""
        return self.live if isinstance(self.live, page.settings) else self.state(page).settings

    def subject(self, page: Page) -> str:
        """What the figure is of. A zoom, a running player or a gesture does not carry over to another subject."""
        state = self.state(page)
        stop = self.stop_name if self.lecturing else ""
        data = state.data.digest.hex()[:12] if state.data else ""
        return "/".join([page.path, page.view(state.settings), state.preset, data, stop])

    def end_gesture(self) -> None:
        """Show the committed state again, and ignore frames that are still on their way."""
        self.live, self.revision = None, self.revision + 1

    def open(self, page: Page, state: State, edit: bool = True, series: str = "") -> None:
        """Put a page in a state, as one step that can be undone. See `Desk.open`."""
        self.end_gesture()
        if not edit:
            self.fresh_starts += 1
        self.shown_desk.open(page, state, edit, series)
        self._keep_files(state)

    def _keep_files(self, state: State) -> None:
        in_use = [data for each in self.desk.states.values() for data in each.datasets]
        for data in state.datasets:
            if data != state.shared:  # those rows are in the link, and may be anyone's
                self.files.add(data, in_use)

    def follow(self, page: Page, state: State, notices: list[str]) -> None:
        """Open a link."""
        self.open(page, self.files.fill(state), edit=False)
        self.notices = notices

    def choose_preset(self, page: Page, preset: str) -> None:
        """Open a preset. A pinned result stays, for comparison."""
        self.open(page, replace(State.of(page, preset), pinned=self.state(page).pinned), edit=False)

    def reset(self, page: Page) -> None:
        """Go back to the preset. A user's own data stays."""
        state = self.state(page)
        settings = page.after_reset(state.preset, state.settings)
        self.open(page, State(settings, state.preset, None, state.shared), edit=False)

    def commit(self, page: Page, settings: Any, series: str = "") -> None:
        """Make `settings` the page's own."""
        state = self.state(page)
        self.open(page, replace(state, settings=page.revised(state.settings, settings)), series=series)

    def set(self, page: Page, key: str, value: Any) -> None:
        """Commit the nearest allowed value of one setting."""
        settings = self.state(page).settings
        exact = isinstance(page.kinds[key], LogSlider)  # its positions may include a value from a link
        self.commit(page, replace(settings, **{key: value}) if exact else changed(settings, **{key: value}))

    def undo(self, page: Page) -> None:
        """Go back one step."""
        self.end_gesture()
        self.shown_desk.undo(page)
        self._keep_files(self.state(page))

    def redo(self, page: Page) -> None:
        """Go forward one step, after Undo."""
        self.end_gesture()
        self.shown_desk.redo(page)
        self._keep_files(self.state(page))

    def stop_job(self, page: Page) -> None:
        """Stop the slow part, and keep what it has found if that is of use."""
        state = self.state(page)
        settings, pinned = (each and self.renderer.stop(page, each) for each in (state.settings, state.pinned))
        self.open(page, replace(state, settings=settings, pinned=pinned))

    def show_stop(self, name: str, page: Page, state: State, notices: list[str]) -> None:
        """Put a lecture's stop on a fresh desk of its own."""
        self.lecture_desk, self.stop_name, self.notices = Desk(), name, notices
        self.lecture_desk.states[page.path] = self.files.fill(state)
        self._keep_files(state)
        self.end_gesture()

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
            if isinstance(page.kinds[target], LogSlider):
                return replace(settings, **{target: self.slider_positions[page.path, target][int(x)]})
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
