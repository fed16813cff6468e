"""The divergence between two distributions, split at a right angle."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import streamlit as st

from engine import Distribution, InputError
from engine.information.geometry import Triangle, difference_by_element, score_products
from ui import controls, record, shell, text
from ui.charts import show_chart
from ui.components import Gesture
from ui.posets.pair import Pair, PairSource, choose_pair_source
from ui.posets.picking import PickedSet
from ui.sheet import sheet
from views import charts, divergence, geometry, markup
from views.hasse import drawn_scene
from views.numerals import number_text

VIEWS = {
    "triangle": "Triangles",
    "elements": "By element",
    "simplex": "Simplex",
    "orthogonal": "Orthogonality",
}
CALLS = {"elements": "difference_by_element(P, Q)", "orthogonal": "score_products(P)"}
MAX_MATRIX = 64


def page() -> None:
    text.claim(
        "Divergence obeys Pythagoras",
        markup.hint("Click elements to pick I. "),
        "The mixed distribution R takes Q's ",
        markup.symbol("theta"),
        " on the set ",
        markup.symbol("set"),
        " and P's ",
        markup.symbol("eta"),
        " elsewhere, and it splits ",
        markup.symbol("kl"),
        "[P,Q] in two, exactly.",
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
        view = controls.choice("View", VIEWS, "divergence.view", quiet=True)
        if pair:
            reproduce(source.code(), view, pair, picked.labels)
            show_view(view, pair, picked.labels)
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

    picked.diagram(scene, frame["theta"].to_numpy(), 270 if len(poset) <= 5 else 380)
    sheet("pair-table", "P and Q", frame, picked.highlights, handle, 260, weights)
    picked.shortcuts()
    if message := (drawings and drawings.editor.message) or " ".join(notes):
        text.say(message, style="notice")
    return picked


def show_view(view: str, pair: Pair, chosen: list[Hashable]) -> None:
    p, q = pair.subject.p, pair.q
    if view == "orthogonal":
        orthogonality(p)
    elif view == "elements":
        by_element(p, q)
    else:
        forward = pair.remembered("forward", chosen, lambda: Triangle.of(p, q, chosen))
        if view == "simplex":
            simplex(p, q, forward.mixed, chosen)
        else:
            triangles(pair, forward, chosen)
    if samples := pair.samples:
        test = pair.remembered("samples.test", chosen, lambda: samples.test(chosen))
        text.show(divergence.two_sample_line(samples, test))


def reproduce(setup: list[str], view: str, pair: Pair, chosen: list[Hashable]) -> None:
    test = [f"print(samples.test({chosen}).p_value(samples.n))"] if pair.samples else []
    if call := CALLS.get(view):
        record.code(setup, f"print({call})", *test)
    else:
        record.code(setup, f"R = mix(P, Q, {chosen})", "print(kl(P, Q), kl(P, R), kl(R, Q))", *test)


def triangles(pair: Pair, forward: Triangle, chosen: list[Hashable]) -> None:
    def reversed_triangle() -> Triangle | None:
        return (
            None
            if pair.subject.p.notes.keys() & set(chosen)
            else Triangle.of(pair.q, pair.subject.p, chosen)
        )

    record.facts(
        {
            "KL": forward.whole,
            "KL to R": forward.first,
            "detour": forward.first + forward.second - forward.whole,
        }
    )
    backward = pair.remembered("backward", chosen, reversed_triangle)
    show_chart(geometry.triangles(forward, backward), "triangles")
    text.show(*divergence.equations(forward, backward))


def by_element(p: Distribution, q: Distribution) -> None:
    parts = difference_by_element(p, q)
    show_chart(divergence.shares_chart(parts), "shares")
    show_chart(divergence.origins_chart(parts), "origins")
    text.say(
        "Over all elements the grey parts add up to KL[P,Q] ="
        f" {number_text(parts['share'].sum(), 4, 1e-14)}. One θ that differs moves its whole"
        " up-set."
    )


def simplex(p: Distribution, q: Distribution, r: Distribution, chosen: list[Hashable]) -> None:
    if len(p.poset) not in (3, 4):
        raise InputError(
            f"The simplex can be drawn for 3 or 4 elements, not {len(p.poset):,}. Choose the chain"
            " or the diamond."
        )
    chart, turn = st.container(), 0
    if len(p.poset) == 4:
        turn = controls.slider("Turn the tetrahedron", 0, 360, "divergence.turn", 200, step=5)
    with chart:
        show_chart(geometry.simplex(p, q, r, chosen, turn), "simplex")
    whole = len(chosen) in (0, len(p.poset) - 1)
    text.say(
        "Each point is a distribution. "
        + (
            "With this I, one family is a single point and the other is everything."
            if whole
            else "The two families meet only at R."
        )
    )


def orthogonality(p: Distribution) -> None:
    if not 1 < len(p.poset) <= MAX_MATRIX:
        raise InputError(
            f"The matrix is drawn for 2 to {MAX_MATRIX} elements, not {len(p.poset):,}. Choose"
            " another poset."
        )
    captions = [
        "θ with η, E[∂log p/∂θ(s) · ∂log p/∂η(s′)], is the identity, whatever P is (eq. 6).",
        "θ with θ is not: one θ cannot be moved without disturbing the estimate of another.",
    ]
    for i, (column, products) in enumerate(zip(st.columns(2), score_products(p), strict=True)):
        with column:
            show_chart(charts.matrix(products, 360), f"products-{i}")
            text.say(captions[i])


shell.enter(page)
