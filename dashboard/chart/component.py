"""The chart as a Streamlit component."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import streamlit as st
import streamlit.components.v1 as components

from dashboard.chart.bundle import chart_script, frame_json, plotly_script, read

KEY = "chart"
_packing = Lock()  # a class's first viewers arrive together


@cache
def _packed() -> tuple[TemporaryDirectory[str], str]:
    """A folder with Plotly and the chart's script, named by content so that browsers may keep it.

    It is compressed once, here. Streamlit would compress its 5 MB anew for each viewer.
    """
    code = plotly_script() + b";\n" + chart_script().encode()
    folder, name = TemporaryDirectory(prefix="gausslab-"), f"{hashlib.sha256(code).hexdigest()[:16]}.gz"
    Path(folder.name, name).write_bytes(gzip.compress(code, 3))
    return folder, name


def packed() -> tuple[TemporaryDirectory[str], str]:
    """The folder and the file's name, made by whichever thread comes first."""
    with _packing:
        return _packed()


def chart_for_this_run() -> Callable[..., None]:
    """Register the component, and give `chart(scene, on_message, **facts)`, which shows a frame."""
    folder, name = packed()
    # Only the older component interface serves a folder.
    script = f"component/{components.declare_component('files', path=folder.name).name}/{name}"
    mount = st.components.v2.component("gausslab_chart", js=read("loader.js"), isolate_styles=False)

    def chart(scene: str, on_message: Callable[[Any], None], **facts: object) -> None:
        data = frame_json(scene, script=script, **facts).encode()  # as bytes: a dict would load pandas
        mount(key=KEY, data=data, on_message_change=lambda: on_message(st.session_state[KEY].get("message")))

    return chart
