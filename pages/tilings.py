"""The rectangular tiling process: its growth, its 2×2 law, and any partition's probability."""

import streamlit as st

from engine.partitions.laws import as_fraction, tiling_law
from ui import controls, record, settings, shell, text
from ui.charts import show_chart
from ui.components import Gesture, mount
from ui.partitions import parameters
from ui.player import player
from ui.settings import forget_when_changed
from ui.state import remembered
from views import markup
from views.tilings import LARGEST, by_size, exact_chart, growth, steps_and_start
from views.walls import Walls, picture, verdict

VIEWS = {
    "cells": "Cell by cell",
    "lines": "By rows and columns",
    "eight": "The eight 2×2",
    "walls": "Draw walls",
}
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
        "With q = p/(p² − p + 1): one block p²; two, p(1 − p)(p + q)/2 each; three, p(1 − p)(2 − p"
        " − q)/2 each; four, (1 − p)³(1 − q).",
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
