"""`explore`: from a link, a user's data and keywords to a view of a page."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from dashboard.data import limits
from dashboard.data.dataset import Dataset
from dashboard.data.frames import name_of, table_of
from dashboard.data.reader import read_table
from dashboard.data.roles import starting_roles, take_columns, with_joined_time
from dashboard.data.setting import Data
from dashboard.lectures.player import LecturePlayer
from dashboard.notebook.keywords import state_with_keywords
from dashboard.notebook.view import View
from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.text import quoted
from dashboard.topics import PAGES


def explore(link: str, /, **keywords: Any) -> View:
    """Open a page of the dashboard, and compute what it shows.

    Args:
        link: A page's path such as "gp", a link such as "tracking?preset=occlusion", or a whole URL.
        **keywords: Changes to the settings, under the keys that links use. A value is a number, a bool, a list, rows
            of numbers, or the text that a link would hold. `preset` chooses the preset. `data` is the path of a file,
            a DataFrame or a Series, and is read as an upload is.

    Returns:
        The page's table, figure, warnings, link and script.

    Raises:
        ValueError: If there is no such page, or if a keyword, its value or the file cannot be used.
            A bad value in the link is only a warning, as in the browser.
    """
    changes = dict(keywords)
    page, query, warnings = _page_and_query(link, changes)
    if "preset" in changes:
        query = _with_preset(page, query, changes.pop("preset"))
    state, notices = links.decode(page, query)
    warnings += notices

    source = None
    if "data" in changes and page.own:
        source = changes.pop("data")
        state, notes = _with_data(page, state, query, source)
        warnings += notes

    state = state_with_keywords(page, state, changes)
    view = View(page, state, warnings, os.fspath(source) if isinstance(source, str | os.PathLike) else None)
    if keywords and view.problem:
        raise ValueError(view.problem)
    return view


def _page_and_query(link: str, keywords: dict[str, Any]) -> tuple[Page, dict[str, str], list[str]]:
    """The page that a link leads to, the query that spells its state, and notices of anything ignored.

    For a link to the lectures, `lecture` and `stop` are taken out of `keywords`.
    """
    if not isinstance(link, str):
        raise ValueError(f"The first argument must be a page's path or a link. The pages are {', '.join(PAGES)}.")
    path, query = links.split(link.strip().partition("#")[0])
    if path in PAGES:
        return PAGES[path], query, []
    if path != "lectures":
        raise ValueError(f"There is no page {quoted(path)}. The pages are {', '.join(PAGES)}.")

    for key in ("lecture", "stop"):
        if key in keywords:
            query[key] = str(keywords.pop(key))
    player = LecturePlayer(Viewer())
    player.go_to(query)
    if not player.key:
        raise ValueError(" ".join(player.viewer.notices) or "The link names no stop of a lecture.")
    state = player.viewer.lecture_desk.state(player.page)
    return player.page, links.encode(player.page, state), player.viewer.notices


def _with_preset(page: Page, query: dict[str, str], preset: Any) -> dict[str, str]:
    """The query with another preset. A whole link spells every setting, so the preset takes its place."""
    if not isinstance(preset, str) or not (preset in page.presets or (preset == "own" and page.own)):
        raise ValueError(f"There is no preset {quoted(preset)}. The presets are {', '.join(page.presets)}.")
    if "v" in query:
        return {"preset": preset}
    return query | {"preset": preset}


def _with_data(page: Page, state: State, query: dict[str, str], source: Any) -> tuple[State, list[str]]:
    """The state with the data from `source`, and notes on what was left out of them.

    A link that was made for a file keeps its settings and its choice of columns. Otherwise the page starts as it does
    after an upload, and only the settings that a short link spells are kept.
    """
    kind = page.kinds["data"]
    assert isinstance(kind, Data)
    if source is None or isinstance(source, str):
        with suppress(ValueError):  # it may be what a link holds, such as "nile"
            return state_with_keywords(page, state, {"data": source or ""}), []

    named = state.data if state.data and not state.data.bundled else None
    notes: list[str] = []
    if isinstance(source, Dataset):
        data = source
    else:
        table, name = _read(source)
        data, notes = take_columns(table, name, starting_roles(table, kind.needs, named), kind.needs)
        notes = table.attrs["notes"] + notes

    if named is None:
        spelled = {} if "v" in query else query
        state, _ = links.decode(page, spelled | {"preset": "own"})
    settings, pinned = replace(state.settings, data=data), state.pinned
    if pinned is not None and pinned.data == state.data:
        pinned = replace(pinned, data=data)
    return replace(state, settings=settings, pinned=pinned), notes


def _read(source: Any) -> tuple[pd.DataFrame, str]:
    """The table in a file, a DataFrame or a Series, and its name."""
    if isinstance(source, pd.DataFrame | pd.Series):
        table = table_of(source)
        return with_joined_time(table), name_of(table)
    if not isinstance(source, str | os.PathLike):
        raise ValueError(f"data must be the path of a file, a DataFrame or a Series, not a {type(source).__name__}.")
    try:
        return with_joined_time(read_table(source)), Path(source).name
    except OSError as error:
        raise ValueError(f"The file {quoted(Path(source).name)} cannot be opened: {error.strerror}.") from error
    except limits.Ambiguous as error:
        raise ValueError(f"{error} Pass data=dashboard.data.read_table(path, {error.option}=...).") from error
