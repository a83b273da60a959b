"""What loads when."""

import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import dashboard

ROOT = Path(dashboard.__file__).parents[1]
INSTALLED = packages_distributions()


def libraries_loaded_by(module):
    code = f"import sys; before = set(sys.modules); import {module}; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    return {library for name in loaded for library in INSTALLED.get(name, ())} - {"gausslab"}


def test_the_core_loads_only_numpy_and_scipy():
    assert libraries_loaded_by("core") - libraries_loaded_by("scipy.optimize") == set()


def test_the_pages_and_a_viewer_load_without_the_heavy_libraries():
    loaded = libraries_loaded_by("dashboard.lectures.player")
    assert "numpy" in loaded and not loaded & {"streamlit", "pandas", "plotly"}
