"""A data set as a setting: in a link it is a bundled set's key, or `file.` and compressed JSON."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dashboard.data.dataset import BUNDLED, SECONDS_IN, Dataset, Roles, bundled
from dashboard.data.limits import LINK_ROWS
from dashboard.spec.settings import Kind

UNPACKED = 100_000  # bytes; LINK_ROWS rows need far fewer
LOST = Dataset("its name was lost from the link", Roles())  # so that no other data stand in for it
LARGEST = 1e100  # of a value, so that its square and its cube are finite


@dataclass(frozen=True)
class Data(Kind):
    """`needs` is "pairs" (two columns), "track" (one or two, in time) or "curve" (y against x)."""

    label: str = "Your data"
    needs: str = "track"

    def encode(self, value: Dataset | None) -> str:
        if value is None or value.bundled:
            return value.bundled if value else ""
        text = json.dumps(content_of(value), separators=(",", ":"), default=np.ndarray.tolist)
        packed = zlib.compress(text.encode(), 9)
        return "file." + base64.urlsafe_b64encode(packed).decode().rstrip("=")

    def in_link(self, value: Dataset | None, shared: Dataset | None) -> str:
        return self.encode(value if value is None or value == shared else value.without_rows())

    def if_lacking(self, value: Dataset | None, query: Mapping[str, str]) -> Dataset | None:
        is_for_a_file = query.get("preset") == "own" or query.get("data", "").startswith("file.")
        return LOST if is_for_a_file else value

    def decode(self, text: str) -> Dataset | None:
        if not text or (text in BUNDLED and self.needs != "pairs"):
            return bundled(text) if text else None
        try:
            packed = base64.urlsafe_b64decode(text.removeprefix("file.") + "==")
            unpacker = zlib.decompressobj()
            content = json.loads(unpacker.decompress(packed, UNPACKED))
            data = rebuilt(content, LINK_ROWS)
            columns = {"pairs": [2], "track": [1, 2], "curve": [1]}[self.needs]
            if unpacker.eof and (len(data.labels) in columns or not data.rows):
                return data
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error):
            pass
        raise ValueError("is not a whole data set for this page")


def content_of(data: Dataset) -> dict[str, Any]:
    """What a data set is made of, as plain values and arrays. Each value column is a row of `values`."""
    content: dict[str, Any] = {"name": data.name, "roles": data.roles}
    if data.fingerprint:
        content["fingerprint"] = data.fingerprint
    if data.rows:
        content |= {key: getattr(data, key) for key in ("clock", "offset", "group_names")}
        content |= {key: getattr(data, key).T for key in ("along", "values", "groups")}
    return content


def rebuilt(content: dict[str, Any], most_rows: int) -> Dataset:
    """A data set from `content_of`, which anyone may have written."""
    along_name, first, second, group, pick, geographic = content["roles"]
    roles = Roles(*(str(name)[:80] for name in (along_name, first, second, group, pick)), bool(geographic))  # type: ignore[call-arg, arg-type]
    data = Dataset(str(content["name"])[:200], roles, fingerprint=str(content.get("fingerprint", ""))[:6])
    if "along" not in content:
        return data
    along, values = np.array(content["along"], float), np.array(content["values"], float).T
    groups, names = np.array(content["groups"], int), tuple(str(name)[:80] for name in content["group_names"])
    offset = None if content["offset"] is None else int(content["offset"])
    data = Dataset(data.name, roles, along, values, groups, names, content["clock"], offset)
    if not (
        along.shape == groups.shape == (len(along),)
        and values.shape == (len(along), len(data.labels))
        and 0 < len(along) <= most_rows
        and 0 <= groups.min() <= groups.max() < len(names)
        and data.clock in ("", *SECONDS_IN)
    ):
        raise ValueError
    return checked(data)


def checked(data: Dataset) -> Dataset:
    """`data`, if its numbers can be computed with."""
    if not (abs(data.along) < LARGEST).all() or (abs(data.values) >= LARGEST).any():
        raise ValueError(f"Values must be smaller than {LARGEST:g}. Change the units.")
    if data.roles.geographic and (data.values.shape[1] != 2 or (abs(data.values) > (360, 90)).any()):
        raise ValueError("Longitude must lie within ±360° and latitude within ±90°. Check the two columns.")
    if data.clock:
        data.moment(float(data.along.min())), data.moment(float(data.along.max()))
    return data
