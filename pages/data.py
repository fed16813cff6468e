"""A file's poset at threshold σ, and its ranked interactions."""

import numpy as np
import streamlit as st

from engine import Decomposition, InputError
from engine.data.reading import LAYOUTS, counted
from ui import controls, hasse, links, shell, text
from ui.components import Gesture
from ui.data import analysis, explain
from ui.data.threshold import threshold_slider
from ui.sheet import sheet
from ui.state import forget_when_changed, remembered
from ui.theme import QUANTITIES

COLUMNS = [
    "pattern",
    "theta",
    "gain",
    "p_adjusted",
    "verdict",
    "count",
    "p",
    "eta",
    "support",
    "g",
    "p_value",
    "size",
]


def page() -> None:
    text.claim(
        "Some combinations occur more than their parts explain",
        "Patterns with at least a share σ of the rows form a poset. A pattern's ",
        text.symbol("theta"),
        " is what it adds to those below it, and its ",
        text.symbol("gain"),
        " is the information lost without that.",
    )
    with controls.toolbar():
        loaded = analysis.load()
        setup = None if isinstance(loaded, InputError) else analysis.configure(loaded)
        view = st.container(horizontal=True, width="content")
    if setup is None:
        text.error(loaded)
        return
    result = setup.result()
    text.say(summary(setup), style="quiet")
    left, right = st.columns([1.55, 1])
    with right:
        threshold_slider(
            setup.patterns,
            setup.min_count,
            None if isinstance(result, InputError) else len(result.poset),
        )
    if isinstance(result, InputError):
        with left:
            text.error(result)
        return

    ranked = remembered(
        "data.ranked",
        result,
        lambda: result.ranked.assign(verdict=explain.verdicts(result))[COLUMNS],
    )
    forget_when_changed("data.selected", setup.patterns, "data.selected")
    label = links.setting("data.selected", "", lambda label: isinstance(label, str))
    x = result.poset.position(label) if label in result.poset.labels else None
    highlights = hasse.Highlights.around(result.poset, x, marked=result.interactions.index.tolist())
    with view, st.popover("View", icon=":material/visibility:"):
        colours = {name: QUANTITIES[name].symbol for name in ("theta", "eta", "p", "gain")}
        quantity = controls.choice("Colour by", colours, "data.colour")
        everything = controls.switch("Draw every element", "data.everything")
    with view:
        query = st.text_input(
            "Search",
            key="data.search",
            placeholder="Search items",
            label_visibility="collapsed",
            width=150,
            icon=":material/search:",
        )
        controls.download_table("CSV", "interactions.csv", lambda: result.table)
    for word in query.replace(",", " ").split():
        ranked = ranked[ranked["pattern"].str.contains(word.strip("{}"), case=False, regex=False)]

    with left:
        if result.cautions:
            text.say(" ".join(result.cautions), style="notice")
        scene = scene_in_view(result, ranked.index.to_numpy(), bool(query.strip()), everything, x)
        values = result.table[quantity].to_numpy()
        hasse.diagram(
            "poset",
            scene,
            quantity,
            values,
            highlights,
            select,
            height=340 if result.cautions else 400,
        )
        text.show(
            explain.sentence(result, x)
            if x is not None
            else text.line(overview(result, len(scene.shown), len(ranked)))
        )
    with right:
        sheet("ranking", "Patterns, interactions first", ranked, highlights, select, height=385)
    if x is not None:
        with left:
            text.show(*explain.neighbourhood(result, highlights))
        with right:
            text.show(*explain.counts_table(result, x))


def select(gesture: Gesture) -> None:
    st.session_state["data.selected"] = gesture["label"] or ""


def summary(setup: analysis.Analysis) -> str:
    patterns, dataset = setup.patterns, setup.loaded.dataset
    origin = dataset.credit or f"Read as {LAYOUTS[patterns.reading.layout]}."
    left_out = (
        f" ({patterns.n_incomplete:,} more have missing values)" if patterns.n_incomplete else ""
    )
    return f"{origin} {counted(patterns.n_rows, 'row')}{left_out}; using {setup.picked}."


def overview(result: Decomposition, n_shown: int, n_matching: int) -> str:
    if not n_matching:
        return "No kept pattern matches the search."
    found, size = result.describe()[1], len(result.poset)
    if n_shown < size:
        found += f" Drawn: the strongest with all below them, {n_shown:,} of {size:,} elements."
    return f"{found} Select one to see why."


def scene_in_view(
    result: Decomposition, ranking: np.ndarray, searching: bool, everything: bool, x: int | None
) -> hasse.Scene:
    poset = result.poset
    if everything and not hasse.drawable(poset):
        text.say(
            f"At most {hasse.MAX_DRAWN:,} elements and {hasse.MAX_EDGES:,} edges are drawn at once.",
            style="notice",
        )
        everything = False
    shown = np.arange(len(poset) if everything else 1)
    if len(ranking) and not everything:
        ranks = result.kept.rows.sum(axis=1)
        shown = remembered(
            "data.shown",
            (result, ranking.tobytes()),
            lambda: hasse.strongest(poset, ranking, ranks, searching),
        )
    shown = hasse.including(poset, shown, x)
    return remembered("data.scene", (result, shown.tobytes()), lambda: hasse.scene_of(poset, shown))


shell.enter(page)
