"""Widgets whose values survive a page switch and travel in links."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import pandas as pd
import streamlit as st

from engine.data.export import to_csv

from .links import setting

Number = TypeVar("Number", int, float)
Style = Literal["menu", "buttons", "radio"]


def choice(
    label: str,
    options: Mapping[str, str],
    key: str,
    default: str | None = None,
    style: Style = "buttons",
    quiet: bool = False,
    **details: Any,
) -> str:
    """Options map a value to its text. Only a menu is free of Markdown, so fit for users' words."""
    value = setting(key, default or next(iter(options)), lambda value: value in options)
    details |= {"format_func": options.__getitem__, "key": key, "persist_state": "session"}
    details["label_visibility"] = "collapsed" if quiet else "visible"
    if style == "buttons":
        st.segmented_control(label, list(options), required=True, **details)
    elif style == "menu":
        st.selectbox(label, list(options), **details)
    else:
        st.radio(label, list(options), **details)
    return value


def several(
    label: str, options: Sequence[str], key: str, default: Sequence[str], **details: Any
) -> list[str]:
    known = set(options)
    value = setting(
        key, list(default), lambda value: isinstance(value, list) and set(value) <= known
    )
    st.multiselect(label, options, key=key, persist_state="session", **details)
    return value


def within(low: Number, high: Number) -> Callable[[Any], bool]:
    kinds = (int,) if isinstance(low, int) else (int, float)
    return lambda value: type(value) in kinds and low <= value <= high


def slider(
    label: str, low: Number, high: Number, key: str, default: Number, **details: Any
) -> Number:
    value = st.session_state[key] = type(low)(setting(key, default, within(low, high)))
    st.slider(label, low, high, key=key, persist_state="session", **details)
    return value


def amount(
    label: str, low: Number, high: Number, key: str, default: Number, **details: Any
) -> Number:
    value = st.session_state[key] = type(low)(setting(key, default, within(low, high)))
    st.number_input(label, low, high, key=key, persist_state="session", **details)
    return value


def switch(label: str, key: str, default: bool = False, **details: Any) -> bool:
    value = setting(key, default, lambda value: isinstance(value, bool))
    st.toggle(label, key=key, persist_state="session", **details)
    return value


def toolbar() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="small")


def download(label: str, name: str, make: Callable[[], bytes | str], **details: Any) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **details)


def download_table(label: str, name: str, make: Callable[[], pd.DataFrame]) -> None:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    download(label, name, lambda: b"\xef\xbb\xbf" + to_csv(make()), mime="text/csv")
