"""Streamlit's own scripts, compressed once and served from memory.

Streamlit reads them from disk for each new viewer, and sends them uncompressed. For a class that
arrives together, that is most of the server's work, and of the room's traffic.
"""

import gzip
from functools import cache
from pathlib import Path

import streamlit
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

FOLDER = Path(streamlit.__file__).parent / "static" / "static" / "js"
# A script's name holds a hash of its content, so a browser may keep it for good.
HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
}


@cache
def _packed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 3)


class PackedScripts:
    """Middleware that answers for the scripts under the path `base`, and passes all else on."""

    def __init__(self, app: ASGIApp, base: str) -> None:
        self.app, self.files = app, {f"{base}/static/js/{file.name}": file for file in FOLDER.glob("*.js")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file, answer = scope.get("method") == "GET" and self.files.get(scope["path"]), self.app
        if file and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            answer = Response(_packed(file), headers=HEADERS, media_type="text/javascript")
        await answer(scope, receive, send)
