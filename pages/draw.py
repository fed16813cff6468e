"""Draw a poset, weight it, and see p, θ and η follow one another."""

from pathlib import PurePath

import numpy as np
import streamlit as st

from engine import Distribution, InputError, Upload
from engine.drawing.files import open_drawing, to_dot, to_json, to_tikz
from ui import controls, links, record, shell, text
from ui.charts import show_chart
from ui.components import mount
from ui.hasse import colour_choice
from ui.posets.code import drawing_code
from ui.posets.editor import Editor
from ui.posets.menu import drawing_menu, visitor_drawings
from ui.posets.open_drawings import OpenDrawings
from ui.sheet import sheet
from ui.state import remembered, widget_value
from views import hasse, markup
from views.coordinates import coordinates, incidence_chart, sums

MAX_MATRIX = 64


def page() -> None:
    text.claim(
        "One distribution, three sets of coordinates",
        "Add ",
        markup.symbol("theta"),
        " over everything below an element to get its log ",
        markup.symbol("p"),
        "; add p over everything above to get its ",
        markup.symbol("eta"),
        ". Edit any one, and the others follow.",
    )
    open_uploaded_file(visitor_drawings())
    with controls.toolbar():
        drawings = drawing_menu()
        file_menu(drawings)
        quantity = colour_choice("draw.colour", quiet=True)
    editor, drawing, order = drawings.editor, drawings.drawing, drawings.drawing.order
    table, p = remembered("draw.table", drawing, lambda: coordinates(drawing))
    if linked := links.take("selected", lambda name: drawing.by_name[name].name):
        editor.select(linked)
    links.give("selected", editor.selected)
    x = order.position(editor.selected) if editor.selected else None
    highlights = hasse.Highlights.around(order, x, alarm=order.positions(editor.alarm).tolist())

    left, right = st.columns([1.4, 1])
    with left:
        diagram = hasse.diagram(
            hasse.drawn_scene(drawing),
            quantity,
            table[quantity].to_numpy(),
            highlights,
            385,
            editable=True,
            can_undo=bool(editor.history.past),
            can_redo=bool(editor.history.future),
            needs_bottom=len(drawing.minimal) > 1,
        )
        mount("hasse", "drawing", diagram, drawings.handle)
        text.show(*guidance(editor, p))
    with right:
        sheet(
            "coordinates",
            "Coordinates",
            table,
            highlights,
            drawings.handle,
            330,
            ["weight", "p", "theta", "eta"],
            digits=4,
        )
        if p:
            text.show(
                *sums(p, x)
                if x is not None
                else [markup.line(markup.hint("Select an element to see its sums."), style="quiet")]
            )
    if p:
        matrices(p)
        record.facts(
            {
                f"{name} {row['element']}": row[name]
                for row in table.head(MAX_MATRIX).to_dict("records")
                for name in ("p", "theta", "eta", "gain")
            }
        )
        record.code(
            drawing_code(drawing), "table = P.table.assign(gain=element_gains(P))", "print(table)"
        )


def guidance(editor: Editor, p: Distribution | None) -> list[markup.Safe]:
    drawing = editor.drawing
    if editor.message:
        return [markup.line(editor.message, style="notice error")]
    if not drawing.elements:
        return [markup.line("Double-click the sheet to add an element.", style="notice")]
    if len(drawing.minimal) > 1:
        return [
            markup.line(
                "p, θ and η need one least element. Connect the elements, or add ⊥ below"
                " everything.",
                style="notice",
            )
        ]
    if p is None:
        return [markup.line("Every weight is 0. Make at least one positive.", style="notice")]
    if notes := list(p.notes.values()):
        return [markup.line(" ".join(notes[:3]), style="notice")]
    return [
        markup.line(
            markup.hint(
                "Double-click to add or rename. Drag to move, or onto another element to put"
                " an edge up to it."
            ),
            style="quiet",
        )
    ]


def matrices(p: Distribution) -> None:
    if not controls.switch("Show ζ and μ", "draw.matrices"):
        return
    poset = p.poset.restricted(np.arange(min(len(p.poset), MAX_MATRIX)))
    part = f" The lowest {MAX_MATRIX} elements are shown." if len(poset) < len(p.poset) else ""
    captions = {
        "zeta": "ζ(s, x) is 1 where the row's s is below the column's x. It does the sums.",
        "mobius": "μ = ζ⁻¹ undoes them: θ(x) = Σ μ(s, x) log p(s), and p(s) = Σ μ(s, x) η(x).",
    }
    for column, (name, caption) in zip(st.columns(2), captions.items(), strict=True):
        with column:
            text.say(caption + part)
            show_chart(incidence_chart(poset, name), name)


def open_uploaded_file(drawings: OpenDrawings) -> None:
    """Open each new upload. Not in a callback, which a quick gesture after it could cut off."""
    file = widget_value("draw.file")
    if not file or file.file_id == drawings.last_upload:
        return
    try:
        drawings.open(open_drawing(Upload(file.name, file.getvalue())), PurePath(file.name).stem)
    except InputError as error:
        drawings.editor.message = str(error)
    drawings.last_upload = file.file_id


def file_menu(drawings: OpenDrawings) -> None:
    with st.popover("Open", icon=":material/folder_open:"):
        st.file_uploader(
            "A saved drawing (JSON), GraphML, or an edge list with the lower end first",
            key="draw.file",
            max_upload_size=20,
        )
    # Each reads the drawing when it is clicked, which may be after later edits.
    with st.popover("Save", icon=":material/save:"):
        controls.download("Drawing (JSON)", "drawing.json", lambda: to_json(drawings.drawing))
        controls.download("Graphviz (DOT)", "drawing.dot", lambda: to_dot(drawings.drawing))
        controls.download("LaTeX (TikZ)", "drawing.tex", lambda: to_tikz(drawings.drawing))


shell.enter(page)
