"""Editing, saving and loading the viewer's own lecture."""

import base64
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

import streamlit as st

from dashboard.lectures.draft import Draft
from dashboard.lectures.file import KILOBYTES, LETTERS, SHIPPED, STOPS, Lecture, Stop, shipped
from dashboard.runtime.render import Renderer
from dashboard.shell.chart import chart_for_this_run
from dashboard.shell.form import Message, component, form
from dashboard.shell.session import current_viewer, lecture_player
from dashboard.spec import links
from dashboard.spec.text import quoted
from dashboard.topics import PAGES


def show(play: Callable[[int], None]) -> None:
    """`play` starts the lecture at a stop."""
    st.subheader("Your own lecture", anchor=False)
    st.markdown(
        "On any page, **Share** › **Add to my lecture** makes the figure a stop. "
        "It lasts while this tab is open, so save it."
    )
    _editor(play)
    with st.container(key="unseen-chart"):  # it loads Plotly, which draws the stops' pictures
        chart_for_this_run()("null", lambda message: None)


@st.fragment
def _editor(play: Callable[[int], None]) -> None:
    """A fragment, so that asking for a picture redraws nothing else."""
    draft = lecture_player().draft
    form(
        component("lecture", "chart/traces.js", "outbox.js", "thumbnails.js"),
        "lecture-editor",
        draft,
        partial(_act, draft, play),
        title=draft.own.title,
        stops=[asdict(stop) | {"link": None, "page": _page_title(stop)} for stop in draft.own.stops],
        undo=draft.done[-1][0] if draft.done else "",
        redo=draft.undone[-1][0] if draft.undone else "",
        shipped={key: shipped(key).title for key in SHIPPED},
        limits={"letters": LETTERS, "stops": STOPS, "bytes": KILOBYTES * 1000},
    )


def _page_title(stop: Stop) -> str:
    return PAGES[links.split(stop.link.partition("?")[0])[0]].title


def _act(draft: Draft, play: Callable[[int], None], message: Message) -> Message | None:
    """Do what a message from the editor asks, and give the reply if it needs one."""
    stop_id = str(message.get("stop", ""))
    match message["kind"]:
        case "write":
            text = message["text"].encode(errors="replace").decode()  # half an emoji cannot be saved
            draft.write(stop_id, message["part"], text, message["run"])
        case "move":
            draft.move(stop_id, int(message["by"]))
        case "remove":
            draft.remove(stop_id)
        case "undo" | "redo" if not (draft.done if message["kind"] == "undo" else draft.undone):
            return {"notice": f"There is nothing to {message['kind']}."}
        case "undo":
            draft.undo()
        case "redo":
            draft.redo()
        case "load":
            return _load(draft, message)
        case "save":
            return {"file": draft.own.dumps()}
        case "play" if draft.own.stops:
            current_viewer().notices = []
            play(draft.place(stop_id) if stop_id else 0)
        case "picture":
            return _picture(draft.own.stops[draft.place(stop_id)])
    return None


def _load(draft: Draft, message: Message) -> Message | None:
    """Take a file or a shipped lecture. If there are stops already, first ask what is to become of them."""
    if message.get("shipped") in SHIPPED:
        lecture = shipped(message["shipped"])
    else:
        lecture = Lecture.from_file(base64.b64decode(message["file"]))
    if draft.own.stops and "add" not in message:
        return {"ask": {"title": quoted(lecture.title), "stops": len(lecture.stops), "same": lecture == draft.own}}
    draft.load(lecture, bool(message.get("add")))
    return None


def _picture(stop: Stop) -> Message:
    """A stop's scene, or words to stand in for it. A slow job gets a moment, and is then given up."""
    page, state, _ = stop.opened()
    settings = current_viewer().files.fill(state).settings
    if (data := getattr(settings, "data", None)) and not data.rows:
        return {"words": f"Needs {quoted(data.title)}"}
    renderer = Renderer()
    frame = renderer.frame(page, settings)
    renderer.watcher.leave()
    slow = page.study(settings).slow
    if frame.scene == "null" and slow and slow.switch:  # the figure as it is before the job
        frame = renderer.frame(page, replace(settings, **{slow.switch: False}))
    return {"words": frame.problem} if frame.problem else {"scene": frame.scene}
