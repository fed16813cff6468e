"""Draw a poset, weight it, and see p, θ and η follow one another."""

from pathlib import PurePath

import streamlit as st

from engine import Distribution, InputError, Upload
from engine.drawing.files import open_drawing, to_dot, to_json, to_tikz
from ui import controls, explainer, links, record, shell, text
from ui.components import mount
from ui.hasse import colour_choice
from ui.posets.code import drawing_code
from ui.posets.editor import Editor
from ui.posets.facts import record_coordinates
from ui.posets.menu import drawing_menu, visitor_drawings
from ui.posets.open_drawings import OpenDrawings
from ui.posets.theory import theory
from ui.sheet import sheet
from ui.state import remembered, widget_value
from views import hasse, markup
from views.coordinates import coordinates, sliders, sums
from views.entropy import UNITS
from views.explainers.draw import explain
from views.gallery_notes import gallery_note
from views.two_by_two import is_diamond, odds_ratio, two_by_two

GAIN = "An element's gain is the information, in nats, that is lost if its θ is set to 0."
MAX_SLIDERS = 8  # a larger drawing has one, for the selected element


def page() -> None:
    text.claim(
        "One distribution, three sets of coordinates",
        "A poset is a set in which some elements lie below others, as the lines show. An element's"
        " probability ",
        markup.symbol("p"),
        " is its share of the total weight. Add p over an element and everything above it, and you"
        " get its ",
        markup.symbol("eta"),
        " (eta). Add ",
        markup.symbol("theta"),
        " (theta) over it and everything below it, and you get its log p. Change one number, and"
        " the others follow.",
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

    left, right = st.columns([1.2, 1])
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
        weight_sliders(drawings, x)
        if p and x is not None:
            text.show(*sums(p, x))
        elif p:
            text.say(GAIN, markup.hint(" Select an element to see its sums."), style="quiet")
        if p and is_diamond(p.poset):
            text.show(*two_by_two(p, drawing.weights()))
            record.facts({"odds ratio": odds_ratio(p), "log odds ratio": p.theta.iloc[3]})
        text.show(*gallery_note(drawings.current.example))
    explainer.offer(lambda: explain(p, x))
    if p:
        theory(p, x)
        record.facts({"psi": -p.log_p[0], "elements": len(p.poset)})
        record.facts({"entropy": p.entropy / UNITS["bits"]})
        record_coordinates(table.set_index("element"), editor.selected)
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
                "Double-click to add or rename an element. Drag it to move it, or onto another to"
                " put it below that one. The sliders change the weights."
            ),
            style="quiet",
        )
    ]


def weight_sliders(drawings: OpenDrawings, selected: int | None) -> None:
    labels = list(drawings.drawing.order.labels)
    few = len(labels) <= MAX_SLIDERS
    shown = range(len(labels)) if few else [] if selected is None else [selected]
    if shown:
        with record.paused():
            data = sliders(labels, drawings.drawing.weights(), shown)
            mount("weights", "weights", data, drawings.handle)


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
