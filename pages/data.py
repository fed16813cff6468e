"""A file's interactions: the search among all items, and the poset of a few at threshold σ."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.data.options import LAYOUTS
from engine.drawing.drawing import Drawing
from ui import controls, links, shell, text
from ui.data import analysis, findings, poset_view, search
from ui.hasse import colour_choice
from ui.lessons import guide
from ui.posets.sketchbook import session_sketchbook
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
        "A combination's ",
        markup.symbol("theta"),
        " is what it adds to its parts. Findings tests it for all pairs and triples; Poset shows it"
        " for a few items, at a threshold ",
        markup.symbol("sigma"),
        ".",
    )
    bar = controls.toolbar()
    with bar:
        loaded = analysis.load()
        view = choose_view(loaded)
    text.read_warnings(loaded.patterns.reading.notes)
    (show_findings if view == "findings" else show_poset)(loaded, bar)


def choose_view(loaded: analysis.Loaded) -> str:
    """The paper's examples open on the poset, as do links and lessons that name no view but are
    about one."""
    linked = links.incoming_names()
    about_poset = guide.KEY in st.session_state or (
        linked & POSET_SETTINGS and "finding" not in linked
    )
    default = "poset" if loaded.dataset.paper_count or about_poset else "findings"
    if linked & POSET_SETTINGS:
        st.session_state.pop("data.view", None)
    view = controls.choice("View", VIEWS, "data.view", default, quiet=True)
    if view == "poset" and not loaded.dataset.paper_count:
        links.give("view", view)
    return view


def show_findings(loaded: analysis.Loaded, bar: DeltaGenerator) -> None:
    with bar:
        settings = search.settings_panel(loaded.patterns)
    found = search.findings(loaded.patterns, settings)
    with bar:
        findings.lookup_panel(found)
    findings.show(loaded, found, settings)
    text.say(origin(loaded), style="quiet")


def show_poset(loaded: analysis.Loaded, bar: DeltaGenerator) -> None:
    with bar:
        setup = analysis.configure(loaded)
        with controls.panel("View", "visibility"):
            quantity = colour_choice("data.colour")
            everything = controls.switch("Draw every element", "data.everything")
        if st.button("Draw", icon=":material/draw:", help="Open this poset on the Draw page"):
            open_in_editor(setup)
    found = loaded.found() if setup.patterns.n_items < loaded.patterns.n_items else None
    text.say(f"{origin(loaded)} Using {setup.picked}.", style="quiet")
    poset_view.full(setup, found, quantity, everything)


def origin(loaded: analysis.Loaded) -> str:
    return loaded.dataset.credit or f"Read as {LAYOUTS[loaded.patterns.reading.layout]}."


def open_in_editor(setup: analysis.Analysis) -> None:
    result = setup.latest()
    result.kept.require_bottom()
    weights = dict(zip(result.poset.labels, result.kept.counts.tolist(), strict=True))
    drawing = Drawing.of(result.poset.covers, weights, setup.loaded.dataset.own)
    session_sketchbook().open(drawing, setup.loaded.dataset.title)
    shell.go("draw")


shell.enter(page)
