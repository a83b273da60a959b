"""Undo and Redo, and pages that share points."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.runtime.viewer import Viewer
from dashboard.spec.links import State
from dashboard.topics import PAGES

GP, BETA, TRACKING, LEARNING = (PAGES[path] for path in ("gp", "beta", "tracking", "learning"))


def add_point(viewer, page, x):
    viewer.gesture(page, {"kind": "add", "target": "points", "x": x, "y": 1, "final": True})


def counts(viewer):
    return tuple(len(viewer.state(page).settings.points) for page in (GP, BETA))


def test_undo_takes_back_one_change_whichever_page_made_it():
    viewer = Viewer()
    viewer.set(GP, "noise", 0.5)
    add_point(viewer, BETA, 1)
    add_point(viewer, BETA, 2)
    viewer.set(BETA, "noise", 0.7)
    viewer.undo(GP)
    assert counts(viewer) == (6, 6)
    assert (viewer.state(GP).settings.noise, viewer.state(BETA).settings.noise) == (0.5, 0.7)
    viewer.undo(BETA)
    assert counts(viewer) == (6, 6) and viewer.state(BETA).settings.noise == BETA.settings().noise
    viewer.undo(GP)
    viewer.undo(GP)
    assert viewer.state(GP) == State.of(GP) and not viewer.desk.can_undo(BETA)
    for _ in range(3):
        viewer.redo(GP)
    assert counts(viewer) == (7, 7) and viewer.state(GP).settings.noise == 0.5


def test_a_new_change_ends_redo():
    viewer = Viewer()
    viewer.set(GP, "noise", 0.5)
    viewer.undo(GP)
    viewer.set(GP, "beta", 1.0)
    viewer.redo(GP)
    assert viewer.state(GP).settings == replace(GP.settings(), beta=1.0)


@pytest.mark.parametrize("seed", range(10))
def test_undoing_every_step_and_redoing_them_passes_through_the_same_states(seed):
    viewer, rng, trail = Viewer(), np.random.default_rng(seed), []
    for _ in range(20):
        before = viewer.state(GP), viewer.state(BETA)
        kind = rng.integers(3)
        if kind == 0:
            viewer.choose_preset(GP, str(rng.choice(list(GP.presets))))
        elif kind == 1:
            viewer.set(GP, "noise", rng.uniform(0.01, 1))
        else:
            viewer.set(GP, "points", rng.integers(-3, 4, (3, 2)))
        if viewer.state(GP) != before[0]:
            trail.append(before)
    trail.append((viewer.state(GP), viewer.state(BETA)))
    for move, states in ((viewer.undo, trail[-2::-1]), (viewer.redo, trail[1:])):
        for wanted in states:
            move(GP)
            assert (viewer.state(GP), viewer.state(BETA)) == wanted
