"""Mounts the components in assets/components, and hands their gestures to Python in order."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from . import record
from .theme import ASSETS

Gesture = dict[str, Any]
Handler = Callable[[Gesture], None]

SCRIPTS = {
    "hasse": ["hasse-view", "hasse-edit"],
    "player": [
        "pen",
        "stage-algorithm",
        "stage-restaurant",
        "stage-tiling",
        "stage-arrays",
        "player",
    ],
}


@cache
def source_of(name: str, ending: str) -> str:
    parts = SCRIPTS.get(name, [name]) if ending == "js" else [name]
    paths = [ASSETS / "components" / f"{part}.{ending}" for part in ["shared", *parts]]
    return "\n".join(path.read_text("utf-8") for path in paths if path.exists())


def mount(name: str, key: str, data: dict[str, Any], handle: Handler | None = None) -> None:
    """`handle` gets each gesture once, before the page runs again."""
    confirmed = f"confirmed.{key}"

    def receive() -> None:
        for gesture in st.session_state[key].get("gestures") or []:
            if gesture["serial"] > st.session_state.get(confirmed, 0):
                st.session_state[confirmed] = gesture["serial"]
                if handle:
                    handle(gesture)

    render = st.components.v2.component(
        f"posetile_{name}", js=source_of(name, "js"), css=source_of(name, "css")
    )
    # As one string: Streamlit would search a dictionary for data frames, which takes longer.
    payload = json.dumps(data | {"confirmed": st.session_state.get(confirmed, 0)}, allow_nan=False)
    record.shown(name, payload)
    render(key=key, data=payload, on_gestures_change=receive)
