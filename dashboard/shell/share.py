"""The Share dialog: the link, its QR code, and what it cannot do."""

import io
from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from dashboard import links
from dashboard.data.limits import LINK_ROWS
from dashboard.page import Page
from dashboard.shell.session import action, current_viewer, write_address
from dashboard.text import as_markdown, quoted

SCANNABLE = 1000  # characters; beyond this the code's squares are too fine to scan from a seat


def is_local(address: str) -> bool:
    """Whether an address leads to the viewer's own computer."""
    host = urlsplit(address).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def whole_link(relative: str) -> str:
    """`relative` under the address in the browser, or under the room's if that one is local."""
    address, room = st.context.url or "http://localhost:8501/", st.get_option("browser.serverAddress")
    if is_local(address) and not is_local(f"http://{room}"):
        parts = urlsplit(address)
        address = parts._replace(netloc=f"{room}:{parts.port or 80}").geturl()
    return urljoin(address, relative)


@st.dialog("Share this figure", width="large", on_dismiss="rerun")
def dialog(page: Page) -> None:
    """Show the link to the page's present state."""
    viewer = current_viewer()
    state = viewer.state(page)
    link = whole_link(links.write(page, state))
    picture, words = st.columns([3, 2], gap="medium")
    with words:
        st.code(link, language=None, wrap_lines=True, height=130)
        if is_local(link):
            st.warning("This address only works on this computer. To serve the room, start `gausslab --room`.")
        data = getattr(state.settings, "data", None)
        if data and not data.bundled and data != state.shared:
            lacks = f"The link lacks your data: it names {quoted(data.name)}, and asks for that file."
            st.warning(
                as_markdown(lacks + f" Only up to {LINK_ROWS} rows can travel in a link." * (data.rows > LINK_ROWS))
            )
            if 0 < data.rows <= LINK_ROWS:
                include = action(lambda: viewer.open(page, replace(state, shared=data)), None)
                st.button(f"Put the {data.rows} rows in the link", type="primary", on_click=include)
        elif data and not data.bundled:
            st.info("The link holds your data. Anyone who has the link can read it.")
            if "lecture" not in viewer.address:
                write_address(page)
        if st.button("Add to my lecture", icon=":material/playlist_add:"):
            try:
                st.success(f"It is stop {viewer.podium.add(page, state)} of your lecture, under Lectures.")
            except ValueError as error:
                st.error(as_markdown(str(error)))

    if len(link) > SCANNABLE:
        picture.warning(
            f"At {len(link):,} characters, this link is too long for a QR code that scans from a seat. "
            "Send the link itself."
        )
    else:
        code = io.BytesIO()
        segno.make_qr(link, error="l").save(code, kind="png", scale=10, border=3)
        picture.container(key="qr").image(code, width="stretch", output_format="PNG")
