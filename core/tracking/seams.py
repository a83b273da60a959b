"""The check that lets a shortcut stand in for filtering step by step."""

import numpy as np

from core.batch import Array, outer
from core.gaussian import Gaussian


def seams_agree(ends: Gaussian, starts: Gaussian, widest: Array, rounding: float) -> bool:
    """Whether each piece of a series ended where the next was started.

    If so, the pieces together are the sequential filter. `widest` (..., pieces, D) holds the largest
    predicted variances in the pieces that end, and `rounding` is the relative error that a piece may
    gather. Exact measurements, slight noise and explosive dynamics can defeat a shortcut, and fail here.
    """
    deviation = ends.deviation
    unit = np.where(deviation > 0, deviation, np.inf)
    # A wide prior that shrinks within a piece costs any filter digits, the sequential one too.
    shrink = (widest / unit**2).max(-1, keepdims=True)
    share = 1e-9 + rounding * np.minimum(shrink, 1e9)  # of a standard deviation
    # Means far from zero round coarsely, and pass that rounding on to the other states.
    remoteness = (abs(ends.mean) / unit).max(-1, keepdims=True)
    slack = deviation * (share + rounding * remoteness) + rounding * abs(ends.mean)
    return bool(
        (abs(ends.mean - starts.mean) <= slack).all()
        and (abs(ends.cov - starts.cov) <= outer(share * deviation, deviation)).all()
    )
