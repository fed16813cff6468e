"""The tiling process as a run for the player, and its law on 2×2 cells."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ._engine import (
    ALL_APART,
    Integers,
    Law,
    colour_blocks,
    counted,
    expected_blocks,
    growth_rule,
    local_steps,
    sample_tiling,
)
from .laws import law_chart
from .numerals import fraction_text
from .theme import BLOCK_COLOURS, GREEN

CASES = [
    "The cells on the left (L), above (U) and diagonal (D) are one block. The new cell must join"
    " it, or it would not be a rectangle.",
    "A wall runs down between the diagonal cell (D) and the one above (U). The new cell joins U or"
    " starts a block.",
    "A wall runs across between the diagonal cell (D) and the left one (L). The new cell joins L or"
    " starts a block.",
    "The cells on the left (L), above (U) and diagonal (D) are in three blocks. The new cell joins"
    " L, joins U or starts a block.",
    "In the first row, a cell joins the one on its left (L) with probability p.",
    "In the first column, a cell joins the one above (U) with probability p.",
    "The first cell starts a block.",
]
LARGEST = 60


def growth(rows: int, columns: int, p: float, seed: int, view: str) -> dict[str, Any]:
    """Return the player's run of a tiling that grows by `cells` or by `lines`."""
    # Every size is a corner of the largest, whose colours therefore hold still as a run grows.
    whole = sample_tiling(LARGEST, LARGEST, p, seed)
    labels = whole[:rows, :columns]

    def count(m: int, n: int) -> str:
        return (
            f"This {m}×{n} array has {counted(len(np.unique(labels[:m, :n])), 'block')}. The"
            f" average is {expected_blocks(m, n, p):.1f}."
        )

    extents, captions = None, [*CASES, count(rows, columns)]
    if view == "lines":
        extents = list(
            dict.fromkeys(
                (min(k // 2 + k % 2, rows), min(k // 2, columns)) for k in range(2, 2 * LARGEST + 1)
            )
        )
        captions = [
            f"{count(m, n)} A new row or column never changes what is there." for m, n in extents
        ]
    return {
        "labels": labels.tolist(),
        "colours": colour_blocks(whole),
        "palette": BLOCK_COLOURS,
        "steps": local_steps(labels[None]).ravel().tolist(),
        "rule": growth_rule(p),
        "cases": captions,
        "extents": extents,
    }


def steps_and_start(run: dict[str, Any]) -> tuple[int, int]:
    """Return the number of steps in a run of `growth`, and the step to open it at.

    Cell by cell, that is the first cell of the second half that has all three choices.
    """
    if run["extents"]:
        steps = len(run["extents"]) - 1
        return steps, steps * 3 // 5
    steps = len(run["steps"])
    open_cells = (
        k for k, step in enumerate(run["steps"]) if step // 3 == ALL_APART and 2 * k > steps
    )
    return steps, next(open_cells, steps * 3 // 5)


def by_size(law: Law) -> Integers:
    """Return a law's partitions, those with the fewest blocks first."""
    return law.partitions[np.argsort(law.partitions.max(axis=(1, 2)), kind="stable")]


def exact_chart(law: Law) -> go.Figure:
    """Draw a small exact law, with each probability as a fraction where that is short."""
    tilings = by_size(law)
    words = [fraction_text(value, 1_000, both=False) for value in law.on(tilings)]
    top = max(0.5, 1.1 * float(max(law.probabilities)))
    chart = law_chart(tilings, {"": (law, GREEN)}, 440, words)
    return chart.update_yaxes(range=[0, top], selector=0)
