import pytest
from threadpoolctl import threadpool_limits

import core  # noqa: F401  (loads the BLAS libraries, so that the limit reaches them)

threadpool_limits(1)  # small matrices gain nothing from threads, and parallel test workers lose


@pytest.fixture(autouse=True)
def no_crowd(monkeypatch):
    """Earlier tests' viewers must not start the worker."""
    monkeypatch.setattr("dashboard.runtime.viewer.CROWD", 10**9)


def pytest_collection_modifyitems(items):
    """Start the longest test first, so that one core is not left to finish it alone."""
    items.sort(key=lambda item: item.path.name != "test_walk.py")
