"""Data in pandas objects and masked arrays give what plain arrays give. Dates are refused."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core import checks, gp, kalman_filter, motion, noise
from tests.mathematics.oracle import unit_model

PLAIN, YEARS = np.array([1, 3, np.nan, 6, 4]), range(1990, 1995)
HIDDEN = np.isnan(PLAIN)
CONTAINERS = {
    "a Series by year": pd.Series(PLAIN, YEARS),
    "a nullable Series": pd.Series([1, 3, pd.NA, 6, 4], YEARS, "Int64"),
    "a Series of objects": pd.Series([1, 3, pd.NA, 6, 4], YEARS, object),
    "a pandas array": pd.array([1, 3, None, 6, 4], "Float64"),
    "a DataFrame": pd.DataFrame({"level": PLAIN}, YEARS),
    "a nullable DataFrame": pd.DataFrame({"level": PLAIN}, YEARS).convert_dtypes(),
    "a list with NA": [1, 3, pd.NA, 6, 4],
    "rows with None": [[1], [3], [None], [6], [4]],
    "masked whole numbers": np.ma.array([1, 3, -999, 6, 4], mask=HIDDEN),
    "a masked infinity": np.ma.masked_invalid([1, 3, np.inf, 6, 4]),
    "masked rows": list(np.ma.array([[1], [3], [-999], [6], [4]], mask=HIDDEN)),
}
DAYS = pd.date_range("2020-01-01", periods=5)
DATES = {
    "an index": DAYS,
    "a zone": pd.Series(DAYS.tz_localize("UTC")),
    "days": DAYS.to_numpy("datetime64[D]"),
    "a list of days": [*DAYS.to_numpy("datetime64[D]")[:4], None],
    "categories": pd.Series(DAYS, dtype="category"),
    "a column": pd.DataFrame({"day": DAYS, "height": 1.0}),
    "Python's": [date(2020, 1, day) for day in range(1, 6)],
    "durations": DAYS - DAYS[0],
    "Python's durations": [timedelta(day) for day in range(5)],
}


@pytest.mark.parametrize("y", CONTAINERS.values(), ids=CONTAINERS)
def test_a_container_gives_what_an_array_gives(y):
    assert_array_equal(checks.numbers("y", y, missing=True).ravel(), PLAIN)
    assert_allclose(kalman_filter(unit_model(), y).filtered.mean, kalman_filter(unit_model(), PLAIN).filtered.mean)
    with pytest.raises(ValueError, match="x contains NaN"):
        gp.posterior(gp.Bell(), y, np.ones(5), 0.1)

    x = pd.Series(np.arange(5.0), YEARS)
    expected = gp.posterior(gp.Bell(), [0, 1, 3, 4], [1, 3, 6, 4], 0.1)
    assert_allclose(gp.posterior(gp.Bell(), x, y, 0.1).predict(x.to_frame()), expected.predict(np.arange(5)))


def test_fits_leave_out_rows_with_no_y():
    x, y = [0, 1, None, 3, 4], CONTAINERS["masked whole numbers"]
    assert gp.fit(gp.Bell(), x, y).kernel == gp.fit(gp.Bell(), [0, 1, 3, 4], [1, 3, 6, 4]).kernel
    assert gp.optimal_beta(x, y, 0.1) == gp.optimal_beta([0, 1, 3, 4], [1, 3, 6, 4], 0.1)
    with pytest.raises(ValueError, match="y holds no measurement"):
        gp.fit(gp.Bell(), [0, 1], [pd.NA, pd.NA])


def test_columns_of_mixed_kinds_keep_their_places():
    frame = pd.DataFrame({"a": pd.array([1, None], "Int64"), "b": [0.5, 2.5], "c": [True, False]})
    assert_array_equal(checks.numbers("xs", frame, missing=True), [[1, 0.5, 1], [np.nan, 2.5, 0]])


@pytest.mark.parametrize("dates", DATES.values(), ids=DATES)
def test_dates_are_refused_with_the_way_to_numbers(dates):
    calls = {
        "x": lambda: gp.fit(gp.Bell(), dates, np.arange(5)),
        "x_new": lambda: gp.posterior(gp.Bell(), [0, 1], [1, 2], 0.1).predict(dates),
        "times": lambda: noise.Series(dates, np.arange(5), 1),
        "dt": lambda: motion.damped(dates, 1),
    }
    for name, call in calls.items():
        with pytest.raises(ValueError, match=f"^{name} .* dates or durations.*timedelta64"):
            call()


def test_the_way_to_numbers_works():
    for dates in (DAYS, DAYS.tz_localize("UTC"), DAYS.to_numpy("datetime64[D]")):
        assert_array_equal(checks.numbers("x", (dates - dates[0]) / np.timedelta64(1, "D")), np.arange(5))
