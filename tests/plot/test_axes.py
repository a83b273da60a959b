"""The ranges of axes."""

import numpy as np
import pytest

from dashboard.plot.axes import reach


def test_an_axis_moves_only_the_end_that_it_must_and_in_coarse_steps():
    assert reach((-5, 5), [-5, 4.9, np.nan], []) == (-5, 5)
    assert reach((-5, 5), 5.1) == reach((-5, 5), 7) == pytest.approx((-5, 5 * np.sqrt(2)))
    assert reach((0, 2), -14.5) == (-15, 2)
