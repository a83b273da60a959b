"""The browser tab as the keeper of a viewer's work. `tab.js` is its other end.

A session ends with a reload, a restart of the server, or two minutes offline. The tab outlasts it: it keeps the
viewer's memory and files, notices a new session, and gives them back.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.data.dataset import Dataset
from dashboard.data.packing import pack, unpack
from dashboard.runtime.files import FILES, ROWS
from dashboard.runtime.viewer import VIEWERS
from dashboard.shell.memory import memory_of, recall
from dashboard.shell.session import current_viewer, lecture_player

SCRIPT = Path(__file__).with_name("tab.js").read_text("utf-8")


@dataclass
class _Exchange:
    """Where the exchange with the tab stands."""

    answered: str = ""  # the id of its last message
    recalled: bool = False
    returned: dict[str, Dataset] = field(default_factory=dict)  # files that came ahead of the memory, by digest
    wanted: str = ""  # the digest of a file that it has asked for


def _exchange() -> _Exchange:
    if "exchange" not in st.session_state:
        st.session_state.exchange = _Exchange()
    return st.session_state.exchange


def _mount(role: str, name: str, facts: dict[str, Any], hear: Callable[[Any], None] = lambda message: None) -> None:
    key = f"tab-{role}-{name}"
    component = st.components.v2.component("gausslab_tab", js=SCRIPT, isolate_styles=False)
    data = json.dumps({"role": role, "session": current_viewer().id, **facts}).encode()  # a dict would load pandas

    def on_message() -> None:
        if key in st.session_state:  # else the message came after its sender had gone
            hear(st.session_state[key].get("message"))

    component(key=key, data=data, on_message_change=on_message)


def connection() -> None:
    """Hear from the tab when it has reconnected. Call this outside any fragment, which a new session would not know."""
    _mount("connection", "app", {"answered": _exchange().answered}, _hear)


def _hear(message: Any) -> None:
    viewer, exchange = current_viewer(), _exchange()
    if not isinstance(message, dict) or str(message.get("id")) == exchange.answered:
        return
    exchange.answered = str(message.get("id"))
    viewer.end_gesture()
    if exchange.recalled:
        return
    has_room = len(exchange.returned) < 2 * FILES and sum(data.rows for data in exchange.returned.values()) < 3 * ROWS
    if isinstance(packed := message.get("file"), str) and has_room:
        with suppress(ValueError):  # the page then asks for the file by name
            data = unpack(packed)
            exchange.returned[data.digest.hex()] = data
    if isinstance(memory := message.get("memory"), dict):
        # After a reload the old session lingers, with any files that were too large for the tab's storage.
        earlier = VIEWERS.get(str(message.get("session")))
        files = exchange.returned | (earlier.files.by_digest if earlier else {})
        recall(viewer, lecture_player(), memory, files, in_lectures=st.session_state.get("path") == "lectures")
        exchange.recalled, exchange.returned = True, {}


def memory_facts() -> dict[str, Any]:
    """The memory as the tab takes it. It comes by several ways, so its time tells which is the latest."""
    viewer = current_viewer()
    return {
        "session": viewer.id,
        "time": time.monotonic(),
        "memory": memory_of(viewer, lecture_player()),
        "recalled": _exchange().recalled,
    }


def keep_memory(name: str) -> None:
    """Give the tab the memory. A fragment that changes it must call this, under a `name` of its own."""
    with st.container(key=f"unseen-memory-{name}"):
        _mount("memory", name, memory_facts())


@st.fragment
def keep_files() -> None:
    """Tell the tab which files to keep, and send the one that it asks for."""
    exchange, files = _exchange(), current_viewer().files.by_digest
    wanted, exchange.wanted = exchange.wanted, ""
    packed = {"digest": wanted, "packed": pack(files[wanted])} if wanted in files else None

    def hear(digest: Any) -> None:
        exchange.wanted = str(digest)

    _mount("files", "app", {"digests": list(files), "file": packed, "recalled": exchange.recalled}, hear)


def own_address() -> str | None:
    """The address of the app's page, once the tab has told it. In an iframe, Streamlit's may be the outer page's."""

    def hear(address: Any) -> None:
        st.session_state.own_address = str(address)[:2000]

    if "own_address" not in st.session_state:
        with st.container(key="unseen-address"):
            _mount("address", "share", {}, hear)
    return st.session_state.get("own_address")
