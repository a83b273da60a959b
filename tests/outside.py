"""Others' data and results, kept beside the checkout. Tests that need them skip when they are absent."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def outside(name):
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"outside data set {name} is not beside the checkout")
    return path
