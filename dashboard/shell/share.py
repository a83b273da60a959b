"""The Share dialog: the link, its QR code, and what it cannot do."""

import io
from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from dashboard.data.dataset import Dataset
from dashboard.data.limits import LINK_ROWS
from dashboard.shell import tab
from dashboard.shell.session import action, current_viewer, lecture_player, write_address
from dashboard.spec import links
from dashboard.spec.page import Page
from dashboard.spec.text import as_markdown, quoted

SCANNABLE = 1000  # characters; beyond this the code's squares are too fine to scan from a seat


def is_local(address: str) -> bool:
    """Whether an address leads to the viewer's own computer."""
    host = urlsplit(address).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def whole_link(address: str, relative: str) -> str:
    """`relative` under the app's `address` in the browser, or under the room's if that one is local."""
    address = address.replace("/~/+/", "/")  # Community Cloud shows the app from there, in a frame of its own
    room = st.get_option("browser.serverAddress")
    if is_local(address) and not is_local(f"http://{room}"):
        parts = urlsplit(address)
        address = parts._replace(netloc=f"{room}:{parts.port or 80}").geturl()
    return urljoin(address, relative)


def dialog(page: Page) -> None:
    """Open the dialog."""
    st.session_state.added_stop = None
    _dialog(page)


@st.dialog("Share this figure", width="large", on_dismiss="rerun")
def _dialog(page: Page) -> None:
    """Show the link to the page's present state."""
    state, address = current_viewer().state(page), tab.own_address()
    picture, words = st.columns([3, 2], gap="medium")
    if address is None:
        return
    link = whole_link(address, links.write(page, state))
    with words:
        st.code(link, language=None, wrap_lines=True, height=130)
        if is_local(link):
            st.warning("This address only works on this computer. To serve the room, start `gausslab --room`.")
        if state.data and not state.data.bundled:
            _about_the_rows(page, state.data)
        _add_to_lecture(page)
    write_address(page)
    tab.keep_memory("share")

    if len(link) > SCANNABLE:
        picture.warning(
            f"At {len(link):,} characters, this link is too long for a QR code that scans from a seat. "
            "Send the link itself."
        )
    else:
        code = io.BytesIO()
        segno.make_qr(link, error="l").save(code, kind="png", scale=10, border=3)
        picture.container(key="qr").image(code, width="stretch", output_format="PNG")


def _about_the_rows(page: Page, data: Dataset) -> None:
    """Say whether the link holds the user's rows, and offer to put them in."""
    viewer = current_viewer()
    state = viewer.state(page)
    if data == state.shared:
        st.info("The link holds your data. Anyone who has the link can read it.")
        return
    lacks = f"The link lacks your data: it names {quoted(data.title)}, and asks for it."
    if data.rows > LINK_ROWS:
        lacks += f" Only up to {LINK_ROWS} rows can travel in a link."
    st.warning(as_markdown(lacks))
    if 0 < data.rows <= LINK_ROWS:
        include = action(lambda: viewer.open(page, replace(state, shared=data)), rerun=False)
        st.button(f"Put the {data.rows} rows in the link", type="primary", on_click=include)


def _add_to_lecture(page: Page) -> None:
    """The button, which adds this figure once however often it is clicked."""
    viewer = current_viewer()
    state, added = viewer.state(page), st.session_state.added_stop
    data, with_rows = state.data, False
    is_private = data is not None and not data.bundled and data != state.shared
    if is_private and 0 < data.rows <= LINK_ROWS:
        with_rows = st.checkbox(f"Keep the {data.rows} rows in my lecture and its file", value=True)
    figure = state, with_rows
    if st.button("Add to my lecture", icon=":material/playlist_add:") and not (added and added[0] == figure):
        try:
            added = st.session_state.added_stop = figure, lecture_player().draft.add(page, state, with_rows)
        except ValueError as error:
            st.error(as_markdown(str(error)))
    if added and added[0] == figure:
        done = f"It is stop {added[1]} of your lecture, under Lectures."
        if is_private and not with_rows:
            done += f" Like the link, it only names {quoted(data.title)}: keep that, as another tab will ask for it."
        st.success(as_markdown(done))
