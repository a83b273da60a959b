"""Users' files, the bundled data sets, and exports."""

from typing import Any

__all__ = ["read_table"]


def __getattr__(name: str) -> Any:
    """`read_table` needs pandas, which is slow to import and large. It loads on first use."""
    if name not in __all__:
        raise AttributeError(name)
    from dashboard.data.reader import read_table

    return read_table
