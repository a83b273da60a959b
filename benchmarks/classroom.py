"""A class on one link, against a server of its own on loopback: arrival, steady use, a rush, and a soak."""

import asyncio
import http.client
import sys
import time
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.report import table
from benchmarks.seats import Seat
from tests.browser.driver import Server, Tab, chromium

VIEWERS, ACTIVE, ARRIVAL = 200, 30, 25  # they arrive evenly over so many seconds
LINK = "tracking?preset=radar"  # the heaviest of the default pages
LONG_FIT = "learning?preset=eight&system=spiral&sequences=12&length=200&iterations=2000"


def files_of_a_first_visit(server: Server) -> list[str]:
    """What a real browser fetches, with an empty cache."""
    with chromium() as browser:
        tab, paths = Tab(browser, server.url), []
        tab.page.on(
            "request", lambda request: request.url.startswith("http") and paths.append(urlsplit(request.url).path)
        )
        tab.open(LINK)
    return paths


def fetch(port: int, paths: list[str]) -> None:
    """Download them all."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    for path in paths:
        connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
        connection.getresponse().read()
    connection.close()


async def repeat(act: Callable[[], Awaitable[float | None]], seconds: float, every: float, delay: float = 0) -> list:
    """Act once in `every` seconds, or as fast as answers come."""
    await asyncio.sleep(delay)
    began, results = time.perf_counter(), []
    while time.perf_counter() - began < seconds:
        results.append(await act())
        await asyncio.sleep(began + every * len(results) - time.perf_counter())
    return results


async def changing(seats: list[Seat], seconds: float) -> list[float]:
    """Each changes a control once a second, at a moment of their own."""
    return list(
        np.concatenate(await asyncio.gather(*(repeat(seat.change, seconds, 1, seat.random.random()) for seat in seats)))
    )


async def lesson(server: Server, paths: list[str], minutes: int) -> list[list[str]]:
    """The rows of the table."""
    process, rows = psutil.Process(server.process.pid), []

    def note(phase: str, times: list[float]) -> None:
        middle, tail = np.percentile(times, [50, 95]) * 1000
        memory = sum(each.memory_info().rss for each in (process, *process.children()))  # with its worker
        rows.append([phase, f"{len(times):,}", f"{middle:.0f}", f"{tail:.0f}", f"{memory / 1e6:.0f}"])
        print(*rows[-1], file=sys.stderr)

    async def arrive(seat: Seat, delay: float) -> float:
        await asyncio.sleep(delay)
        start = time.perf_counter()
        await asyncio.to_thread(fetch, server.port, paths)
        await seat.open()
        assert seat.frame["scene"]
        return time.perf_counter() - start

    seats, began = [Seat(server.port, LINK, seed) for seed in range(VIEWERS)], time.perf_counter()
    waits = await asyncio.gather(*(arrive(seat, ARRIVAL * i / VIEWERS) for i, seat in enumerate(seats)))
    note(
        f"{VIEWERS} open the link, with {len(paths)} files each; "
        f"the last figure came at {time.perf_counter() - began:.0f} s",
        waits,
    )
    note(f"{ACTIVE} change a control once a second", await changing(seats[:ACTIVE], 30))

    times, *drags = await asyncio.gather(changing(seats[:10], 15), *(repeat(seat.drag, 15, 0) for seat in seats[-20:]))
    note("10 do so while 20 drag without pause", times)
    note("Those 20 draggers' frames", list(np.concatenate(drags)))
    await (fitter := Seat(server.port, LONG_FIT, 0)).open()
    note(
        f"{ACTIVE} do so during a long EM fit",
        (await asyncio.gather(changing(seats[:ACTIVE], 10), repeat(fitter.poll, 10, 1)))[0],
    )
    assert fitter.frame["progress"] is not None, "the fit ended too soon to be in the way"
    await fitter.stream.close()

    for minute in range(1, minutes + 1):  # other viewers each minute, so that all of them build up state
        times = await changing([seats[(ACTIVE * minute + i) % VIEWERS] for i in range(ACTIVE)], 60)
        if minute in (1, minutes // 2, minutes):
            note(f"Soak, minute {minute}", times)
    return rows


def main(minutes: int = 10) -> None:
    """Print the table."""
    with Server() as server:
        rows = asyncio.run(lesson(server, files_of_a_first_visit(server), minutes))
        assert "Traceback" not in server.output()
    table(["Phase", "Answers", "Median, ms", "p95, ms", "Server's memory, MB"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
