"""The answers of `core.tracking.kalman`, sooner. Nobody needs to read this to learn the filter.

Python is slow by the step, so a linear series is cut into pieces that advance together as one
batch. Covariances are cheaper than their roots, so they are tried first. Nothing is taken on
trust: each way's result is checked, and if it fails, the next is tried.

    banded       one run of a few thousand steps at most, with each step as a piece
    chunks       longer series
    steps        nonlinear models and many runs, step by step
    root_chunks  whatever covariances cannot hold, in square-root form; at last, step by step
"""

import numpy as np

from core.batch import Array
from core.conditional import Conditional
from core.gaussian import Gaussian
from core.tracking.fast.backward import smooth, smooth_noises, smooth_pairs
from core.tracking.fast.covariances import filter_by_covariances
from core.tracking.fast.root_chunks import filter_by_roots
from core.tracking.linearize import Linearization
from core.tracking.run import FilterRun, RootRun

__all__ = ["kalman_filter", "smooth", "smooth_noises", "smooth_pairs"]


def kalman_filter(
    start: Gaussian,
    transition: Conditional,
    measurement: Conditional,
    xs: Array,
    linearize: Linearization,
    tolerance: float = 1e-7,
) -> FilterRun:
    """Filter checked data xs (..., T, M) from `start` (..., D).

    Covariances are used if a step's rounding stays below `tolerance` of the variance in every direction.
    """
    with np.errstate(all="ignore"):  # divergence is reported by the result, not by warnings
        if run := filter_by_covariances(start, transition, measurement, xs, linearize, tolerance):
            return run
        parts = start.in_root_form(), transition.in_root_form(), measurement.in_root_form()
        return RootRun(xs, filter_by_roots(*parts, xs, linearize), sequential=False)
