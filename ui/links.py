"""Settings in the address, so that a link reproduces the page.

A setting's key is `page.name`, and the address holds `name` wherever it is off its default.
"""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar, cast

import streamlit as st

from . import settings
from .state import visitor

Value = TypeVar("Value")


def begin() -> None:
    """Take up the address that the visitor came by. Later changes to it are our own."""
    if visitor().link.incoming is None:
        incoming = st.query_params.to_dict()
        visitor().link.incoming = incoming
        visitor().link.sets_page_up = bool(incoming)
    link = visitor().link
    link.outgoing = {}
    link.private = False
    link.damaged = []
    link.left_out = {}


def follow(values: Mapping[str, str], needed: Collection[str] = ()) -> None:
    """Set up the next page as a link with these values would, and the rest by default.

    Those that the page does not use count as damage only if they are `needed`.
    """
    link = visitor().link
    link.incoming = dict(values)
    link.optional = values.keys() - needed
    link.reset = set()
    link.sets_page_up = True
    link.times_followed += 1


def following() -> bool:
    """Return whether this run sets the page up after a call of `follow`."""
    return visitor().link.reset is not None


def sets_page_up() -> bool:
    """Return whether this run sets the page up from an address with settings, or from a lesson."""
    return visitor().link.sets_page_up


def times_followed() -> int:
    """Return how often `follow` has been called for this visitor."""
    return visitor().link.times_followed


def incoming_names() -> set[str]:
    """Return the names in a link just followed that the page has not taken yet."""
    return set(visitor().link.incoming or ())


def keep_private() -> None:
    """Keep everything more out of the address, since the page shows the visitor's own data."""
    link = visitor().link
    link.private = True
    link.outgoing = {}


def is_private() -> bool:
    """Return whether the page shows the visitor's own data."""
    return visitor().link.private


def leave_out(what: str, too_large: bool = True) -> None:
    """Note that something on the page is not in the address, because of its size or its kind."""
    visitor().link.left_out[what] = too_large


def omissions() -> str:
    """Return sentences that say what someone who follows the link will not get."""
    if is_private():
        return "Your own file and its settings never go into a link. Send a report, or the file."
    left_out, sentences = visitor().link.left_out, []
    if large := [what for what, too_large in left_out.items() if too_large]:
        sentences.append(
            f"Too large for a link: {' and '.join(large)}. Send a report, or a saved drawing."
        )
    if others := [what for what, too_large in left_out.items() if not too_large]:
        sentences.append(f"The link leaves out {' and '.join(others)}. Send a report for that.")
    return " ".join(sentences)


def outgoing() -> dict[str, str]:
    """Return the names and values that the page has put into the address so far."""
    return {name: text for name, text in visitor().link.outgoing.items() if text}


def take(name: str, decode: Callable[[str], Value]) -> Value | None:
    """Take a value out of a link just followed. Return None if it has none, or `decode` fails."""
    link = visitor().link
    if not link.incoming or name not in link.incoming:
        return None
    try:
        return decode(link.incoming.pop(name))
    except (ValueError, TypeError, LookupError, RecursionError):
        link.damaged.append(name)
        return None


def give(name: str, text: str | None) -> None:
    """Put a value into the address, or with no text take it out."""
    link = visitor().link
    link.outgoing[name] = "" if link.private else text or ""


def name_of(key: str) -> str:
    """Return the name that a setting has in the address."""
    return key.split(".")[-1]


def sync_setting(key: str, default: Value, valid: Callable[[Any], object]) -> Value:
    """Bring a setting and the address into agreement, and return the setting's value.

    It comes from a link just followed, else from this session, else it is the default.
    """
    name, plain = name_of(key), isinstance(default, str)

    def decode(text: str) -> object:
        value = text if plain else json.loads(text)
        if not valid(value):
            raise ValueError(name)
        return value

    # Only once: a page may ask again, and so does the next run if a click cuts this one short.
    state = visitor()
    if state.link.reset is not None and key not in state.link.reset:
        state.link.reset.add(key)
        state.settings[key] = default
    if key not in state.settings or not valid(state.settings[key]):
        settings.put(key, default)
    if (linked := take(name, decode)) is not None:
        settings.put(key, linked)
    value = settings.get(key)
    give(name, "" if value == default else value if plain else _compact(value))
    return cast(Value, value)


def finish(whole_page: bool = True) -> list[str]:
    """Write the address. Return the names in a visitor's link that could not be used."""
    link = visitor().link
    # The settings of controls that an error kept away are not damage.
    unknown = [name for name in link.incoming or () if whole_page and name not in link.optional]
    damaged = [*link.damaged, *unknown]
    link.incoming = {}
    link.optional = set()
    link.damaged = []
    link.reset = None
    link.sets_page_up = False
    # Even if it seems unchanged: on a slow network, `st.query_params` is behind the browser.
    st.query_params.from_dict(outgoing())
    return damaged


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
