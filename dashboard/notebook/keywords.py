"""Keywords as changes to a page's settings. Each is checked as the same value in a link would be."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from numbers import Real
from typing import Any

import numpy as np

from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.settings import Choice, Kind, Several, Table, Toggle, link_keys, settled, spell
from dashboard.spec.text import quoted


def state_with_keywords(page: Page, state: State, keywords: Mapping[str, Any]) -> State:
    """The state after `keywords`. As in a link, `pin` pins the result, and `pin.<key>` is a setting of the pin."""
    shown = {key: value for key, value in keywords.items() if key.partition(".")[0] != "pin"}
    of_pin = {key.removeprefix("pin."): value for key, value in keywords.items() if key not in shown}
    settings = _with_keywords(page, state.settings, shown)
    if not of_pin:
        return replace(state, settings=settings)
    if not _value(Toggle("Pin"), "pin", of_pin.pop("pin", True)):
        return replace(state, settings=settings, pinned=None)
    return replace(state, settings=settings, pinned=_with_keywords(page, state.pinned or settings, of_pin))


def _with_keywords(page: Page, settings: Any, keywords: Mapping[str, Any]) -> Any:
    """The settings after the changes in `keywords`, which maps a link's keys to values.

    The changes are made one at a time, as a viewer would make them, so each brings what follows from it: a pendulum
    brings its own sensor and noise level. What a keyword asks for is never overruled. If it cannot be had, that is a
    ValueError.
    """
    names = {key: name for name, key in link_keys(page.settings).items()}
    for key in keywords:
        if key not in names:
            raise ValueError(_no_such_setting(key, list(names)))
    kinds = dict(page.kinds)
    for study in page.studies.values():
        if study.slow and study.slow.fresh:  # a link cannot press its button, but a keyword can
            kinds[study.slow.switch] = Toggle(study.slow.button)
    asked = {names[key]: _value(kinds[names[key]], key, value) for key, value in keywords.items()}

    revised = settings
    for name in page.kinds:
        if name in asked:
            revised = page.revised(revised, replace(revised, **{name: asked[name]}))
    revised = settled(replace(_with_jobs_asked_for(page, settings, revised), **asked))

    for key, value in keywords.items():
        name = names[key]
        if getattr(revised, name) != asked[name]:
            message, kind = f"{quoted(f'{key}={value}')} cannot be used: it does not suit the rest.", kinds[name]
            if isinstance(kind, Choice):
                message += f" These do: {', '.join(kind.keys(revised))}."
            raise ValueError(message)
    return revised


def _no_such_setting(key: str, keys: list[str]) -> str:
    message = f"This page has no such setting: {quoted(key)}."
    if close := get_close_matches(key, keys, 1):
        message += f" Did you mean {quoted(close[0])}?"
    return f"{message} It has {', '.join(keys)}."


def _value(kind: Kind, key: str, value: Any) -> Any:
    """The setting's value for a keyword's, or a ValueError that says what is allowed."""
    try:
        return kind.decode(_as_in_a_link(kind, value))
    except ValueError as error:
        raise ValueError(f"{quoted(f'{key}={value}')} cannot be used: it {error}.") from None


def _as_in_a_link(kind: Kind, value: Any) -> str:
    """A Python value as a link spells it. One that makes no sense gives text that `kind` will refuse."""
    if isinstance(value, str):
        return value
    try:
        if isinstance(kind, Table):
            rows = np.asarray(value, dtype=float)
            if rows.ndim == 1 and len(kind.columns) == 1:
                rows = rows[:, None]
            return kind.encode(tuple(rows))
        if isinstance(kind, Several):
            return kind.encode(tuple(value))
        if isinstance(value, Real | np.bool_):
            return spell(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    return str(value)


def _with_jobs_asked_for(page: Page, before: Any, after: Any) -> Any:
    """`after`, with the button of its slow part pressed where a viewer would now press it.

    In the browser, a change to a job's inputs switches it off until its button is pressed again. Here it runs if it
    was asked for before, or if the change opens the view that it belongs to.
    """
    slow = page.study(after).slow
    if not (slow and slow.button):
        return after
    if slow.wanted(before):
        return replace(after, **{slow.switch: getattr(before, slow.switch)})
    if page.study(before).slow is not slow and not slow.fresh:
        return replace(after, **{slow.switch: True})
    return after
