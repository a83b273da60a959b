"""The `gausslab` command."""

import argparse
import gc
import sys
from pathlib import Path

from dashboard.shell import network

APP = Path(__file__).parent / "shell" / "server.py"


def room_address() -> str:
    """This computer's address on the room's network. If it has others, they are printed."""
    if not (found := network.adapters()):
        sys.exit("gausslab: this computer is on no network. Connect it, or leave out --room.")
    best, *others = found
    if others:
        print(f"\n  The room is taken to be on {best.name}, at {best.address}. If it cannot connect, try:")
        for other in others:
            print(f"    gausslab --room {other.address:<15}  ({other.name})")
        sys.stdout.flush()
    return best.address


def parse(arguments: list[str]) -> tuple[list[str], str | None]:
    """Streamlit's flags for ours, and the address that was found for the room, if one had to be."""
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
    if options.room is None:
        return flags, None
    if options.room:
        return ["--server.address=0.0.0.0", f"--browser.serverAddress={options.room}", *flags], None
    return ["--server.address=0.0.0.0", *flags], room_address()


def main() -> None:
    """Run Streamlit on the app."""
    flags, room = parse(sys.argv[1:])
    gc.disable()  # a fifth of the import's time would go on looking for garbage
    from streamlit.web.cli import main as streamlit

    from dashboard.shell import hosting

    gc.freeze()  # the modules stay, so later collections need not walk through them
    gc.enable()
    hosting.use_packaged_defaults(room)
    hosting.stop_address_lookups()
    hosting.send_without_delay()
    streamlit(["run", str(APP), *flags], prog_name="gausslab")
