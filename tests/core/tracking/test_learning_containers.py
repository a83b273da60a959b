"""Learning takes its data in any container."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import em, fit_supervised
from tests.core.oracle import unit_model

VALUES = np.array([1.0, 3, 2, 6])
PAIRS = np.array([[1.0, 2], [3, 1], [2, 5], [6, 4], [5, 7]])
NOISES = ("transition.cov", "measurement.cov")


def likelihoods(sequences, size=1):
    return [step.log_likelihood for step in islice(em(unit_model(size), sequences, NOISES), 3)]


@pytest.mark.parametrize(
    "given",
    [
        pd.DataFrame({"flow": VALUES}),
        pd.DataFrame(VALUES),
        pd.DataFrame({("river", "flow"): VALUES}),
        pd.Series(VALUES, index=range(1871, 1875)),
        pd.Series(VALUES, index=[3, 2, 1, 0], dtype="Float64"),
        [[1], [3], [2], [6]],
        (1, 3, 2, 6),
    ],
    ids=["table", "numbered table", "two-level labels", "by year", "nullable", "rows", "tuple"],
)
def test_one_sequence_or_a_list_of_them(given):
    assert_allclose(likelihoods(given), likelihoods([VALUES[:, None]]))
    assert_allclose(likelihoods([given, given]), likelihoods([VALUES[:, None]] * 2))
    fitted, right = (fit_supervised(unit_model(), each, each, NOISES[:1]) for each in (given, [VALUES]))
    assert_allclose(fitted.transition.cov, right.transition.cov)


@pytest.mark.parametrize("given", [pd.DataFrame(PAIRS), pd.DataFrame(PAIRS, columns=["x", "y"]), PAIRS.tolist(), PAIRS])
def test_rows_of_two_values(given):
    assert_allclose(likelihoods(given, 2), likelihoods([PAIRS], 2))
    assert_allclose(fit_supervised(unit_model(2), given, given, NOISES[:1]).transition.cov[0, 0], 5.5)


@pytest.mark.parametrize(
    "given",
    [pd.Series([pd.NA, 3, 2, 6], dtype="Int64"), [None, 3, 2, 6], np.ma.array([99, 3, 2, 6], mask=[1, 0, 0, 0])],
)
def test_missing_values(given):
    assert_allclose(likelihoods(given), likelihoods([[np.nan, 3, 2, 6]]))


@pytest.mark.parametrize("given", [pd.DataFrame(PAIRS), []])
def test_data_of_another_shape_are_refused(given):
    with pytest.raises(ValueError, match="sequences"):
        likelihoods(given)
