"""All that the server keeps about one visitor. Nothing of a visitor's goes into a shared cache.

Only this module touches `st.session_state`. Streamlit ends a run that is out of date when it does
so, and until then that run overlaps with the next. So call `visitor()` anew for each write, and
keep no reference to it across long work: then a run that is out of date stops before it writes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import streamlit as st

from .gestures import Dispatcher

if TYPE_CHECKING:
    from .blocks.fits import VisitorFits
    from .data.analysis import ItemChoice
    from .data.sources import DataFiles
    from .lessons.guide import Attempt, LessonProgress
    from .posets.open_drawings import OpenDrawings
    from .posets.picking import PickedOn
    from .record import Record
    from .server.downloads import Button
    from .sheet import SheetView

Value = TypeVar("Value")
KEY = "visitor"


class Memo(NamedTuple):
    """A result, and the inputs that it was computed from."""

    inputs: object
    value: object


class Widget(NamedTuple):
    """The widget that stands for a setting, and the value on which the two last agreed."""

    key: str
    value: object


@dataclass
class Link:
    """What the address has brought to the page, and what the page will put into it."""

    incoming: dict[str, str] | None = None  # not taken yet; None before the first run
    optional: set[str] = field(default_factory=set)  # incoming names that the page may ignore
    reset: set[str] | None = None  # while a link is followed: the settings reset so far
    sets_page_up: bool = False  # in this run, a link with settings or a lesson does so
    times_followed: int = 0
    damaged: list[str] = field(default_factory=list)
    complaint: tuple[str, str] | None = None  # a page, and its notice about a damaged link
    outgoing: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, bool] = field(default_factory=dict)  # True if because of its size
    private: bool = False


@dataclass(eq=False)
class Visitor:
    """One browser tab's state. A part that is None is made by the first page that needs it."""

    # Settings, by "page.name" (ui/settings.py)
    settings: dict[str, Any] = field(default_factory=dict)
    scopes: dict[str, object] = field(default_factory=dict)  # what groups of settings refer to
    set_aside: dict[tuple[str, object], dict[str, Any]] = field(default_factory=dict)
    widgets: dict[str, Widget] = field(default_factory=dict)
    link: Link = field(default_factory=Link)

    # The page
    presenting: bool = False
    lesson: LessonProgress | None = None
    attempts: dict[str, dict[int, Attempt]] = field(default_factory=dict)  # by lesson and step
    record: Record | None = None
    dispatcher: Dispatcher = field(default_factory=Dispatcher)
    sheets: dict[str, SheetView] = field(default_factory=dict)
    downloads: dict[str, Button] = field(default_factory=dict)
    item_choice: ItemChoice | None = None
    picked_on: dict[str, PickedOn] = field(default_factory=dict)

    # The visitor's work
    files: dict[str, DataFiles] = field(default_factory=dict)  # for "data" and for "blocks"
    lost_uploads: list[str] = field(default_factory=list)  # titles from the tab's last session
    drawings: OpenDrawings | None = None
    fits: VisitorFits | None = None
    memos: dict[str, Memo] = field(default_factory=dict)
    stopped: dict[str, object] = field(default_factory=dict)  # the inputs of stopped tasks


def visitor() -> Visitor:
    """Return the state of the visitor whose script is running."""
    try:
        return cast(Visitor, st.session_state[KEY])
    except KeyError:
        st.session_state[KEY] = new = Visitor()
        return new


def stop_if_out_of_date() -> None:
    """End this run here, if the visitor has asked for a newer one."""
    visitor()


def widget_value(key: str, default: Any = None) -> Any:
    """Return the value that the browser last sent for a widget or a component."""
    return st.session_state.get(key, default)


def set_widget_value(key: str, value: object) -> None:
    """Make the widget with this key show `value`. Call it before the widget is built."""
    st.session_state[key] = value


def remembered(slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """Return the last result of `compute` for this slot, unless `inputs` have changed since."""
    memo = visitor().memos.get(slot)
    if memo is None or memo.inputs != inputs:
        del memo  # the old value may be large
        visitor().memos.pop(slot, None)
        memo = Memo(inputs, compute())
        visitor().memos[slot] = memo
    return cast(Value, memo.value)
