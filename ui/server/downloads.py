"""Downloads that survive a slow network and a busy server.

Streamlit makes a file when its button is clicked, and then lets the browser fetch it. It forgets
the button as soon as the page runs again, and the file as soon as any two scripts of any visitors
have ended. A slow browser is too late for both, so this module takes over those two steps of
Streamlit's private media file manager.
"""

import threading
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.media_file_storage import MediaFileKind, MediaFileStorage

from ..state import visitor

KEEP_SECONDS = 60  # from making a file until the browser must have asked for it


@dataclass
class Button:
    """A download button, whose id stays the same from run to run."""

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    make: Callable[[], bytes | str] = bytes
    mimetype: str | None = None
    file_name: str | None = None


_buttons: WeakValueDictionary[str, Button] = WeakValueDictionary()  # their sessions own them
_waiting: Counter[str] = Counter()  # downloads by file id, which equal files share
_lock = threading.Lock()


def take_over() -> None:
    """Make the server's download buttons go through this module."""
    if st.runtime.exists():
        manager = st.runtime.get_instance().media_file_mgr
        vars(manager).update(
            add_deferred=_register, execute_deferred=partial(_make_file, manager._storage)
        )


def _register(
    make: Callable[[], bytes | str],
    mimetype: str | None,
    coordinates: str,
    file_name: str | None,
    element_id: str,
) -> str:
    """Note what a button now offers. Returns the id that the browser sends on a click."""
    button = visitor().downloads.setdefault(element_id, Button())
    button.make, button.mimetype, button.file_name = make, mimetype, file_name
    _buttons[button.id] = button
    return button.id


def _make_file(storage: MediaFileStorage, button_id: str) -> str:
    """Make a button's file and keep it for a while. Returns its address."""
    button = _buttons[button_id]
    content = button.make()
    with _lock:
        file_id = storage.load_and_get_id(
            content.encode() if isinstance(content, str) else content,
            button.mimetype or "application/octet-stream",
            MediaFileKind.DOWNLOADABLE,
            button.file_name,
        )
        _waiting[file_id] += 1
    timer = threading.Timer(KEEP_SECONDS, _release, (storage, file_id))
    timer.daemon = True
    timer.start()
    return storage.get_url(file_id)


def _release(storage: MediaFileStorage, file_id: str) -> None:
    with _lock:
        _waiting[file_id] -= 1
        if not _waiting[file_id]:
            del _waiting[file_id]
            storage.delete_file(file_id)
