"""A pasted table in links."""

from dataclasses import replace

from dashboard import explore
from dashboard.data.dataset import Dataset, pasted_name
from dashboard.data.roles import load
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


def test_a_link_to_a_paste_asks_for_it_to_be_pasted(tmp_path):
    link = links.write(GP, State(pasted(tmp_path, "x,y\n1,2\n2,3\n"), "own"))
    assert explore(link).warnings == ["These settings are for a table that was pasted. Paste it again under Your data."]


def test_a_link_names_one_paste_and_no_other(tmp_path):
    first, second = (pasted(tmp_path, f"x,y\n1,2\n2,{last}\n") for last in (3, 4))
    named = links.decode(GP, links.encode(GP, State(first, "own")))[0].settings.data
    assert named == first.data.without_rows() != second.data.without_rows()
    assert named.may_be(first.data.name) and not named.may_be(second.data.name)
    assert Dataset("pasted table", named.roles).may_be(second.data.name)
