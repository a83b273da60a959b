"""This computer's addresses on its local networks, read from its own tables: nothing is contacted."""

import socket
import subprocess
import sys
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import psutil

# How the names of virtual adapters begin. A room is seldom on one of these.
VIRTUAL = (
    *("br-", "bridge", "docker", "veth", "virbr", "virtualbox", "vboxnet", "vmnet", "vmware"),
    *("ppp", "tailscale", "tap", "tun", "utun", "wg", "zerotier", "zt"),
)


class Adapter(NamedTuple):
    """A network interface, with one of its IPv4 addresses."""

    name: str
    address: str


def adapters() -> list[Adapter]:
    """Those that are running, with the one most likely to reach a room first.

    That is the default route's. A VPN may add a second default route, so real adapters go before virtual ones.
    """
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        Adapter(name, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
        if not (ip_address(entry.address).is_loopback or ip_address(entry.address).is_link_local)
    ]
    try:
        routes = default_routes()
    except (OSError, subprocess.SubprocessError):  # a locked-down system may hide its table
        routes = []

    def preference(adapter: Adapter) -> tuple[bool, bool, list[int]]:
        places = [place for place, route in enumerate(routes) if route in adapter]
        return not places, adapter.name.lower().startswith(VIRTUAL), places

    return sorted(found, key=preference)


def default_routes() -> list[str]:
    """The adapter of each default route, in the system's order: its name, or on Windows its address."""
    if sys.platform == "linux":
        # Iface Destination Gateway Flags RefCnt Use Metric Mask
        rows = [line.split() for line in Path("/proc/net/route").read_text().splitlines()]
        defaults = [row for row in rows if row[1] == row[7] == "00000000"]
        return [row[0] for row in sorted(defaults, key=lambda row: int(row[6]))]
    if sys.platform == "win32":
        # Destination Netmask Gateway Interface Metric
        rows = _table("route", "print", "-4")
        defaults = [row for row in rows if row[:2] == ["0.0.0.0", "0.0.0.0"] and row[-1].isdigit()]
        return [row[-2] for row in sorted(defaults, key=lambda row: int(row[-1]))]
    # macOS and the BSDs: Destination Gateway Flags, and then Netif among other columns
    return [word for row in _table("netstat", "-rn", "-f", "inet") if row[:1] == ["default"] for word in row[3:]]


def _table(*command: str) -> list[list[str]]:
    """The words of each line that a command prints."""
    return [line.split() for line in subprocess.check_output(command, timeout=5).decode("latin-1").splitlines()]
