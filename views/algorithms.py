"""The paper's two algorithms for the mixed distribution, as a run for the player."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ._engine import (
    CLOSE,
    Distribution,
    Step,
    bisection_steps,
    cycling_steps,
    mix,
    newton_remaining,
)
from .numerals import number_text
from .theme import GREEN, GREY, PINK, VERMILION

MAX_BARS = 16


class Replay(NamedTuple):
    """A run of an algorithm, and what must be said about it."""

    run: dict[str, Any]  # for the player
    shortfall: str  # how far from R it ends, if it does not get there


def replay(p: Distribution, q: Distribution, chosen: list[Hashable], which: str) -> Replay:
    """Run Algorithm `which` ("1" or "2") towards R, with Newton's method to compare."""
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
        f" its divergence from R is still {number_text(steps[-1].remaining)}. The dashes show"
        " R itself."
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
            "caption": _caption(step, q) + (ending if step is steps[-1] else ""),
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


def _caption(step: Step, q: Distribution) -> str:
    """Say what a step does, with its numbers."""
    left = f"The divergence from the goal R is {number_text(step.remaining)}."
    if step.element is None:
        return f"Start at P. {left}"
    x, label = step.element, q.poset.labels[step.element]
    now, wanted = (number_text(d.theta.iloc[x], 5, 1e-12) for d in (step.r, q))
    if step.bracket is None:
        return (
            f"Set θ({label}) = {wanted} by moving probability among it and the elements below it."
            f" This can disturb the other θ of I. {left}"
        )
    low, high = (number_text(end, 5, 1e-15) for end in step.bracket)
    half = "lower" if step.r.theta.iloc[x] > q.theta.iloc[x] else "upper"
    return (
        f"Try a probability for {label} halfway between {low} and {high}. That gives θ = {now},"
        f" and Q's is {wanted}, so the answer is in the {half} half."
    )
