"""A second process that computes a crowd's figures.

Python runs one thread at a time, and a change costs about as much in Streamlit as in its figure.
With the figures on another core, one server answers twice as many. The process reads requests on
its standard input and ends when that closes, so it never outlives the server.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from dashboard.spec.scene import encode
from dashboard.topics import PAGES


class Worker:
    """The server's end. It takes one request at a time."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None  # once it is ready
        self._started = threading.Lock()

    def start(self) -> None:
        """Start it in the background, if there is a second core. Later calls do nothing."""
        if (os.cpu_count() or 1) > 1 and self._started.acquire(blocking=False):
            threading.Thread(target=self._launch, daemon=True).start()

    def _launch(self) -> None:
        command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
        process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if process.stdout and process.stdout.readline():
            self.process = process

    def scene(self, path: str, settings: Any) -> str | None:
        """A page's encoded scene. None if the caller must compute it: there is no worker, or it met an error."""
        process = self.process
        if not (process and process.stdin and process.stdout):
            return None
        try:
            process.stdin.write(pickle.dumps((path, settings)))
            process.stdin.flush()
            answer = process.stdout.readline()
        except OSError:
            answer = b""
        if not answer:  # not even an empty line, so it has ended
            self.process = None
        return answer.decode().strip() or None


WORKER = Worker()


def _answer(path: str, settings: Any) -> str:
    """The encoded scene, or "" after an error. The server then meets the same error, and reports it."""
    try:
        study = PAGES[path].study(settings)
        return encode(study.draw(settings, study.result(settings)))
    except Exception:
        return ""


def _serve() -> None:
    """The worker's end. Say that it is ready, with an empty line. Then answer each request with a line."""
    threadpool_limits(1)
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        print(flush=True)
        while True:
            path, settings = pickle.load(sys.stdin.buffer)
            print(_answer(path, settings), flush=True)


if __name__ == "__main__":
    _serve()
