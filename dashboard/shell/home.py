"""The home page: the three topics, live, each leading to its pages."""

import streamlit as st

from dashboard.shell.chart import chart_for_this_run
from dashboard.shell.home_figure import PAGE
from dashboard.shell.stage import stage
from dashboard.topics import PAGES, SECTIONS

ABOUT = (
    "What a covariance matrix looks like, and what is left once one variable is known.",
    "A Gaussian carried through time: predict, measure, update. Then smooth, switch and learn.",
    "A Gaussian over whole functions, which turns out to be a Kalman smoother too.",
)


def show() -> None:
    """One figure with three panels, over three columns of links."""
    st.title("One idea, three ways: condition a Gaussian on what you have seen", anchor=False)
    st.container(key="hint").markdown(
        "Drag the handles. Every figure in gausslab is live, takes you through its equations, "
        "and has a link that reproduces it."
    )
    with st.container(key="home"):
        stage(PAGE, chart_for_this_run())
    for column, (name, paths), about in zip(
        st.columns(len(SECTIONS), gap="medium"), SECTIONS.items(), ABOUT, strict=True
    ):
        column.subheader(name, anchor=False)
        column.markdown(about)
        with column.container(horizontal=True, gap="xsmall", key=f"links-{paths[0]}"):
            for path in paths:
                st.page_link(st.session_state.routes[path], label=PAGES[path].title, icon=":material/arrow_forward:")
