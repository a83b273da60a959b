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
