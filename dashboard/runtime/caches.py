"""What is kept so that it is computed only once, and the limits on the memory that this takes."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

SCENES = 400  # kept for all viewers; most take 20 to 60 kB, and none over 600 kB
RESULTS = 50  # kept for all viewers; most take under 0.3 MB, and the longest run with particles 1.3 MB
ROWS = 1_200_000  # of users' files whose results are kept, over all viewers; a row takes about 100 bytes


def is_public(settings: Any) -> bool:
    """Whether the settings are free of a user's own data, so that all viewers may share what comes of them."""
    data = getattr(settings, "data", None)
    return data is None or bool(data.bundled)


class Recent:
    """The `size` values that were used last, by key. Any thread may use it."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._values: OrderedDict[Hashable, Any] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        """The value, or None."""
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        """Keep a value. If that makes too many, drop the one that was used longest ago."""
        with self._lock:
            self._values[key] = value
            self._values.move_to_end(key)
            if len(self._values) > self._size:
                self._values.popitem(last=False)


class Results:
    """The latest results, by their settings.

    Those of public settings are shared by all viewers. A result from a user's own data is kept for its `owner`
    alone, who has one at a time, and it goes when the owner does.
    """

    def __init__(self) -> None:
        self._public, self._lock = Recent(RESULTS), Lock()
        self._private: WeakKeyDictionary[object, tuple[Any, Any]] = WeakKeyDictionary()  # the oldest first

    def get(self, owner: object, settings: Any) -> Any:
        """The result for `settings`, or None."""
        if is_public(settings):
            return self._public.get(settings)
        kept_settings, result = self._private.get(owner, (None, None))
        return result if kept_settings == settings else None

    def forget(self, owner: object) -> None:
        """Drop the owner's private result, so that it is not held while the next is computed."""
        with self._lock:
            self._private.pop(owner, None)

    def put(self, owner: object, settings: Any, result: Any) -> None:
        """Keep a result. The oldest private ones go if together they have over `ROWS` rows."""
        if is_public(settings):
            self._public.put(settings, result)
            return
        with self._lock:
            self._private[owner] = settings, result
            rows = 0
            for other, (kept_settings, _) in reversed(list(self._private.items())):
                rows += kept_settings.data.rows
                if rows > ROWS:
                    del self._private[other]
