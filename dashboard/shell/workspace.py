"""The layout that every page has: title and tools, presets, a hint, the figure, and its controls."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard.runtime.render import Unfinished
from dashboard.shell.chart import chart_for_this_run
from dashboard.shell.controls import controls
from dashboard.shell.mirror import mirror
from dashboard.shell.session import action, current_viewer, go_to
from dashboard.shell.stage import stage
from dashboard.shell.toolbar import toolbar
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.text import as_markdown
from dashboard.topics import PAGES


def show(path: str) -> None:
    """One page, as the viewer has it."""
    viewer, page = current_viewer(), PAGES[path]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(page.title, anchor=False, width="content")
        toolbar(page)
    if not viewer.presenting:
        _presets(page)
    st.container(key="hint").markdown(page.hint(viewer.state(page).preset, viewer.state(page).settings))
    figure_and_controls(page)


def figure_and_controls(page: Page) -> None:
    """The part of a page that a lecture shows too."""
    viewer = current_viewer()
    notice = st.empty()  # always there, since Streamlit knows the fragments below by their place
    if viewer.notices:
        notice.warning("  \n".join(map(as_markdown, viewer.notices[:8])))
    left, right = st.container(key="workspace").columns([4, 1.15], gap="medium")
    with left:
        stage(page, chart_for_this_run())
    with right:
        controls(page)
        if page.handoff and not viewer.lecturing:
            st.button(page.handoff.label, width="stretch", on_click=action(partial(_hand_over, page)))


def _presets(page: Page) -> None:
    viewer, name = current_viewer(), f"presets-{page.path}"
    state = viewer.state(page)
    is_preset = state.preset in page.presets and not page.kept(state.settings)
    lit = state.preset if is_preset else None
    mirror().show(name, lit)

    def choose(preset: str | None, crossed: bool) -> None:
        if preset:
            viewer.choose_preset(page, preset)
        else:  # the current one again
            viewer.reset(page)

    labels = {key: preset.label for key, preset in page.presets.items()}
    st.pills(
        "Presets",
        labels,
        default=lit,
        format_func=labels.__getitem__,
        key=name,
        on_change=mirror().on_change(name, action(choose)),
        label_visibility="collapsed",
        wrap=False,
    )


def _hand_over(page: Page) -> None:
    assert page.handoff
    viewer, target = current_viewer(), PAGES[page.handoff.path]
    settings = viewer.state(page).settings
    try:
        preset, changes = page.handoff.changes(settings, viewer.renderer.result(page, settings))
    except (Unfinished, ValueError) as error:
        viewer.notices = [str(error)]
        return
    viewer.open(target, State(replace(target.start(preset), **changes), preset))
    go_to(target.path)
