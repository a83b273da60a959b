"""Components that take typing: the lecture editor, a table of numbers, and the box for a paste.

Streamlit's own inputs report only when left, are named by their place, and are overwritten by a late rerun. These keep
what is typed in the browser, and send it as numbered messages until each is answered. See forms/outbox.js.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import streamlit as st

from dashboard.chart import bundle
from dashboard.shell.session import current_viewer, redraw

FORMS = Path(__file__).with_name("forms")
Message = dict[str, Any]


class Edited(Protocol):
    """What a form edits."""

    answered: int  # the number of the last message that was acted on
    recalled: bool  # whether it has been given what an earlier session held

    def memory(self) -> Any: ...

    def recall(self, memory: Any) -> None: ...


@cache
def _joined(names: tuple[str, ...]) -> str:
    """Files of the forms, or of the chart, as one text."""
    return "\n".join(
        bundle.read(name.removeprefix("chart/")) if name.startswith("chart/") else (FORMS / name).read_text("utf-8")
        for name in names
    )


def component(name: str, *helpers: str) -> Callable[..., Any]:
    """The component in forms/`name`.js and .css, which may use the scripts `helpers`."""
    js, css = _joined(("chart/dom.js", *helpers, f"{name}.js")), _joined(("form.css", f"{name}.css"))
    return st.components.v2.component(f"gausslab_{name}", js=js, css=css, isolate_styles=False)


def form(
    mount: Callable[..., Any], key: str, edited: Edited, act: Callable[[Message], Any], /, **facts: object
) -> None:
    """Show a component with `facts`. `act` gets each of its messages once, in order, and may give a reply."""
    replies, turn = st.session_state.setdefault(f"replies-{key}", ({}, Lock()))

    def hear() -> None:
        batch = st.session_state.get(key, {}).get("batch")  # the form may have left the page since
        with turn:  # a new run can start before the last one has stopped
            changed = _deliver(batch, edited, act, replies)
        if changed:
            redraw()

    frame = {"key": key, "session": current_viewer().id, "answered": edited.answered, "recalled": edited.recalled}
    frame |= {"memory": edited.memory(), "replies": dict(replies), **facts}
    mount(key=key, data=json.dumps(frame).encode(), on_batch_change=hear)  # as bytes: a dict would load pandas


def _deliver(batch: Any, edited: Edited, act: Callable[[Message], Any], replies: dict[int, Any]) -> bool:
    """Act on the new messages of a batch, which holds all that the browser has no answer to.

    It comes from the browser, so nothing is trusted. Says whether more than the form is to be drawn again,
    which it is unless all messages are marked `aside`.
    """
    senseless, changed = suppress(ValueError, LookupError, TypeError, AttributeError, OverflowError), False
    with senseless:
        if batch["memory"] is not None and not edited.recalled:  # the form was open in an earlier session
            with senseless:
                edited.recall(batch["memory"])
            edited.recalled = changed = True
        messages = {int(message["number"]): message for message in batch["messages"]}
        for number in replies.keys() - messages.keys():
            del replies[number]
        for number, message in messages.items():
            changed = changed or not message.get("aside")
            if number > edited.answered:
                with senseless:  # or meant for something that has since gone
                    try:
                        replies[number] = act(message)
                    except ValueError as error:
                        replies[number] = {"notice": str(error)}
                edited.answered = number
    return changed
