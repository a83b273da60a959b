"""What the tests of pages share."""

import io
import json
import math
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from dashboard.notebook.view import View
from dashboard.spec.links import State
from dashboard.spec.scene import encode
from dashboard.spec.settings import Choice, LogSlider, Several, Slider, Table, Toggle, settled
from dashboard.topics import PAGES

PRESETS = [(path, key) for path, page in PAGES.items() for key in page.presets]
ROUNDS = int(os.environ.get("GAUSSLAB_SWEEP", 25))  # of each sweep over random settings


def view_of(path, settings, pinned=None):
    """What `explore` gives, for settings that a test has made itself."""
    page = PAGES[path]
    return View(page, State(settings, next(iter(page.presets)), pinned), [])


def numbers(path, settings):
    """The export's columns, each in the shape and the length that the page gives it."""
    return PAGES[path].study(settings).numbers(settings, view_of(path, settings).result)


def drawn(page, settings):
    """The scene of these settings, after `checked`."""
    return checked(view_of(page.path, settings))


def checked(view):
    """The view's scene, checked: it encodes, its axes are finite, and its main panel shows something."""
    scene = view.scene
    assert json.loads(encode(scene))["grid"]
    assert all(line.count("{") == line.count("}") for line in view.equations)
    assert len(view.table.columns)
    for panel in scene.panels:
        assert panel.name in " ".join(scene.grid).split()
        for side in ("xaxis", "yaxis"):
            low, high = panel.layout[side].get("range", (0, 1))
            assert math.isfinite(high - low) and low != high
        if panel.name == "main":
            assert any(np.isfinite(trace["x"]).any() and np.isfinite(trace["y"]).any() for trace in panel.traces)
    assert "nan" not in json.dumps(scene.notes).lower()
    return scene


def printed_by(script, folder):
    """The table that a script prints when it is run alone in `folder`, with this checkout as its gausslab."""
    (folder / "script.py").write_text(script, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=folder, env=environment)
    return pd.read_csv(io.BytesIO(printed))


def random_value(kind, rng):
    """Ends of ranges are as likely as their insides."""

    def between(low, high):
        return [low, high, rng.uniform(low, high), rng.uniform(low, high)][rng.integers(4)]

    if isinstance(kind, Slider):
        return kind.nearest(between(kind.low, kind.high))
    if isinstance(kind, LogSlider):
        return kind.positions[round(between(0, len(kind.positions) - 1))]
    if isinstance(kind, Toggle):
        return bool(rng.integers(2))
    if isinstance(kind, Choice):
        return str(rng.choice(list(kind.options)))
    if isinstance(kind, Several):
        return tuple(key for key in kind.options if rng.integers(2))
    if isinstance(kind, Table) and "value" not in kind.columns:
        reach, count = rng.choice([5, 1e6]), round(between(kind.fewest, min(kind.most, 12)))
        spans = [np.clip(span, -reach, reach) for span in kind.columns.values()]
        return kind.nearest([[between(*span) for span in spans] for _ in range(count)])
    return None


def random_settings(page, rng):
    """A preset with about half its settings changed."""
    start = page.start(str(rng.choice(list(page.presets))))
    values = {key: random_value(kind, rng) for key, kind in page.kinds.items() if rng.integers(2)}
    return settled(replace(start, **{key: value for key, value in values.items() if value is not None}))


def quick(settings):
    """The same, with long jobs kept short."""
    short = {"iterations": 15} if hasattr(settings, "iterations") else {}
    if getattr(settings, "compare", False) and settings.view == "compare":
        short = {"steps": min(settings.steps, 15), "particles": 20}
    if hasattr(settings, "combine") and settings.data:
        short = {"fit": False}
    if hasattr(settings, "timed"):
        short = {"timed": False}
    return replace(settings, **short)
