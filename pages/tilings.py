"""The rectangular tiling process: its growth, its 2×2 law, and any partition's probability."""

import numpy as np
import streamlit as st

from engine.partitions.laws import as_fraction, tiling_law
from engine.partitions.pitfalls import ArrayModel, consistency_experiment
from engine.partitions.tiling import expected_blocks, tiling_probability
from ui import controls, explainer, record, settings, shell, text
from ui.charts import show_chart
from ui.components import Gesture, mount
from ui.partitions import parameters
from ui.player import player
from ui.settings import forget_when_changed
from ui.state import remembered
from views import markup
from views.explainers.tilings import explain_tilings
from views.numerals import number_text
from views.sums import STEPS, sum_run
from views.tilings import LARGEST, by_size, exact_chart, growth, steps_and_start
from views.walls import Walls, picture, verdict

VIEWS = {
    "cells": "Cell by cell",
    "lines": "Line by line",
    "eight": "The eight 2×2",
    "sum": "Deleting a line",
    "walls": "Draw walls",
}
DELETED = {"top": "Top row", "bottom": "Bottom row", "left": "Left column", "right": "Right column"}
KEPT = {
    "top": ([1], [0, 1]),
    "bottom": ([0], [0, 1]),
    "left": ([0, 1], [1]),
    "right": ([0, 1], [0]),
}
PAIRS = {"together": "In one block", "apart": "In two blocks"}
WALLS = "tilings.walls"


def page() -> None:
    text.claim(
        "A rule for 2×2 cells grows any tiling by rectangles",
        "A tiling divides an array into rectangles, called blocks. In the rectangular tiling"
        " process, two neighbouring cells share a block with probability p.",
    )
    with controls.toolbar("bottom"):
        view = controls.choice("View", VIEWS, "tilings.view", quiet=True)
        p = parameters.p("tilings", 0.5)
        if view in ("cells", "lines"):
            rows = controls.slider("Rows", 1, LARGEST, "tilings.rows", 7, width=115)
            columns = controls.slider("Columns", 1, LARGEST, "tilings.columns", 11, width=115)
            seed = parameters.seed("tilings")
        elif view == "walls":
            rows = controls.slider("Rows", 1, 6, "tilings.height", 3, width=115)
            columns = controls.slider("Columns", 1, 6, "tilings.width", 3, width=115)
        elif view == "sum":
            line = controls.choice("Delete", DELETED, "tilings.delete", style="menu", width=160)
            pair = controls.choice("The other two", PAIRS, "tilings.pair", style="menu", width=160)
    explainer.offer(lambda: explain_tilings(p))
    if view == "sum":
        delete_line(line, pair, p)
    elif view == "eight":
        eight(p)
    elif view == "walls":
        draw_walls(rows, columns, p)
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
        blocks = len(np.unique(run["labels"]))
        record.facts({"blocks": blocks, "expected blocks": expected_blocks(rows, columns, p)})
        steps, start = steps_and_start(run)
        player("tiling", run, steps, start, max(1.2, steps / 60), identity=view)


def eight(p: float) -> None:
    law = tiling_law(2, 2, as_fraction(p))
    record.facts({"one block": float(law.on(by_size(law))[0])})
    record.code(
        [],
        f"law = tiling_law(2, 2, as_fraction({p}))",
        "print(law.partitions, law.probabilities)",
        prints="arrays",
    )
    show_chart(exact_chart(law), "eight")
    text.say(
        "A 2×2 array has eight tilings. Their probabilities add up to 1, and are chosen so that any"
        " two neighbours share a block with probability p. All four cells do so with probability"
        " p².",
        style="formula",
    )


def delete_line(line: str, pair: str, p: float) -> None:
    rows, columns = KEPT[line]
    inputs = (ArrayModel("process", p=p), (2, 2), rows, columns, 0)
    found = consistency_experiment(*inputs)
    target = np.array([0, int(pair == "apart")]).reshape(len(rows), len(columns))
    total = found.probabilities_of(target)[0]
    record.facts({"sum": float(total)})
    record.code(
        [],
        f"found = {record.call('consistency_experiment', *inputs)}",
        "print(found.table)",
    )
    player("sum", sum_run(found, target), STEPS, STEPS, 0.7)
    text.say(
        f"The sum is {'p' if pair == 'together' else '1 − p'} = ",
        markup.strong(number_text(float(total))),
        ", just as if the deleted cells had never been there. A model for which such sums always"
        " work out is called projective. This is the paper's equation 3.1.",
        style="formula",
    )


def draw_walls(rows: int, columns: int, p: float) -> None:
    pinwheel = Walls.pinwheel(rows, columns)
    forget_when_changed(WALLS, (rows, columns), WALLS)
    walls = Walls(rows, columns, controls.setting(WALLS, pinwheel.code, pinwheel.accepts))

    def toggle(gesture: Gesture) -> None:
        now = Walls(rows, columns, settings.get(WALLS))
        settings.put(WALLS, now.toggled(gesture["side"], gesture["row"], gesture["column"]).code)

    record.code(
        [],
        f"chance = tiling_probability({walls.labels.tolist()}, {p})",
        "print(chance)",
        prints="numbers",
    )
    record.facts(
        {"blocks": walls.labels.max() + 1, "probability": tiling_probability(walls.labels, p)}
    )
    left, right = st.columns([1.1, 1])
    with left:
        mount("walls", "walls", picture(walls), toggle)
    with right:
        hint = markup.hint("Click between two cells to put up or take down a wall.")
        text.show(*verdict(walls, p), markup.line(hint, style="quiet"))
        n = len(walls.code)
        presets = {"Pinwheel": pinwheel.code, "No walls": "0" * n, "All walls": "1" * n}
        with controls.toolbar():
            for name, code in presets.items():
                st.button(name, on_click=settings.put, args=(WALLS, code))


shell.enter(page)
