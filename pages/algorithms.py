"""The paper's two algorithms for the mixed distribution, step by step."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from engine import Distribution, InputError, mix
from engine.information.algorithms import (
    CLOSE,
    Step,
    bisection_steps,
    cycling_steps,
    newton_remaining,
)
from ui import controls, record, shell, text
from ui.player import player
from ui.posets.pair import choose_pair_source
from ui.posets.picking import PickedSet
from views import markup
from views.numerals import number_text
from views.theme import GREEN, GREY, PINK, VERMILION

ALGORITHMS = {"2": "Algorithm 2: a set", "1": "Algorithm 1: one element"}
MAX_BARS, MAX_SET = 16, 100


class Replay(NamedTuple):
    run: dict[str, Any]  # for the player
    shortfall: str  # how far from R it ends, if it does not get there


def page() -> None:
    text.claim(
        "R is found by moving probability inside a down-set",
        "Algorithm 1 bisects on one element's probability until its ",
        markup.symbol("theta"),
        " is Q's, while those below it keep every other ",
        markup.symbol("eta"),
        " fixed. Algorithm 2 repeats that around the set ",
        markup.symbol("set"),
        ".",
    )
    with controls.toolbar():
        source = choose_pair_source()
        which = controls.choice("Algorithm", ALGORITHMS, "algorithms.which", quiet=True)
        pair = source.pair()
        p, q = pair.subject.p, pair.q
        picked = PickedSet(p.poset, source.origin)
    pair.subject.state_origin()
    stage, side = st.columns([3, 1])
    with stage:
        try:
            chosen = picked.labels[-1:] if which == "1" else picked.labels
            if not chosen:
                raise InputError("The set I is empty. Click an element in the diagram.")
            if len(chosen) > MAX_SET:
                raise InputError(f"Stepping is for up to {MAX_SET} elements in I. Pick fewer.")
            run, shortfall = pair.solved(
                "algorithm", (which, chosen), lambda: replay(p, q, chosen, which)
            )
            record.code(source.code(), f"R = mix(P, Q, {chosen})", "print(R.table)")
            player("algorithm", run, len(run["frames"]) - 1, 1, 1.0, identity=f"{which}{chosen}")
            if shortfall:
                text.say(shortfall, style="notice")
        except InputError as error:
            text.error(error)
    with side:
        picked.diagram(pair.subject.scene, p.theta.to_numpy(), 270, single=which == "1")
        if which == "2":
            text.say(markup.hint("Click to change I."), style="quiet")
            picked.shortcuts()
        elif len(picked.labels) > 1:
            text.say(
                f"Algorithm 1 takes one element, so here I holds only {picked.labels[-1]}. Its R is"
                f" not that of Algorithm 2, whose I holds {len(picked.labels):,} elements.",
                style="notice",
            )
        else:
            text.say(markup.hint("Click to choose the one element of I."), style="quiet")


def replay(p: Distribution, q: Distribution, chosen: list[Hashable], which: str) -> Replay:
    steps = bisection_steps(p, q, chosen[0]) if which == "1" else cycling_steps(p, q, chosen)
    goal = mix(p, q, chosen)
    bars = np.sort(np.argsort(-np.abs(goal.values - p.values), kind="stable")[:MAX_BARS])
    curves = {
        f"Algorithm {which}": ([step.remaining for step in steps], PINK),
        "Newton's method": (newton_remaining(p, q, chosen), GREEN),
    }
    low = np.log10(CLOSE)
    high = max(np.ceil(np.log10(max(max(values) for values, _ in curves.values()) + CLOSE)), 0)

    arrived = steps[-1].remaining <= CLOSE
    ending = " This is R." if arrived else " The replay stops here, short of R."
    shortfall = (
        f"The replay of Algorithm {which} stops after {len(steps) - 1:,} steps, short of R:"
        f" KL[R now, R] is still {number_text(steps[-1].remaining)}. The dashes show R itself."
    )

    def heights(values: Any) -> list[float]:
        return list((np.log10(np.maximum(values, CLOSE)) - low) / (high - low))

    def frame(step: Step) -> dict[str, Any]:
        moved = (
            []
            if step.element is None
            else np.flatnonzero(np.isin(bars, p.poset.below(step.element))).tolist()
        )
        return {
            "r": step.r.values[bars].tolist(),
            "texts": [number_text(value) for value in step.r.values[bars]],
            "element": next((i for i, x in enumerate(bars) if x == step.element), None),
            "moved": moved,
            "caption": caption(step, q) + (ending if step is steps[-1] else ""),
        }

    ticks = 10.0 ** np.arange(0, low - 1, -4)
    run = {
        "labels": [str(label) for label in p.poset.labels[bars]],
        "start": p.values[bars].tolist(),
        "goal": goal.values[bars].tolist(),
        "frames": [frame(step) for step in steps],
        "curves": [
            {"name": name, "colour": colour, "heights": heights(values)}
            for name, (values, colour) in curves.items()
        ],
        "ticks": list(
            zip(
                heights(ticks),
                [number_text(tick).replace(".0e", "e") for tick in ticks],
                strict=True,
            )
        ),
        "colours": {"element": PINK, "moved": VERMILION, "still": GREY},
    }
    return Replay(run, "" if arrived else shortfall)


def caption(step: Step, q: Distribution) -> str:
    left = f"Still to go: {number_text(step.remaining)}."
    if step.element is None:
        return f"Start at P. {left}"
    x, label = step.element, q.poset.labels[step.element]
    now, wanted = (number_text(d.theta.iloc[x], 5, 1e-12) for d in (step.r, q))
    if step.bracket is None:
        return (
            f"Set θ({label}) = {wanted} by moving probability in its down-set, which disturbs the"
            f" other θ of I. {left}"
        )
    low, high = (number_text(end, 5, 1e-15) for end in step.bracket)
    half = "lower" if step.r.theta.iloc[x] > q.theta.iloc[x] else "upper"
    return (
        f"Try r({label}) halfway between {low} and {high}: θ = {now}, against {wanted}. Keep the"
        f" {half} half."
    )


shell.enter(page)
