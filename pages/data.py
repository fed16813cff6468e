"""A file's interactions: the search among all items, and the poset of a few at threshold σ."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.data.reading import LAYOUTS
from engine.drawing.drawing import Drawing
from ui import controls, links, settings, shell, text
from ui.data import analysis, findings, poset_view, search
from ui.hasse import colour_choice
from ui.lessons import guide
from ui.posets.menu import visitor_drawings
from views import markup

VIEWS = {"findings": "Findings", "poset": "Poset"}
POSET_SETTINGS = {
    "min_count",
    "selected",
    "use",
    "top",
    "items",
    "beside",
    "everything",
    "colour",
    *analysis.RULES,
}


def page() -> None:
    text.claim(
        "Some combinations occur more, or less, than their parts explain",
        "Items interact when one changes the odds of another, all else held fixed. ",
        markup.symbol("theta"),
        " measures by how much. Findings tests all pairs and triples; Poset draws the patterns"
        " commoner than ",
        markup.symbol("sigma"),
        ".",
    )
    toolbar = controls.toolbar()
    with toolbar:
        loaded = analysis.load()
        view = choose_view(loaded)
    if view == "findings" and loaded.dataset.story:
        text.say(loaded.dataset.story)
    text.read_warnings(loaded.patterns.reading.notes)
    (show_findings if view == "findings" else show_poset)(loaded, toolbar)


def choose_view(loaded: analysis.LoadedPatterns) -> str:
    """Show the control for the view, and return the view.

    The paper's examples open on the poset, as do links and lessons that are about one.
    """
    linked = links.incoming_names()
    about_poset = guide.is_open() or (linked & POSET_SETTINGS and "finding" not in linked)
    default = "poset" if loaded.dataset.paper_count or about_poset else "findings"
    if linked & POSET_SETTINGS:
        settings.forget("data.view")
    view = controls.choice("View", VIEWS, "data.view", default, quiet=True)
    if view == "poset" and not loaded.dataset.paper_count:
        links.give("view", view)
    return view


def show_findings(loaded: analysis.LoadedPatterns, toolbar: DeltaGenerator) -> None:
    with toolbar:
        search.settings_panel(loaded.patterns)
    found = loaded.found()
    with toolbar:
        findings.lookup_panel(found)
    findings.show(loaded, found)
    text.say(source_note(loaded), style="quiet")


def show_poset(loaded: analysis.LoadedPatterns, toolbar: DeltaGenerator) -> None:
    with toolbar:
        setup = analysis.configure(loaded)
        with controls.panel("View", "visibility"):
            quantity = colour_choice("data.colour")
            everything = controls.switch("Draw every element", "data.everything")
        if st.button("Draw", icon=":material/draw:", help="Open this poset on the Draw page"):
            open_in_editor(setup)
    found = loaded.found() if setup.patterns.n_items < loaded.patterns.n_items else None
    text.say(f"{source_note(loaded)} Using {setup.picked}.", style="quiet")
    poset_view.show(setup, found, quantity, everything)


def source_note(loaded: analysis.LoadedPatterns) -> str:
    """Return an example's credit, or the layout that an upload was read in."""
    return loaded.dataset.credit or f"Read as {LAYOUTS[loaded.patterns.reading.layout]}."


def open_in_editor(setup: analysis.Analysis) -> None:
    """Open the poset, weighted by its counts, on the Draw page."""
    result = setup.decomposed()
    result.kept.require_bottom()
    weights = dict(zip(result.poset.labels, result.kept.counts.tolist(), strict=True))
    drawing = Drawing.of(result.poset.covers, weights, setup.loaded.dataset.own)
    visitor_drawings().open(drawing, setup.loaded.dataset.title)
    shell.go("draw")


shell.enter(page)
