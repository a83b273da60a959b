"""Lectures: sequences of links with a question each, as small TOML files. These are stored data."""

import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import tomli_w

from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.text import decoded, quoted
from dashboard.topics import PAGES

VERSION = 1
STOPS, KILOBYTES, LETTERS = 100, 1000, 600  # limits of a lecture, its file, and each text
SHIPPED = ("gaussians", "tracking", "gaussian-processes")
TEXTS = ("title", "question", "answer")
UNTITLED = "My lecture"


def new_id() -> str:
    """An id for a stop."""
    return uuid4().hex[:12]


@dataclass(frozen=True)
class Stop:
    """One figure, and what to ask the room about it."""

    title: str
    question: str
    answer: str
    link: str
    id: str = field(default_factory=new_id, compare=False, repr=False)  # tells equal stops apart; not in the file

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
        check_size(len(raw))
        return Lecture.loads(decoded(raw))

    @staticmethod
    def loads(text: str) -> "Lecture":
        """From the text of a file, or a ValueError that says what is wrong with it."""
        check_size(len(text))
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
        return Lecture(
            checked_text(content, "title", "The lecture"), [_stop(*numbered) for numbered in enumerate(stops, 1)]
        )


def check_size(size: int) -> None:
    """Refuse a lecture of more than KILOBYTES, given its `size` in bytes."""
    if size > KILOBYTES * 1000:
        raise ValueError(f"A lecture file may have up to {KILOBYTES} kB.")


def checked_text(table: dict[str, Any], key: str, where: str) -> str:
    """`table[key]`, if it is text of up to LETTERS. Otherwise a ValueError that begins with `where`."""
    text = table.get(key, "")
    if not isinstance(text, str) or len(text) > LETTERS:
        raise ValueError(f"{where} needs its {key} to be text of up to {LETTERS} characters.")
    return text


def _stop(number: int, table: Any) -> Stop:
    link = table.get("link") if isinstance(table, dict) else None
    if not isinstance(link, str) or links.split(link)[0] not in PAGES:
        raise ValueError(f"Stop {number} has no link to a page of gausslab.")
    title, question, answer = (checked_text(table, key, f"Stop {number}") for key in TEXTS)
    return Stop(title, question, answer, link)


@cache
def shipped(key: str) -> Lecture:
    """One of the lectures that come with gausslab."""
    return Lecture.loads(Path(__file__).with_name(f"{key}.toml").read_text("utf-8"))
