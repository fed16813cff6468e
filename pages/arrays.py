"""Exchangeable models for arrays: the tiling model in stages, and three models side by side."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine.partitions.array_models import MODELS, ArrayRun
from engine.partitions.laws import two_cells_together
from ui import controls, explainer, record, shell, text
from ui.blocks.choices import preset_model
from ui.blocks.examples import sampled_dataset
from ui.data.sources import add_upload
from ui.partitions import parameters
from ui.player import player
from ui.state import remembered
from views import markup
from views.arrays import TITLES, in_stages, side_by_side
from views.explainers.arrays import explain_arrays
from views.numerals import number_text

VIEWS = {"stages": "The tiling model in stages", "three": "Three models"}


def page() -> None:
    text.claim(
        "Let rows and columns fall at random, and their order stops mattering",
        "Cut a square into blocks, then drop each row and column on it at a random place. By the"
        " Aldous–Hoover theorem, every model that ignores their order works much like this.",
    )
    with controls.toolbar("bottom"):
        view = controls.choice("View", VIEWS, "arrays.view", quiet=True)
        beta = parameters.beta("arrays", 2.0, most=10)
        p = parameters.p("arrays")
        budget = parameters.budget("arrays", 3.0) if view == "three" else 0.0
        with controls.panel("Size", "grid_on"):
            key, usual, most = ("arrays.size", 40, 80) if view == "three" else ("arrays.n", 12, 30)
            n = controls.slider("Rows and columns", 1, most, key, usual, width=240)
        seed = parameters.seed("arrays", 3)
    inputs = (view, n, seed, beta, p, budget)
    names = MODELS if view == "three" else ("tiling",)
    runs = remembered(
        "arrays.runs",
        inputs,
        lambda: {name: ArrayRun.of(n, n, name, seed, beta, p, budget) for name in names},
    )
    draw = f"sample_array_partition({n}, {n}, model, {seed}, {beta}, {p}, {budget})"
    record.code(
        [], f"arrays = {{model: {draw} for model in {names}}}", "print(arrays)", prints="arrays"
    )
    together = two_cells_together(beta, p, None)
    record.facts({"together": together})
    record.facts({f"{name} blocks": len(np.unique(run.labels)) for name, run in runs.items()})
    explainer.offer(lambda: explain_arrays(runs["tiling"], beta, p))
    if view == "stages":
        frames = remembered("arrays.frames", inputs, lambda: in_stages(runs["tiling"], seed))
        last = len(frames["captions"]) - 1
        player("arrays", frames, last, last - 1, 1.5, view, frames["phase_ends"])
        text.say(
            "However far apart they are, two cells of a row share a block with probability"
            " 1/(1 + β(1 − p)) = ",
            markup.strong(number_text(together)),
            ".",
            style="formula",
        )
        return
    frames = remembered("arrays.frames", inputs, lambda: side_by_side(runs, seed, budget))
    last = len(frames["captions"]) - 1
    player("arrays", frames, last, last - 3, 1.0, view, frames["phase_ends"])
    with controls.toolbar():
        for name, run in runs.items():
            matrix_button(name, run, seed)


def matrix_button(name: str, run: ArrayRun, seed: int) -> None:
    title = TITLES[name].split(":")[0]
    if st.button(
        f"Fit the {title} matrix".replace("Tiling model", "tiling model's"),
        icon=":material/view_quilt:",
    ):
        add_upload("blocks", replace(sampled_dataset(title, run, seed), own=True))
        preset_model(name)
        shell.go("blocks")


shell.enter(page)
