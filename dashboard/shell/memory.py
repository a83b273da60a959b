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
    memory["files"] = {path: [data and data.digest.hex() for data in state.datasets] for path, state in states.items()}
    if lectures.key:
        page = lectures.page
        memory["playing"] = links.write(page, viewer.lecture_desk.state(page), **lectures.place())
    return memory | lectures.draft.memory()


def files_of(viewer: Viewer) -> dict[str, Dataset]:
    """The files for the tab to keep, by digest: those opened lately, and those on a page."""
    shown = (data for state in viewer.desk.states.values() for data in state.datasets if data != state.shared)
    private = {data.digest.hex(): data for data in shown if data and data.rows and not data.bundled}
    return private | viewer.files.by_digest


def recall(
    viewer: Viewer, lectures: LecturePlayer, memory: dict[str, Any], files: dict[str, Dataset], in_lectures: bool
) -> None:
    """Take back `memory` and `files`. What the new session has opened since is put on top, and can be undone.

    The memory comes from the browser, so nothing in it is trusted.
    """
    for data in [*files.values(), *viewer.files.by_digest.values()]:
        viewer.files.add(data)
    newer, viewer.desk = viewer.desk, Desk()
    for path, page in PAGES.items():
        if isinstance(link := memory.get(path), str):
            state, _ = links.decode(page, links.split(link)[1])
            viewer.desk.states[path] = viewer.files.fill(state, _files_on(path, memory, files))
    for path, page in PAGES.items():
        if path in newer.opened:
            state = viewer.files.fill(newer.state(page), viewer.desk.state(page).datasets)
            viewer.desk.open(page, state, edit=False)

    with suppress(ValueError):
        lectures.draft.recall(memory)
    if not in_lectures and not lectures.key and isinstance(link := memory.get("playing"), str):
        lectures.go_to(links.split(link)[1])
    states = viewer.lecture_desk.states
    states.update({path: viewer.files.fill(state) for path, state in states.items()})
    viewer.end_gesture()


def _files_on(path: str, memory: dict[str, Any], files: dict[str, Dataset]) -> tuple[Dataset | None, Dataset | None]:
    """The files that a page showed and had pinned."""
    try:
        shown, pinned = memory["files"][path]
        return files.get(shown), files.get(pinned)
    except (LookupError, TypeError, ValueError):
        return None, None
