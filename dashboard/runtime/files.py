"""The files that one viewer has opened. Links and lecture stops only name a file, and find its rows here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from dashboard.data.dataset import Dataset
from dashboard.spec.links import State

FILES, ROWS = 12, 2_000_000  # beyond either, the file that was used longest ago is let go


class OpenFiles:
    """Data sets by the hexadecimal form of their digest, the latest last."""

    def __init__(self) -> None:
        self.by_digest: dict[str, Dataset] = {}

    def add(self, data: Dataset | None) -> None:
        """Keep a user's file, or note that it was used again."""
        if data is None or not data.rows or data.bundled:
            return
        files = self.by_digest
        files.pop(data.digest.hex(), None)
        files[data.digest.hex()] = data
        while len(files) > FILES or sum(each.rows for each in files.values()) > ROWS:
            del files[next(iter(files))]

    def fill(self, state: State, preferred: Iterable[Dataset | None] = (None, None)) -> State:
        """`state` with the rows of the files that its settings and its pin only name.

        Files can have one name, so `preferred` gives the first choice for each. Then the latest counts.
        """
        settings, pinned = map(self._filled, (state.settings, state.pinned), preferred)
        return replace(state, settings=settings, pinned=pinned)

    def _filled(self, settings: Any, preferred: Dataset | None) -> Any:
        named = getattr(settings, "data", None)
        if named is not None and not named.rows:
            for data in (preferred, *reversed(self.by_digest.values())):
                if data is not None and data.rows and data.without_rows() == named:
                    return replace(settings, data=data)
        return settings
