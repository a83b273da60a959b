"""The same figures the plain Streamlit way: a full rerun and `st.plotly_chart`, with default settings."""

import sys
from dataclasses import replace
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

sys.path.append(str(Path(__file__).resolve().parents[1]))
from dashboard.plot.notes import plain
from dashboard.spec.settings import LogSlider, Slider
from dashboard.topics import PAGES

st.set_page_config(layout="wide")
page = PAGES[st.query_params["page"]]
settings = page.settings()
study = page.study(settings)
left, right = st.columns([4, 1.15])
for key in study.controls:
    kind, value, name = page.kinds[key], getattr(settings, key), f"{page.path}--{key}"
    if isinstance(kind, LogSlider) and kind.when(settings):
        value = right.select_slider(kind.label, kind.positions, value, plain, key=name)
    elif isinstance(kind, Slider) and kind.when(settings):
        value = right.slider(kind.label, kind.low, kind.high, value, kind.step, key=name)
    settings = replace(settings, **{key: value})


@st.cache_resource
def prepared(path: str):
    """The slow part is cached here too, so that only the way of drawing differs."""
    slow = study.slow
    return slow.prepare(settings, lambda share, partial=None: None) if slow and slow.wanted(settings) else None


scene = study.draw(settings, study.result(settings, prepared(page.path)))
columns = left.columns(min(2, len(scene.panels)))
for index, panel in enumerate(scene.panels):
    columns[index % 2].plotly_chart(go.Figure(panel.traces, panel.layout), height=520 if len(scene.panels) < 3 else 260)
left.text(scene.summary)
