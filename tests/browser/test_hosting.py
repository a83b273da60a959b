"""Serving a class: the scripts, and the documented nginx recipe under a base path and inside an iframe."""

import gzip
import http.client
import os
import shutil
import subprocess

import pytest

from dashboard.shell.assets import FOLDER
from tests.browser.driver import ROOT, Server, free_port

BASE = ("--server.baseUrlPath=gausslab", "--server.address=127.0.0.1")


@pytest.fixture
def proxied(browser, tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        (pytest.fail if os.environ.get("GAUSSLAB_REQUIRE_BROWSER") else pytest.skip)("no nginx on PATH")
    port, course = free_port(), free_port()
    with Server(*BASE, base="/gausslab") as first, Server(*BASE, base="/gausslab") as second:
        recipe = (ROOT / "docs" / "nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
        recipe = recipe.replace(":8501;", f":{first.port};").replace(":8502;", f":{second.port};")
        embed = f"<iframe width=1300 height=740 src=http://localhost:{port}/gausslab/covariance?rho=-0.4></iframe>"
        page = f'server {{ listen 127.0.0.1:{course}; default_type text/html; return 200 "{embed}"; }}'
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http { access_log off; "
            f"{folders}\n{recipe}\n{page} }}"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
            yield f"http://localhost:{port}/gausslab", f"http://localhost:{course}/"
            process.kill()


def test_charts_uploads_and_links_work_in_an_iframe_behind_nginx(proxied, new_tab):
    app, course = proxied
    tab = new_tab(app).open(
        "gp?points=" + "~".join(f"{i / 20 - 5.0001:.9f}_{i % 7}.123456789012345" for i in range(200))
    )
    assert tab.slide("gp--beta", 0.2, release=False).query["points"].count("~") == 199
    outer = new_tab().page
    sockets = []
    outer.on("websocket", lambda socket: sockets.append(socket))
    outer.goto(course)
    inner = outer.frame_locator("iframe")
    inner.locator(".gl-notes").get_by_text("−0.66").first.wait_for()
    inner.get_by_role("button", name="Your data").click()
    inner.locator("input[type=file]").set_input_files(
        {"name": "h.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n2,5\n4,6\n"}
    )
    inner.get_by_role("button", name="Use these 3 rows").click()
    inner.locator(".gl-notes").get_by_text("h.csv").wait_for()
    inner.get_by_role("button", name="Share").click()
    inner.get_by_role("button", name="Put the 3 rows").click()
    inner.get_by_text("The link holds your data").wait_for()
    link = inner.get_by_role("dialog").get_by_test_id("stCode").inner_text()
    assert link.startswith(f"{app}/covariance?") and "h.csv" in new_tab().open(link).notes
    assert any(socket.url.endswith("/gausslab/preview") and not socket.is_closed() for socket in sockets)


def test_streamlits_scripts_come_compressed_to_those_who_accept_that(server):
    script, connection = next(FOLDER.glob("index.*.js")), http.client.HTTPConnection("localhost", server.port)
    for accepted, decode in (("gzip", gzip.decompress), ("identity", bytes)):
        connection.request("GET", f"/static/js/{script.name}", headers={"Accept-Encoding": accepted})
        assert decode(connection.getresponse().read()) == script.read_bytes()
    connection.close()


def test_share_gives_the_apps_address_in_an_iframe_of_the_same_origin(tab):
    course = f"{tab.url}/course/week3.html"
    frame = "<iframe width=1300 height=740 src=/norms></iframe>"
    tab.page.route(course, lambda route: route.fulfill(body=frame, content_type="text/html"))
    tab.page.goto(course)
    inner = tab.page.frame_locator("iframe")
    inner.get_by_role("button", name="Share").click()
    assert inner.get_by_role("dialog").get_by_test_id("stCode").inner_text().startswith(f"{tab.url}/norms?v=1&")
