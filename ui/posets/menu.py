"""The menu of posets, which also keeps the address and the browser's drawings up to date."""

from typing import Any

import streamlit as st

from engine.drawing.drawing import Drawing
from engine.drawing.files import from_link, to_json, to_link
from engine.drawing.gallery import GALLERY, gallery_drawing

from .. import links, record
from ..components import mount
from ..state import remembered, visitor
from .open_drawings import MAX_NAME, OpenDrawings

MAX_LINK = 1_800  # characters; longer addresses break in mail and chat


def visitor_drawings() -> OpenDrawings:
    """Return this visitor's open drawings."""
    state = visitor()
    state.drawings = state.drawings or OpenDrawings()
    return state.drawings


def drawing_menu() -> OpenDrawings:
    """Show the menu, and return the visitor's drawings with the chosen one open."""
    drawings = visitor_drawings()
    linked = links.take("poset", lambda text: text if text in GALLERY else from_link(text))
    if isinstance(linked, Drawing):
        drawings.open(linked, "From a link", keep=False)
    elif linked:
        drawings.open_example(linked)
    _put_in_address(drawings)
    with st.container(width=340), record.paused():
        mount("drawing-menu", "drawing-menu", _menu_data(drawings), drawings.handle)
    return drawings


def _put_in_address(drawings: OpenDrawings) -> None:
    drawing = drawings.drawing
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


def _menu_data(drawings: OpenDrawings) -> dict[str, Any]:
    current = drawings.current
    # One that came by a link is not to be stored, but the browser may know it as its own.
    documents = drawings.unstored + [current] * (not current.example and not current.revision)
    contents = remembered(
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
        "drawings": contents,
        "deleted": drawings.deleted,
        "revision": drawings.revision,
        "chosen": drawings.chosen,
        "problem": drawings.problem,
        "longest_name": MAX_NAME,
    }
