"""Widgets whose values survive a page switch and travel in links."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Literal, TypeVar
from uuid import uuid4

import pandas as pd
import streamlit as st

from engine.data.export import to_csv

from . import links, record, settings
from .links import name_of
from .state import Widget, visitor, widget_value

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)
Style = Literal["menu", "buttons", "radio"]


_hidden = ContextVar("hidden", default=False)


@contextmanager
def panel(label: str, icon: str, **details: Any) -> Iterator[bool]:
    """Show a popover, and yield whether it is open.

    While it is closed, its controls give their values but are not built.
    """
    if _hidden.get():
        yield False
        return
    popover = st.popover(
        label, icon=f":material/{icon}:", key=f"panel.{label}", on_change="rerun", **details
    )
    token = _hidden.set(not popover.open)
    try:
        with popover, record.paused():
            yield bool(popover.open)
    finally:
        _hidden.reset(token)


def setting(key: str, default: Value, valid: Callable[[Any], object]) -> Value:
    """Return a setting's value, and put it in the link and the report.

    Each control does this. Call it yourself for a setting that has no widget, such as a selection.
    """
    value = links.sync_setting(key, default, valid)
    record.setting(name_of(key), value)
    return value


def take_changes() -> None:
    """Copy what the visitor has changed in the widgets to their settings.

    Every run begins with this, since a quick second gesture can cut a widget's callback short.
    """
    for key, widget in list(visitor().widgets.items()):
        new = widget_value(widget.key, widget.value)
        if new != widget.value and settings.get(key) == widget.value:
            state = visitor()
            state.settings[key] = new
            state.widgets[key] = Widget(widget.key, new)


@contextmanager
def hidden() -> Iterator[None]:
    """Make the controls and panels inside give their values without being built."""
    token = _hidden.set(True)
    try:
        yield
    finally:
        _hidden.reset(token)


def _widget(make: Callable[..., object], key: str, label: str, **details: Any) -> None:
    """Show the setting `key` in a widget.

    A browser sends all its widgets' values with every gesture, and on a slow network those may
    be older than the page. So no value is ever pushed into a widget, where it would overwrite
    newer input. When the page itself changes a setting, a new widget replaces the old one, whose
    late values then count for nothing.
    """
    record.current().labels[name_of(key)] = label
    value, widgets = settings.get(key), visitor().widgets
    if key not in widgets or widgets[key].value != value:
        widgets[key] = Widget(f"{key}.{uuid4().hex}", value)
    if not _hidden.get():
        make(label, key=widgets[key].key, on_change=take_changes, **details)


def choice(
    label: str,
    options: Mapping[str, str],
    key: str,
    default: str | None = None,
    style: Style = "buttons",
    quiet: bool = False,
    **details: Any,
) -> str:
    """Show a choice of one among `options`, which map a value to its text, and return the value.

    Only a menu is free of Markdown, so fit for users' words.
    """
    value = setting(key, default or next(iter(options)), lambda value: value in options)
    record.current().chosen[name_of(key)] = options[value]
    details["label_visibility"] = "collapsed" if quiet else "visible"
    position = list(options).index(value)
    makers: dict[Style, Callable[..., object]] = {
        "buttons": partial(st.segmented_control, default=value, required=True),
        "menu": partial(st.selectbox, index=position),
        "radio": partial(st.radio, index=position),
    }
    _widget(
        makers[style], key, label, options=list(options), format_func=options.__getitem__, **details
    )
    return value


def several(
    label: str, options: Sequence[str], key: str, default: Sequence[str], **details: Any
) -> list[str]:
    """Show a choice of any number of `options`, and return those chosen."""
    known = set(options)
    value = setting(
        key, list(default), lambda value: isinstance(value, list) and set(value) <= known
    )
    _widget(st.multiselect, key, label, options=options, default=value, **details)
    return value


def within(low: Number, high: Number) -> Callable[[Any], bool]:
    """Return a test of whether a value is a number from `low` to `high`, whole if they are."""
    kinds = (int,) if isinstance(low, int) else (int, float)
    return lambda value: type(value) in kinds and low <= value <= high


def slider(
    label: str, low: Number, high: Number, key: str, default: Number, **details: Any
) -> Number:
    """Show a slider, and return its value."""
    value = type(low)(setting(key, default, within(low, high)))
    settings.put(key, value)
    _widget(st.slider, key, label, min_value=low, max_value=high, value=value, **details)
    return value


def amount(
    label: str, low: Number, high: Number, key: str, default: Number, **details: Any
) -> Number:
    """Show a field for a number, and return the number."""
    value = type(low)(setting(key, default, within(low, high)))
    settings.put(key, value)
    _widget(st.number_input, key, label, min_value=low, max_value=high, value=value, **details)
    return value


def switch(label: str, key: str, default: bool = False, **details: Any) -> bool:
    """Show a switch, and return whether it is on."""
    value = setting(key, default, lambda value: isinstance(value, bool))
    _widget(st.toggle, key, label, value=value, **details)
    return value


def select_slider(
    label: str, values: Sequence[float], key: str, default: float, **details: Any
) -> float:
    """Show a slider that stops only at `values`, and return its value."""
    value = float(setting(key, default, lambda value: value in values))
    settings.put(key, value)
    details["format_func"] = "{:g}".format
    _widget(st.select_slider, key, label, options=values, value=value, **details)
    return value


def text_field(label: str, key: str, default: str, **details: Any) -> str:
    """Show a field for one line of text, and return the text."""
    value = setting(key, default, lambda value: isinstance(value, str))
    _widget(st.text_input, key, label, value=value, **details)
    return value


def toolbar(align: Literal["center", "bottom"] = "center") -> Any:
    """Return a container for a row of controls. Those with labels above need `bottom`."""
    gap: Literal["small", "medium"] = "small" if align == "center" else "medium"
    return st.container(horizontal=True, vertical_alignment=align, gap=gap)


def download(label: str, name: str, make: Callable[[], bytes | str], **details: Any) -> None:
    """Show a button that downloads a file, which is made only when it is asked for."""
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **details)


def download_table(label: str, name: str, make: Callable[[], pd.DataFrame]) -> None:
    """Show a button that downloads a table as CSV, with the byte-order mark that Excel needs."""
    download(label, name, lambda: b"\xef\xbb\xbf" + to_csv(make()), mime="text/csv")
