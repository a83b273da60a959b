"""A data set as the text that a tab keeps."""

import base64
import zlib
from dataclasses import replace

import numpy as np
import pytest

from dashboard.data.dataset import Dataset, Roles
from dashboard.data.packing import pack, unpack


def a_file(seed, name="log.csv", rows=50):
    values = np.random.default_rng(seed).normal(size=(rows, 1))
    return Dataset(name, Roles("t", "x"), np.arange(rows, dtype=float), values, np.zeros(rows, int))


def test_a_packed_file_comes_back_whole():
    values = np.array([[1e-300, np.nan], [-3.25, 1 / 3], [np.nan, 7e20]])
    data = Dataset(
        "Höhe\n.xlsx", Roles("t", "a", "b", "id"), 1.7e12 + np.arange(3.0), values, np.array([0, 1, 0]), ("p", "q")
    )
    data = replace(data, clock="date", offset=-90, options=(("dayfirst", True), ("sheet", "Run 2")))
    back = unpack(pack(data))
    assert back == data and back.options == data.options and back.groups.dtype.kind == "i"
    np.testing.assert_array_equal(back.values, values)


@pytest.mark.parametrize("text", ["", "no", pack(a_file(0))[:-40], base64.b64encode(zlib.compress(b"[]\n")).decode()])
def test_a_broken_packed_file_is_refused(text):
    with pytest.raises(ValueError, match="not a whole data set"):
        unpack(text)
