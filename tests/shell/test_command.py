"""The `gausslab` command: which address it gives the room, and whose settings win. No server starts here."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from dashboard import cli
from dashboard.shell import network

ROOT = Path(__file__).parents[2]
LINUX = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
tun0\t00000000\t0100080A\t0003\t0\t0\t50\t00000000\t0\t0\t0
eth1\t00000000\t0138A8C0\t0003\t0\t0\t0\t00000080\t0\t0\t0
eth1\t00000000\t0138A8C0\t0003\t0\t0\t1000\t00000000\t0\t0\t0
wlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0
"""
MAC = """Routing tables

Internet:
Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                utun4
default            192.168.1.1        UGScIg                en0
192.168.56         link#7             UCS                   en5      !
"""
WINDOWS = """Aktive Routen:
     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik
          0.0.0.0          0.0.0.0   Auf Verbindung         10.8.0.2    5
          0.0.0.0          0.0.0.0     192.168.56.9     192.168.56.1    281
          0.0.0.0          0.0.0.0      192.168.1.1     192.168.1.20     35
Ständige Routen:
          0.0.0.0          0.0.0.0     192.168.56.9  Standard
"""


def pretend(monkeypatch, platform, names, table):
    """A computer with these adapters, on which opening any socket fails."""
    addresses = dict(zip([*names, "lo"], ["192.168.56.1", "10.8.0.2", "192.168.1.20", "127.0.0.1"]))
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: dict.fromkeys(entries, SimpleNamespace(isup=True)))
    monkeypatch.setattr(network, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(network, "Path", lambda path: SimpleNamespace(read_text=table))
    monkeypatch.setattr(subprocess, "check_output", lambda command, timeout: table().encode("cp850"))
    monkeypatch.setattr(socket, "socket", None)


@pytest.mark.parametrize(
    ("platform", "names", "table"),
    [
        ("linux", ["eth1", "tun0", "wlan0"], LINUX),
        ("darwin", ["en5", "utun4", "en0"], MAC),
        ("win32", ["Ethernet 2", "Tailscale", "WLAN"], WINDOWS),
        ("win32", ["Ethernet 2", "Tailscale", "vEthernet (Extern)"], "0.0.0.0 0.0.0.0 192.168.1.1 192.168.1.20 35"),
    ],
    ids=["linux", "mac", "windows", "hyper-v"],
)
def test_the_room_is_on_the_default_route_and_the_others_are_printed(monkeypatch, capsys, platform, names, table):
    pretend(monkeypatch, platform, names, lambda: table)
    assert cli.parse(["--room"]) == (["--server.address=0.0.0.0"], "192.168.1.20")
    printed = capsys.readouterr().out
    assert "--room 192.168.56.1" in printed and "--room 10.8.0.2" in printed and "127.0.0.1" not in printed


def test_with_no_routing_table_a_real_adapter_is_taken(monkeypatch):
    def hidden():
        raise PermissionError

    pretend(monkeypatch, "win32", ["VMware Network Adapter VMnet1", "Tailscale", "Wi-Fi"], hidden)
    assert cli.room_address() == "192.168.1.20"


# The command, up to the moment at which it would serve. The settings are then read again, as after an edit.
PRINT_SETTINGS = """
import json
from streamlit import config
from streamlit.web import bootstrap
from dashboard import cli

def report(script, name, arguments, flags):
    bootstrap.load_config_options(flags)
    print(json.dumps({key: option.value for key, option in config.get_config_options().items()}, default=str))

bootstrap.run_asgi_app, cli.room_address = report, lambda: "10.1.2.3"
cli.main()
"""


def settings(install, folder, home, *flags, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("STREAMLIT")}
    environment |= {"HOME": str(home), "USERPROFILE": str(home), "PYTHONPATH": str(install), **variables}
    command = [sys.executable, "-P", "-c", PRINT_SETTINGS, *flags]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    assert not done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def write_settings(folder, text):
    (folder / ".streamlit").mkdir(parents=True)
    (folder / ".streamlit" / "config.toml").write_text(text)
    return folder


@pytest.fixture(params=["editable", "wheel"])
def install(request, tmp_path):
    if request.param == "editable":
        return ROOT
    shutil.copytree(ROOT / "dashboard", tmp_path / "site" / "dashboard")
    shutil.copytree(ROOT / ".streamlit", tmp_path / "site" / "dashboard" / ".streamlit")
    return tmp_path / "site"


def test_with_no_settings_it_stays_on_localhost_and_sends_no_statistics(install, tmp_path):
    found = settings(install, tmp_path, tmp_path)
    assert found["server.address"] == found["browser.serverAddress"] == "localhost"
    assert found["browser.gatherUsageStats"] is False and found["theme.dark.primaryColor"] == "#4a9ce8"


def test_flags_environment_and_files_all_win(install, tmp_path):
    home = write_settings(tmp_path / "home", "[server]\nmaxUploadSize = 7\n[theme]\nprimaryColor = '#ff0000'")
    folder = write_settings(tmp_path / "course", "[theme]\nbaseFontSize = 20")
    found = settings(install, folder, home, "--client.toolbarMode=minimal", STREAMLIT_SERVER_ADDRESS="127.0.0.2")
    assert found["server.address"] == found["browser.serverAddress"] == "127.0.0.2"
    assert [found["server.maxUploadSize"], found["theme.baseFontSize"]] == [7, 20]
    assert [found["theme.primaryColor"], found["theme.light.primaryColor"]] == ["#ff0000", None]
    assert found["client.toolbarMode"] == "minimal" and found["browser.gatherUsageStats"] is False


def test_a_clone_s_copy_of_the_settings_is_not_the_user_s(install, tmp_path):
    found = settings(install, ROOT, write_settings(tmp_path / "home", "[server]\nmaxUploadSize = 7"), "--room")
    assert found["server.maxUploadSize"] == 7
    assert [found["server.address"], found["browser.serverAddress"]] == ["0.0.0.0", "10.1.2.3"]
