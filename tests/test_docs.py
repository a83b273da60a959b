"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from dashboard import explore
from dashboard.lectures.file import Lecture
from dashboard.spec import links
from dashboard.topics import PAGES

ROOT = Path(__file__).parents[1]
TEXTS = {file: file.read_text("utf-8") for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


ARCHITECTURE = ROOT / "docs" / "architecture.md"
WITH_EXAMPLES = [file for file, text in TEXTS.items() if blocks(text, "python") and file != ARCHITECTURE]


@pytest.mark.parametrize("file", WITH_EXAMPLES, ids=lambda file: file.name)
def test_the_examples_run(file):
    code = "\n".join(blocks(TEXTS[file], "python"))
    assert "assert " in code
    exec(code, {})


def test_the_example_page_works(monkeypatch):
    (code,), module = blocks(TEXTS[ARCHITECTURE], "python"), {}
    exec(code, module)
    monkeypatch.setitem(PAGES, "bell-curve", module["PAGE"])
    view = explore("bell-curve?preset=narrow", mean=1)
    assert view.table["density"].max() == pytest.approx(0.7978846) and view.figure.data and view.equations


def test_the_example_lecture_opens():
    (text,) = blocks(TEXTS[ROOT / "docs" / "teaching.md"], "toml")
    assert Lecture.loads(text).stops[0].opened()[1].settings.rho == 0.95


def test_links_to_files_and_to_pages_work():
    for file, text in TEXTS.items():
        assert all((file.parent / target).exists() for target in re.findall(r"\]\(([^)#]+)", text))
        for path, query in map(links.split, re.findall(r"`([\w-]+\?preset=[^`]+)`", text)):
            assert links.decode(PAGES[path], query)[1] == []
