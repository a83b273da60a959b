"""pandas objects in and out: a user's DataFrame as a table, and a page's numbers as a DataFrame."""

import numpy as np
import pandas as pd
from pandas.api.types import (
    is_any_real_numeric_dtype,
    is_datetime64_any_dtype,
    is_float_dtype,
    is_integer_dtype,
    is_timedelta64_dtype,
)

from dashboard.data import cells, limits
from dashboard.data.dataset import pasted_name
from dashboard.data.header import unique_names
from dashboard.spec.page import Numbers
from dashboard.spec.text import as_cell


def table_of(frame: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """A copy in the form that `read_table` gives: columns of floats, times or text, and `attrs["notes"]`.

    The index becomes the first column, unless it only numbers the rows. If it holds numbers, `attrs["index"]` names
    that column, so that it is taken for the time. Text is read as it is in a file.
    """
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    if frame.empty:
        raise ValueError("The table is empty.")
    limits.check_shape(*frame.shape)
    has_index = not _numbers_the_rows(frame)
    if has_index:
        frame = frame.reset_index(names=_index_names(frame), allow_duplicates=True)
    frame = frame.set_axis(unique_names([str(name) for name in frame.columns]), axis=1).infer_objects()
    frame = frame.set_axis(range(1, len(frame) + 1))  # notes count rows from 1

    columns, text = {}, {}
    for name, column in frame.items():
        if isinstance(column.dtype, pd.PeriodDtype):
            columns[name] = column.dt.to_timestamp()
        elif is_datetime64_any_dtype(column) or is_timedelta64_dtype(column):
            columns[name] = column
        elif is_any_real_numeric_dtype(column):
            columns[name] = column.astype(float).replace([np.inf, -np.inf], np.nan)
        else:
            text[name] = cells.respelled(column.astype(str).fillna("").str.strip())
    from_text, notes = cells.typed(pd.DataFrame(text), separator="", dayfirst=None, thousands=None)
    table = pd.DataFrame(columns | dict(from_text.items()))[frame.columns].reset_index(drop=True)
    table.attrs = {"notes": notes}
    if has_index and is_float_dtype(table.iloc[:, 0]):
        table.attrs["index"] = table.columns[0]
    return table


def _numbers_the_rows(frame: pd.DataFrame) -> bool:
    """Whether the index is pandas' own row numbers, perhaps after sorting or filtering, and so not a time."""
    return frame.index.name is None and is_integer_dtype(frame.index)


def _index_names(frame: pd.DataFrame) -> list[object]:
    """A column name for each level of the index."""
    unnamed = "index" if "time" in frame.columns else "time"
    return [unnamed if name is None else name for name in frame.index.names]


def name_of(table: pd.DataFrame) -> str:
    """No file holds a DataFrame, so it is named by its content, as a paste is."""
    return pasted_name(pd.util.hash_pandas_object(table).to_numpy().tobytes())


def as_frame(numbers: Numbers) -> pd.DataFrame:
    """The table that `export.as_csv` writes. A short column ends in NaN."""
    columns = {}
    for name, values in numbers.items():
        column = pd.Series(np.ravel(values))
        if column.dtype.kind == "O":  # text
            column = column.map(as_cell).replace("", np.nan)
        columns[as_cell(name)] = column
    return pd.DataFrame(columns)
