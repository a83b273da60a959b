"""What a page is made of. Everything here is plain data and pure functions."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike

from dashboard.spec.scene import Scene
from dashboard.spec.settings import Kind, Rows, kinds, settled

Numbers = dict[str, ArrayLike]  # named columns, as the CSV export holds them


@dataclass(frozen=True)
class Gesture:
    """What a viewer did to the figure, in the coordinates of its axes."""

    kind: str  # "drag", "add", "remove", or "seek" to the frame `index`
    target: str = ""  # the handles' name
    index: int = 0  # which of them
    x: float = 0.0
    y: float = 0.0


class Progress(Protocol):
    """A slow function calls this with the share done, and perhaps a result so far."""

    def __call__(self, share: float, partial: Any = None) -> None: ...


@dataclass(frozen=True)
class Slow:
    """The part of a study that may take long. It runs beside the page, and its result is kept.

    A job that iterates names `stopped` and `shown`. Its result is the tuple of its steps, from step 0.
    Stop keeps those so far, and `prepare` is later given them as `earlier`, to go on from there.
    """

    prepare: Callable[..., Any]  # takes the settings and a Progress
    needs: tuple[str, ...]  # the settings that it reads
    doing: str  # shown beside the progress bar
    switch: str = ""  # a Toggle that asks for it; without one it always runs
    button: str = ""  # if given, this button sets the switch, and a change of `needs` clears it
    fresh: bool = False  # each press of the button runs it anew: the switch then holds the number of that request
    stopped: str = ""  # the setting that holds the step at which it was stopped, or else 0
    shown: str = ""  # the setting that picks one of its steps

    def inputs(self, settings: Any) -> tuple[Any, ...]:
        """The work, and the values that it reads."""
        return (self.prepare, *(getattr(settings, key) for key in self.needs))

    def key(self, settings: Any) -> tuple[Any, ...]:
        """What identifies the result: its inputs first."""
        request = getattr(settings, self.switch) if self.fresh else None
        return self.inputs(settings), request, self.stopped_at(settings)

    def stopped_at(self, settings: Any) -> int:
        """The step at which the viewer stopped it, or 0."""
        return getattr(settings, self.stopped) if self.stopped else 0

    def switched_off(self, settings: Any) -> Any:
        """The settings, with the job no longer asked for."""
        return replace(settings, **{self.switch: False}, **({self.stopped: 0} if self.stopped else {}))

    def wanted(self, settings: Any) -> bool:
        """Whether the settings ask for it."""
        return not self.switch or getattr(settings, self.switch)


def _rounded(value: float, others: list[float]) -> float:
    """To two decimals, or to more among values that lie within 0.1 of each other."""
    extent = max(others, default=0) - min(others, default=0)
    return round(value, 2 - math.floor(math.log10(extent)) if 0 < extent < 0.1 else 2)


def edited(rows: Rows, gesture: Gesture, *rest: float) -> Rows:
    """Rows that begin with x and y, after a gesture on one. A new row ends with `rest`."""
    table = list(rows)
    point = _rounded(gesture.x, [row[0] for row in rows]), _rounded(gesture.y, [row[1] for row in rows])
    if gesture.kind == "add":
        table.append((*point, *rest))
    elif gesture.kind == "remove":
        del table[gesture.index]
    else:
        table[gesture.index] = (*point, *table[gesture.index][2:])
    return tuple(table)


@dataclass(frozen=True)
class Study:
    """One view of a page: settings -> compute -> result -> figure, equations and numbers."""

    compute: Callable[..., Any]  # takes the settings, and what `slow` prepared (or None) if there is one
    draw: Callable[[Any, Any], Scene]
    equations: Callable[[Any, Any], list[str]]  # LaTeX
    numbers: Callable[[Any, Any], Numbers]
    controls: tuple[str, ...]  # in view; the first slider is the one most worth moving
    folded: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    touch: Callable[[Any, Gesture], Any] = lambda settings, gesture: settings
    slow: Slow | None = None

    def result(self, settings: Any, prepared: Any = None) -> Any:
        """Run `compute`."""
        return self.compute(settings, prepared) if self.slow else self.compute(settings)


class Preset(NamedTuple):
    """Named settings, with one sentence that says what to try.

    With `despite`, the hint is shown only while no other setting has changed; else the page's general one is.
    """

    label: str
    hint: str | Callable[[Any], str]  # a function of the settings, if a control can make the sentence false
    changes: Mapping[str, Any]
    despite: Collection[str] | None = None  # the settings that cannot make the hint false


class Handoff(NamedTuple):
    """A button that opens another page with settings made from this one's result."""

    label: str
    path: str
    changes: Callable[[Any, Any], tuple[str, Mapping[str, Any]]]  # a preset, and changes to it


@dataclass(frozen=True)
class Page:
    """`studies` is keyed by the `view` setting; one under "data" takes over when there is a data set."""

    path: str
    title: str
    settings: type
    presets: Mapping[str, Preset]  # the first is the default
    studies: Mapping[str, Study]
    own: Preset | None = None  # how a page that takes files starts on one
    shared: tuple[str, ...] = ()  # settings held in common with every page that lists them too
    handoff: Handoff | None = None
    general_hint: Callable[[Any], str] = lambda settings: ""  # true at any settings
    follow: Callable[[Any, Any], Any] = lambda before, after: after  # the page's own part of `revised`
    kept: Callable[[Any], Mapping[str, Any]] = lambda settings: {}  # the user's work that outlasts Reset

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """Each setting, by key."""
        return kinds(self.settings)

    def view(self, settings: Any) -> str:
        """The key of the study that the settings show."""
        if "data" in self.studies and settings.data is not None:
            return "data"
        return getattr(settings, "view", next(iter(self.studies)))

    def study(self, settings: Any) -> Study:
        """The study that the settings show."""
        return self.studies[self.view(settings)]

    def preset(self, key: str) -> Preset:
        """A named preset, or the one for the user's own data."""
        return self.own if key == "own" and self.own else self.presets[key]

    def start(self, preset: str) -> Any:
        """The settings of a preset."""
        return replace(self.settings(), **self.preset(preset).changes)

    def hint(self, preset: str, settings: Any) -> str:
        """The sentence over the figure."""
        hint, despite = self.preset(preset).hint, self.preset(preset).despite
        if despite is not None:
            start = self.start(preset)
            if any(getattr(settings, key) != getattr(start, key) for key in self.kinds if key not in despite):
                hint = self.general_hint
        return hint if isinstance(hint, str) else hint(settings)

    def after_reset(self, preset: str, settings: Any) -> Any:
        """What Reset makes of `settings`: the preset, with a user's own data and model."""
        start = replace(self.start(preset), **self.kept(settings))
        return replace(start, data=settings.data) if preset == "own" else start

    def revised(self, before: Any, after: Any) -> Any:
        """`after`, with what follows from changing `before` into it.

        A job that runs on request must be asked for again once its inputs change, in whichever view.
        """
        after = self.follow(before, settled(after))
        for study in self.studies.values():
            if (slow := study.slow) and slow.button and slow.inputs(after) != slow.inputs(before):
                after = slow.switched_off(after)
        return after
