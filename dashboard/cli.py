"""The `gausslab` command."""

import argparse
import gc
import os
import socket
import sys
from ipaddress import ip_address
from pathlib import Path

APP = Path(__file__).with_name("server.py")


def room_address() -> str:
    """This computer's address on the local network, from its interfaces: nothing is contacted."""
    import psutil

    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "vEthernet", "tun", "utun")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
        if not (ip_address(entry.address).is_loopback or ip_address(entry.address).is_link_local)
    ]
    if not found:
        sys.exit("gausslab: this computer is on no network. Connect it, or leave out --room.")
    return min(found, key=lambda pair: pair[0])[1]  # virtual interfaces come last


def streamlit_arguments(arguments: list[str]) -> list[str]:
    """The command line of `streamlit`, for ours."""
    parser = argparse.ArgumentParser(
        prog="gausslab",
        description="Start the gausslab dashboard, on this computer only unless asked.",
        epilog="Streamlit's own flags, such as --server.port 8600, are passed on.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--room",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="serve the room's network; links use ADDRESS, by default this computer's own",
    )
    options, flags = parser.parse_known_args(arguments)
    # Without browser.serverAddress, a server that listens widely asks the internet for its own address.
    listen, shown = ("localhost", "localhost") if options.room is None else ("0.0.0.0", options.room or room_address())
    return ["run", str(APP), f"--server.address={listen}", f"--browser.serverAddress={shown}", *flags]


def main() -> None:
    """Run Streamlit on the app."""
    arguments = streamlit_arguments(sys.argv[1:])
    if not APP.with_name(".streamlit").exists():  # an editable install: the settings are the clone's
        os.chdir(APP.parents[1])
    gc.disable()  # a fifth of the import's time would go on looking for garbage
    from streamlit.web.cli import main as streamlit

    gc.freeze()  # the modules stay, so later collections need not walk through them
    gc.enable()
    streamlit(arguments, prog_name="gausslab")
