"""From upload to fitted figure, in Chromium, for GPS tracks of several lengths."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import table
from tests.browser.driver import Server, Tab, chromium


def write_track(path: Path, rows: int) -> None:
    """A drive with uneven time steps and 3 m of noise."""
    rng = np.random.default_rng(rows)
    steps = rng.integers(50, 200, rows)
    velocity = 8 * np.sin(0.02 * rng.standard_normal((rows, 2)).cumsum(0))
    east, north = ((velocity * steps[:, None] / 1000).cumsum(0) + 3 * rng.standard_normal((rows, 2))).T
    track = {"time": 1_700_000_000_000 + steps.cumsum(), "lat": 46 + north / 111e3, "lon": 14 + east / 77e3}
    pd.DataFrame(track).to_csv(path, index=False, float_format="%.7f")


def uploads(lengths: list[int]) -> Iterator[list[str]]:
    """Each on a fresh server, from the moment that the file is chosen."""
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for rows in lengths:
            write_track(path := Path(folder, "drive.csv"), rows)
            with Server() as server:
                tab = Tab(browser, server.url).open("tracking").click("Your data")
                tab.page.set_default_timeout(120_000)
                began = time.perf_counter()
                tab.page.locator("input[type=file]").set_input_files(path)
                tab.page.get_by_role("button", name="Use these").click()
                read = time.perf_counter() - began
                tab.page.locator(".gl-notes").get_by_text("drive.csv").wait_for()
                total, status = time.perf_counter() - began, Path(f"/proc/{server.process.pid}/status")
                peak = f"{int(status.read_text().split('VmHWM:')[1].split()[0]) / 1000:.0f}" if status.exists() else "–"
                yield [f"{rows:,}", f"{read:.1f}", f"{total:.1f}", peak]
                tab.close()


def main(lengths: list[int]) -> None:
    """Print the table."""
    head = ["Rows", "To the preview, s", "To the fitted figure, s", "Server's peak, MB"]
    table(head, uploads(lengths or [1000, 100_000, 1_000_000]))


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])))
