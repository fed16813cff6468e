"""What belongs to the browser's tab and to no page: its keys, its history, and its uploads."""

from uuid import uuid4

import streamlit as st

from engine.english import listed

from . import controls, record, text
from .components import Gesture, mount
from .data.sources import remove_uploaded, upload_titles
from .lessons import guide

LOST = "tab.lost uploads"


def attach(page: str) -> None:
    """Mount the invisible component that watches the tab."""
    state = st.session_state
    data = {
        "session": state.setdefault("tab.session", uuid4().hex),
        "uploads": upload_titles(),
        "lesson": guide.KEY in state,
        "held": guide.held_on(page),
        "presenting": state.get("presenting", False),
    }
    with st.container(key="tab"), record.paused():
        mount("tab", "browser-tab", data, _handle)


def _handle(gesture: Gesture) -> None:
    match gesture:
        case {"type": "turn", "steps": int(steps)}:
            guide.turn(steps, hold=True)
        case {"type": "arrived"}:
            guide.release()
        case {"type": "leave"}:
            st.session_state["presenting"] = False
        case {"type": "remove", "kind": str(kind), "title": str(title)}:
            remove_uploaded(kind, title)
        case {"type": "lost", "uploads": list(titles)}:
            st.session_state[LOST] = [str(title) for title in titles]


def lost_uploads_notice() -> None:
    """Name the files that this tab had in an earlier session, until they are given again."""
    present = upload_titles()
    lost = [title for title in st.session_state.get(LOST, ()) if title not in present]
    st.session_state[LOST] = lost
    if lost:
        with controls.toolbar(), record.paused():
            text.say(
                "The page was reloaded, or lost its connection for too long, so your data is no"
                f" longer here: {listed(lost)}. Load it again under “Your data”.",
                style="notice",
            )
            st.button("Dismiss", "tab.dismiss", on_click=st.session_state.pop, args=(LOST, None))
