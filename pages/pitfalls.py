"""Where models of arrays break: experiments, a scorecard, closed forms, and laws as posets."""

import streamlit as st

from engine.partitions import laws, pitfalls
from engine.partitions.pitfalls import ArrayModel
from engine.partitions.shapes import PINWHEEL
from ui import controls, links, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.partitions.closed_forms import show_closed_forms
from ui.partitions.law_as_poset import show_law_as_poset
from ui.work import in_turn
from views import markup
from views.pitfalls import (
    OPEN_QUESTION,
    experiment_chart,
    experiment_verdict,
    reach_chart,
    reach_summary,
)

VIEWS = {
    "experiment": "Experiment",
    "scorecard": "Scorecard",
    "reach": "Reach",
    "pieces": "Cutting off",
    "bridge": "As a poset",
}
MODELS = {
    "process": "Tiling process",
    "cut-off": "Tiling model, cut off",
    "tiling": "Tiling model (R1)",
    "irm": "IRM",
    "mondrian": "Mondrian",
}
SWAP, DELETE = (
    {"rows": " ".join(str(i + 1) for i in kept)} for kept in (pitfalls.SWAP, pitfalls.DELETE)
)
PRESETS = {
    "Pitfall 1: delete a middle row": DELETE,
    "Pitfall 1: swap two rows": SWAP,
    "Pitfall 2: cut the sticks off": {
        "model": "cut-off",
        "height": "1",
        "rows": "1",
        "columns": "1 2",
    },
}
YES_NO = {True: "✓ Yes", False: "✗ No"}


def page() -> None:
    text.claim(
        "Deleting or reordering rows should not change a model",
        "A model is projective if deleting rows gives the smaller array's law, and exchangeable if"
        " reordering them changes nothing. Two natural constructions fail.",
    )
    view = controls.choice("View", VIEWS, "pitfalls.view", quiet=True)
    {
        "experiment": two_laws,
        "scorecard": scorecard,
        "reach": reach,
        "pieces": show_closed_forms,
        "bridge": show_law_as_poset,
    }[view]()


# Nothing here is a visitor's own, so all share it.
shared = st.cache_data(max_entries=64, show_spinner=False)


def choose_model() -> tuple[ArrayModel, int]:
    name = controls.choice("Model", MODELS, "pitfalls.model", style="menu", width=200)
    with controls.panel("Parameters", "tune"):
        model = ArrayModel(
            name,
            parameters.beta("pitfalls", most=10),
            parameters.p("pitfalls"),
            parameters.budget("pitfalls"),
        )
        return model, parameters.seed("pitfalls")


def kept_lines(side: str, n: int, default: str) -> list[int]:
    choices = {" ".join(str(i + 1) for i in kept): kept for kept in laws.ordered_subsets(n)}
    key = controls.choice(
        f"Keep {side}",
        {words: words for words in choices},
        f"pitfalls.{side}",
        default if default in choices else None,
        "menu",
        help="In this order",
        width=160,
    )
    return choices[key]


def two_laws() -> None:
    with controls.toolbar("bottom"):
        model, seed = choose_model()
        shape = (
            controls.slider("Rows", 1, 3, "pitfalls.height", 3, width=90),
            controls.slider("Columns", 1, 3, "pitfalls.width", 3, width=90),
        )
        rows = kept_lines("rows", shape[0], DELETE["rows"])
        columns = kept_lines("columns", shape[1], "1 2 3")
        with st.popover("The paper's pitfalls"):
            for name, settings in PRESETS.items():
                st.button(name, on_click=links.follow, args=(settings,))
    inputs = (model, shape, rows, columns, seed)
    found = in_turn(
        "pitfalls.experiment",
        inputs,
        lambda: shared(pitfalls.consistency_experiment)(*inputs),
        "Simulating",
        model.simulated,
    )
    record.facts({"distance": float(found.distance)})
    record.code(
        [],
        f"found = {record.call('consistency_experiment', *inputs)}",
        "print(found.distance)",
        prints="numbers",
    )
    show_chart(experiment_chart(found, shape, (len(rows), len(columns))), "laws")
    text.show(*experiment_verdict(found))


def scorecard() -> None:
    verdicts = in_turn(
        "pitfalls.scorecard", (), shared(pitfalls.consistency_scorecard), "Simulating"
    )
    everything = verdicts["tiling"].reached
    titles = ["Model", "Exchangeable", "Projective", "Partitions it can reach"]
    table = []
    with st.container(width=1000, key="scorecard"), record.paused():
        text.say("Each verdict is computed on a 3×3 array. Click one to open its evidence.")
        for column, title in zip(st.columns(4, wrap=False), titles, strict=True):
            with column:
                text.say(markup.strong(title))
        for name, title in MODELS.items():
            verdict = verdicts[name]
            whole = verdict.reached == everything
            reached = f"all {everything}" if whole else f"{verdict.reached} of {everything}"
            answers = [
                (verdict.exchangeable, YES_NO[verdict.exchangeable], SWAP),
                (verdict.projective, YES_NO[verdict.projective], DELETE),
                (whole, reached, {"view": "reach"}),
            ]
            table.append([title, *(words for _, words, _ in answers)])
            first, *cells = st.columns(4, vertical_alignment="center", wrap=False)
            with first:
                text.say(title, style="formula")
            for cell, (good, words, settings) in zip(cells, answers, strict=True):
                cell.button(
                    words if good else f"**:red[{words}]**",
                    f"{name}{settings}",
                    on_click=links.follow,
                    args=({"model": name, **settings},),
                    width="stretch",
                )
    record.shown("text", markup.heading("On a 3×3 array") + markup.grid(table, titles))
    record.code(
        [],
        "verdicts = consistency_scorecard()",
        "print(verdicts)",
        prints="numbers",
    )
    text.show(*OPEN_QUESTION)


def reach() -> None:
    with controls.toolbar("bottom"):
        model, seed = choose_model()
    counts, law = in_turn(
        "pitfalls.reach",
        (model, seed),
        lambda: shared(pitfalls.count_reachable)(model, seed),
        "Simulating",
        model.simulated,
    )
    record.code(
        [],
        f"counts, law = {record.call('count_reachable', model, seed)}",
        "print(counts)",
        prints="numbers",
    )
    record.facts({"pinwheel": float(law.on(PINWHEEL[None])[0])})
    left, right = st.columns([1, 1.2])
    with left:
        for block in reach_summary(counts, law):
            text.show(block)
    with right:
        show_chart(reach_chart(law), "reach")


shell.enter(page)
