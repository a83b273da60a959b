"""Settings <-> URL. Links are stored data: every later release must open them whole.

Format 1 is `v=1&preset=KEY&<every setting>&end=1`. A pinned result adds `pin=1`, and `pin.<key>`
for each setting in which it differs. Without `end`, the link was cut. A lecture file's link may add
`private=1`: it holds the user's rows, but they have not agreed to show them in the address bar or under Share.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from dashboard.spec.page import Page
from dashboard.spec.settings import Slider, link_keys, settled
from dashboard.spec.text import quoted

VERSION = "1"
NOT_SETTINGS = {"v", "preset", "pin", "end", "present", "lecture", "stop", "answer", "page", "private"}


@dataclass(frozen=True)
class State:
    """All that a link says about a page."""

    settings: Any
    preset: str  # what Reset goes back to
    pinned: Any = None  # the settings of the pinned result
    shared: Any = None  # the data set whose rows the user has agreed to put in links

    @property
    def data(self) -> Any:
        """The data set shown, if the page takes one."""
        return getattr(self.settings, "data", None)

    @property
    def datasets(self) -> tuple[Any, Any]:
        """The data set shown, and the one pinned."""
        return self.data, getattr(self.pinned, "data", None)

    @staticmethod
    def of(page: Page, preset: str | None = None) -> "State":
        """A preset, by default the page's first."""
        preset = preset or next(iter(page.presets))
        return State(page.start(preset), preset)


def encode(page: Page, state: State, /, **extra: str) -> dict[str, str]:
    """The query parameters that spell out `state`."""

    def spelled(settings: Any) -> dict[str, str]:
        keys = link_keys(page.settings)
        return {keys[name]: kind.in_link(getattr(settings, name), state.shared) for name, kind in page.kinds.items()}

    values = spelled(state.settings)
    if state.pinned is not None:
        pinned = {f"pin.{key}": text for key, text in spelled(state.pinned).items() if text != values[key]}
        values |= {"pin": "1", **pinned}
    return {"v": VERSION, **extra, "preset": state.preset, **values, "end": "1"}


def decode(page: Page, query: Mapping[str, str]) -> tuple[State, list[str]]:
    """The state that a query spells, and a sentence for each thing that had to be ignored."""
    query, notices = dict(query), []
    if "v" in query and query.get("end") != "1":
        key, _ = query.popitem()
        notices.append(f"The link was cut short. {quoted(key)} and all after it keep the preset's values.")
    if (query.get("v") or VERSION) != VERSION:
        version = quoted(query["v"])
        return State.of(page), [f"The link was ignored: it has format {version}, and this gausslab reads 1."]

    preset = query.get("preset")
    if preset is not None and preset not in page.presets and not (preset == "own" and page.own):
        notices.append(f"{quoted('preset=' + preset)} was ignored: there is no such preset.")
        preset = None
    state = State.of(page, preset)

    def read(start: Any, prefix: str) -> Any:
        """The values as written, before they are fitted to each other."""
        values, keys = {}, {name: prefix + key for name, key in link_keys(page.settings).items()}
        for name, kind in page.kinds.items():
            if (text := query.pop(keys[name], None)) is not None:
                try:
                    values[name] = kind.decode(text)
                except ValueError as error:
                    notices.append(f"{quoted(f'{keys[name]}={text}')} was ignored: it {error}.")
        written = replace(start, **values)
        fitted = settled(written)
        for name, value in values.items():
            if getattr(fitted, name) != value and not isinstance(page.kinds[name], Slider):  # which stops at its end
                notices.append(f"{quoted(f'{keys[name]}={value}')} was ignored: it does not suit the rest.")
        return written

    start = {key: kind.if_lacking(getattr(state.settings, key), query) for key, kind in page.kinds.items()}
    written = read(page.settings(**start), "")
    settings = settled(written)
    pinned = settled(read(written, "pin.")) if query.get("pin") == "1" else None
    if unknown := [key for key in query if key not in NOT_SETTINGS]:
        notices.append(f"Ignored, as this page has no such setting: {', '.join(map(quoted, unknown[:8]))}.")
    data = getattr(settings, "data", None)
    is_shared = data is not None and data.rows > 0 and query.get("private") != "1"
    return State(settings, state.preset, pinned, data if is_shared else None), notices


def write(page: Page, state: State, /, **extra: str) -> str:
    """A link relative to the app's address: `path?query`."""
    return f"{page.path}?{urlencode(encode(page, state, **extra))}"


def split(link: str) -> tuple[str, dict[str, str]]:
    """The page's path and the query of a relative or a whole link."""
    address, _, query = link.partition("?")
    return address.rstrip("/").rpartition("/")[2], dict(parse_qsl(query, keep_blank_values=True))
