"""Lectures: sequences of links with a question each, as small TOML files. These are stored data."""

import tomllib
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import tomli_w

from dashboard import links
from dashboard.catalogue import PAGES
from dashboard.links import State
from dashboard.page import Page
from dashboard.text import decoded, quoted

VERSION = 1
STOPS, KILOBYTES, LETTERS = 100, 1000, 600  # limits of a lecture, its file, and each text
SHIPPED = ("gaussians", "tracking", "gaussian-processes")
TEXTS = ("title", "question", "answer")
UNTITLED = "My lecture"
UNDO_DEPTH = 200


def _new_id() -> str:
    return uuid4().hex[:12]


@dataclass(frozen=True)
class Stop:
    """One figure, and what to ask the room about it."""

    title: str
    question: str
    answer: str
    link: str
    id: str = field(default_factory=_new_id, compare=False, repr=False)  # tells equal stops apart; not in the file

    @cached_property
    def text(self) -> str:
        """Its part of the file."""
        return "\n[[stop]]\n" + tomli_w.dumps({key: getattr(self, key) for key in (*TEXTS, "link")})

    def opened(self) -> tuple[Page, State, list[str]]:
        """Its page and state, and notices of anything ignored."""
        path, query = links.split(self.link)
        return PAGES[path], *links.decode(PAGES[path], query)


@dataclass
class Lecture:
    """A title and its stops."""

    title: str = UNTITLED
    stops: list[Stop] = field(default_factory=list)

    def dumps(self) -> str:
        """The text of its file."""
        head = tomli_w.dumps({"gausslab_lecture": VERSION, "title": self.title})
        return head + "".join(stop.text for stop in self.stops)

    @staticmethod
    def from_file(raw: bytes) -> "Lecture":
        """From the bytes of a file, in any usual encoding."""
        _check_size(len(raw))
        return Lecture.loads(decoded(raw))

    @staticmethod
    def loads(text: str) -> "Lecture":
        """From the text of a file, or a ValueError that says what is wrong with it."""
        _check_size(len(text))
        try:
            content = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause, at, place = str(error).partition(" (at ")  # the place must survive the shortening
            raise ValueError(f"This is not a whole lecture file: {quoted(cause)}{at}{quoted(place)[1:-1]}.") from None
        version, stops = content.get("gausslab_lecture"), content.get("stop", [])
        if isinstance(version, str):
            raise ValueError("The file's gausslab_lecture line needs a plain number, with no quotes.")
        if version != VERSION:
            found = "has no gausslab_lecture line" if version is None else f"has format {quoted(version)}"
            raise ValueError(f"The file {found}, and this gausslab reads lectures of format {VERSION}.")
        if not isinstance(stops, list) or len(stops) > STOPS:
            raise ValueError(f"A lecture has up to {STOPS} stops, each under a [[stop]] line.")
        if not stops and "stops" in content:
            raise ValueError("Each stop goes under a [[stop]] line, and the file has [[stops]].")
        return Lecture(_text(content, "title", "The lecture"), [_stop(*numbered) for numbered in enumerate(stops, 1)])


def _check_size(size: int) -> None:
    if size > KILOBYTES * 1000:
        raise ValueError(f"A lecture file may have up to {KILOBYTES} kB.")


def _text(table: dict[str, Any], key: str, where: str) -> str:
    text = table.get(key, "")
    if not isinstance(text, str) or len(text) > LETTERS:
        raise ValueError(f"{where} needs its {key} to be text of up to {LETTERS} characters.")
    return text


def _stop(number: int, table: Any) -> Stop:
    link = table.get("link") if isinstance(table, dict) else None
    if not isinstance(link, str) or links.split(link)[0] not in PAGES:
        raise ValueError(f"Stop {number} has no link to a page of gausslab.")
    title, question, answer = (_text(table, key, f"Stop {number}") for key in TEXTS)
    return Stop(title, question, answer, link)


@cache
def shipped(key: str) -> Lecture:
    """One of the lectures that come with gausslab."""
    return Lecture.loads(Path(__file__).with_name("lectures").joinpath(f"{key}.toml").read_text("utf-8"))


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
        _check_size(len(lecture.dumps().encode()))
        if typing is None or typing != self._typing:
            self.done.append((name, self.own))
        self.own, self._typing = lecture, typing
        self.undone.clear()
        self._known.update(stop.id for stop in lecture.stops)

    def place(self, stop_id: str) -> int:
        """Where a stop is now, or a KeyError if it has gone."""
        return {stop.id: position for position, stop in enumerate(self.own.stops)}[stop_id]

    def add(self, page: Page, state: State) -> int:
        """Append a stop, and give its number."""
        stop = Stop(f"{page.title}: {page.preset(state.preset).label}", "", "", links.write(page, state))
        self._change("adding a stop", replace(self.own, stops=[*self.own.stops, stop]))
        return len(self.own.stops)

    def write(self, stop_id: str, part: str, text: str, run: object = None) -> None:
        """Set one of a stop's TEXTS or, with no id, the lecture's title. One `run` of edits is undone at once."""
        if part not in TEXTS:
            raise KeyError(part)
        text = _text({part: text}, part, "A stop" if stop_id else "The lecture")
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
        title, stops = lecture.title, [replace(stop, id=_new_id()) for stop in lecture.stops]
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


class Podium(Draft):
    """Where one viewer stands in which lecture, and their own lecture."""

    def __init__(self) -> None:
        super().__init__()
        self.key = ""  # of the lecture being played: one of SHIPPED, "own", or none
        self.position = 0
        self.revealed = False

    @property
    def lecture(self) -> Lecture:
        """The lecture being played."""
        return shipped(self.key) if self.key in SHIPPED else self.own

    @property
    def stop(self) -> Stop | None:
        """The stop being shown."""
        stops = self.lecture.stops
        return stops[self.position] if self.key and self.position < len(stops) else None

    def turn(self, by: int) -> bool:
        """Forwards, first reveal the answer and then move on. Says whether the stop is to be opened."""
        if self.stop is None:
            return False
        if by > 0 and self.stop.answer and not self.revealed:
            self.revealed = True
            return False
        if not 0 <= self.position + by < len(self.lecture.stops):
            return False
        self.position, self.revealed = self.position + by, self.revealed and not by
        return True
