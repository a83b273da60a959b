"""The exact moments against which the methods are measured."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from dashboard.runtime.render import finished_result
from dashboard.topics import PAGES
from tests.topics.helpers import drawn, numbers, random_settings

SIGMA = PAGES["sigma-points"]


def start(path, key, **changes):
    return replace(PAGES[path].start(key), **changes)


def random_maps(name, count):
    rng = np.random.default_rng(3)
    return [replace(random_settings(SIGMA, rng), map=name) for _ in range(count)]


def test_on_a_parabola_the_unscented_mean_has_no_error():
    for s in random_maps("bend", 10):
        exact, taylor, unscented = (row[1] for row in drawn(SIGMA, s).notes[0]["rows"])
        assert (float(exact), float(unscented)) == (0, 0)
        assert float(taylor) == pytest.approx(s.s1**2 / 2, rel=0.05)
        slope = np.array([[1, 0], [s.mean1, 1]])
        table = numbers("sigma-points", s)
        expected = slope @ finished_result(SIGMA, s).source.cov @ slope.T + np.diag([0, s.s1**4 / 2])
        np.testing.assert_allclose(table["exact covariance"], expected, atol=1e-11)


def test_the_polar_reference_is_the_closed_form():
    for s in random_maps("polar", 20):
        table, cross = numbers("sigma-points", s), s.rho * s.s1 * s.s2
        # From the characteristic function: E[r e^{iθ}], E[r² e^{2iθ}] and E[r²].
        mean = (s.mean1 + 1j * cross) * np.exp(1j * s.mean2 - s.s2**2 / 2)
        square = ((s.mean1 + 2j * cross) ** 2 + s.s1**2) * np.exp(2j * s.mean2 - 2 * s.s2**2)
        power, mean = s.mean1**2 + s.s1**2, np.array([mean.real, mean.imag])
        second = np.array([[power + square.real, square.imag], [square.imag, power - square.real]]) / 2
        np.testing.assert_allclose(table["exact mean"], mean, atol=1e-11)
        np.testing.assert_allclose(table["exact covariance"], second - np.outer(mean, mean), atol=1e-11)


@pytest.mark.parametrize(("depth", "spread"), [(1.2, 0.45), (-0.3, 0.45), (-0.8, 1.5), (3.0, 1.5)])
def test_the_perspective_reference_is_the_integral(depth, spread):
    s = start("sigma-points", "perspective", mean2=depth, s2=spread, rho=0.5)
    table, law = numbers("sigma-points", s), stats.norm(depth, spread)

    def moments(w):
        sideways = s.mean1 + s.rho * s.s1 / spread * (w - depth)
        return law.pdf(w) / law.sf(-0.9) * np.array([sideways / (1 + w), 1 / (1 + w), 1 / (1 + w) ** 2])

    place, size, squared = integrate.quad_vec(moments, -0.9, 20)[0]
    assert [*table["exact mean"], table["exact covariance"][1, 1]] == pytest.approx([place, size, squared - size**2])
