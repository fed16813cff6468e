"""The paper's two algorithms for the mixed distribution, step by step."""

import streamlit as st

from engine import InputError
from ui import controls, explainer, record, shell, text
from ui.player import player
from ui.posets.pair import choose_pair_source
from ui.posets.picking import PickedSet
from ui.posets.subject import describe_example
from views import markup
from views.algorithms import replay
from views.explainers.algorithms import explain

ALGORITHMS = {"2": "Algorithm 2: a set", "1": "Algorithm 1: one element"}
MAX_SET = 100
CHARTS = (
    "Each bar is an element's probability. The pink element is being adjusted, and the orange ones"
    " lie below it. The curve shows how far there is still to go, on a logarithmic scale. Newton's"
    " method, which the other pages use, adjusts all of I at once and follows the slope."
)


def page() -> None:
    text.claim(
        "The mixed distribution is found one element at a time",
        "The goal is the mixed distribution ",
        markup.symbol("mixed"),
        ", which has Q's ",
        markup.symbol("theta"),
        " on the set ",
        markup.symbol("set"),
        " and P's ",
        markup.symbol("eta"),
        " elsewhere. Starting from P, Algorithm 1 moves probability between one element and those"
        " below it, until its θ is Q's; no other η changes. Algorithm 2 does this for each element"
        " of I in turn, again and again.",
    )
    with controls.toolbar():
        source = choose_pair_source()
        which = controls.choice("Algorithm", ALGORITHMS, "algorithms.which", quiet=True)
        pair = source.pair()
        p, q = pair.subject.p, pair.q
        picked = PickedSet(p.poset, source.origin)
    pair.subject.show_origin()
    stage, side = st.columns([3, 1])
    with stage:
        try:
            chosen = picked.labels[-1:] if which == "1" else picked.labels
            if not chosen:
                raise InputError("The set I is empty. Click an element in the diagram.")
            if len(chosen) > MAX_SET:
                raise InputError(f"Stepping is for up to {MAX_SET} elements in I. Pick fewer.")
            run, shortfall = pair.remembered(
                "algorithm", (which, chosen), lambda: replay(p, q, chosen, which)
            )
            record.code(source.code(), f"R = mix(P, Q, {chosen})", "print(R.table)")
            record.facts({"steps": len(run["frames"]) - 1})
            explainer.offer(lambda: explain(p, q, chosen))
            player("algorithm", run, len(run["frames"]) - 1, 1, 1.0, identity=f"{which}{chosen}")
            text.say(CHARTS, style="quiet")
            if shortfall:
                text.say(shortfall, style="notice")
        except InputError as error:
            text.error(error)
        describe_example(source.origin, with_q=source.second == "edited")
    with side:
        picked.diagram(pair.subject.scene, p.theta.to_numpy(), 270, single=which == "1")
        if which == "2":
            picked.shortcuts()
        elif len(picked.labels) > 1:
            text.say(
                f"Algorithm 1 takes one element, so here I holds only {picked.labels[-1]}. Its R is"
                f" not that of Algorithm 2, whose I holds {len(picked.labels):,} elements.",
                style="notice",
            )
        else:
            text.say(markup.hint("Click to choose the one element of I."), style="quiet")


shell.enter(page)
