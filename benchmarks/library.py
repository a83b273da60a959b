"""`core` beside the libraries that a user would otherwise pick, on one thread."""

import sys
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import filters, processes
from benchmarks.filters import Pair, beside_statsmodels
from benchmarks.report import duration, race, table

# The work, the peer, the ratio aimed at, the problem, and how closely the answers must agree.
CASES: list[tuple[str, str, str, Callable[[], Pair], float]] = [
    ("Filter and smoother, 100,000 steps", "statsmodels", "3×", partial(beside_statsmodels, 100_000), 1e-6),
    ("The same, 1,000,000 steps", "statsmodels", "3×", partial(beside_statsmodels, 1_000_000), 1e-6),
    ("The same, 100,000 irregular steps", "statsmodels", "2×", partial(beside_statsmodels, 100_000, 4, True), 1e-6),
    ("The same, 200 steps", "filterpy", "3×", partial(filters.beside_filterpy, 200), 1e-8),
    ("The same, 200 steps", "statsmodels", "", partial(beside_statsmodels, 200), 1e-8),
    ("200 runs of 200 steps", "simdkalman", "2×", partial(filters.beside_simdkalman, 200, 200), 1e-8),
    ("UKF and smoother, one run", "filterpy", "2×", partial(filters.unscented_beside_filterpy, None), 0.02),
    ("UKF and smoother, 200 runs", "filterpy", "30×", partial(filters.unscented_beside_filterpy, 200), 0.02),
    ("Three EM iterations, 1,000 steps", "pykalman", "10×", partial(filters.em_beside_pykalman, 1000), 1e-8),
    ("β*(R), 100 values", "scikit-learn, 5 restarts", "30×", processes.beta_beside_sklearn, 1e-6),
    ("Dense GP fit, 1,000 points", "scikit-learn", "2×", partial(processes.fit_beside_sklearn, 1000), 1e-3),
    (
        "Matérn posterior, 5,000 points",
        "scikit-learn",
        "30×",
        partial(processes.matern_beside, "scikit-learn", 5000),
        1e-8,
    ),
    ("Matérn posterior, 5,000 points", "celerite2", "", partial(processes.matern_beside, "celerite2", 5000), 1e-4),
]
SIZES, LENGTHS = (1, 2, 4, 6, 8, 12), (50, 200, 1000, 10_000, 100_000)


def timed(pair: Pair, tolerance: float, seconds: float = 2, higher_is_better: bool = False) -> list[float]:
    """Both times, once the answers are seen to agree."""
    mine, theirs = (solve() for solve in pair)
    if higher_is_better:
        print(f"(the peer missed {(mine > theirs + tolerance).sum()} global optima)", file=sys.stderr)
        mine = np.minimum(mine, theirs)
    np.testing.assert_allclose(mine, theirs, rtol=0, atol=tolerance)
    return race(*pair, seconds=seconds)


def targets(words: list[str]) -> Iterator[list[str]]:
    """A row for each case, or for those whose name holds one of `words`."""
    for work, peer, aim, make, tolerance in CASES:
        if not words or any(word in work for word in words):
            mine, theirs = timed(make(), tolerance, higher_is_better=work.startswith("β"))
            yield [work, duration(mine), peer, duration(theirs), f"{theirs / mine:.3g}×", aim]


def sizes() -> Iterator[list[str]]:
    """The ratio to statsmodels. Below 1, it wins."""
    for size in SIZES:
        times = (timed(beside_statsmodels(steps, size), 1e-6, 0.5) for steps in LENGTHS)
        yield [str(size), *(f"{theirs / mine:.2f}×" for mine, theirs in times)]


def growth() -> Iterator[list[str]]:
    """Time and peak memory against length."""
    for steps in (10_000, 100_000, 1_000_000):
        solve = filters.ours(*filters.problem(steps))
        tracemalloc.start()
        solve()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [f"{steps:,}", f"{1e6 * race(solve)[0] / steps:.2f}", f"{peak / 1e6:.0f}"]


def main(words: list[str]) -> None:
    """Print the tables."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        table(["Work", "gausslab", "Peer", "Its time", "Ratio", "Aim"], targets(words))
        if not words:
            table(["States", *(f"{steps:,} steps" for steps in LENGTHS)], sizes())
            table(["Steps", "µs a step", "Peak MB"], growth())


if __name__ == "__main__":
    main(sys.argv[1:])
