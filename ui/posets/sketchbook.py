"""The visitor's drawing, with its history, kept across pages, reloads and links."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import numpy as np
import streamlit as st

from engine import Distribution, InputError
from engine.data.reading import counted
from engine.drawing.drawing import Drawing, RefusedEdgeError
from engine.drawing.files import from_json, from_link, to_json, to_link
from engine.drawing.gallery import GALLERY, gallery_drawing

from .. import links, record
from ..components import Gesture, mount
from ..hasse import Scene
from ..state import remembered

FIRST = "diamond"
MAX_UNDO, MAX_WORKS = 100, 6
MAX_LINK = 1_800  # characters; longer addresses break in mail and chat
NUMBER_MARKS = str.maketrans({"−": "-", ",": None, " ": None})


Sheet = tuple[int, Drawing]  # a piece of work's number, and one state of it


@dataclass
class Sketchbook:
    """Opening another drawing starts a new piece of work; the latest state of each is kept."""

    sheet: Sheet = field(default_factory=lambda: (0, gallery_drawing(FIRST)))
    works: dict[int, Drawing] = field(default_factory=dict)  # least recently changed first
    past: list[Sheet] = field(default_factory=list)
    future: list[Sheet] = field(default_factory=list)
    selected: str | None = None
    message: str = ""
    alarm: list[str] = field(default_factory=list)
    chosen: bool = False  # by an edit or a link, so that the browser's copy must not replace it
    restored: bool = False
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    @property
    def drawing(self) -> Drawing:
        return self.sheet[1]

    def turn_to(self, sheet: Sheet) -> None:
        self.chosen, self.message, self.alarm = True, "", []
        if sheet[1] != self.drawing:
            self.past, self.future = [*self.past, self.sheet][-MAX_UNDO:], []
        self.sheet = sheet

    def open(self, drawing: Drawing, keep: bool = True) -> None:
        self.turn_to((next(self.numbers), drawing))
        if keep:
            self._keep()

    def _keep(self) -> None:
        number, drawing = self.sheet
        others = [item for item in self.works.items() if item[0] != number and item[1] != drawing]
        own = [self.sheet] if drawing.elements and not _gallery_name(drawing) else []
        self.works = dict([*others, *own][-MAX_WORKS:])

    def edit(self, change: Callable[[Drawing], Drawing]) -> bool:
        """A refused edit changes nothing, and leaves its reason in `message`."""
        try:
            self.turn_to((self.sheet[0], change(self.drawing)))
        except InputError as error:
            self.message = str(error)
            self.alarm = error.path if isinstance(error, RefusedEdgeError) else []
            return False
        self._keep()
        return True

    def travel(self, source: list[Sheet], target: list[Sheet]) -> None:
        if source:
            target.append(self.sheet)
            self.sheet = source.pop()
            self._keep()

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
        with suppress(ValueError, TypeError):  # nothing stored, or not drawings
            stored = {next(self.numbers): from_json(text) for text in json.loads(gesture["text"])}
            self.works = stored | self.works
            for sheet in stored.items():
                if not self.chosen or sheet[1] == self.drawing:
                    self.sheet = sheet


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
        book.open(linked, keep=False)
    drawing = book.drawing
    name = remembered("gallery", drawing, lambda: _gallery_name(drawing))
    if drawing.private:
        links.keep_private()
    elif name != FIRST or book.chosen:
        link = name or remembered("drawing.link", drawing, lambda: to_link(drawing))
        if len(link) <= MAX_LINK:
            links.give("poset", link)
        else:
            links.leave_out("the drawing")

    sheets = dict(reversed(book.works.items())) | ({} if name else dict([book.sheet]))
    titles = {
        str(number): f"Drawing {number} ({counted(len(own.elements), 'element')})"
        for number, own in sheets.items()
    } | {key: title for key, (title, _) in GALLERY.items()}
    st.session_state["gallery.menu"] = name or str(book.sheet[0])

    def choose() -> None:
        key = st.session_state["gallery.menu"]
        if key in GALLERY:
            book.open(gallery_drawing(key), keep=False)
        else:
            book.turn_to((int(key), sheets[int(key)]))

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
        "drawings", book.works, lambda: json.dumps([*map(to_json, book.works.values())])
    )
    with st.container(key="keeper"), record.paused():
        mount(
            "keeper",
            "drawing-keeper",
            {"ask": not book.restored, "text": saved if book.works else None},
            book.restore,
        )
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
