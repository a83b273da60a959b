"""A viewer's own lecture while it is edited."""

from collections import deque
from dataclasses import replace
from typing import Any

from dashboard.lectures.file import STOPS, TEXTS, UNTITLED, Lecture, Stop, check_size, checked_text, new_id
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.text import quoted

UNDO_DEPTH = 200


class Draft:
    """A viewer's own lecture, and the edits that can be undone. Edits name a stop by its id, since places change."""

    def __init__(self) -> None:
        self.own = Lecture()
        self.answered = 0  # the number of the editor's last message, which is remembered with what it did
        self.recalled = False
        self.undone: list[tuple[str, Lecture]] = []  # each edit's name, and the lecture after it
        self.done: deque[tuple[str, Lecture]] = deque(maxlen=UNDO_DEPTH)  # each edit's name, and the lecture before it
        self._known: set[str] = set()  # the id of every stop that was ever here
        self._typing: object = None  # the run of typing that the last edit belongs to

    def _change(self, name: str, lecture: Lecture, typing: object = None) -> None:
        """Take `lecture` as one step to undo, if its file could be loaded again. A run of typing is one step."""
        if len(lecture.stops) > STOPS:
            raise ValueError(f"A lecture has up to {STOPS} stops. Remove some first.")
        check_size(len(lecture.dumps().encode()))
        if typing is None or typing != self._typing:
            self.done.append((name, self.own))
        self.own, self._typing = lecture, typing
        self.undone.clear()
        self._known.update(stop.id for stop in lecture.stops)

    def place(self, stop_id: str) -> int:
        """Where a stop is now, or a KeyError if it has gone."""
        return {stop.id: position for position, stop in enumerate(self.own.stops)}[stop_id]

    def add(self, page: Page, state: State, with_rows: bool = False) -> int:
        """Append a stop, and give its number. With `with_rows` it holds the user's rows, though their links do not."""
        if with_rows:
            link = links.write(page, replace(state, shared=state.data), private="1")
        else:
            link = links.write(page, state)
        stop = Stop(f"{page.title}: {page.preset(state.preset).label}", "", "", link)
        self._change("adding a stop", replace(self.own, stops=[*self.own.stops, stop]))
        return len(self.own.stops)

    def write(self, stop_id: str, part: str, text: str, run: object = None) -> None:
        """Set one of a stop's TEXTS or, with no id, the lecture's title. One `run` of edits is undone at once."""
        if part not in TEXTS:
            raise KeyError(part)
        text = checked_text({part: text}, part, "A stop" if stop_id else "The lecture")
        if stop_id:
            stops, position = list(self.own.stops), self.place(stop_id)
            stops[position] = replace(stops[position], **{part: text})
            lecture, name = replace(self.own, stops=stops), f"typing in stop {position + 1}"
        else:
            lecture, name = replace(self.own, title=text), "typing the title"
        if lecture != self.own:
            self._change(name, lecture, None if run is None else (stop_id, part, run))

    def move(self, stop_id: str, by: int) -> None:
        """Move a stop up or down the list, unless it is at that end."""
        stops, position = list(self.own.stops), self.place(stop_id)
        if 0 <= position + by < len(stops):
            stops.insert(position + by, stops.pop(position))
            self._change(f"moving stop {position + 1}", replace(self.own, stops=stops))

    def remove(self, stop_id: str) -> None:
        """Take a stop out."""
        stops = [stop for stop in self.own.stops if stop.id != stop_id]
        self._change(f"removing stop {self.place(stop_id) + 1}", replace(self.own, stops=stops))

    def load(self, lecture: Lecture, add: bool = False) -> None:
        """Take a copy of `lecture` in place of this one or, with `add`, after its stops."""
        title, stops = lecture.title, [replace(stop, id=new_id()) for stop in lecture.stops]
        if add:
            stops = self.own.stops + stops
        if self.own.title not in ("", UNTITLED) and (add or not title):
            title = self.own.title
        self._change(f"loading {quoted(lecture.title)}", Lecture(title or UNTITLED, stops))

    def undo(self) -> None:
        """Go back one edit."""
        if self.done:
            name, before = self.done.pop()
            self.undone.append((name, self.own))
            self.own, self._typing = before, None

    def redo(self) -> None:
        """Make the last undone edit again."""
        if self.undone:
            name, after = self.undone.pop()
            self.done.append((name, self.own))
            self.own, self._typing = after, None

    def memory(self) -> dict[str, str]:
        """What the tab keeps for after a reload or a restart."""
        if self.own == Lecture() and not self.answered:
            return {}
        ids = " ".join(stop.id for stop in self.own.stops)
        return {"lecture": self.own.dumps(), "lecture_stops": ids, "lecture_edits": str(self.answered)}

    def recall(self, memory: dict[str, Any]) -> None:
        """Take back the stops of `memory` that were never here, before any added since. Twice is as once."""
        if not isinstance(text := memory.get("lecture"), str):
            return
        kept, ids = Lecture.loads(text), str(memory.get("lecture_stops", "")).split()
        if len(set(ids)) != len(kept.stops):
            ids = [f"kept-{position}" for position in range(len(kept.stops))]
        self.answered = max(self.answered, int(str(memory.get("lecture_edits", 0))))

        stops, position = list(self.own.stops), 0
        for stop, stop_id in zip(kept.stops, ids):
            here = [each.id for each in stops]
            if stop_id in here:
                position = here.index(stop_id) + 1
            elif stop_id not in self._known:
                stops.insert(position, replace(stop, id=stop_id))
                self._known.add(stop_id)
                position += 1
        title = self.own.title if self.recalled or self.own.title != UNTITLED else kept.title
        self.recalled = True
        if (lecture := Lecture(title, stops[:STOPS])) != self.own:
            self.own, self._typing = lecture, None
            self.done.clear()  # those lectures lack what has just come back
            self.undone.clear()
