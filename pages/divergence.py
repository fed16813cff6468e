"""The divergence between two distributions, split at a right angle."""

import numpy as np
import pandas as pd
import streamlit as st

from engine import kl
from ui import controls, record, shell, text
from ui.components import Gesture
from ui.posets.divergence_views import VIEWS, Comparison
from ui.posets.facts import record_coordinates
from ui.posets.pair import Pair, PairSource, choose_pair_source
from ui.posets.picking import PickedSet
from ui.posets.subject import describe_example
from ui.sheet import sheet
from views import divergence, markup
from views.hasse import drawn_scene


def page() -> None:
    text.claim(
        "Divergence obeys Pythagoras' theorem",
        "The divergence ",
        markup.symbol("kl"),
        "[P,Q] says how badly a distribution Q predicts draws from P, much like a squared distance."
        " For a set ",
        markup.symbol("set"),
        " of elements, the mixed distribution ",
        markup.symbol("mixed"),
        " has Q's ",
        markup.symbol("theta"),
        " on I and P's ",
        markup.symbol("eta"),
        " elsewhere. It splits the divergence into two parts that add up exactly. ",
        markup.hint("In Geometry, drag a drawing's P or Q."),
    )
    with controls.toolbar():
        source = choose_pair_source()
        all_zero = source.all_zero()
        pair = None if all_zero else source.pair()
    if pair:
        pair.subject.show_origin()
    left, right = st.columns([1, 1.2])
    with left:
        picked = diagram_and_table(source, pair)
    with right:
        titles = {name: title for name, (title, _) in VIEWS.items()}
        view = controls.choice("View", titles, "divergence.view", quiet=True)
        if pair:
            show_view(view, Comparison(source, pair, picked))
        else:
            text.error(f"Every weight of {all_zero} is 0. Make at least one positive in the table.")


def diagram_and_table(source: PairSource, pair: Pair | None) -> PickedSet:
    """Show the poset and its numbers. With no pair, the weights are still there to be mended."""
    if pair:
        p, q, scene = pair.subject.p, pair.q, pair.subject.scene
        poset = p.poset
        values = {"p": p.values, "q": q.values, "theta": p.theta, "theta_q": q.theta}
        notes = [
            f"In {name}, {note}"
            for name, distribution in (("P", p), ("Q", q))
            for note in list(distribution.notes.values())[:2]
        ]
    else:
        assert source.drawings
        poset, scene = source.drawings.drawing.order, drawn_scene(source.drawings.drawing)
        values = dict.fromkeys(["p", "q", "theta", "theta_q"], np.full(len(poset), np.nan))
        notes = []
    picked, drawings = PickedSet(poset, source.origin), source.drawings
    weights = {name: np.array(column, float) for name, column in source.weights().items()}
    columns = {"element": poset.labels, **weights, **values}
    frame = pd.DataFrame({name: np.asarray(column) for name, column in columns.items()})

    def handle(gesture: Gesture) -> None:
        (drawings.handle if drawings and gesture["type"] == "edit" else picked.toggle)(gesture)

    picked.diagram(scene, frame["theta"].to_numpy(), 250 if len(poset) <= 5 else 380)
    sheet("pair-table", "P and Q", frame, picked.highlights, handle, 260, weights)
    picked.shortcuts()
    describe_example(source.origin, with_q=source.second == "edited")
    if message := (drawings and drawings.editor.message) or " ".join(notes):
        text.say(message, style="notice")
    return picked


def show_view(view: str, comparison: Comparison) -> None:
    pair, chosen = comparison.pair, comparison.picked.labels
    record.facts({"KL": kl(pair.subject.p, pair.q), "KL reversed": kl(pair.q, pair.subject.p)})
    record_coordinates(pair.subject.p.table)
    record_coordinates(pair.q.table.add_prefix("Q's "))
    _, show = VIEWS[view]
    show(comparison)
    if samples := pair.samples:
        test = pair.remembered("samples.test", chosen, lambda: samples.test(chosen))
        text.show(divergence.two_sample_line(samples, test))


shell.enter(page)
