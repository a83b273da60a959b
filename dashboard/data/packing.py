"""A user's data set as one compressed text, which their browser tab keeps and may send back."""

import base64
import json
import zlib
from dataclasses import replace

import numpy as np

from dashboard.data.dataset import Dataset
from dashboard.data.limits import ROWS
from dashboard.data.setting import content_of, rebuilt

ARRAYS = ("along", "groups", "values")
UNPACKED = 33 * ROWS  # bytes: four columns of eight a row, and the names


def pack(data: Dataset) -> str:
    """A line of JSON and then the columns, compressed."""
    content = content_of(data)
    columns = np.vstack([content.pop(name) for name in ARRAYS], dtype="<f8")
    header = json.dumps(content | {"rows": data.rows, "options": data.options})
    # Neighbouring numbers mostly share their leading bytes, so each byte's place is compressed by itself.
    by_place = columns.reshape(-1, 1).view(np.uint8).T
    return base64.b64encode(zlib.compress(header.encode() + b"\n" + by_place.tobytes(), 1)).decode()


def unpack(text: str) -> Dataset:
    """The data set, or a ValueError. Anyone may have written the text."""
    try:
        header, _, body = zlib.decompressobj().decompress(base64.b64decode(text), UNPACKED).partition(b"\n")
        content = json.loads(header)
        by_place = np.frombuffer(body, np.uint8).reshape(8, -1)
        along, groups, *values = by_place.T.copy().view("<f8").reshape(-1, content["rows"])
        options = tuple((str(name), value) for name, value in content["options"])
        if all(name.isidentifier() and isinstance(value, str | int | None) for name, value in options):
            with np.errstate(invalid="raise"):
                data = rebuilt(content | {"along": along, "groups": groups, "values": values}, ROWS)
            return replace(data, options=options)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, zlib.error):
        pass
    raise ValueError("This is not a whole data set.")
