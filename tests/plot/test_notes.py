"""Numbers as text: no result prints as zero, and rounding error does."""

import numpy as np
import pytest

from dashboard.plot.notes import fixed, formula, number, percent, tex


def cells(matrix):
    return formula(np.array(matrix))["parts"][0]


def value_of(text):
    return float(text.replace("−", "-"))


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.0032, "0.0032"), (-0.014, "−0.014"), (0.71, "0.71"), (3e-7, "3.0e−7"), (-2e-16, "0.00"), (np.nan, "–")],
)
def test_a_small_number_keeps_two_figures(value, text):
    assert fixed(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(-0.0, "0"), (1.2345, "1.23"), (123456.7, "123457"), (1.234e7, "1.23e7"), (-5e-5, "−5.00e−5"), (-np.inf, "−∞")],
)
def test_a_number_has_three_figures_or_all_its_whole_digits(value, text):
    assert number(value) == text


def test_every_number_is_printed_to_within_five_percent():
    rng = np.random.default_rng(0)
    for value in rng.choice([-1, 1], 500) * 10 ** rng.uniform(-13, 9, 500):
        assert value_of(fixed(value, int(rng.integers(1, 5)))) == pytest.approx(value, rel=0.05, abs=0)


def test_a_covariance_keeps_every_entry_in_any_units():
    rng = np.random.default_rng(0)
    for _ in range(200):
        root = rng.normal(size=(3, 3)) * 10 ** rng.uniform(-9, 9, (3, 1))
        printed = [[value_of(cell) for cell in row] for row in cells(root @ root.T)]
        np.testing.assert_allclose(printed, root @ root.T, rtol=0.05)


def test_rounding_error_in_a_matrix_is_zero():
    assert cells([[2, 1e-16], [-1e-16, 0.0032]]) == [["2.00", "0"], ["0", "0.0032"]]
    assert cells([[np.cos(np.pi / 2), -1], [1, np.cos(np.pi / 2)]]) == [["0", "−1.00"], ["1.00", "0"]]
    assert cells([6e-17, 1]) == [["0"], ["1.00"]]


def test_latex_keeps_small_entries():
    assert tex([[1, 0.0032], [0.0032, 2e-5]]) == (
        r"\begin{bmatrix} 1.00 & 0.0032 \\ 0.0032 & 2.0\cdot 10^{-5} \end{bmatrix}"
    )


@pytest.mark.parametrize(
    ("share", "text"),
    [(0.003, "0.3%"), (0.9996, "99.96%"), (1e-7, "<0.01%"), (1e-16, "0%"), (1, "100%"), (0.5, "50%"), (2.5, "250%")],
)
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert percent(share) == text
