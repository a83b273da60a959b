"""The chart's scripts as one text, for the live page and for an exported one. There is no build step."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent
SCRIPTS = ("dom", "wire", "traces", "sketch", "panel", "handles", "player", "notes", "picture", "surroundings", "stage")

PREVIEW_ROUTE: list[str] = []  # its name, once a server that has one says so


@cache
def read(name: str) -> str:
    """One of the chart's files."""
    return (HERE / name).read_text("utf-8")


@cache
def chart_script() -> str:
    """Defines `gausslab.show(parent, frame, post)`, and adds the chart's styles to the page."""
    code = "\n".join(read(f"{name}.js") for name in SCRIPTS)
    styles = f'make("style", "", document.head, {json.dumps(read("chart.css"))});'
    return f'(() => {{\n"use strict";\n{code}\n{styles}\n}})();'


def plotly_script() -> bytes:
    """The plotly.js that the plotly package ships."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()


def frame_json(scene: str, **facts: object) -> str:
    """A frame for `gausslab.show`, from an encoded scene and the facts about it."""
    facts = {"progress": None, "problem": "", "doing": "", "present": False} | facts
    return f'{json.dumps(facts)[:-1]},"scene":{scene}}}'
