"""What a tab gives to a new session."""

import json
from dataclasses import replace

import numpy as np
import pytest

from dashboard.data.dataset import Dataset, Roles
from dashboard.data.packing import pack, unpack
from dashboard.lectures.file import Lecture
from dashboard.lectures.player import LecturePlayer
from dashboard.runtime.files import FILES
from dashboard.runtime.viewer import Viewer
from dashboard.shell.memory import memory_of, recall
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.topics import PAGES

GP, BETA, TRACKING, LEARNING = (PAGES[path] for path in ("gp", "beta", "tracking", "learning"))


def add_point(viewer, page, x):
    viewer.gesture(page, {"kind": "add", "target": "points", "x": x, "y": 1, "final": True})


def counts(viewer):
    return tuple(len(viewer.state(page).settings.points) for page in (GP, BETA))


def a_file(seed, name="log.csv", rows=50):
    values = np.random.default_rng(seed).normal(size=(rows, 1))
    return Dataset(name, Roles("t", "x"), np.arange(rows, dtype=float), values, np.zeros(rows, int))


def open_file(viewer, page, data):
    state = State.of(page, "own")
    viewer.open(page, replace(state, settings=replace(state.settings, data=data)))


def in_new_session(viewer, new=None, lectures=None, new_lectures=None):
    new = new or Viewer()
    files = {digest: unpack(pack(data)) for digest, data in viewer.files.by_digest.items()}
    memory = json.loads(json.dumps(memory_of(viewer, lectures or LecturePlayer(viewer))))
    recall(new, new_lectures or LecturePlayer(new), memory, files, in_lectures=False)
    return new


def test_a_preset_on_beta_and_edits_to_it_leave_the_points_of_gp():
    viewer = Viewer()
    add_point(viewer, GP, 1)
    mine = viewer.state(GP)
    viewer.choose_preset(BETA, "constant")
    add_point(viewer, BETA, 2)
    assert viewer.state(GP) == mine == in_new_session(viewer).state(GP)
    add_point(viewer, GP, 3)
    assert viewer.state(BETA).settings.points == viewer.state(GP).settings.points


def test_a_new_session_gets_each_page_its_own_file_though_they_share_a_name():
    viewer = Viewer()
    open_file(viewer, TRACKING, a_file(0))
    viewer.open(TRACKING, replace(viewer.state(TRACKING), pinned=viewer.state(TRACKING).settings))
    viewer.set(TRACKING, "data", a_file(1))
    open_file(viewer, LEARNING, a_file(2))
    new = Viewer()
    new.follow(TRACKING, *links.decode(TRACKING, links.encode(TRACKING, viewer.state(TRACKING))))
    in_new_session(viewer, new)
    assert new.state(TRACKING).datasets == (a_file(1), a_file(0)) and new.state(LEARNING).data == a_file(2)
    assert not new.desk.can_undo(TRACKING)


def test_a_link_opened_over_remembered_work_can_be_undone():
    viewer, new = Viewer(), Viewer()
    add_point(viewer, GP, 1)
    new.follow(GP, *links.decode(GP, {"points": "0_1~1_2"}))
    assert counts(in_new_session(viewer, new)) == (2, 2)
    new.undo(GP)
    assert counts(new) == (6, 6)


def test_a_lecture_leaves_the_pages_alone_and_goes_on_in_a_new_session():
    viewer = Viewer()
    open_file(viewer, TRACKING, a_file(0))
    playing, resumed = LecturePlayer(viewer), LecturePlayer(Viewer())
    playing.go_to({"lecture": "tracking", "stop": "2"})
    viewer.lecturing = True
    viewer.set(TRACKING, "seed", 77)
    new = in_new_session(viewer, resumed.viewer, playing, resumed)
    assert viewer.desk.state(TRACKING).data == new.desk.state(TRACKING).data == a_file(0)
    assert resumed.position == 1 and new.lecture_desk.state(TRACKING).settings.seed == 77


def test_only_the_latest_files_are_kept():
    viewer = Viewer()
    for seed in range(FILES + 3):
        open_file(viewer, TRACKING, a_file(seed, f"{seed}.csv"))
    assert [data.name for data in viewer.files.by_digest.values()].count("2.csv") == 0 and len(
        viewer.files.by_digest
    ) == FILES


@pytest.mark.parametrize(
    "memory", [{"gp": 5, "files": [], "playing": "x?lecture=own"}, {"gp": "?", "files": {"gp": [[]]}}]
)
def test_a_senseless_memory_changes_nothing(memory):
    viewer = Viewer()
    recall(viewer, lectures := LecturePlayer(viewer), memory, {}, in_lectures=False)
    assert viewer.state(GP) == State.of(GP) and not lectures.key


def test_a_file_on_a_page_outlasts_any_number_of_later_ones():
    viewer = Viewer()
    open_file(viewer, LEARNING, a_file(99))
    for seed in range(FILES + 3):
        open_file(viewer, TRACKING, a_file(seed))
    assert in_new_session(viewer).state(LEARNING).data == a_file(99)


@pytest.mark.parametrize("with_rows", [False, True])
def test_each_stop_shows_its_own_file_though_they_share_a_name(with_rows):
    lectures = LecturePlayer(viewer := Viewer())
    for seed in range(2):
        open_file(viewer, TRACKING, a_file(seed))
        lectures.draft.add(TRACKING, viewer.state(TRACKING), with_rows)
    next_day = LecturePlayer(Viewer())
    open_file(next_day.viewer, TRACKING, a_file(1))
    next_day.draft.load(Lecture.loads(lectures.draft.own.dumps()))
    for player in (lectures, next_day):
        player.go_to({"lecture": "own"})
        state = player.viewer.lecture_desk.state(TRACKING)
        assert state.data == (a_file(0) if with_rows or player is lectures else a_file(0).without_rows())
        assert not links.decode(TRACKING, links.encode(TRACKING, state))[0].data.rows  # the address holds no rows
