"""The kinds of setting. A page declares each setting once, as a field of a frozen dataclass:

    rho: float = Slider("Correlation ρ", -0.99, 0.99, 0.01).at(0.6)

Its widget, its form in a link and its validation all follow from that. Its key in links (the field's
name, unless `at` is given another) and the keys of a choice are stored by users, so they never change.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any, TypeVar

S = TypeVar("S")
Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Kind:
    """What all settings have.

    Attributes:
        label: The words over its control.
        help: A longer explanation, shown as a tooltip.
        when: `when(settings)` says whether the control is shown. The setting keeps its value while it is hidden.
    """

    label: str
    _: KW_ONLY
    help: str | None = None
    when: Callable[[Any], object] = lambda settings: True

    def at(self, default: Any, key: str = "") -> Any:
        """The dataclass field, with its default. `key` is its key in links, if that is not the field's name."""
        return field(default=default, metadata={"kind": self, "key": key})

    def encode(self, value: Any) -> str:
        """The value as it stands in a link."""
        raise NotImplementedError

    def decode(self, text: str) -> Any:
        """The value that a link spells, or a ValueError that says what is allowed."""
        raise NotImplementedError

    def in_link(self, value: Any, shared: Any) -> str:
        """`encode`, less anything private. `shared` is the data set that the user has agreed to put in links."""
        return self.encode(value)

    def if_lacking(self, value: Any, query: Mapping[str, str]) -> Any:
        """The value to take if the link's `query` has none that can be read. `value` is the preset's."""
        return value

    def nearest(self, value: Any) -> Any:
        """The allowed value closest to one that a gesture asks for."""
        return value


def spell(number: float) -> str:
    """The shortest text that gives the number back."""
    return repr(float(number) + 0.0).removesuffix(".0").replace("e+", "e")


def _between(text: str, low: float, high: float) -> float:
    """The number in `text`, or a ValueError if there is none from `low` to `high`."""
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        raise ValueError(f"must be a number from {low:g} to {high:g}")
    return number


@dataclass(frozen=True)
class Slider(Kind):
    """A number from `low` to `high`, whose slider moves by `step`. It is a whole number if `step` is an int."""

    low: float
    high: float
    step: float
    _: KW_ONLY
    up_to: str = ""  # the name of another setting, which this one never exceeds

    def highest(self, settings: Any) -> float:
        """The slider's right end, given the other settings."""
        return getattr(settings, self.up_to) if self.up_to else self.high

    def encode(self, value: float) -> str:
        return spell(value)

    def decode(self, text: str) -> float:
        number = _between(text, self.low, self.high)
        if isinstance(self.step, int) and not number.is_integer():
            raise ValueError("must be a whole number")
        return self._typed(number)

    def nearest(self, value: float) -> float:
        snapped = round(min(max(value, self.low), self.high) / self.step) * self.step
        return self._typed(round(snapped, 9))

    def _typed(self, number: float) -> float:
        return int(number) if isinstance(self.step, int) else float(number)


@dataclass(frozen=True)
class Seed(Slider):
    """The seed of everything random on a page."""

    label: str = "Random seed"
    low: float = 0
    high: float = 9999
    step: float = 1


@dataclass(frozen=True)
class LogSlider(Kind):
    """A positive number whose slider has uneven `positions`, such as `decades(0.01, 10)`. The last may be ∞.

    A link may hold a value between them, to six significant figures.
    """

    positions: tuple[float, ...]

    def encode(self, value: float) -> str:
        return spell(value)

    def decode(self, text: str) -> float:
        number = _between(text, self.positions[0], self.positions[-1])
        if math.isfinite(number):  # nothing lies between the last finite position and ∞
            _between(text, self.positions[0], max(filter(math.isfinite, self.positions)))
        return float(f"{number:g}")

    def nearest(self, value: float) -> float:
        if value in self.positions:  # perhaps ∞, from which there is no distance
            return self.positions[self.positions.index(value)]
        return min(self.positions, key=lambda position: abs(position - value))

    def including(self, value: float, end: float = math.inf) -> tuple[float, ...]:
        """The positions, with one more if `value` lies between two. Those beyond `end` become `end`."""
        return tuple(sorted({min(position, end) for position in (*self.positions, value)}))


def decades(low: float, high: float) -> tuple[float, ...]:
    """Round numbers from `low` to `high`, about evenly spaced in their logarithm."""
    leads = (10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 33, 36, 40, 45, 50, 55, 60, 70, 80, 90)
    values = (float(f"{lead}e{power}") for power in range(-12, 9) for lead in leads)
    return tuple(value for value in values if low <= value <= high)


@dataclass(frozen=True)
class Toggle(Kind):
    """On or off."""

    def encode(self, value: bool) -> str:
        return str(int(value))

    def decode(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise ValueError("must be 0 or 1")
        return text == "1"


@dataclass(frozen=True)
class Choice(Kind):
    """One of `options`, which maps keys to labels. `offered(settings)` may return the keys that suit the rest."""

    options: Mapping[str, str]
    offered: Callable[[Any], Collection[str]] | None = None

    def encode(self, value: str) -> str:
        return value

    def decode(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"must be one of {', '.join(self.options)}")
        return text

    def keys(self, settings: Any) -> list[str]:
        """The keys of the options that suit the other settings."""
        return list(self.offered(settings) if self.offered else self.options)


@dataclass(frozen=True)
class Several(Kind):
    """Any number of `options`, which maps keys to labels. The value is a tuple of keys, in the options' order."""

    options: Mapping[str, str]

    def encode(self, value: tuple[str, ...]) -> str:
        return "~".join(value)

    def decode(self, text: str) -> tuple[str, ...]:
        keys = text.split("~") if text else []
        if set(keys) - set(self.options):
            raise ValueError(f"must list some of {', '.join(self.options)}")
        return self.nearest(keys)

    def nearest(self, value: Collection[str]) -> tuple[str, ...]:
        return tuple(key for key in self.options if key in value)


@dataclass(frozen=True)
class Table(Kind):
    """From `fewest` to `most` rows of numbers, as a tuple of tuples. `columns` maps each heading to its range."""

    columns: Mapping[str, tuple[float, float]]
    fewest: int = 0
    most: int = 200
    whole: tuple[str, ...] = ()  # the columns in which only whole numbers may be typed

    def encode(self, value: Rows) -> str:
        return "~".join("_".join(map(spell, row)) for row in value)

    def decode(self, text: str) -> Rows:
        rows = [row.split("_") for row in text.split("~", self.most)] if text else []
        if not self.fewest <= len(rows) <= self.most or any(len(row) != len(self.columns) for row in rows):
            raise ValueError(f"must hold {self.fewest} to {self.most} rows of {', '.join(self.columns)}")
        ranges = self.columns.values()
        return tuple(tuple(_between(cell, *span) for cell, span in zip(row, ranges)) for row in rows)

    def nearest(self, value: Iterable[Iterable[float]]) -> Rows:
        ranges = self.columns.values()
        rows = []
        for row in value:
            rows.append(tuple(float(min(max(cell, low), high)) for cell, (low, high) in zip(row, ranges)))
        if not self.fewest <= len(rows) <= self.most:
            raise ValueError(f"{self.label}: there can be {self.fewest} to {self.most}.")
        return tuple(rows)


def kinds(settings_type: type) -> dict[str, Kind]:
    """The kind of each setting in a page's dataclass, by the field's name."""
    return {item.name: item.metadata["kind"] for item in fields(settings_type)}


def link_keys(settings_type: type) -> dict[str, str]:
    """The key in links of each setting of a page, by the field's name."""
    return {item.name: item.metadata["key"] or item.name for item in fields(settings_type)}


def changed(settings: S, **changes: Any) -> S:
    """A copy of `settings` with the allowed values that are nearest to `changes`. A study's `touch` uses it."""
    declared = kinds(type(settings))
    nearest = {key: declared[key].nearest(value) for key, value in changes.items()}
    return settled(replace(settings, **nearest))  # type: ignore[type-var]


def settled(settings: S) -> S:
    """A copy in which no value is ruled out by the others: a choice moves to the first offered, a slider to its end."""
    for key, kind in kinds(type(settings)).items():
        if isinstance(kind, Choice) and kind.offered and getattr(settings, key) not in kind.keys(settings):
            settings = replace(settings, **{key: kind.keys(settings)[0]})  # type: ignore[type-var]
        elif isinstance(kind, Slider) and kind.up_to and getattr(settings, key) > kind.highest(settings):
            settings = replace(settings, **{key: kind.highest(settings)})  # type: ignore[type-var]
    return settings
