"""What the `gausslab` command serves: the app, and one more socket for the frames of a gesture.

A Streamlit rerun makes the browser render the whole page several times, which takes longer than
drawing the figure. So a held slider or handle asks this socket instead, and Streamlit hears only of
the release. Under plain `streamlit run dashboard/app.py` the same frames travel as reruns.
"""

import json
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.routing import WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.web.server.server_util import get_url
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

# In a clone, the packages lie beside this folder and need not be installed.
if (root := str(Path(__file__).resolve().parents[2])) not in sys.path:
    sys.path.append(root)

from dashboard.chart import bundle
from dashboard.shell.assets import PackedScripts

MESSAGE_LETTERS = 2000


def _preview(text: str) -> str:
    """The frame for one message, or "". It changes nothing, and only a viewer knows their own session."""
    from dashboard.runtime.viewer import VIEWERS
    from dashboard.shell.home_figure import PAGE as HOME
    from dashboard.topics import PAGES

    try:
        message = json.loads(text[:MESSAGE_LETTERS])
        viewer, page = VIEWERS[message["session"]], {"": HOME, **PAGES}[message["page"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    if (frame := viewer.preview(page, message)) is None:
        return ""
    return bundle.frame_json(frame.scene, progress=frame.progress, problem=frame.problem, revision=message["revision"])


async def previews(socket: WebSocket) -> None:
    """Answer each message in turn, for the pages and hosts that Streamlit's own socket would accept."""
    if not _is_origin_allowed(socket.headers.get("origin"), socket.headers.get("host")):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        async for text in socket.iter_text():
            await socket.send_text(await run_in_threadpool(_preview, text))


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Load the pages while the browser starts."""

    def warm_up() -> None:
        if not st.get_option("server.headless"):
            webbrowser.open(get_url(st.get_option("browser.serverAddress")))
        import_module("dashboard.topics")
        import_module("dashboard.shell.chart").packed()

    threading.Thread(target=warm_up, daemon=True).start()
    yield


base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
bundle.PREVIEW_ROUTE.append("preview")
app = st.App(
    Path(__file__).parents[1] / "app.py",
    routes=[WebSocketRoute(f"{base}/preview", previews)],
    middleware=[Middleware(PackedScripts, base=base)],
    lifespan=lifespan,
)
