"""Timing, and tables in the form that the docs quote."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()


def race(*runners: Callable[[], object], seconds: float = 1.5) -> list[float]:
    """The median time of each. They take turns, so that a busy moment hits all alike.

    Best times would favour the quicker runner, which more often fits into a quiet moment.
    """
    times: list[list[float]] = [[] for _ in runners]
    began = time.perf_counter()
    for turn in range(1, 1000):
        for taken, runner in zip(times, runners):
            start = time.perf_counter()
            runner()
            taken.append(time.perf_counter() - start)
        if time.perf_counter() - began > seconds * (1 if turn >= 5 else 6):
            break
    return [median(taken) for taken in times]


def duration(seconds: float) -> str:
    """To three figures."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
