"""Settings in the address, so that a link reproduces the page.

A setting's key is `page.name`, and the address holds `name` wherever it is off its default.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import streamlit as st

from engine import InputError

Value = TypeVar("Value")


def begin() -> None:
    """Take up the address that the visitor came by. Later changes to it are our own."""
    if "link.incoming" not in st.session_state:
        st.session_state["link.incoming"] = st.query_params.to_dict()
    st.session_state["link.outgoing"] = {}
    st.session_state["link.private"] = False
    st.session_state["link.damaged"] = []


def follow(settings: Mapping[str, str]) -> None:
    """Set up the next page as a link with these settings would, and the rest by default."""
    st.session_state["link.incoming"] = dict(settings)
    st.session_state["link.fresh"] = True


def keep_private() -> None:
    """The page shows the visitor's own data, so nothing more goes into the address."""
    st.session_state["link.private"] = True
    st.session_state["link.outgoing"] = {}


def setting(
    key: str,
    default: Value,
    valid: Callable[[Any], object],
    decode: Callable[[str], Any] | None = None,
    encode: Callable[[Value], str] | None = None,
) -> Value:
    """The current value: from a link just followed, else from this session, else the default."""
    name, state = key.split(".")[-1], st.session_state
    plain = isinstance(default, str)
    if key not in state or state.get("link.fresh") or not valid(state[key]):
        state[key] = default
    if name in state["link.incoming"]:
        text = state["link.incoming"].pop(name)
        try:
            value = (decode or (str if plain else json.loads))(text)
            if not valid(value):
                raise InputError(name)
            state[key] = value
        except (ValueError, TypeError, RecursionError):
            state["link.damaged"].append(name)
    value = cast(Value, state[key])
    if value != default and not state["link.private"]:
        state["link.outgoing"][name] = (encode or (str if plain else _compact))(value)
    return value


def finish() -> list[str]:
    """Write the address. Returns the names in a followed link that could not be used."""
    state = st.session_state
    damaged = [*state["link.damaged"], *state["link.incoming"]]
    state["link.incoming"], state["link.fresh"] = {}, False
    outgoing = {name: text for name, text in state["link.outgoing"].items() if text}
    if outgoing != st.query_params.to_dict():
        st.query_params.from_dict(outgoing)
    return damaged


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
