"""The state of each page, and the steps that led there, for Undo and Redo.

Pages may share settings, so one step can change two pages. It is then in both pages' histories, and
undoing it on either takes back that step alone.
"""

from collections import defaultdict
from dataclasses import dataclass, fields, replace
from typing import Any

from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.settings import settled
from dashboard.topics import PAGES

UNDO_DEPTH = 50
UNDO_FILES = 2  # Undo may bring back the previous file, but must not keep every file ever opened


@dataclass(eq=False)
class Step:
    """One action: the state of each page that it changed, by path, before and after."""

    before: dict[str, State]
    after: dict[str, State]
    series: str = ""  # neighbouring steps of one series are undone together


class Desk:
    """A set of pages. A viewer has one of their own, and another for the lecture stop that they play."""

    def __init__(self) -> None:
        self.states: dict[str, State] = {}
        self.opened: set[str] = set()  # the pages that were given a state, other than by following another page
        self._done: defaultdict[str, list[Step]] = defaultdict(list)
        self._undone: defaultdict[str, list[Step]] = defaultdict(list)

    def state(self, page: Page) -> State:
        """The state of a page, at first its default preset."""
        if page.path not in self.states:
            self.states[page.path] = State.of(page)
        return self.states[page.path]

    def open(self, page: Page, state: State, edit: bool = True, series: str = "") -> None:
        """Put a page in a state, as one step. A preset, a link or Reset is not an `edit`."""
        self.opened.add(page.path)
        if state == self.state(page):
            return
        after = {page.path: state}
        for other in PAGES.values():
            if other is not page and page.shared and other.shared == page.shared:
                followed = self._following(other, page, state, edit)
                if followed != self.state(other):
                    after[other.path] = followed
        step = Step({path: self.states[path] for path in after}, after, series)
        done = self._done[page.path]
        if series and done and done[-1].series == series:
            step.before = done.pop().before
        self.states.update(after)
        for path in after:
            self._undone[path].clear()
            if step.before != step.after:
                self._record(path, step)

    def _following(self, follower: Page, page: Page, state: State, edit: bool) -> State:
        """The state of `follower` once `page`, with which it shares settings, is put in `state`.

        The first such page in the catalogue owns the settings, and the others follow all its changes. It takes
        only edits from them, and only of values that it has too: so their presets never replace its points.
        """
        before, after, own = self.state(page).settings, state.settings, self.state(follower)
        has_other_data = own.data is not None and own.data != self.state(page).data
        if has_other_data or (state.data and state.data.bundled):
            return own
        if page is next(each for each in PAGES.values() if each.shared == page.shared):
            keys = list(page.shared)
        elif edit:
            keys = [key for key in page.shared if getattr(own.settings, key) == getattr(before, key)]
        else:
            keys = []
        if all(getattr(before, key) == getattr(after, key) for key in keys):
            return own
        if "data" in keys and state.data != own.data:
            own = State.of(follower, "own" if state.data else None)
        return replace(own, settings=replace(own.settings, **{key: getattr(after, key) for key in keys}))

    def _record(self, path: str, step: Step) -> None:
        done = self._done[path]
        done.append(step)
        while len(done) > UNDO_DEPTH or len({old.before[path].data for old in done} - {None}) > UNDO_FILES:
            del done[0]

    def can_undo(self, page: Page) -> bool:
        """Whether the page has a step to take back."""
        return bool(self._done[page.path])

    def can_redo(self, page: Page) -> bool:
        """Whether the page has a step that was taken back."""
        return bool(self._undone[page.path])

    def undo(self, page: Page) -> None:
        """Take back the last step that changed this page."""
        if self.can_undo(page):
            step = self._done[page.path][-1]
            self._move(step, step.after, step.before, self._done, self._undone)

    def redo(self, page: Page) -> None:
        """Take the step that was last undone on this page again."""
        if self.can_redo(page):
            step = self._undone[page.path][-1]
            self._move(step, step.before, step.after, self._undone, self._done)

    def _move(
        self,
        step: Step,
        old: dict[str, State],
        new: dict[str, State],
        source: dict[str, list[Step]],
        target: dict[str, list[Step]],
    ) -> None:
        """Change the step's pages from `old` to `new`, and move it from one list to the other."""
        for path in old:
            if step in source[path]:
                source[path].remove(step)
                target[path].append(step)
                now = self.states[path]
                settings = settled(_changed_alike(now.settings, old[path].settings, new[path].settings))
                self.states[path] = replace(_changed_alike(now, old[path], new[path]), settings=settings)


def _changed_alike(now: Any, old: Any, new: Any) -> Any:
    """The dataclass `now`, with the value of `new` in each field that still has the value of `old`."""
    names = [item.name for item in fields(now) if getattr(now, item.name) == getattr(old, item.name)]
    return replace(now, **{name: getattr(new, name) for name in names})
