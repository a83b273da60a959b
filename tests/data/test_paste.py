"""A pasted table in scripts and links."""

import subprocess
import sys
from dataclasses import replace

from dashboard.data.dataset import Dataset, pasted_name
from dashboard.data.export import as_csv
from dashboard.data.roles import load
from dashboard.runtime.render import finished_result
from dashboard.runtime.script import as_script
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.topics import PAGES

GP = PAGES["gp"]


def pasted(tmp_path, text):
    file = tmp_path / pasted_name(text.encode())
    file.write_text(text)
    data = load(str(file), needs="curve")
    file.unlink()
    return replace(GP.start("own"), data=data)


def test_the_script_for_a_long_paste_runs_as_exported(tmp_path):
    settings = pasted(tmp_path, "x,y\n" + "".join(f"{i / 7},{i * i % 11}\n" for i in range(250)))
    settings = replace(settings, fit=False)
    (tmp_path / "script.py").write_text(as_script(GP, settings), "utf-8")
    run = f"import runpy; runpy.run_path({str(tmp_path / 'script.py')!r}, run_name='__main__')"
    printed = subprocess.check_output([sys.executable, "-c", run])
    assert printed == as_csv(GP.study(settings).numbers(settings, finished_result(GP, settings)))


def test_a_link_names_one_paste_and_no_other(tmp_path):
    first, second = (pasted(tmp_path, f"x,y\n1,2\n2,{last}\n") for last in (3, 4))
    named = links.decode(GP, links.encode(GP, State(first, "own")))[0].settings.data
    assert named == first.data.without_rows() != second.data.without_rows()
    assert named.may_be(first.data.name) and not named.may_be(second.data.name)
    assert Dataset("pasted table", named.roles).may_be(second.data.name)
