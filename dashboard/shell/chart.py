"""The chart as a Streamlit component."""

import gzip
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import streamlit as st
from streamlit import runtime

from dashboard.chart.bundle import chart_script, frame_json, plotly_script

KEY = "chart"
LOADER = Path(__file__).with_name("loader.js").read_text("utf-8")
_packing = Lock()  # a class's first viewers arrive together


@cache
def _packed() -> bytes:
    # With no time stamp, the bytes and so their address are the same after a restart.
    return gzip.compress(plotly_script() + b";\n" + chart_script().encode(), 3, mtime=0)


def packed() -> bytes:
    """Plotly and the chart's script, compressed once. Streamlit would compress their 5 MB anew for each viewer."""
    with _packing:
        return _packed()


def chart_for_this_run() -> Callable[..., None]:
    """Register the component, and give `chart(scene, on_message, **facts)`, which shows a frame."""
    # Streamlit serves media from memory, one copy for all viewers. A relative address works under any base path.
    script = runtime.get_instance().media_file_mgr.add(packed(), "application/gzip", KEY).lstrip("/")
    mount = st.components.v2.component("gausslab_chart", js=LOADER, isolate_styles=False)

    def chart(scene: str, on_message: Callable[[Any], None], **facts: object) -> None:
        data = frame_json(scene, script=script, **facts).encode()  # as bytes: a dict would load pandas
        mount(key=KEY, data=data, on_message_change=lambda: on_message(st.session_state.get(KEY, {}).get("message")))

    return chart
