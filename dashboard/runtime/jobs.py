"""Slow work, run beside the pages so that none of them stalls.

Viewers who ask for the same thing share one job. A job starts at once, but after a moment it takes
turns with the other long ones, so that together they never use more than one thread's time.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from dashboard.spec.page import Progress

QUICK = 0.25  # seconds that a job runs before it must take turns
ABANDONED = 30.0  # seconds without a look, after which a job ends
ROLL_CALL = 1.5  # seconds that the other viewers of a job have to look, once one has left it
LONG_JOBS = 12  # at once; each holds memory while it waits
KEPT = 24  # finished jobs that outlive their viewers
BUSY = "The server is busy with other long jobs. Try again in a moment."

_lock, _turn, _drawing = threading.Lock(), threading.Lock(), threading.Lock()
_drawn_at = [0.0]
_places = threading.BoundedSemaphore(LONG_JOBS)
_jobs: WeakValueDictionary[Hashable, "Job"] = WeakValueDictionary()
_kept: OrderedDict[Hashable, "Job"] = OrderedDict()


@contextmanager
def drawing() -> Iterator[None]:
    """Compute a figure. One at a time: side by side, threads mostly pass Python's lock back and forth."""
    with _drawing:
        _drawn_at[0] = time.monotonic()
        yield


class _Ended(Exception):
    """Raised inside a job that nobody waits for, or for which there is no place."""


class Job:
    """`result` is the partial result until `done` is set. Then it is the whole one, or there is an `error`."""

    def __init__(self, key: Any, result: Any = None) -> None:
        self.key, self.result, self.share = key, result, 0.0
        self.error: Exception | None = None
        self.done = threading.Event()
        self.watchers = 0
        self.ended = False  # early, so that its result is of no use to later viewers
        self._started = self._looked = self._resumed = time.monotonic()
        self._long = False

    def wait(self, seconds: float) -> bool:
        """Whether the job is done within `seconds`."""
        self._looked = time.monotonic()
        return self.done.wait(seconds)

    def _progress(self, share: float, partial: Any = None) -> None:
        self.share = share
        if partial is not None:
            self.result = partial
        if self._long:
            if (now := time.monotonic()) - _drawn_at[0] < 0.2:  # figures are wanted: rest twice as long as it ran
                time.sleep(min(2 * (now - self._resumed), 0.5))
                if _drawing.acquire(timeout=0.5):  # and wait in their queue, if they have one
                    _drawing.release()
            _turn.release()
            time.sleep(0.001)  # lets other jobs take the turn
            _turn.acquire()
            self._resumed = time.monotonic()
        elif time.monotonic() - self._started > QUICK:
            if not _places.acquire(blocking=False):
                raise _Ended
            self._long = _turn.acquire()
        with _lock:
            self.ended = not self.watchers or time.monotonic() - self._looked > ABANDONED
        if self.ended:
            raise _Ended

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
        """The job for `key`, started if need be. Only if `keep` does it outlive its viewers."""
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
                _kept[key] = job
                _kept.move_to_end(key)
                if len(_kept) > KEPT:
                    _kept.popitem(last=False)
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
                self.job._looked = min(self.job._looked, time.monotonic() - ABANDONED + ROLL_CALL)
        self.job = None
