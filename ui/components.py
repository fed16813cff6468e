"""Mounts the components in assets/components, and hands their gestures to Python in order."""

import json
from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from views.assets import component_script, component_style

from . import record
from .gestures import Gesture, Handler
from .state import visitor, widget_value

__all__ = ["Gesture", "Handler", "button_row", "mount"]


def mount(name: str, key: str, data: dict[str, Any], handle: Handler | None = None) -> None:
    """Show a component. `handle` gets each of its gestures once, before the page runs again."""
    dispatcher = visitor().dispatcher
    dispatcher.handlers[key] = handle

    def receive() -> None:
        dispatcher.deliver(widget_value(key).get("gestures") or [], key)

    render = st.components.v2.component(
        f"posetile_{name}", js=component_script(name), css=component_style(name)
    )
    # As one string: Streamlit would search a dictionary for data frames, which takes longer.
    view = json.dumps(data, allow_nan=False)
    record.shown(name, view)
    message = {"key": key, "session": dispatcher.session, "confirmed": dispatcher.confirmed}
    state = render(key=key, data=message | {"view": view}, on_gestures_change=receive)
    # Streamlit calls `receive` once for each change, even if it then stops that run half-way.
    if dispatcher.deliver(state.get("gestures") or [], key):
        st.rerun()


def button_row(
    key: str,
    titles: Mapping[str, str],
    handle: Handler,
    idle: Collection[str] = (),
    primary: str | None = None,
) -> None:
    """Show buttons whose presses keep their place among a diagram's gestures.

    `titles` maps a gesture's type to its button's text. Those in `idle` look disabled, but still
    send, since a gesture that is on its way may give them something to do.
    """
    buttons = [
        {"type": name, "title": title, "idle": name in idle, "primary": name == primary}
        for name, title in titles.items()
    ]
    with record.paused():
        mount("buttons", key, {"buttons": buttons}, handle)
