"""What loads when."""

import subprocess
import sys
from pathlib import Path

import dashboard

ROOT = Path(dashboard.__file__).parents[1]


def test_the_pages_load_without_the_heavy_libraries():
    code = "import sys, dashboard.topics; print({'streamlit', 'pandas', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
