"""The covariance page."""

import json
from dataclasses import replace

import numpy as np
import pytest

from dashboard.topics import PAGES
from dashboard.topics.covariance.compute import eigenvalues
from tests.topics.helpers import drawn


def start(path, preset, **changes):
    return replace(PAGES[path].start(preset), **changes)


def notes(path, preset, **changes):
    return json.dumps(drawn(PAGES[path], start(path, preset, **changes)).notes, ensure_ascii=False)


def test_covariance_gives_the_eigenvalues():
    assert "Eigenvalues of Σ: 1.99 and 0.0100" in notes("covariance", "identity", rho=0.99)
    # With variances far apart, the smaller is the conditional variance s₂²(1 − ρ²).
    assert eigenvalues(np.array([[1e18, 0.6e5], [0.6e5, 1e-8]])) == pytest.approx([1e18, 0.64e-8], rel=1e-9, abs=0)
