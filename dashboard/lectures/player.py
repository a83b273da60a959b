"""Playing a lecture: where a viewer stands in it, and showing that stop."""

from collections.abc import Mapping

from dashboard.lectures.draft import Draft
from dashboard.lectures.file import SHIPPED, Lecture, Stop, shipped
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.text import quoted
from dashboard.topics import PAGES


class LecturePlayer:
    """One viewer's place in a lecture, and the `draft` of their own."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.draft = viewer, Draft()
        self.key = ""  # of the lecture being played: one of SHIPPED, "own", or none
        self.position = 0
        self.revealed = False  # the stop's answer
        self.page = next(iter(PAGES.values()))  # of the figure being shown

    @property
    def lecture(self) -> Lecture:
        """The lecture being played."""
        return shipped(self.key) if self.key in SHIPPED else self.draft.own

    @property
    def stop(self) -> Stop | None:
        """The stop being shown. None if there is only its figure, from a link to someone else's own lecture."""
        stop = self._stop_here()
        return stop if stop and links.split(stop.link)[0] == self.page.path else None

    def _stop_here(self) -> Stop | None:
        stops = self.lecture.stops
        return stops[self.position] if self.key and self.position < len(stops) else None

    def _show(self, page: Page, state: State, notices: list[str]) -> None:
        self.page = page
        self.viewer.show_stop(f"{self.key} {self.position}", page, state, notices)

    def turn(self, by: int) -> None:
        """Go back (−1) or forwards (1). Forwards, the answer is revealed first."""
        if self.stop is None:
            return
        if by > 0 and self.stop.answer and not self.revealed:
            self.revealed = True
        elif 0 <= self.position + by < len(self.lecture.stops):
            self.position, self.revealed = self.position + by, False
            self._show(*self.lecture.stops[self.position].opened())

    def reset(self) -> None:
        """Put the figure back as its stop has it, as a step that can be undone."""
        if self.stop:
            self.viewer.follow(*self.stop.opened())
        else:
            self.viewer.reset(self.page)

    def place(self) -> dict[str, str]:
        """What a lecture adds to a link, so that `go_to` finds the stop again."""
        answer = "1" if self.revealed else "0"
        return {"lecture": self.key, "stop": str(self.position + 1), "answer": answer, "page": self.page.path}

    def go_to(self, query: Mapping[str, str]) -> None:
        """Go to the stop that a link's query names, in the state that it spells if it spells one."""
        key, number = query.get("lecture", ""), query.get("stop", "1")
        is_number = number.isdecimal() and len(number) < 4 and int(number) > 0
        self.key = key if key in (*SHIPPED, "own") and is_number else ""
        self.position = int(number) - 1 if is_number else 0
        self.revealed = query.get("answer") == "1"
        page, stop = PAGES.get(query.get("page", "")), self._stop_here()
        # A link to a lecturer's own lecture has its figure, though only their tab has its words.
        if page and (self.key == "own" or (stop and links.split(stop.link)[0] == page.path)):
            self._show(page, *links.decode(page, query))
        elif stop:
            self._show(*stop.opened())
        else:
            self.key = ""
            if key:
                lacking = f"there is no stop {quoted(number)} in a lecture {quoted(key)}"
                self.viewer.notices = [f"The link was ignored: {lacking}."]
