"""The files that one viewer has opened. Links and lecture stops only name a file, and find its rows here."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from dashboard.data.dataset import Dataset
from dashboard.spec.links import State

FILES, ROWS = 12, 2_000_000  # beyond either, the file that was used longest ago is let go


class OpenFiles:
    """Data sets by the hexadecimal form of their digest, the latest last."""

    def __init__(self) -> None:
        self.by_digest: dict[str, Dataset] = {}

    def add(self, data: Dataset | None, in_use: Collection[Dataset | None] = ()) -> None:
        """Keep a user's file, or note that it was used again. Those `in_use` are never let go."""
        if data is None or not data.rows or data.bundled:
            return
        files = self.by_digest
        files.pop(data.digest.hex(), None)
        for digest in [digest for digest, old in files.items() if old not in in_use]:
            if len(files) >= FILES or data.rows + sum(old.rows for old in files.values()) > ROWS:
                del files[digest]
        files[data.digest.hex()] = data

    def fill(self, state: State) -> State:
        """`state` with the rows of the files that its settings and its pin only name, if they are here."""
        return replace(state, settings=self._filled(state.settings), pinned=self._filled(state.pinned))

    def _filled(self, settings: Any) -> Any:
        named = getattr(settings, "data", None)
        if named is not None and not named.rows:
            for data in reversed(self.by_digest.values()):
                if data.is_named_by(named):
                    return replace(settings, data=data)
        return settings
