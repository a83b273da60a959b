"""What the server assumes of its surroundings: no temporary folder, no uvloop, no outside host."""

import http.client
import shutil
import sys

import pytest

from tests.browser.driver import ROOT, Server, Tab

# Runs before the server. It hides uvloop, stops any look-up before it is made, and reports on each connection.
WATCH = """
import os, socket, sys
from asyncio.selector_events import _SelectorSocketTransport as Transport
sys.modules["uvloop"], os.environ["no_proxy"] = None, "*"

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect", "socket.sendto"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        if host not in ("localhost", "127.0.0.1"):
            print("LOOK-UP", host, flush=True)
            raise OSError("no look-ups")

def write(self, data, write=Transport.write):
    if b"gausslab_chart" in bytes(data):
        print("NO DELAY", bool(self._sock.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)), flush=True)
    write(self, data)

sys.addaudithook(watch)
Transport.write = write
"""
COMMANDS = {
    "gausslab": ["from dashboard.cli import main; main()"],
    "streamlit run": ["from streamlit.web.cli import main; main()", "run", "dashboard/app.py"],
}
FLAGS = ("--server.baseUrlPath=course", "--server.allowedHosts=localhost", "--server.allowedHosts=lecture.test")


@pytest.fixture(scope="module", params=COMMANDS)
def watched(request, browser, tmp_path_factory):
    code, *arguments = COMMANDS[request.param]
    temporary = tmp_path_factory.mktemp("swept")
    code = f"import tempfile; tempfile.tempdir = {str(temporary)!r}\n{WATCH}\n{code}"
    with Server(*FLAGS, command=[sys.executable, "-c", code, *arguments], base="/course", cwd=ROOT) as server:
        server.temporary, server.sockets = temporary, ["_stcore/stream"]
        if request.param == "gausslab":
            server.sockets.append("preview")
        first_viewer = Tab(browser, server.url).open("covariance")
        first_viewer.close()
        yield server
        assert "Traceback" not in server.output()


def handshake(server, path, host, origin):
    """The status of a request to open a socket on our own server. The host and origin are only headers."""
    connection = http.client.HTTPConnection("localhost", server.port)
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": host, "Origin": origin}
    connection.request("GET", f"/course/{path}", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_a_figure_shows_after_a_sweep_and_its_frames_are_not_delayed(watched, new_tab):
    shutil.rmtree(watched.temporary)
    assert new_tab(watched.url).open("covariance").paints
    assert "NO DELAY True" in watched.output() and "NO DELAY False" not in watched.output()


def test_both_sockets_check_origin_and_host_with_no_look_up(watched):
    for path in watched.sockets:
        assert handshake(watched, path, "lecture.test", "http://lecture.test") == 101
        assert handshake(watched, path, "lecture.test", "http://other.test") == 403
        assert handshake(watched, path, "other.test", "http://other.test") == 403
    assert "LOOK-UP" not in watched.output()


def test_a_script_that_fails_to_load_is_fetched_again(tab):
    failures = [lambda route: route.fulfill(status=200, body="Sign in"), lambda route: route.fulfill(status=502)]
    tab.page.route(f"{tab.url}/media/*", lambda route: failures.pop()(route) if failures else route.continue_())
    assert tab.open("covariance").paints and not failures
