"""The exported script."""

import ast
from collections import Counter

import pandas as pd
import pytest

from dashboard import explore
from dashboard.data.export import as_csv
from tests.topics.helpers import PRESETS, printed_by

OTHER_WAYS = ["tracking?view=compare", "learning?fit=0", "norms?p=inf"]  # slow parts that are off, and ∞


@pytest.mark.parametrize("link", [f"{path}?preset={key}" for path, key in PRESETS] + OTHER_WAYS)
def test_the_exported_script_reproduces_the_csv(link):
    view, names = explore(link), {"__name__": "exported"}
    exec(view.script, names)
    numbers = view.page.study(view.settings).numbers
    assert as_csv(names[numbers.__name__](names["settings"], names["result"])) == as_csv(
        numbers(view.settings, view.result)
    )
    # Two modules' functions of one name would meet in the script, where the later would replace the earlier.
    defined = Counter(node.name for node in ast.parse(view.script).body if hasattr(node, "name"))
    assert [name for name, count in defined.items() if count > 1] == []


def test_the_exported_script_runs_alone(tmp_path):
    view = explore("tracking")
    pd.testing.assert_frame_equal(printed_by(view.script, tmp_path), view.table)


@pytest.mark.parametrize("source", ["frame", "file elsewhere"])
def test_the_script_for_long_data_finds_its_rows(tmp_path, source):
    data = pd.DataFrame({"x": [i / 7 for i in range(250)], "y": [i * i % 11 for i in range(250)]})
    if source == "file elsewhere":
        (tmp_path / "elsewhere").mkdir()
        data.to_csv(tmp_path / "elsewhere" / "data.csv", index=False)
        data = tmp_path / "elsewhere" / "data.csv"
    view = explore("gp", data=data, fit=False)
    pd.testing.assert_frame_equal(printed_by(view.script, tmp_path), view.table)
