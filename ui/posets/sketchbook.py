"""The visitor's drawing, with its history, kept across pages, reloads and links."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from engine import Distribution, InputError
from engine.drawing.drawing import Drawing, RefusedEdgeError
from engine.drawing.files import from_json, from_link, to_json, to_link
from engine.drawing.gallery import GALLERY, gallery_drawing

from .. import links, record
from ..components import Gesture, mount
from ..hasse import Scene
from ..state import remembered

FIRST = "diamond"
MAX_UNDO = 100
MAX_LINK = 1_800  # characters; longer addresses break in mail and chat
NUMBER_MARKS = str.maketrans({"−": "-", ",": None, " ": None})


@dataclass
class Sketchbook:
    drawing: Drawing = field(default_factory=lambda: gallery_drawing(FIRST))
    past: list[Drawing] = field(default_factory=list)
    future: list[Drawing] = field(default_factory=list)
    selected: str | None = None
    message: str = ""
    alarm: list[str] = field(default_factory=list)
    chosen: bool = False  # by an edit or a link, so that the browser's copy must not replace it
    restored: bool = False
    own_work: Drawing | None = None  # the latest that is not simply from the gallery or a link

    def replace(self, drawing: Drawing) -> None:
        self.chosen = True
        if drawing != self.drawing:
            self.past = [*self.past, self.drawing][-MAX_UNDO:]
            self.drawing, self.future = drawing, []

    def edit(self, change: Callable[[Drawing], Drawing]) -> bool:
        """A refused edit changes nothing, and leaves its reason in `message`."""
        self.message, self.alarm = "", []
        try:
            self.replace(change(self.drawing))
        except InputError as error:
            self.message = str(error)
            self.alarm = error.path if isinstance(error, RefusedEdgeError) else []
            return False
        self.own_work = self.drawing
        return True

    def travel(self, source: list[Drawing], target: list[Drawing]) -> None:
        if source:
            target.append(self.drawing)
            self.drawing = self.own_work = source.pop()

    def handle(self, gesture: Gesture) -> None:
        self.message, self.alarm = "", []
        match gesture:
            case {"type": "select", "label": label}:
                self.selected = label
            case {"type": "undo"}:
                self.travel(self.past, self.future)
            case {"type": "redo"}:
                self.travel(self.future, self.past)
            case {"type": "add"}:
                if self.edit(lambda d: d.added(gesture.get("x"), gesture.get("y"))):
                    self.selected = self.drawing.elements[-1].name
            case {"type": "rename", "label": label, "name": name}:
                if self.edit(lambda d: d.renamed(label, name)):
                    self.selected = name.strip()
            case {"type": "move", "label": label, "x": x, "y": y}:
                self.edit(lambda d: d.moved(label, x, y))
            case {"type": "nudge", "label": label, "x": x, "y": y} if label in self.drawing.by_name:
                self.edit(lambda d: d.moved(label, d.by_name[label].x + x, d.by_name[label].y + y))
            case {"type": "remove", "label": label}:
                self.edit(lambda d: d.removed(label))
            case {"type": "connect", "label": label, "other": other}:
                self.edit(lambda d: d.connected(label, other))
            case {"type": "disconnect", "label": label, "other": other}:
                self.edit(lambda d: d.disconnected(label, other))
            case {"type": "bottom"}:
                self.edit(Drawing.with_bottom)
            case {"type": "tidy"}:
                self.edit(Drawing.tidied)
            case {"type": "edit", "label": label, "column": column, "text": typed}:
                self.edit(lambda d: _with_value(d, label, column, _number(typed)))

    def restore(self, gesture: Gesture) -> None:
        self.restored = True
        with suppress(InputError):  # nothing stored, or not a drawing
            stored = from_json(gesture["text"] or "")
            self.own_work = self.own_work or stored
            if not self.chosen:
                self.drawing = stored
            elif stored != self.drawing:
                self.past.append(stored)


def _number(typed: str) -> float:
    """Also 1/3, 0,5 and 1,200."""
    if typed.count(",") == 1 and (
        typed.lstrip("−-").startswith("0,") or len(typed.split(",")[1]) != 3
    ):
        typed = typed.replace(",", ".")
    top, slash, bottom = typed.translate(NUMBER_MARKS).partition("/")
    try:
        return float(top) / (float(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"“{typed[:40]}” is not a number. Type one such as 0.25 or 1/4.") from None


def _with_value(drawing: Drawing, label: str, column: str, value: float) -> Drawing:
    if column in ("weight", "second_weight"):
        return drawing.with_weight(label, value, column)
    setter = {
        "p": Distribution.with_p,
        "theta": Distribution.with_theta,
        "eta": Distribution.with_eta,
    }[column]
    return drawing.with_distribution(setter(drawing.distribution(), label, value))


def session_sketchbook() -> Sketchbook:
    if "sketchbook" not in st.session_state:
        st.session_state["sketchbook"] = Sketchbook()
    book: Sketchbook = st.session_state["sketchbook"]
    return book


def open_sketchbook() -> Sketchbook:
    """Shows the gallery menu, and keeps the address and the browser's copy up to date."""
    book = session_sketchbook()
    if linked := links.take(
        "poset", lambda name: gallery_drawing(name) if name in GALLERY else from_link(name)
    ):
        book.replace(linked)
    drawing = book.drawing
    name = remembered("gallery", drawing, lambda: _gallery_name(drawing))
    if drawing.private:
        links.keep_private()
    elif name != FIRST or book.chosen:
        link = name or remembered("drawing.link", drawing, lambda: to_link(drawing))
        links.give("poset", link if len(link) <= MAX_LINK else "")

    titles = {key: title for key, (title, _) in GALLERY.items()}
    if book.own_work is not None or not name:
        titles = {"": "Your drawing"} | titles
    st.session_state["gallery.menu"] = name

    def choose() -> None:
        key = st.session_state["gallery.menu"]
        book.replace(gallery_drawing(key) if key else book.own_work or book.drawing)
        book.message, book.alarm = "", []

    st.selectbox(
        "Poset",
        list(titles),
        format_func=titles.__getitem__,
        key="gallery.menu",
        on_change=choose,
        label_visibility="collapsed",
        width=260,
    )
    saved = remembered(
        "drawing.json", book.own_work, lambda: book.own_work and to_json(book.own_work)
    )
    with st.container(key="keeper"), record.paused():
        mount("keeper", "drawing-keeper", {"ask": not book.restored, "text": saved}, book.restore)
    return book


def _gallery_name(drawing: Drawing) -> str:
    return next((name for name in GALLERY if gallery_drawing(name) == drawing), "")


def drawn_scene(drawing: Drawing) -> Scene:
    order = drawing.order
    points = np.array([(drawing.by_name[name].x, drawing.by_name[name].y) for name in order.labels])
    return Scene(
        np.arange(len(order)), list(order.labels), points.reshape(-1, 2), order.cover_positions
    )


def drawing_code(drawing: Drawing) -> list[str]:
    return [
        "poset = " + record.call("Poset.from_covers", list(drawing.edges), list(drawing.by_name)),
        f"P = Distribution(poset, {drawing.weights()})",
    ]
