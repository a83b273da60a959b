"""Slow work, run beside the pages so that none of them stalls.

Viewers who ask for the same thing share one job. A job starts at once, but after a moment it takes
turns with the other long ones, so that together they never use more than one thread's time.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from dashboard.runtime.caches import Recent
from dashboard.spec.page import Progress

QUICK = 0.25  # seconds that a job runs before it counts as long, and must take turns
ABANDONED = 30.0  # seconds after which a job ends if no viewer has asked how it is going
GRACE = 1.5  # seconds that the other viewers of a job have to ask, once one has left it
LONG_JOBS = 12  # at once; each holds memory while it waits
KEPT = 24  # finished jobs that outlive their viewers
BUSY = "The server is busy with other long jobs. Try again in a moment."

_lock = threading.Lock()  # guards `_jobs`, and each job's count of watchers
_turn = threading.Lock()  # held by the one long job that is running
_drawing = threading.Lock()  # held while a figure is computed
_last_drawn = 0.0  # when a figure was last begun
_places = threading.BoundedSemaphore(LONG_JOBS)
_jobs: WeakValueDictionary[Hashable, "Job"] = WeakValueDictionary()  # all that a watcher or `_kept` holds, by key
_kept = Recent(KEPT)


@contextmanager
def drawing() -> Iterator[None]:
    """Hold this to compute a figure. One at a time is quicker: threads would mostly pass Python's lock to and fro."""
    global _last_drawn
    with _drawing:
        _last_drawn = time.monotonic()
        yield


class _Ended(Exception):
    """Raised inside a job that nobody waits for, or for which there is no place."""


class Job:
    """One piece of slow work, in a thread of its own.

    Attributes:
        key: What identifies its result. See `Slow.key`.
        result: The result so far until `done` is set. Then it is the whole one, unless there is an `error`.
        share: How much is done, from 0 to 1.
        watchers: How many viewers hold it.
        ended: Whether it was ended early, so that its result is of no use to later viewers.
    """

    def __init__(self, key: Any, result: Any = None) -> None:
        self.key, self.result, self.share = key, result, 0.0
        self.error: Exception | None = None
        self.done = threading.Event()
        self.watchers = 0
        self.ended = False
        self._started = self._resumed = time.monotonic()
        self._deadline = self._started + ABANDONED  # by which a viewer must ask again
        self._long = False

    def wait(self, seconds: float) -> bool:
        """Whether the job is done within `seconds`. Asking keeps it going."""
        self._deadline = time.monotonic() + ABANDONED
        return self.done.wait(seconds)

    def _progress(self, share: float, partial: Any = None) -> None:
        """The `Progress` that the work calls. Here the job gives way to others, or ends."""
        self.share = share
        if partial is not None:
            self.result = partial
        if self._long:
            self._give_way()
        elif time.monotonic() - self._started > QUICK:
            if not _places.acquire(blocking=False):
                raise _Ended
            _turn.acquire()
            self._long = True
        with _lock:
            self.ended = self.watchers == 0 or time.monotonic() > self._deadline
        if self.ended:
            raise _Ended

    def _give_way(self) -> None:
        """Let any figures be drawn, and then let the other long jobs have a turn."""
        now = time.monotonic()
        if now - _last_drawn < 0.2:  # figures are wanted: rest twice as long as it ran
            time.sleep(min(2 * (now - self._resumed), 0.5))
            if _drawing.acquire(timeout=0.5):  # and wait in their queue, if they have one
                _drawing.release()
        _turn.release()
        time.sleep(0.001)  # without a pause, this thread would take the turn straight back
        _turn.acquire()
        self._resumed = time.monotonic()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.result = work(self._progress)
        except _Ended:
            self.ended, self.error = True, ValueError(BUSY)
        except Exception as error:  # raised again in each viewer's page
            self.error = error
        finally:
            if self._long:
                _turn.release()
                _places.release()
            self.done.set()


class Watcher:
    """One viewer's hold on one job at a time."""

    def __init__(self) -> None:
        self.job: Job | None = None

    def watch(self, key: Hashable, work: Callable[[Progress], Any], keep: bool) -> Job:
        """Hold and return the job for `key`, starting `work` if there is none. With `keep`, it outlives its viewers."""
        if self.job and self.job.key == key and not self.job.ended:
            return self.job
        self.leave()
        with _lock:
            job = _jobs.get(key)
            if job is None or job.ended:
                job = _jobs[key] = Job(key)
                threading.Thread(target=job._run, args=[work], daemon=True).start()
            job.watchers += 1
            if keep:
                _kept.put(key, job)
        self.job = job
        return job

    def finished(self, key: Hashable) -> bool:
        """Whether it holds the whole result for `key`."""
        return bool(self.job and self.job.key == key and self.job.done.is_set() and not self.job.error)

    def leave_unfinished(self) -> None:
        """Let go of a job that is still running, but hold on to a result."""
        if self.job and not self.job.done.is_set():
            self.leave()

    def settle_for(self, key: Hashable, result: Any) -> None:
        """Leave the job, and hold a known result under another key."""
        self.leave()
        self.job = Job(key, result)
        self.job.done.set()

    def leave(self) -> None:
        """Let go. A job ends when its last viewer has left, or only closed and reloaded tabs still hold it."""
        if self.job:
            with _lock:
                self.job.watchers -= 1
                self.job._deadline = min(self.job._deadline, time.monotonic() + GRACE)
        self.job = None
