"""What a page is made of. Everything here is plain data and pure functions.

A page declares its settings once, as a frozen dataclass (see `settings`). Data then go one way:

    link or controls -> settings -> compute -> result -> draw      -> the figure and its notes
                                                      -> equations -> LaTeX
                                                      -> numbers   -> the CSV export

A `Study` holds those four functions, a `Preset` names settings to start from, and a `Page` gathers both. Wherever a
field here names a setting, it gives the name of its field in the settings dataclass.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike

from dashboard.spec.scene import Scene
from dashboard.spec.settings import Kind, Rows, kinds, settled

Numbers = dict[str, ArrayLike]  # the CSV export's columns, by heading; they may differ in length


@dataclass(frozen=True)
class Gesture:
    """What a viewer did to the figure.

    Attributes:
        kind: "drag", "add" or "remove" for a handle, or "seek" for the player.
        target: The name of the group of handles: see `scene.Handles`.
        index: Which handle of the group, from 0. For "seek", the player's frame.
        x, y: Where the pointer is, in the coordinates of the panel's axes.
    """

    kind: str
    target: str = ""
    index: int = 0
    x: float = 0.0
    y: float = 0.0


def edited(rows: Rows, gesture: Gesture, *rest: float) -> Rows:
    """The rows of a `Table` setting after a gesture adds, removes or drags one.

    Each row begins with x and y. `rest` gives the other cells of a row that is added.
    """
    table = list(rows)
    x = _rounded(gesture.x, [row[0] for row in rows])
    y = _rounded(gesture.y, [row[1] for row in rows])
    if gesture.kind == "add":
        table.append((x, y, *rest))
    elif gesture.kind == "remove":
        del table[gesture.index]
    else:
        table[gesture.index] = (x, y, *table[gesture.index][2:])
    return tuple(table)


def _rounded(value: float, others: list[float]) -> float:
    """`value` to two decimals, or to more if the `others` all lie within 0.1 of each other."""
    extent = max(others, default=0) - min(others, default=0)
    if 0 < extent < 0.1:
        return round(value, 2 - math.floor(math.log10(extent)))
    return round(value, 2)


class Progress(Protocol):
    """A slow function calls this often, with the share done (0 to 1), and perhaps a result so far to be drawn.

    The call is also where the job is ended if nobody waits for it any more.
    """

    def __call__(self, share: float, partial: Any = None) -> None: ...


@dataclass(frozen=True)
class Slow:
    """The part of a study that may take long, such as a fit. It runs as a job beside the page, under a progress bar.

    Its result is kept until one of `needs` changes, and is passed to the study's `compute`. Most need only the first
    three fields.

    Attributes:
        prepare: `prepare(settings, progress)` does the work. See `Progress`.
        needs: Every setting that `prepare` reads.
        doing: The words beside the progress bar, such as "Fitting the kernel".
        switch: A Toggle setting that says whether to run it. Without one, it always runs.
        button: The label of a button that turns `switch` on. A change to `needs` then turns it off, so that the job
            starts only when the viewer asks.
        fresh: Whether each press of the button runs it again, as a timing should. `switch` then holds a number that
            tells one press from another.
        stopped: For a job that iterates, the setting that holds the step at which the viewer pressed Stop, or else 0.
            The result of such a job is the tuple of its steps, from step 0. To go on after Stop, `prepare` is given
            the steps so far as the keyword `earlier`.
        shown: For a job that iterates, the slider that picks the step to show. It ends at the last step.
    """

    prepare: Callable[..., Any]
    needs: tuple[str, ...]
    doing: str
    switch: str = ""
    button: str = ""
    fresh: bool = False
    stopped: str = ""
    shown: str = ""

    def wanted(self, settings: Any) -> bool:
        """Whether the settings ask for the job."""
        return not self.switch or bool(getattr(settings, self.switch))

    def inputs(self, settings: Any) -> tuple[Any, ...]:
        """The function that does the work, followed by the values of the settings that it reads."""
        return (self.prepare, *(getattr(settings, name) for name in self.needs))

    def key(self, settings: Any) -> tuple[Any, ...]:
        """What identifies the job's result: its inputs, the press of the button, and the step at which it stopped."""
        press = getattr(settings, self.switch) if self.fresh else None
        return self.inputs(settings), press, self.stopped_at(settings)

    def stopped_at(self, settings: Any) -> int:
        """The step at which the viewer stopped the job, or 0."""
        return getattr(settings, self.stopped) if self.stopped else 0

    def switched_off(self, settings: Any) -> Any:
        """The settings, with the job no longer asked for."""
        if self.stopped:
            settings = replace(settings, **{self.stopped: 0})
        return replace(settings, **{self.switch: False})


@dataclass(frozen=True)
class Study:
    """One view of a page: what it computes, what it shows, and its controls.

    Attributes:
        compute: `compute(settings)` returns the result, which may be any object but None. With `slow`, it is
            `compute(settings, prepared)`, where `prepared` is what the job has given so far, or None if it is off. To
            refuse the settings, raise ValueError with a message for the viewer.
        draw: `draw(settings, result)` returns the figure and its notes, as a `Scene`.
        equations: `equations(settings, result)` returns lines of LaTeX, with the current numbers in them.
        numbers: `numbers(settings, result)` returns the columns of the CSV export.
        controls: The settings whose controls are always in view, in order. Put the slider most worth moving first.
        folded: The other controls, in sections that fold away: each section's title, and its settings.
        touch: `touch(settings, gesture)` returns the settings after a `Gesture`. Needed if the scene has handles or a
            player.
        slow: The part of the computation that may take long, if there is one.

    Viewers share results, so no function may change one. `compute`, `numbers` and `slow.prepare` are copied into the
    exported script, so each must be a named function at the top level of its module: see `runtime.script`.
    """

    compute: Callable[..., Any]
    draw: Callable[[Any, Any], Scene]
    equations: Callable[[Any, Any], list[str]]
    numbers: Callable[[Any, Any], Numbers]
    controls: tuple[str, ...]
    folded: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    touch: Callable[[Any, Gesture], Any] = lambda settings, gesture: settings
    slow: Slow | None = None

    def result(self, settings: Any, prepared: Any = None) -> Any:
        """Run `compute`. `prepared` is what the slow part gave, if the study has one."""
        if self.slow:
            return self.compute(settings, prepared)
        return self.compute(settings)


class Preset(NamedTuple):
    """Settings to start from, with a sentence that says what to try.

    Attributes:
        label: The words on its button.
        hint: The sentence over the figure, in Markdown, or a function that returns it for the current settings.
        changes: The settings that differ from the dataclass's defaults, and their values.
        despite: For a hint that a control could make false, the settings that cannot. Once any other setting changes,
            the page's `general_hint` is shown instead. With None, the hint always stays.
    """

    label: str
    hint: str | Callable[[Any], str]
    changes: Mapping[str, Any]
    despite: Collection[str] | None = None


class Handoff(NamedTuple):
    """A button that opens another page, with settings made from this page's result.

    Attributes:
        label: The words on the button.
        path: The path of the other page.
        changes: `changes(settings, result)` returns the key of one of that page's presets, and changes to it.
    """

    label: str
    path: str
    changes: Callable[[Any, Any], tuple[str, Mapping[str, Any]]]


@dataclass(frozen=True)
class Page:
    """One page of the dashboard. A simple one needs only the first five fields.

    Attributes:
        path: Its address, such as "sigma-points". Users' links hold it, so it never changes.
        title: Its heading, and its name in the menu.
        settings: The frozen dataclass of its settings.
        presets: Its presets, by their keys in links. The page opens on the first.
        studies: Its studies, by the value of the setting `view` that shows each. With no such setting, the first is
            shown. A study under the key "data" is shown whenever the setting `data` holds a data set.
        own: For a page that takes files, the preset that it starts from on a user's data. It needs a setting `data`.
        shared: Settings that keep one value across all the pages that list the same ones.
        handoff: A button that carries the result to another page.
        general_hint: `general_hint(settings)` returns a hint that is true at those settings. See `Preset.despite`.
        follow: `follow(before, after)` is called when a viewer changes the settings. It returns `after` with any
            further changes that should follow, such as a noise level that suits a new motion.
        kept: `kept(settings)` returns the settings that hold a user's own work, by name. Reset leaves them alone.
    """

    path: str
    title: str
    settings: type
    presets: Mapping[str, Preset]
    studies: Mapping[str, Study]
    own: Preset | None = None
    shared: tuple[str, ...] = ()
    handoff: Handoff | None = None
    general_hint: Callable[[Any], str] = lambda settings: ""
    follow: Callable[[Any, Any], Any] = lambda before, after: after
    kept: Callable[[Any], Mapping[str, Any]] = lambda settings: {}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """The kind of each setting, such as a Slider with its range, by name."""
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
        """The preset with this key. "own" is the one for a user's data."""
        if key == "own" and self.own:
            return self.own
        return self.presets[key]

    def start(self, preset: str) -> Any:
        """The settings of the preset with this key."""
        return replace(self.settings(), **self.preset(preset).changes)

    def hint(self, preset: str, settings: Any) -> str:
        """The sentence over the figure, for a viewer who began at `preset` and has come to `settings`."""
        hint, despite = self.preset(preset).hint, self.preset(preset).despite
        if despite is not None:
            start = self.start(preset)
            changed = {name for name in self.kinds if getattr(settings, name) != getattr(start, name)}
            if not changed.issubset(despite):
                hint = self.general_hint
        return hint if isinstance(hint, str) else hint(settings)

    def after_reset(self, preset: str, settings: Any) -> Any:
        """The settings after Reset: those of the preset, but with the user's own data and work."""
        start = replace(self.start(preset), **self.kept(settings))
        if preset == "own":
            return replace(start, data=settings.data)
        return start

    def revised(self, before: Any, after: Any) -> Any:
        """The settings once a viewer has changed `before` into `after`, with all that follows from the change.

        Values that the others rule out are moved, and `follow` is applied. A job with a button is switched off if its
        inputs have changed, in whichever view.
        """
        after = self.follow(before, settled(after))
        for study in self.studies.values():
            slow = study.slow
            if slow and slow.button and slow.inputs(after) != slow.inputs(before):
                after = slow.switched_off(after)
        return after
