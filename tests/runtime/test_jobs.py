"""Slow jobs."""

import threading
import time

from dashboard.runtime import jobs


def test_viewers_share_one_job_and_it_ends_when_they_leave():
    starts, first, second = [], jobs.Watcher(), jobs.Watcher()

    def endless(progress):
        starts.append(threading.get_ident())
        while True:
            progress(0.5, "so far")
            time.sleep(0.002)

    job = first.watch("endless", endless, keep=False)
    assert second.watch("endless", endless, keep=False) is job
    first.leave()
    assert not job.wait(0.4) and job.result == "so far"
    second.leave()
    assert job.wait(10) and len(starts) == 1


def test_only_a_job_that_is_kept_outlives_its_viewers():
    starts = []
    for key, keep in [("kept", True), ("not kept", False)] * 2:
        watcher, before = jobs.Watcher(), set(threading.enumerate())
        assert watcher.watch(key, lambda progress, key=key: starts.append(key), keep).wait(10)
        for thread in set(threading.enumerate()) - before:  # which holds the job until it ends
            thread.join(10)
        watcher.leave()
    assert starts == ["kept", "not kept", "not kept"]


def test_a_jobs_error_reaches_its_viewers():
    job = jobs.Watcher().watch("failing", lambda progress: float("x"), keep=False)
    assert job.wait(10) and isinstance(job.error, ValueError)
