"""The answers of `core.tracking.kalman`, sooner. Nobody needs to read this to learn the filter.

Python is slow by the step, so a linear series is cut into pieces that advance together as one
batch. Covariances are cheaper than their roots, so they are tried first. Nothing is taken on
trust: each way's result is checked, and if it fails, the next is tried.

    banded       one run of a few thousand steps at most, with each step as a piece
    chunks       longer series
    steps        nonlinear models and many runs, step by step
    wide_start   the first steps in square-root form, and the rest by those three
    root_chunks  whatever covariances cannot hold, in square-root form; at last, step by step
    backward     the smoother, for all of these
"""

import numpy as np

from core.batch import Array
from core.conditional import Conditional
from core.gaussian import Gaussian
from core.tracking.fast.covariances import filter_by_covariances
from core.tracking.fast.wide_start import filter_with_roots
from core.tracking.linearize import Linearization
from core.tracking.run import FilterRun


def kalman_filter(
    start: Gaussian,
    transition: Conditional,
    measurement: Conditional,
    xs: Array,
    linearize: Linearization,
    tolerance: float = 1e-7,
    guess_tolerance: float | None = None,
) -> FilterRun:
    """Filter checked data xs (..., T, M) from `start` (..., D).

    Covariances are used if a step's rounding stays below `tolerance` of the variance in every direction.
    `guess_tolerance` replaces it for the guesses of `banded`, which lose the most digits.
    """
    with np.errstate(all="ignore"):  # divergence is reported by the result, not by warnings
        run = filter_by_covariances(start, transition, measurement, xs, linearize, tolerance, guess_tolerance)
        if run is None:
            return filter_with_roots(start, transition, measurement, xs, linearize, tolerance)
        return run
