"""From settings to the result and the scene that is sent to the browser, each computed once."""

import math
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

from dashboard.plot.pinned import with_pinned
from dashboard.runtime.caches import SCENES, Recent, Results, is_public
from dashboard.runtime.jobs import Watcher, drawing
from dashboard.runtime.worker import WORKER
from dashboard.spec.page import Page
from dashboard.spec.scene import Scene, encode
from dashboard.spec.text import quoted

PATIENCE = 0.2  # seconds that a frame waits for a slow job, before it shows the progress

_scenes = Recent(SCENES)  # as JSON, by the settings and the pinned settings
_results = Results()


class Frame(NamedTuple):
    """What there is to show. While a job runs, or if there is a problem, the scene may be lacking."""

    scene: str = "null"  # JSON
    progress: float | None = None  # the share of a running job that is done
    problem: str = ""  # why the page refuses the settings


class Unfinished(Exception):
    """A slow job has nothing to show yet."""

    def __str__(self) -> str:
        return "The figure is still being computed. Try again when it shows."


def _check_has_rows(settings: Any) -> None:
    """Refuse settings that only name their data."""
    data = getattr(settings, "data", None)
    if data is None or data.rows:
        return
    if data.pasted:
        raise ValueError("These settings are for a table that was pasted. Paste it again under Your data.")
    raise ValueError(f"These settings are for the file {quoted(data.name)}. Open it under Your data.")


def finished_result(page: Page, settings: Any) -> Any:
    """The result for `settings`, with any slow part run to its end in this thread. Nothing is cached."""
    _check_has_rows(settings)
    study, prepared = page.study(settings), None
    if study.slow and study.slow.wanted(settings):
        prepared = study.slow.prepare(settings, lambda share, partial=None: None)
    return study.result(settings, prepared)


def _prepare(page: Page, settings: Any, watcher: Watcher) -> tuple[Any, float | None]:
    """Start or join the job of the study's slow part, and wait a moment for it.

    Returns what it has prepared so far (None if nothing), and the share done (None if there is no more to wait for).
    """
    _check_has_rows(settings)
    slow = page.study(settings).slow
    if slow is None or not slow.wanted(settings):
        watcher.leave()
        return None, None
    work, last_job = partial(slow.prepare, settings), watcher.job
    if slow.stopped and last_job and last_job.result and last_job.key[0] == slow.inputs(settings):
        work = partial(work, earlier=last_job.result)
    job = watcher.watch(slow.key(settings), work, keep=is_public(settings))
    done = job.wait(PATIENCE)
    if job.error:
        raise job.error
    return job.result, None if done else job.share


class Renderer:
    """One viewer's jobs, and the last things drawn for them."""

    def __init__(self) -> None:
        self.watcher, self._pin_watcher = Watcher(), Watcher()
        self._lock = Lock()  # a page's run and its previews are different threads
        self._last: tuple[Any, Frame] | None = None  # the last finished frame, after its settings and pinned settings
        self._pinned: tuple[Any, Scene] | None = None  # the pinned settings, and their scene
        self._so_far: tuple[Any, Any] | None = None  # the settings and the result of a frame whose job still runs
        self._result_was_read = False  # since the last finished frame, as it is after each while equations are open

    def frame(self, page: Page, settings: Any, pinned: Any = None) -> Frame:
        """The frame for `settings`, drawn over the result of the `pinned` settings if there are any."""
        with self._lock:
            self._so_far = None
            if pinned is None:
                self._pin_watcher.leave()
            if self._last and self._last[0] == (settings, pinned):
                self.watcher.leave_unfinished()  # this frame is finished, so any job was for other settings
                self._pin_watcher.leave_unfinished()
                return self._last[1]
            try:
                frame = self._new_frame(page, settings, pinned)
            except ValueError as error:  # how `core` and the pages refuse, in words meant for users
                return Frame(problem=str(error))
            if frame.progress is None:
                self._last, self._result_was_read = ((settings, pinned), frame), False
            return frame

    def result(self, page: Page, settings: Any) -> Any:
        """The result behind the figure, for equations and exports. Raises Unfinished if there is none yet."""
        with self._lock:
            self._result_was_read = True
            job = self.watcher.job
            if self._so_far and self._so_far[0] == settings and job and not job.done.is_set():
                return self._so_far[1]
            prepared, progress = _prepare(page, settings, self.watcher)
            if progress is None:
                return self._whole_result(page, settings, prepared)
            if prepared is None:
                raise Unfinished
            return page.study(settings).result(settings, prepared)

    def stop(self, page: Page, settings: Any) -> Any:
        """End the job that `settings`, shown or pinned, wait for. Returns settings that no longer ask for it.

        A job that iterates keeps its steps so far, and the settings say how many, so that a link gives the same.
        """
        slow = page.study(settings).slow
        if not (slow and slow.switch and slow.wanted(settings)):
            return settings
        with self._lock:
            key, watchers = slow.key(settings), (self.watcher, self._pin_watcher)
            if any(watcher.finished(key) for watcher in watchers):
                return settings
            for watcher in watchers:
                if watcher.job is None or watcher.job.key != key:
                    continue
                steps = watcher.job.result
                if slow.stopped and steps and len(steps) > 1:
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
        if job and self.watcher.finished(slow.key(settings)):
            return len(job.result) - 1
        return math.inf

    def _whole_result(self, page: Page, settings: Any, prepared: Any) -> Any:
        """The result once its slow part has finished: the one that was kept, or else a new one."""
        result = _results.get(self, settings)
        if result is None:
            _results.forget(self)
            result = page.study(settings).result(settings, prepared)
            _results.put(self, settings, result)
        return result

    def _scene(self, page: Page, settings: Any, prepared: Any, pinned_scene: Scene | None = None) -> Scene:
        """The scene once the slow part has finished."""
        scene = page.study(settings).draw(settings, self._whole_result(page, settings, prepared))
        return with_pinned(scene, pinned_scene) if pinned_scene else scene

    def _new_frame(self, page: Page, settings: Any, pinned: Any) -> Frame:
        prepared, progress = _prepare(page, settings, self.watcher)
        if progress is not None:
            if prepared is None:
                return Frame(progress=progress)
            study = page.study(settings)
            self._so_far = settings, study.result(settings, prepared)
            return Frame(encode(study.draw(*self._so_far)), progress)

        may_share, pinned_scene = is_public(settings) and is_public(pinned), None
        if pinned is not None:
            pinned_scene, progress = self._pinned_scene(page, pinned)
            if pinned_scene is None:
                return Frame(encode(self._scene(page, settings, prepared)), progress)
            if not pinned_scene.panels:  # it was refused, perhaps for this viewer alone
                may_share = False
        if not may_share:
            return Frame(encode(self._scene(page, settings, prepared, pinned_scene)))

        key = settings, pinned
        if text := _scenes.get(key):
            return Frame(text)
        with drawing():
            text = _scenes.get(key)  # another viewer may have drawn it while this one waited
            if text is None and prepared is None and pinned is None and self._may_use_worker(settings):
                text = WORKER.scene(page.path, settings)
            if text is None:
                text = encode(self._scene(page, settings, prepared, pinned_scene))
            _scenes.put(key, text)
        return Frame(text)

    def _may_use_worker(self, settings: Any) -> bool:
        """The worker sends back only the scene, so it is no help if the result is here already or will be needed."""
        return not self._result_was_read and _results.get(self, settings) is None

    def _pinned_scene(self, page: Page, pinned: Any) -> tuple[Scene | None, float | None]:
        """The scene of the pinned settings, or else None and the share of their job that is done."""
        if self._pinned is None or self._pinned[0] != pinned:
            try:
                prepared, progress = _prepare(page, pinned, self._pin_watcher)
                if progress is not None:
                    return None, progress
                self._pinned = pinned, self._scene(page, pinned, prepared)
            except ValueError as error:
                self._pinned = pinned, Scene([], summary=str(error))
        return self._pinned[1], None
