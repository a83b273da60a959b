"""The gausslab dashboard: Streamlit pages that draw what `core` computes, and `explore`, which gives them in Python."""

from typing import Any

__all__ = ["explore"]


def __getattr__(name: str) -> Any:
    """`explore` needs pandas and every page, which are slow to import. It loads on first use."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from dashboard.notebook.opening import explore

    return explore
