"""A file's poset at threshold σ, and its ranked interactions."""

import numpy as np
import streamlit as st

from engine import Decomposition, InputError
from engine.arrays import Integers
from engine.data.reading import LAYOUTS, counted
from engine.drawing.drawing import Drawing
from ui import controls, hasse, links, record, shell, text
from ui.components import Gesture
from ui.data import analysis, explain
from ui.data.threshold import threshold_slider
from ui.posets.sketchbook import session_sketchbook
from ui.sheet import sheet
from ui.state import forget_when_changed, remembered

COLUMNS = "pattern theta gain p_adjusted verdict count p eta support g p_value size"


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
        setup = analysis.configure(analysis.load())
        with controls.panel("View", "visibility"):
            quantity = hasse.colour_choice("data.colour")
            everything = controls.switch("Draw every element", "data.everything")
        query = st.text_input(
            "Search",
            key="data.search",
            placeholder="Search items",
            label_visibility="collapsed",
            width=140,
            icon=":material/search:",
        )
        controls.download_table("CSV", "interactions.csv", lambda: setup.latest().table)
        if st.button("Draw", icon=":material/draw:", help="Open this poset on the Draw page"):
            open_in_editor(setup)
    text.say(summary(setup), style="quiet")
    text.doubts(setup.patterns.reading.notes)
    results(setup, quantity, everything, query.replace(",", " ").split())


@shell.fragment
def results(setup: analysis.Analysis, quantity: str, everything: bool, query: list[str]) -> None:
    result = setup.result()
    left, right = st.columns([1.55, 1])
    with right:
        size = None if isinstance(result, InputError) else len(result.poset)
        threshold_slider(setup.patterns, setup.min_count, size)
    if isinstance(result, InputError):
        with left:
            text.error(result)
        return

    record.facts(
        {
            "elements": len(result.poset),
            "rows kept": result.share_kept,
            "interactions": len(result.interactions),
        }
    )
    record.code(setup.code(), "print(result.ranked)")
    ranked = remembered(
        "data.ranked",
        result,
        lambda: result.table.assign(verdict=explain.verdicts(result))[COLUMNS.split()].take(
            result.ranking
        ),
    )
    for word in query:
        ranked = ranked[ranked["pattern"].str.contains(word.strip("{}"), case=False, regex=False)]
    forget_when_changed("data.selected", setup.patterns, "data.selected")
    # A selection outlives a σ that drops its pattern, but is in no link meanwhile.
    known = ("", st.session_state.get("data.selected"))
    label = links.setting("data.selected", "", lambda v: v in known or v in result.poset.labels)
    x = result.poset.position(label) if label and label in result.poset.labels else None
    links.give("selected", "" if x is None else label)
    highlights = hasse.Highlights.around(result.poset, x, marked=result.interactions.index.tolist())

    with left:
        cautions = result.cautions
        if everything and not hasse.drawable(result.poset):
            cautions.append(f"At most {hasse.MAX_DRAWN:,} elements can be drawn at once.")
            everything = False
        scene = scene_in_view(result, ranked.index.to_numpy(), bool(query), everything, x)
        values = result.table[quantity].to_numpy()
        hasse.diagram(
            "poset", scene, quantity, values, highlights, select, height=350 if cautions else 410
        )
        notice = [text.line(" ".join(cautions), style="notice")] if cautions else []
        if x is None:
            text.show(*notice, text.line(overview(result, len(scene.shown), len(ranked))))
        else:
            text.show(
                *notice, explain.sentence(result, x), *explain.neighbourhood(result, highlights)
            )
    with right:
        sheet("ranking", "Patterns, interactions first", ranked, highlights, select, height=395)
        if x is not None:
            text.show(*explain.counts_table(result, x))


def open_in_editor(setup: analysis.Analysis) -> None:
    result = setup.latest()
    result.kept.require_bottom()
    weights = dict(zip(result.poset.labels, result.kept.counts.tolist(), strict=True))
    drawing = Drawing.of(result.poset.covers, weights, setup.loaded.dataset.own)
    session_sketchbook().open(drawing)
    shell.go("draw")


def select(gesture: Gesture) -> None:
    st.session_state["data.selected"] = gesture["label"] or ""


def summary(setup: analysis.Analysis) -> str:
    patterns, dataset = setup.patterns, setup.loaded.dataset
    origin = dataset.credit or f"Read as {LAYOUTS[patterns.reading.layout]}."
    incomplete = patterns.n_incomplete
    left_out = f" ({incomplete:,} more have missing values)" if incomplete else ""
    return f"{origin} {counted(patterns.n_rows, 'row')}{left_out}; using {setup.picked}."


def overview(result: Decomposition, n_shown: int, n_matching: int) -> str:
    if not n_matching:
        return "No kept pattern matches the search."
    found, size = result.describe()[1], len(result.poset)
    if n_shown < size:
        found += f" Drawn: the strongest with all below them, {n_shown:,} of {size:,} elements."
    return f"{found} Select one to see why."


def scene_in_view(
    result: Decomposition, ranking: Integers, searching: bool, everything: bool, x: int | None
) -> hasse.Scene:
    poset = result.poset
    shown = np.arange(len(poset) if everything else 1)
    if len(ranking) and not everything:
        shown = remembered(
            "data.shown",
            (result, ranking.tobytes()),
            lambda: hasse.strongest(poset, ranking, result.kept.rows.sum(axis=1), searching),
        )
    shown = hasse.including(poset, shown, x)
    return remembered("data.scene", (result, shown.tobytes()), lambda: hasse.scene_of(poset, shown))


shell.enter(page)
