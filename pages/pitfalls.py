"""Where models of arrays break: experiments, a scorecard, closed forms, and the bridge to
posets."""

import numpy as np
import streamlit as st

from engine.partitions import laws, pitfalls
from engine.partitions.pitfalls import RUNS, ArrayModel
from engine.partitions.shapes import PINWHEEL
from ui import controls, links, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.partitions.sidelights import bridge, closed_forms
from ui.work import in_turn
from views import markup
from views.laws import law_chart
from views.numerals import fraction_text, number_text
from views.theme import BLUE, GREEN, ORANGE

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
MAX_BARS = 14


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
        "pieces": closed_forms,
        "bridge": bridge,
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
        rows, columns = (
            kept_lines("rows", shape[0], DELETE["rows"]),
            kept_lines("columns", shape[1], "1 2 3"),
        )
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
    support = found.changed.joint_support(found.direct)
    changed, direct = (law.on(support).astype(float) for law in (found.changed, found.direct))
    shown = support[
        np.argsort(-(abs(changed - direct) if found.laws_differ else direct), kind="stable")[
            :MAX_BARS
        ]
    ]
    names = (
        f"{shape[0]}×{shape[1]}, then these rows and columns",
        f"{len(rows)}×{len(columns)}, drawn directly",
    )
    show_chart(
        law_chart(shown, {names[0]: (found.changed, ORANGE), names[1]: (found.direct, BLUE)}, 370),
        "laws",
    )
    if found.direct.runs:
        how = (
            f"Simulated, {RUNS:,} runs each: two runs of one law are {found.noise_mean:.4f} ±"
            f" {2 * found.noise_spread:.4f} apart. Bars show two standard errors."
        )
    else:
        how = "Exact, by enumeration."
    if len(support) > MAX_BARS:
        how += (
            f" Shown: the {MAX_BARS} {'that differ most' if found.laws_differ else 'likeliest'} of"
            f" {len(support)} partitions."
        )
    verdict = (
        "The laws differ."
        if found.laws_differ
        else "No difference beyond noise."
        if found.direct.runs
        else "The laws are the same."
    )
    text.show(
        markup.line(
            markup.strong(verdict),
            f" Total variation distance: {fraction_text(found.distance)}.",
            style="formula",
        ),
        markup.line(how, style="quiet"),
    )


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
    text.show(
        markup.heading("The paper's open question"),
        markup.line(
            "The tiling model passes all three, but only by way of a latent grid of infinitely many"
            " pieces. A list has the restaurant, which needs no stick. Whether rectangles have such"
            " a form, seating each new row from the partition so far alone, is not known."
        ),
    )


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
    rows = [[size, *map(str, numbers)] for size, numbers in counts.items()]
    record.code(
        [],
        f"counts, law = {record.call('count_reachable', model, seed)}",
        "print(counts)",
        prints="numbers",
    )
    record.facts({"pinwheel": float(law.on(PINWHEEL[None])[0])})
    seen = f"were seen in {RUNS:,} runs" if law.runs else "have a probability above 0"
    left, right = st.columns([1, 1.2])
    with left:
        text.show(
            markup.grid(rows, ["array", "all", "of its kind", "seen" if law.runs else "possible"])
        )
        text.say(
            "Of all partitions that are rectangular in some order of rows and columns: those of"
            f" this model's kind, and those that {seen}.",
            style="quiet",
        )
        text.say(
            "A pinwheel has " + ("frequency " if law.runs else "probability "),
            markup.strong(fraction_text(law.on(PINWHEEL[None])[0])),
            ".",
            style="formula",
        )
    with right:
        examples = np.array(
            [
                [[0, 0, 1], [0, 0, 1], [2, 2, 3]],
                [[0, 1, 0], [0, 1, 0], [2, 3, 2]],
                [[0, 0, 0], [1, 2, 2], [1, 3, 3]],
                PINWHEEL,
            ]
        )
        names = [
            f"{name}<br>{number_text(float(value))}"
            for name, value in zip(
                ["grid", "shuffled grid", "hierarchical", "pinwheel"], law.on(examples), strict=True
            )
        ]
        show_chart(
            law_chart(examples, {"": (law, GREEN)}, 400, names).update_layout(margin_t=50),
            "reach",
        )


shell.enter(page)
