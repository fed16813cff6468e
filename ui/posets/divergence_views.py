"""The views of the Divergence page. Each shows its figure, and records its facts and its code."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import streamlit as st

from engine import InputError, divergence_steps, kl
from engine.information.geometry import (
    Potentials,
    Triangle,
    difference_by_element,
    potential_curves,
    score_products,
)
from views import charts, divergence, geometry, markup
from views.explainers import divergence as explanations
from views.numerals import number_text

from .. import controls, explainer, record, text
from ..charts import show_chart
from ..components import mount
from .pair import Pair, PairSource
from .picking import SPLITS, PickedSet, chain_groups

MAX_MATRIX = 64


class Comparison(NamedTuple):
    """What a view is about: P and Q, where they come from, and the set I."""

    source: PairSource
    pair: Pair
    picked: PickedSet

    def reproduce(self, *lines: str) -> None:
        """Record the Python that defines P and Q, followed by `lines`."""
        test = f"print(samples.test({self.picked.labels}).p_value(samples.n))"
        record.code(self.source.code(), *lines, *[test] * bool(self.pair.samples))


def panels(comparison: Comparison) -> None:
    """Show P and Q as points to drag, or the triangles where that cannot be drawn."""
    source, pair, picked = comparison
    p, q = pair.subject.p, pair.q
    if obstacle := geometry.obstacle_to_panels(p, q):
        text.say(obstacle, style="quiet")
        triangles(comparison)
        return
    r = _split(comparison).mixed
    figure = st.container()
    turn = 0
    if len(p.poset) == 4:
        turn = controls.slider("Turn the simplex", 0, 360, "divergence.turn", 200, step=5)
    movable = ["P", "Q"][: len(source.weights())]
    with figure:
        data = geometry.panels(p, q, r, picked.labels, movable, turn)
        mount("geometry", "geometry", data, source.drawings.handle if source.drawings else None)
    text.show(*geometry.panel_notes(len(p.poset), len(picked.labels)))


def triangles(comparison: Comparison) -> None:
    """Show Theorem 1 both ways, as triangles drawn to scale."""
    pair, chosen = comparison.pair, comparison.picked.labels

    def reversed_triangle() -> Triangle | None:
        undefined = pair.subject.p.notes.keys() & set(chosen)
        return None if undefined else Triangle.of(pair.q, pair.subject.p, chosen)

    forward = _split(comparison)
    backward = pair.remembered("backward", chosen, reversed_triangle)
    show_chart(
        geometry.triangles(forward, backward),
        "triangles",
        "Two right triangles on the line from P to Q, with their corners at R and R′.",
    )
    text.show(
        *divergence.equations(forward, backward),
        markup.line(
            "Within a triangle, each side's square is in proportion to its divergence. The lower"
            " triangle swaps P and Q: R′ has P's θ on I, and Q's η elsewhere.",
            style="quiet",
        ),
    )


def _split(comparison: Comparison) -> Triangle:
    pair = comparison.pair
    chosen: list[Hashable] = comparison.picked.labels
    p, q = pair.subject.p, pair.q
    comparison.reproduce(f"R = mix(P, Q, {chosen})", "print(kl(P, Q), kl(P, R), kl(R, Q))")
    forward = pair.remembered("forward", chosen, lambda: Triangle.of(p, q, chosen))
    detour = forward.first + forward.second - forward.whole
    record.facts({"KL to R": forward.first, "KL from R": forward.second, "detour": detour})
    explainer.offer(lambda: explanations.explain_triangle(p, q, forward))
    return forward


def chain(comparison: Comparison) -> None:
    """Show the divergence split along a chain of sets."""
    pair, picked = comparison.pair, comparison.picked
    p, q = pair.subject.p, pair.q
    split = controls.choice("Steps", SPLITS, "divergence.split", quiet=True)
    groups = chain_groups(p, split, picked.chain() if split == "chain" else [])
    comparison.reproduce(f"steps = divergence_steps(P, Q, {groups})", "print(steps)")
    steps = pair.remembered("chain", list(groups.items()), lambda: divergence_steps(p, q, groups))
    if len(steps):
        record.facts({"first step": steps["divergence"].iloc[0]})
    explainer.offer(lambda: explanations.explain_chain(steps, kl(p, q)))
    show_chart(
        divergence.steps_chart(steps),
        "steps",
        "Stairs that climb from 0 to KL[P,Q], one step a group.",
    )
    text.show(*divergence.steps_lines(steps, kl(p, q)))


def by_element(comparison: Comparison) -> None:
    """Show where the probabilities differ, and where the θ do."""
    comparison.reproduce("print(difference_by_element(P, Q))")
    parts = difference_by_element(comparison.pair.subject.p, comparison.pair.q)
    explainer.offer(lambda: explanations.explain_elements(parts))
    show_chart(divergence.shares_chart(parts), "shares", "Each element's share of KL[P,Q].")
    show_chart(divergence.origins_chart(parts), "origins", "P's θ minus Q's θ, for each element.")
    text.say(
        "Over all elements, the grey bars add up to KL[P,Q] ="
        f" {number_text(parts['share'].sum(), 4, 1e-14)}. A difference in one θ changes the"
        " probability of that element and of everything above it."
    )


def duality(comparison: Comparison) -> None:
    """Show the divergence as the gap between each potential and its tangent."""
    p, q = comparison.pair.subject.p, comparison.pair.q
    comparison.reproduce(
        "psi, phi = -Q.theta.iloc[0], -P.entropy",
        "product = (Q.theta * P.eta).drop(P.poset.bottom).sum()",
        "print(psi, phi, product, psi + phi - product, kl(P, Q))",
    )
    curves, terms = potential_curves(p, q), Potentials.of(p, q)
    explainer.offer(lambda: explanations.explain_duality(terms))
    for column, name in zip(st.columns(2), ("psi", "phi"), strict=True):
        with column:
            alt = f"The convex curve of {name} from P to Q ends KL[P,Q] above its tangent."
            show_chart(divergence.potential_chart(curves, name), name, alt)
    text.show(*divergence.duality_lines(terms))


def orthogonality(comparison: Comparison) -> None:
    """Show the products of scores: θ with η, and θ with θ."""
    p = comparison.pair.subject.p
    comparison.reproduce("print(score_products(P))")
    if not 1 < len(p.poset) <= MAX_MATRIX:
        raise InputError(
            f"The matrix is drawn for 2 to {MAX_MATRIX} elements, not {len(p.poset):,}. Choose"
            " another poset."
        )
    matrices = score_products(p)
    explainer.offer(lambda: explanations.explain_orthogonality(p))
    text.say(
        "Change one coordinate a little, and see how each log p responds. Two coordinates are"
        " orthogonal (at right angles) if the product of their responses averages to 0 under P."
    )
    captions = [
        "For θ against η, these averages are 1 on the diagonal and 0 elsewhere, whatever P is: each"
        " θ is orthogonal to every other element's η.",
        "For θ against θ they need not be 0, so estimates of two θ can be correlated. This matrix"
        " is called the Fisher information.",
    ]
    for i, column in enumerate(st.columns(2)):
        with column:
            show_chart(charts.matrix(matrices[i], 320), f"products-{i}", captions[i])
            text.say(captions[i])


VIEWS: dict[str, tuple[str, Callable[[Comparison], None]]] = {
    "simplex": ("Geometry", panels),
    "triangle": ("Triangles", triangles),
    "chain": ("Chain", chain),
    "elements": ("By element", by_element),
    "duality": ("Duality", duality),
    "orthogonal": ("Orthogonality", orthogonality),
}
