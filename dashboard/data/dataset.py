"""The columns of a file that a page uses, with what is needed to show and export them in its own terms."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.batch import Array

SECONDS_IN = {"date": 1e-3, "s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "clock": 1.0}
UNITS = (("years", 365.25 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
PASTED = "pasted table"


def pasted_name(content: bytes) -> str:
    """A paste is named by its content, so that a link to one is never given another."""
    return f"{PASTED} {hashlib.sha256(content.strip()).hexdigest()[:10]}"


class Roles(NamedTuple):
    """Which column is what; "" is none."""

    along: str = ""  # time, or a GP's x; without one, rows are numbered
    first: str = ""
    second: str = ""
    group: str = ""  # tells tracks apart
    pick: str = ""  # the one track to use; without one, all
    geographic: bool = False  # first is longitude and second latitude


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows in the file's order and units. With no rows it is only the name of a file to ask for."""

    name: str
    roles: Roles
    along: Array = field(default_factory=lambda: np.empty(0))  # (N,); dates are epoch milliseconds
    values: Array = field(default_factory=lambda: np.empty((0, 1)))  # (N, 1) or (N, 2); NaN is missing
    groups: Array = field(default_factory=lambda: np.empty(0, int))  # (N,), indices into `group_names`
    group_names: tuple[str, ...] = ("",)
    clock: str = ""  # a key of SECONDS_IN, or "" if `along` is plain numbers
    offset: int | None = None  # of the dates' time zone from UTC, in minutes
    bundled: str = ""
    fingerprint: str = ""  # of the rows that it lacks, which tells files of one name apart; "" if not known
    options: tuple[tuple[str, object], ...] = ()  # with which `read_table` read the file

    @property
    def rows(self) -> int:
        """How many rows there are."""
        return len(self.along)

    @property
    def labels(self) -> list[str]:
        """The names of the value columns."""
        return [name for name in (self.roles.first, self.roles.second) if name]

    @property
    def pasted(self) -> bool:
        """Whether it came from a paste, so that no file holds it."""
        return self.name.startswith(PASTED)

    @property
    def title(self) -> str:
        """Its name as it is shown. That of a paste ends in a hash, which is left out."""
        return PASTED if self.pasted else self.name

    def may_be(self, name: str) -> bool:
        """Whether the file or paste called `name` is this one. Some stored links say only that it was a paste."""
        return name == self.name or (self.name == PASTED and name.startswith(PASTED))

    def without_rows(self) -> "Dataset":
        """What a link may say of a file that its owner has not shared."""
        if self.bundled or not self.rows:
            return self
        return Dataset(self.name, self.roles, fingerprint=self.digest[:3].hex())

    def is_named_by(self, named: "Dataset") -> bool:
        """Whether this is the file for which a data set without rows stands."""
        own = self.without_rows()
        return (own.name, own.roles) == (named.name, named.roles) and named.fingerprint in ("", own.fingerprint)

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal data sets, and for no others."""
        parts = self.name, self.roles, self.group_names, self.clock, self.offset, self.bundled, self.fingerprint
        facts = repr(parts).encode()
        arrays = (np.where(np.isnan(array), np.inf, array) + 0.0 for array in (self.along, self.values, self.groups))
        return hashlib.sha256(facts + b"".join(array.tobytes() for array in arrays)).digest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.digest == other.digest

    @cached_property
    def _scale(self) -> tuple[float, float, str]:
        """The origin and the length of the unit in which `along` is drawn, and the axis title."""
        if not self.clock:
            return 0.0, 1.0, self.roles.along or "row"
        start, seconds = float(self.along.min()), np.ptp(self.along) * SECONDS_IN[self.clock]
        unit, length = next((pair for pair in UNITS if seconds >= 4 * pair[1]), UNITS[-1])
        since = "the start" if self.clock == "clock" else f"{self.moment(start):%Y-%m-%d %H:%M:%S %Z}".strip()
        return start, length / SECONDS_IN[self.clock], f"{unit} since {since}"

    @cached_property
    def x(self) -> Array:
        """`along` as it is computed with and drawn: times count from the first, in a unit that suits them."""
        return (self.along - self._scale[0]) / self._scale[1]

    @property
    def x_label(self) -> str:
        """What `x` measures."""
        return self._scale[2]

    @property
    def x_unit(self) -> str:
        """One unit of `x`."""
        return self.x_label.split()[0].removesuffix("s") if self.clock else self.x_label

    def moment(self, along: float) -> datetime:
        """The date and time of a value of `along`."""
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=along * SECONDS_IN[self.clock])
        if self.clock == "date" and self.offset is None:
            return moment.replace(tzinfo=None)
        return moment.astimezone(timezone(timedelta(minutes=self.offset or 0)))

    def stamps(self, beyond: Array) -> Array:
        """The file's own times, followed by those of further values of `x`."""
        parts = self.along, beyond * self._scale[1] + self._scale[0]
        return np.concatenate(
            [self._written(parts[0]), self._written(parts[1].round())] if self.clock == "date" else parts
        )

    def _written(self, milliseconds: Array) -> Array:
        """Dates in ISO 8601, in the file's own zone and with no more digits than they need."""
        local = (milliseconds * 1000).round().astype("datetime64[us]") + np.timedelta64(self.offset or 0, "m")
        exact = (local.astype(f"datetime64[{unit}]") for unit in ("s", "ms", "us"))
        text = np.datetime_as_string(next(each for each in exact if (each == local).all()))
        return np.char.add(text, "" if self.offset is None else self.moment(0).isoformat()[-6:])


BUNDLED = {
    "nile": ("The Nile at Aswan (Cobb, 1978)", Roles("year", "flow (10⁸ m³)")),
    "mauna_loa": ("CO₂ at Mauna Loa (Keeling and Whorf, 2004)", Roles("year", "CO₂ (ppm)")),
}


@cache
def bundled(key: str) -> Dataset:
    """One of the public-domain series that come with gausslab."""
    rows = np.loadtxt(Path(__file__).with_name(f"{key}.csv"), delimiter=",", skiprows=1)
    return Dataset(*BUNDLED[key], rows[:, 0], rows[:, 1:], np.zeros(len(rows), int), bundled=key)
