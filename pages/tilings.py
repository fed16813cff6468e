"""The rectangular tiling process: its growth, its 2×2 law, and any partition's probability."""

from typing import Any

import numpy as np
import streamlit as st

from engine import sample_tiling, tiling_probability
from engine.english import counted
from engine.partitions import shapes
from engine.partitions.laws import as_fraction, tiling_law
from engine.partitions.tiling import ALL_APART, expected_blocks, growth_rule, local_steps
from ui import charts, controls, links, record, shell, text
from ui.components import Gesture, mount
from ui.partitions import figures, parameters
from ui.player import player
from ui.state import forget_when_changed, remembered
from ui.theme import BLOCK_COLOURS, GREEN

VIEWS = {
    "cells": "Cell by cell",
    "lines": "By rows and columns",
    "eight": "The eight 2×2",
    "walls": "Draw walls",
}
CASES = [
    "D, L and U are one block, so the cell must join it, or the block would have a notch.",
    "A wall comes down between D and U. The cell extends U's block, or starts one.",
    "A wall comes across between D and L. The cell extends L's block, or starts one.",
    "D, L and U are three blocks. The cell extends L's, extends U's, or starts a fourth.",
    "In the first row, a cell joins its predecessor with probability p.",
    "In the first column, a cell joins the one above with probability p.",
    "The first cell starts a block.",
]
KINDS = {
    "grid": (
        "It is a regular grid: every wall runs from side to side. All three array models reach it."
    ),
    "hierarchical": (
        "It is hierarchical but not a grid: cuts from side to side take it apart. The IRM cannot"
        " reach it."
    ),
    "neither": (
        "It is neither a grid nor hierarchical: somewhere no wall runs from side to side. Of the"
        " array models, only the tiling model reaches it."
    ),
}
LARGEST = 60
WALLS = "tilings.walls"


def page() -> None:
    text.claim(
        "A rule for 2×2 cells grows any tiling by rectangles",
        "Each new cell joins the block on its left, joins the one above, or starts its own. Two"
        " neighbours end up together with probability p.",
    )
    with controls.toolbar("bottom"):
        view = controls.choice("View", VIEWS, "tilings.view", quiet=True)
        p = parameters.p("tilings", 0.5)
        if view in ("cells", "lines"):
            rows = controls.slider("Rows", 1, LARGEST, "tilings.rows", 7, width=140)
            columns = controls.slider("Columns", 1, LARGEST, "tilings.columns", 11, width=140)
            seed = parameters.seed("tilings")
        elif view == "walls":
            rows = controls.slider("Rows", 1, 6, "tilings.height", 3, width=140)
            columns = controls.slider("Columns", 1, 6, "tilings.width", 3, width=140)
    if view == "eight":
        eight(p)
    elif view == "walls":
        walls(rows, columns, p)
    else:
        run = remembered(
            "tiling", (rows, columns, p, seed, view), lambda: growth(rows, columns, p, seed, view)
        )
        record.code(
            [],
            f"labels = sample_tiling({rows}, {columns}, {p}, rng={seed})",
            "print(labels)",
            prints="arrays",
        )
        steps = len(run["extents"]) - 1 if run["extents"] else rows * columns
        open_cells = [
            k for k, step in enumerate(run["steps"]) if step // 3 == ALL_APART and 2 * k > steps
        ]
        start = open_cells[0] if open_cells and view == "cells" else steps * 3 // 5
        player("tiling", run, steps, start, max(1.2, steps / 60), story=view)


def growth(rows: int, columns: int, p: float, seed: int, view: str) -> dict[str, Any]:
    # Every size is a corner of the largest, whose colours therefore hold still as a run grows.
    whole = sample_tiling(LARGEST, LARGEST, p, seed)
    labels = whole[:rows, :columns]

    def count(m: int, n: int) -> str:
        return (
            f"{m}×{n} cells in {counted(len(np.unique(labels[:m, :n])), 'block')}. On average there"
            f" are {expected_blocks(m, n, p):.1f}."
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
        "colours": shapes.colour_blocks(whole),
        "palette": BLOCK_COLOURS,
        "steps": local_steps(labels[None]).ravel().tolist(),
        "rule": growth_rule(p),
        "cases": captions,
        "extents": extents,
    }


def eight(p: float) -> None:
    law = tiling_law(2, 2, as_fraction(p))
    tilings = law.partitions[np.argsort(law.partitions.max(axis=(1, 2)), kind="stable")]
    record.facts({"one block": float(law.on(tilings)[0])})
    record.code(
        [],
        f"law = tiling_law(2, 2, as_fraction({p}))",
        "print(law.partitions, law.probabilities)",
        prints="arrays",
    )
    words = [text.fraction(value, 1_000, both=False) for value in law.on(tilings)]
    charts.show(
        figures.law_chart(tilings, {"": (law, GREEN)}, 440, words).update_yaxes(
            range=[0, max(0.5, 1.1 * float(max(law.probabilities)))], selector=0
        ),
        "eight",
    )
    text.say(
        "With q = p/(p² − p + 1): one block p²; two, p(1 − p)(p + q)/2 each; three, p(1 − p)(2 − p"
        " − q)/2 each; four, (1 − p)³(1 − q).",
        style="formula",
    )


def walls(rows: int, columns: int, p: float) -> None:
    pinwheel = shapes.PINWHEEL[np.ix_(*(np.arange(n) * 3 // n for n in (rows, columns)))]
    preset = "".join(str(int(wall)) for side in shapes.walls_of(pinwheel) for wall in side.ravel())
    forget_when_changed(WALLS, (rows, columns), WALLS)
    code = links.setting(
        WALLS, preset, lambda value: len(value) == len(preset) and set(value) <= {"0", "1"}
    )
    flags, split = np.array([digit == "1" for digit in code], bool), rows * (columns - 1)
    right, below = (
        flags[:split].reshape(rows, columns - 1),
        flags[split:].reshape(rows - 1, columns),
    )
    labels = shapes.from_walls(right, below)

    def toggle(gesture: Gesture) -> None:
        i, j, now = gesture["row"], gesture["column"], st.session_state[WALLS]
        at = i * (columns - 1) + j if gesture["side"] == "right" else split + i * columns + j
        st.session_state[WALLS] = now[:at] + "10"[int(now[at])] + now[at + 1 :]

    record.code(
        [],
        f"chance = tiling_probability({labels.tolist()}, {p})",
        "print(chance)",
        prints="numbers",
    )
    picture, words = st.columns([1.1, 1])
    with picture:
        colours = np.array(shapes.colour_blocks(labels))[labels]
        mount(
            "walls",
            "walls",
            {
                "colours": colours.tolist(),
                "right": right.tolist(),
                "below": below.tolist(),
                "palette": BLOCK_COLOURS,
            },
            toggle,
        )
    with words:
        if shapes.is_tiling(labels):
            verdict = [
                text.heading(f"Rectangular, with {counted(labels.max() + 1, 'block')}"),
                text.line(KINDS[shapes.KINDS[shapes.kinds_of(labels[None])[0]]], style="formula"),
            ]
        else:
            verdict = [
                text.heading("Not rectangular"),
                text.line(
                    "A block turns a corner, which the growth rule never allows.", style="formula"
                ),
            ]
        verdict.append(
            text.line(
                f"Probability under the tiling process at p = {p:g}: ",
                text.strong(text.fraction(tiling_probability(labels, as_fraction(p)))),
                style="formula",
            )
        )
        if sum(int(side.sum()) for side in shapes.walls_of(labels)) < flags.sum():
            verdict.append(
                text.line(
                    "A wall that ends in the open separates nothing, so it does not count.",
                    style="notice",
                )
            )
        text.show(
            *verdict,
            text.line(
                text.hint("Click between two cells to put up or take down a wall."), style="quiet"
            ),
        )
        with controls.toolbar():
            for name, value in {
                "Pinwheel": preset,
                "No walls": "0" * len(code),
                "All walls": "1" * len(code),
            }.items():
                st.button(name, on_click=st.session_state.__setitem__, args=(WALLS, value))


shell.enter(page)
