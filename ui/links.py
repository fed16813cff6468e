"""Settings in the address, so that a link reproduces the page.

A setting's key is `page.name`, and the address holds `name` wherever it is off its default.
"""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar, cast

import streamlit as st

from . import record

Value = TypeVar("Value")


def begin() -> None:
    """Take up the address that the visitor came by. Later changes to it are our own."""
    if "link.incoming" not in st.session_state:
        st.session_state["link.incoming"] = st.query_params.to_dict()
    st.session_state["link.outgoing"] = {}
    st.session_state["link.private"] = False
    st.session_state["link.damaged"] = []
    st.session_state["link.left out"] = {}


def follow(settings: Mapping[str, str], needed: Collection[str] = ()) -> None:
    """Set up the next page as a link with these settings would, and the rest by default. Those
    that the page does not use are damage only if they are `needed`."""
    st.session_state["link.incoming"] = dict(settings)
    st.session_state["link.spare"] = settings.keys() - needed
    st.session_state["link.reset"] = set()  # the keys that are back at their defaults so far
    st.session_state["link.followed"] = followed() + 1


def following() -> bool:
    return "link.reset" in st.session_state


def followed() -> int:
    return int(st.session_state.get("link.followed", 0))


def carries_settings() -> bool:
    return bool(st.session_state["link.incoming"])


def incoming_names() -> set[str]:
    """Return the names in a link just followed that the page has not taken yet."""
    return set(st.session_state["link.incoming"])


def keep_private() -> None:
    """The page shows the visitor's own data, so nothing more goes into the address."""
    st.session_state["link.private"] = True
    st.session_state["link.outgoing"] = {}


def is_private() -> bool:
    return bool(st.session_state["link.private"])


def leave_out(what: str, too_large: bool = True) -> None:
    """Note that something on the page is not in the address, because of its size or its kind."""
    st.session_state["link.left out"][what] = too_large


def shortfall() -> str:
    """What someone who follows the link will not get."""
    if is_private():
        return "Your own file and its settings never go into a link. Send a report, or the file."
    left_out, sentences = st.session_state["link.left out"], []
    if large := [what for what, too_large in left_out.items() if too_large]:
        sentences.append(
            f"Too large for a link: {' and '.join(large)}. Send a report, or a saved drawing."
        )
    if others := [what for what, too_large in left_out.items() if not too_large]:
        sentences.append(f"The link leaves out {' and '.join(others)}. Send a report for that.")
    return " ".join(sentences)


def outgoing() -> dict[str, str]:
    return {name: text for name, text in st.session_state["link.outgoing"].items() if text}


def take(name: str, decode: Callable[[str], Value]) -> Value | None:
    """What a link just followed says under this name, if it does and `decode` accepts it."""
    if name not in st.session_state["link.incoming"]:
        return None
    try:
        return decode(st.session_state["link.incoming"].pop(name))
    except (ValueError, TypeError, LookupError, RecursionError):
        st.session_state["link.damaged"].append(name)
        return None


def give(name: str, text: str | None) -> None:
    """Put a value into the address, or with no text take it out."""
    st.session_state["link.outgoing"][name] = "" if st.session_state["link.private"] else text


def name_of(key: str) -> str:
    """Return the name that a setting has in the address."""
    return key.split(".")[-1]


def setting(key: str, default: Value, valid: Callable[[Any], object]) -> Value:
    """The current value: from a link just followed, else from this session, else the default."""
    name, state, plain = name_of(key), st.session_state, isinstance(default, str)

    def decode(text: str) -> object:
        value = text if plain else json.loads(text)
        if not valid(value):
            raise ValueError(name)
        return value

    # Only once: a page may ask again, and so does the next run if a click cuts this one short.
    if following() and key not in state["link.reset"]:
        state["link.reset"].add(key)
        state[key] = default
    if key not in state or not valid(state[key]):
        state[key] = default
    if (linked := take(name, decode)) is not None:
        state[key] = linked
    value = record.current().settings[name] = state[key]
    give(name, "" if value == default else value if plain else _compact(value))
    return cast(Value, value)


def finish(whole_page: bool = True) -> list[str]:
    """Write the address. Returns the names in a visitor's link that could not be used."""
    state = st.session_state
    spare = state.pop("link.spare", ())
    # The settings of controls that an error kept away are not damage.
    unknown = [name for name in state["link.incoming"] if whole_page and name not in spare]
    damaged = [*state["link.damaged"], *unknown]
    state["link.incoming"], state["link.damaged"] = {}, []
    state.pop("link.reset", None)
    # Even if it seems unchanged: on a slow network, `st.query_params` is behind the browser.
    st.query_params.from_dict(outgoing())
    return damaged


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
