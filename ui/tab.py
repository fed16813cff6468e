"""What belongs to the browser's tab and to no page: its keys, its history, and its uploads."""

import streamlit as st

from engine.english import listed

from . import controls, record, text
from .components import Gesture, mount
from .data.sources import remove_uploaded, upload_titles
from .lessons import guide
from .state import visitor


def attach(page: str) -> None:
    """Mount the invisible component that watches the tab."""
    data = {
        "session": visitor().dispatcher.session,
        "uploads": upload_titles(),
        "lesson": guide.place(),
        "held": guide.held_on(page),
        "presenting": visitor().presenting,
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
            visitor().presenting = False
        case {"type": "remove", "kind": str(kind), "title": str(title)}:
            remove_uploaded(kind, title)
        case {"type": "lost", "uploads": list(titles)}:
            visitor().lost_uploads = [str(title) for title in titles]


def lost_uploads_notice() -> None:
    """Name the files that this tab had in an earlier session, until they are given again."""
    present = upload_titles()
    lost = [title for title in visitor().lost_uploads if title not in present]
    visitor().lost_uploads = lost
    if lost:
        with controls.toolbar(), record.paused():
            text.say(
                "The page was reloaded, or lost its connection for too long, so your data is no"
                f" longer here: {listed(lost)}. Load it again under “Your data”.",
                style="notice",
            )
            st.button("Dismiss", "tab.dismiss", on_click=lambda: visitor().lost_uploads.clear())
