"""Where Streamlit's own ways do not suit: whose settings win, looking up addresses, and small replies.

Streamlit has no option for these, so this replaces a few of its functions. Hence the tight version bound.
"""

import asyncio.base_events
import filecmp
import gc
import socket
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from streamlit import config, net_util
from streamlit.web.server.server_util import get_display_address

from dashboard.shell import network

# A wheel carries the settings beside app.py, and a clone in its root.
PLACES = [folder / ".streamlit" / "config.toml" for folder in Path(__file__).resolve().parents[1:3]]


def use_packaged_defaults(room_address: str | None) -> None:
    """Let the packaged settings fill in only what the user's flags, environment and files leave unset.

    Left alone, Streamlit ranks a file beside the script, or in a clone's root, above the user's own.
    """
    all_files, settings = config.get_config_files, next(filter(Path.exists, PLACES))
    packaged = dict(_options(tomllib.loads(settings.read_text("utf-8"))))

    def own_files(file_name: str) -> list[str]:
        return [file for file in all_files(file_name) if not (Path(file).is_file() and filecmp.cmp(file, settings))]

    def fill_in() -> None:
        shown = room_address or get_display_address(config.get_option("server.address"))
        defaults = packaged | {"browser.serverAddress": shown}
        for key in [key for key in defaults if not _is_users(key)]:
            config.set_option(key, defaults[key], str(settings))

    # These are set from the start, or each later reading of the files would ask for a restart.
    for key in [key for key in packaged if key.startswith("server.")]:
        config._config_options_template[key].set_value(packaged[key], str(settings))
    config.get_config_files = own_files
    config.on_config_parsed(fill_in, force_connect=True)


def _options(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value of nested tables, under its dotted key."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _options(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _is_users(key: str) -> bool:
    """Whether the user has set this option, or a more general one that it would override."""
    keys = [key]
    if key.startswith(("theme.light.", "theme.dark.")):
        keys += ["theme.base", f"theme.{key.split('.')[-1]}"]
    return any(map(config.is_manually_set, keys))


@cache
def stop_address_lookups() -> None:
    """Keep Streamlit from asking an outside host for this computer's public address.

    It would for its welcome message, and whenever a page of another origin opens a socket.
    """
    net_util.get_external_ip = _no_address  # type: ignore[assignment]
    net_util.get_internal_ip = _local_address


def _no_address() -> None:
    return None


@cache
def _local_address() -> str | None:
    return next((adapter.address for adapter in network.adapters()), None)


@cache
def send_without_delay() -> None:
    """Switch Nagle's algorithm off for each connection, or a small reply waits 40 to 200 ms behind another.

    uvloop does so itself, but Windows has none. asyncio does so only for sockets that were made with the
    protocol number of TCP, and those of Streamlit, and all that Windows accepts, are made with 0.
    """
    asyncio.base_events._set_nodelay = _set_no_delay  # type: ignore[attr-defined]
    for referrer in gc.get_referrers(socket.socket):  # under `streamlit run`, the first viewer is connected already
        if type(referrer) is socket.socket:
            _set_no_delay(referrer)


def _set_no_delay(connection: socket.socket) -> None:
    with suppress(OSError):  # it is not TCP, or has been closed
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
