"""From settings to the scene that is sent to the browser, with its slow parts and its caches."""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple

from dashboard.plot.pinned import with_pinned
from dashboard.runtime.jobs import Watcher, drawing
from dashboard.runtime.worker import WORKER
from dashboard.spec.page import Page
from dashboard.spec.scene import Scene, encode
from dashboard.spec.text import quoted

PATIENCE = 0.2  # seconds that a frame waits for a slow job, before it shows the progress
SCENES = 400  # kept for all viewers; most take 20 to 60 kB, and none over 600 kB


class Frame(NamedTuple):
    """What there is to show. While a job runs, or if there is a problem, the scene may be lacking."""

    scene: str = "null"  # JSON
    progress: float | None = None
    problem: str = ""


class Unfinished(Exception):
    """A slow job has nothing to show yet."""

    def __str__(self) -> str:
        return "The figure is still being computed. Try again when it shows."


def is_public(settings: Any) -> bool:
    """Whether results may stay in caches that all viewers share."""
    data = getattr(settings, "data", None)
    return data is None or bool(data.bundled)


def _check_has_rows(settings: Any) -> None:
    """Refuse settings that only name their file."""
    data = getattr(settings, "data", None)
    if data is not None and not data.rows:
        raise ValueError(f"These settings are for the file {quoted(data.name)}. Open it under Your data.")


def finished_result(page: Page, settings: Any) -> Any:
    """The result, with any slow part run here and now."""
    _check_has_rows(settings)
    study = page.study(settings)
    wanted = study.slow and study.slow.wanted(settings)
    prepared = study.slow.prepare(settings, lambda share, partial=None: None) if study.slow and wanted else None
    return study.result(settings, prepared)


@dataclass(unsafe_hash=True)
class _Request:
    """Equal to any other request for the same picture, whatever was prepared for it."""

    page: Page = field(compare=False)
    settings: Any
    prepared: Any = field(compare=False)
    pinned: Any = None
    ghost: Scene | None = field(default=None, compare=False)  # the scene of `pinned`

    def result(self) -> Any:
        return self.page.study(self.settings).result(self.settings, self.prepared)

    def scene(self) -> Scene:
        scene = self.page.study(self.settings).draw(self.settings, self.result())
        return with_pinned(scene, self.ghost) if self.ghost else scene


@lru_cache(SCENES)
def _shared_scene(request: _Request) -> str:
    plain = request.prepared is None and request.ghost is None
    with drawing():
        text = (plain and WORKER.scene(request.page.path, request.settings)) or encode(request.scene())
    request.prepared = request.ghost = None  # the cache keeps the request as its key
    return text


class Renderer:
    """One viewer's jobs, and the last things drawn for them."""

    def __init__(self) -> None:
        self.watcher, self._pin_watcher = Watcher(), Watcher()
        self._turn = Lock()  # a page's run and its previews are different threads
        self._last: tuple[Any, Frame] | None = None
        self._ghost: tuple[Any, Scene] | None = None

    def _prepare(self, page: Page, settings: Any, watcher: Watcher) -> tuple[_Request, float | None]:
        """The request with its slow part so far, and the share done unless that is all."""
        _check_has_rows(settings)
        slow = page.study(settings).slow
        if slow is None or not slow.wanted(settings):
            watcher.leave()
            return _Request(page, settings, None), None
        work, held = partial(slow.prepare, settings), watcher.job
        if slow.stopped and held and held.result and held.key[0] == slow.inputs(settings):
            work = partial(work, earlier=held.result)
        job = watcher.watch(slow.key(settings), work, is_public(settings))
        done = job.wait(PATIENCE)
        if job.error:
            raise job.error
        return _Request(page, settings, job.result), None if done else job.share

    def result(self, page: Page, settings: Any) -> Any:
        """The result behind the figure, for equations and exports."""
        with self._turn:
            request, progress = self._prepare(page, settings, self.watcher)
        if progress is not None and request.prepared is None:
            raise Unfinished
        return request.result()

    def stop(self, page: Page, settings: Any) -> Any:
        """End the job that `settings`, shown or pinned, wait for. Gives settings that no longer ask for it.

        A job that iterates keeps its steps so far, and the settings say how many, so that a link gives the same.
        """
        slow = page.study(settings).slow
        if not (slow and slow.switch and slow.wanted(settings)):
            return settings
        with self._turn:
            key, watchers = slow.key(settings), (self.watcher, self._pin_watcher)
            if any(watcher.finished(key) for watcher in watchers):
                return settings
            for watcher in watchers:
                if (job := watcher.job) and job.key == key:
                    if slow.stopped and len(steps := job.result or ()) > 1:
                        settings = replace(settings, **{slow.stopped: len(steps) - 1})
                        watcher.settle_for(slow.key(settings), steps)
                        return settings
                    watcher.leave()
        return slow.switched_off(settings)

    def last_step(self, page: Page, settings: Any, key: str) -> float:
        """The end of the slider `key`, if it picks one of a job's steps and their number is known. Else ∞."""
        slow, job = page.study(settings).slow, self.watcher.job
        if not slow or key != slow.shown:
            return math.inf
        if not slow.wanted(settings):
            return 0
        return len(job.result) - 1 if job and self.watcher.finished(slow.key(settings)) else math.inf

    def frame(self, page: Page, settings: Any, pinned: Any = None) -> Frame:
        """The frame for `settings`, over the ghost of `pinned`."""
        with self._turn:
            if pinned is None:
                self._pin_watcher.leave()
            if self._last and self._last[0] == (settings, pinned):
                self.watcher.leave_unfinished()  # this frame is whole, so any job was for other settings
                self._pin_watcher.leave_unfinished()
                return self._last[1]
            try:
                frame = self._frame(page, settings, pinned)
            except ValueError as error:  # how `core` and the scenarios refuse, in words meant for users
                return Frame(problem=str(error))
            if frame.progress is None:
                self._last = (settings, pinned), frame
            return frame

    def _frame(self, page: Page, settings: Any, pinned: Any) -> Frame:
        request, progress = self._prepare(page, settings, self.watcher)
        if progress is not None:
            return Frame("null" if request.prepared is None else encode(request.scene()), progress)
        shared = is_public(settings) and is_public(pinned)
        if pinned is not None:
            if not self._ghost or self._ghost[0] != pinned:
                try:
                    old, progress = self._prepare(page, pinned, self._pin_watcher)
                    if progress is not None:
                        return Frame(encode(request.scene()), progress)
                    self._ghost = pinned, old.scene()
                except ValueError as error:
                    self._ghost = pinned, Scene([], summary=str(error))
            request.pinned, request.ghost = self._ghost
            shared &= bool(self._ghost[1].panels)  # a refusal may hold for this viewer alone
        return Frame(_shared_scene(request) if shared else encode(request.scene()))
