"""Editing, saving and loading the viewer's own lecture."""

import base64
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

import streamlit as st

from dashboard import links
from dashboard.catalogue import PAGES
from dashboard.chart.component import chart_for_this_run
from dashboard.lecture import KILOBYTES, LETTERS, SHIPPED, STOPS, Lecture, Podium, Stop, shipped
from dashboard.render import Renderer
from dashboard.shell.form import Message, component, form
from dashboard.shell.session import current_viewer
from dashboard.text import quoted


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
    podium = current_viewer().podium
    form(
        component("lecture", "chart/traces.js", "outbox.js", "thumbnails.js"),
        "lecture-editor",
        podium,
        partial(_act, podium, play),
        title=podium.own.title,
        stops=[asdict(stop) | {"link": None, "page": _page_title(stop)} for stop in podium.own.stops],
        undo=podium.done[-1][0] if podium.done else "",
        redo=podium.undone[-1][0] if podium.undone else "",
        shipped={key: shipped(key).title for key in SHIPPED},
        limits={"letters": LETTERS, "stops": STOPS, "bytes": KILOBYTES * 1000},
    )


def _page_title(stop: Stop) -> str:
    return PAGES[links.split(stop.link.partition("?")[0])[0]].title


def _act(podium: Podium, play: Callable[[int], None], message: Message) -> Message | None:
    """Do what a message from the editor asks, and give the reply if it needs one."""
    stop_id = str(message.get("stop", ""))
    match message["kind"]:
        case "write":
            text = message["text"].encode(errors="replace").decode()  # half an emoji cannot be saved
            podium.write(stop_id, message["part"], text, message["run"])
        case "move":
            podium.move(stop_id, int(message["by"]))
        case "remove":
            podium.remove(stop_id)
        case "undo" | "redo" if not (podium.done if message["kind"] == "undo" else podium.undone):
            return {"notice": f"There is nothing to {message['kind']}."}
        case "undo":
            podium.undo()
        case "redo":
            podium.redo()
        case "load":
            return _load(podium, message)
        case "save":
            return {"file": podium.own.dumps()}
        case "play" if podium.own.stops:
            current_viewer().notices = []
            play(podium.place(stop_id) if stop_id else 0)
        case "picture":
            return _picture(podium.own.stops[podium.place(stop_id)])
    return None


def _load(podium: Podium, message: Message) -> Message | None:
    """Take a file or a shipped lecture. If there are stops already, first ask what is to become of them."""
    if message.get("shipped") in SHIPPED:
        lecture = shipped(message["shipped"])
    else:
        lecture = Lecture.from_file(base64.b64decode(message["file"]))
    if podium.own.stops and "add" not in message:
        return {"ask": {"title": quoted(lecture.title), "stops": len(lecture.stops), "same": lecture == podium.own}}
    podium.load(lecture, bool(message.get("add")))
    return None


def _picture(stop: Stop) -> Message:
    """A stop's scene, or words to stand in for it. A slow job gets a moment, and is then given up."""
    page, state, _ = stop.opened()
    settings = current_viewer().with_files(page, state).settings
    if (data := getattr(settings, "data", None)) and not data.rows:
        return {"words": f"Needs {quoted(data.name)}"}
    renderer = Renderer()
    frame = renderer.frame(page, settings)
    renderer.watcher.leave()
    slow = page.study(settings).slow
    if frame.scene == "null" and slow and slow.switch:  # the figure as it is before the job
        frame = renderer.frame(page, replace(settings, **{slow.switch: False}))
    return {"words": frame.problem} if frame.problem else {"scene": frame.scene}
