"""Keeping widgets equal to the viewer's settings, over a slow network too.

The browser sends every widget's value with every message. If the server has just moved a slider, a message
that was already on its way still has the old value, which Streamlit takes for a move by the user. So an unseen
widget carries a stamp, which the browser sends along too, and which tells what it had been shown by then.
"""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

import streamlit as st

STAMP = "stamp"


class Mirror:
    """What each widget was last told to show, and what a late message may still say of it."""

    def __init__(self) -> None:
        self.stamp = time.time_ns() // 1_000_000  # above the stamps of an earlier session in the same tab
        self.shown: dict[str, Any] = {}
        self.sent_at: dict[str, int] = {}  # the stamp that goes with the last time that each was set
        self.unsent: set[str] = set()  # a run can be cut short, so a value is set again until one reaches the stamp
        self.replaced: defaultdict[str, deque[tuple[int, Any]]] = defaultdict(lambda: deque(maxlen=50))

    def show(self, name: str, value: Any) -> None:
        """Make the widget with the key `name` show `value`. Call this just before the widget is made.

        Give the widget `value` as its default too. It falls back on that whenever the browser builds it anew.
        """
        last, held = self.shown.get(name, value), st.session_state.get(name, value)
        if last != value or held != value:
            self._replace(name, last, held)
        self.shown[name] = value
        if name in self.unsent:
            self.stamp = self.sent_at[name] = self.stamp + 1
        if name in self.unsent or name not in st.session_state:
            st.session_state[name] = value

    def _replace(self, name: str, *outdated: Any) -> None:
        self.replaced[name].extend((self.stamp + 1, old) for old in outdated)
        self.unsent.add(name)

    def on_change(self, name: str, change: Callable[[Any, bool], None]) -> Callable[[], None]:
        """The widget's callback, which gives `change` the values that a user chose, and no others.

        `change` also hears whether the user's move crossed one by the server, so that the widget must be redrawn.
        """

        def callback() -> None:
            value, now = st.session_state[name], self.shown[name]
            seen = st.session_state.get(STAMP, self.stamp)
            late = [old for stamp, old in self.replaced[name] if stamp > seen]
            if value == now or value in late:
                st.session_state[name] = now
                self.unsent.add(name)  # in case the browser was never told
                return
            crossed = self.sent_at.get(name, 0) > seen
            if crossed:  # the user's move counts, and is shown again
                self._replace(name, now)
            self.shown[name] = value
            change(value, crossed)

        return callback

    def send_stamp(self) -> None:
        """Call this after the last widget."""
        if st.session_state.get(STAMP) != self.stamp:
            st.session_state[STAMP] = self.stamp
        st.container(key="unseen-stamp").slider("Stamp", 0, 2**52, self.stamp, key=STAMP)
        self.unsent.clear()


def mirror() -> Mirror:
    """This session's, made on first use."""
    if "mirror" not in st.session_state:
        st.session_state.mirror = Mirror()
    return st.session_state.mirror
