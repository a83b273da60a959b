"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from dashboard.lectures.file import Lecture
from dashboard.spec import links
from dashboard.topics import PAGES

ROOT = Path(__file__).parents[1]
TEXTS = {file: file.read_text("utf-8") for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("file", [file for file, text in TEXTS.items() if blocks(text, "python")], ids=lambda f: f.name)
def test_the_examples_run(file):
    code = "\n".join(blocks(TEXTS[file], "python"))
    assert "assert " in code
    exec(code, {})


def test_the_example_lecture_opens():
    (text,) = blocks(TEXTS[ROOT / "docs" / "teaching.md"], "toml")
    assert Lecture.loads(text).stops[0].opened()[1].settings.rho == 0.95


def test_links_to_files_and_to_pages_work():
    for file, text in TEXTS.items():
        assert all((file.parent / target).exists() for target in re.findall(r"\]\(([^)#]+)", text))
        for path, query in map(links.split, re.findall(r"`([\w-]+\?preset=[^`]+)`", text)):
            assert links.decode(PAGES[path], query)[1] == []
