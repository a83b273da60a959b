"""Lectures: sequences of links with a question each, as small TOML files. These are stored data."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from dashboard import links
from dashboard.catalogue import PAGES
from dashboard.links import State
from dashboard.page import Page
from dashboard.text import quoted

VERSION = 1
STOPS, KILOBYTES, LETTERS = 100, 1000, 600  # limits of a lecture, its file, and each text
SHIPPED = ("gaussians", "tracking", "gaussian-processes")


class Stop(NamedTuple):
    """One figure, and what to ask the room about it."""

    title: str
    question: str
    answer: str
    link: str

    def opened(self) -> tuple[Page, State, list[str]]:
        """Its page and state, and notices of anything ignored."""
        path, query = links.split(self.link)
        return PAGES[path], *links.decode(PAGES[path], query)


@dataclass
class Lecture:
    """A title and its stops."""

    title: str = "My lecture"
    stops: list[Stop] = field(default_factory=list)

    def dumps(self) -> str:
        """The text of its file."""
        stops = (f"\n[[stop]]\n{tomli_w.dumps(stop._asdict())}" for stop in self.stops)
        return tomli_w.dumps({"gausslab_lecture": VERSION, "title": self.title}) + "".join(stops)

    @staticmethod
    def loads(text: str) -> "Lecture":
        """From the text of a file, or a ValueError that says what is wrong with it."""
        if len(text) > KILOBYTES * 1000:
            raise ValueError(f"A lecture file may have up to {KILOBYTES} kB.")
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
        return Lecture(_text(content, "title", "The lecture"), [_stop(*numbered) for numbered in enumerate(stops, 1)])


def _text(table: dict[str, Any], key: str, where: str) -> str:
    text = table.get(key, "")
    if not isinstance(text, str) or len(text) > LETTERS:
        raise ValueError(f"{where} needs its {key} to be text of up to {LETTERS} characters.")
    return text


def _stop(number: int, table: Any) -> Stop:
    link = table.get("link") if isinstance(table, dict) else None
    if not isinstance(link, str) or links.split(link)[0] not in PAGES:
        raise ValueError(f"Stop {number} has no link to a page of gausslab.")
    title, question, answer = (_text(table, key, f"Stop {number}") for key in Stop._fields[:3])
    return Stop(title, question, answer, link)


@cache
def shipped(key: str) -> Lecture:
    """One of the lectures that come with gausslab."""
    return Lecture.loads(Path(__file__).with_name("lectures").joinpath(f"{key}.toml").read_text("utf-8"))


class Podium:
    """Where one viewer stands in which lecture, and their own lecture."""

    def __init__(self) -> None:
        self.own = Lecture()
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

    def add(self, page: Page, state: State) -> int:
        """Append a stop to the own lecture, and give its number."""
        if len(self.own.stops) >= STOPS:
            raise ValueError(f"A lecture has up to {STOPS} stops.")
        self.own.stops.append(
            Stop(f"{page.title}: {page.preset(state.preset).label}", "", "", links.write(page, state))
        )
        return len(self.own.stops)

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

    def memory(self) -> dict[str, str]:
        """What the tab keeps for after a reload."""
        return {"lecture": self.own.dumps()} if self.own.stops else {}

    def recall(self, memory: dict[str, Any]) -> None:
        """Take back `memory`, before any stops added since."""
        if isinstance(text := memory.get("lecture"), str):
            kept = Lecture.loads(text)
            self.own = Lecture(kept.title, (kept.stops + [s for s in self.own.stops if s not in kept.stops])[:STOPS])
