"""Timing, and tables in the form that the docs quote."""

import time
from collections.abc import Callable, Iterable, Sequence


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()


def race(*runners: Callable[[], object], seconds: float = 1.5) -> list[float]:
    """The best time of each. They take turns, so that a busy moment hits all alike."""
    best, began = [float("inf")] * len(runners), time.perf_counter()
    for turn in range(200):
        for index, runner in enumerate(runners):
            start = time.perf_counter()
            runner()
            best[index] = min(best[index], time.perf_counter() - start)
        if time.perf_counter() - began > seconds * (1 if turn else 6):
            break
    return best


def duration(seconds: float) -> str:
    """To three figures."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
