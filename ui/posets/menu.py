"""The menu of posets, which also keeps the address and the browser's drawings up to date."""

from typing import Any

import streamlit as st

from engine.drawing.drawing import Drawing
from engine.drawing.files import from_link, to_json, to_link
from engine.drawing.gallery import GALLERY, gallery_drawing

from .. import links, record
from ..components import mount
from ..state import remembered
from .sketchbook import MAX_NAME, Sketchbook, session_sketchbook

MAX_LINK = 1_800  # characters; longer addresses break in mail and chat


def drawing_menu() -> Sketchbook:
    """Show the menu, and return the sketchbook with the chosen drawing open."""
    book = session_sketchbook()
    linked = links.take("poset", lambda text: text if text in GALLERY else from_link(text))
    if isinstance(linked, Drawing):
        book.open(linked, "From a link", keep=False)
    elif linked:
        book.open_example(linked)
    _put_in_address(book)
    with st.container(width=340), record.paused():
        mount("drawing-menu", "drawing-menu", _menu_data(book), book.handle)
    return book


def _put_in_address(book: Sketchbook) -> None:
    drawing = book.drawing
    if drawing.private:
        links.keep_private()
        return
    text = remembered("drawing.link", drawing, lambda: _example_name(drawing) or to_link(drawing))
    if len(text) > MAX_LINK:
        links.leave_out("the drawing")
    else:  # even the first example, or the link would open its receiver's latest drawing
        links.give("poset", text)


def _example_name(drawing: Drawing) -> str:
    return next((name for name in GALLERY if gallery_drawing(name) == drawing), "")


def _menu_data(book: Sketchbook) -> dict[str, Any]:
    current = book.current
    # One that came by a link is not to be stored, but the browser may know it as its own.
    documents = book.unstored + [current] * (not current.example and not current.revision)
    drawings = remembered(
        "drawing.documents",
        [(each.id, each.revision) for each in documents],
        lambda: [
            {
                "id": each.id,
                "name": each.name,
                "content": to_json(each.editor.drawing),
                "edited": each.edited,
                "keep": each.revision > 0,
            }
            for each in documents
        ],
    )
    return {
        "current": current.id,
        "name": current.name,
        "example": current.example,
        "examples": {name: title for name, (title, _) in GALLERY.items()},
        "drawings": drawings,
        "deleted": book.deleted,
        "revision": book.revision,
        "chosen": book.chosen,
        "problem": book.problem,
        "longest_name": MAX_NAME,
    }
