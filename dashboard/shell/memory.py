"""What a browser tab keeps for a viewer, and gives to a new session after a reload, a break or a restart.

The address bar tells of one page. The memory has a link for every page, the viewer's own lecture, and
the stop being played. Files travel apart from it, since they are large and seldom change.
"""

from contextlib import suppress
from typing import Any

from dashboard.data.dataset import Dataset
from dashboard.lectures.player import LecturePlayer
from dashboard.runtime.desk import Desk
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.topics import PAGES


def memory_of(viewer: Viewer, lectures: LecturePlayer) -> dict[str, Any]:
    """Plain data for the tab."""
    states = {path: state for path, state in viewer.desk.states.items() if path in PAGES}
    memory: dict[str, Any] = {path: links.write(PAGES[path], state) for path, state in states.items()}
    if lectures.key:
        page = lectures.page
        memory["playing"] = links.write(page, viewer.lecture_desk.state(page), **lectures.place())
    return memory | lectures.draft.memory()


def recall(
    viewer: Viewer, lectures: LecturePlayer, memory: dict[str, Any], files: dict[str, Dataset], in_lectures: bool
) -> None:
    """Take back `memory` and `files`. What the new session has opened since is put on top, and can be undone.

    The memory comes from the browser, so nothing in it is trusted.
    """
    viewer.files.by_digest = files | viewer.files.by_digest
    newer, viewer.desk = viewer.desk, Desk()
    for path, page in PAGES.items():
        if isinstance(link := memory.get(path), str):
            state, _ = links.decode(page, links.split(link)[1])
            viewer.desk.states[path] = viewer.files.fill(state)
    for path, page in PAGES.items():
        if path in newer.opened:
            viewer.desk.open(page, viewer.files.fill(newer.state(page)), edit=False)

    with suppress(ValueError):
        lectures.draft.recall(memory)
    if not in_lectures and not lectures.key and isinstance(link := memory.get("playing"), str):
        lectures.go_to(links.split(link)[1])
    states = viewer.lecture_desk.states
    states.update({path: viewer.files.fill(state) for path, state in states.items()})
    viewer.end_gesture()
