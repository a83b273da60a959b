"""The exported script."""

import subprocess
import sys

import pytest

from dashboard.data.export import as_csv
from dashboard.runtime.script import as_script
from dashboard.topics import PAGES
from tests.topics.helpers import PRESETS, numbers


@pytest.mark.parametrize(("path", "key"), PRESETS)
def test_the_exported_script_reproduces_the_csv(path, key):
    settings, names = PAGES[path].start(key), {"__name__": "exported"}
    exec(as_script(PAGES[path], settings), names)
    table = names[PAGES[path].study(settings).numbers.__name__](names["settings"], names["result"])
    assert as_csv(table) == as_csv(numbers(path, settings))


def test_the_exported_script_runs_alone(tmp_path):
    settings = PAGES["tracking"].settings()
    (tmp_path / "script.py").write_text(as_script(PAGES["tracking"], settings), "utf-8")
    printed = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, check=True).stdout
    assert printed == as_csv(numbers("tracking", settings))
