"""Where models of arrays break: experiments, a scorecard, closed forms, and laws as posets."""

import streamlit as st

from engine.partitions import laws, pitfalls
from engine.partitions.shapes import PINWHEEL
from ui import controls, explainer, links, record, shell, text
from ui.charts import show_chart
from ui.partitions.closed_forms import show_closed_forms
from ui.partitions.law_as_poset import show_law_as_poset
from ui.partitions.models import DELETE, SWAP, choose_model, shared
from ui.partitions.scorecard import show_scorecard
from ui.player import player
from ui.state import remembered
from ui.work import in_turn
from views import markup
from views.explainers.pitfalls import explain_pitfalls, worked_experiment, worked_reach
from views.pitfalls import (
    MEANINGS,
    experiment_chart,
    experiment_method,
    experiment_verdict,
    pinwheel_verdict,
    reach_chart,
    reach_table,
)
from views.sums import STEPS, sum_run

VIEWS = {
    "experiment": "Experiment",
    "scorecard": "Scorecard",
    "reach": "Reach",
    "pieces": "Cutting off",
    "bridge": "As a poset",
}
ONWARD = " This is the case that works. For two that fail, open “The paper's pitfalls”."
PRESETS = {
    "What works: the restaurant": {"model": "restaurant"},
    "Pitfall 1: delete a middle row": {"model": "process", **DELETE},
    "Pitfall 1: swap two rows": {"model": "process", **SWAP},
    "Pitfall 2: cut the sticks off": {
        "model": "cut-off",
        "height": "1",
        "rows": "1",
        "columns": "1 2",
    },
    "The repair: the tiling model": {"model": "tiling"},
}


def page() -> None:
    text.claim(
        "Deleting or reordering rows should not change a model",
        "A model's law gives a probability to each partition of the cells into blocks. It is"
        " projective if deleting rows leaves the smaller array's law, and exchangeable if"
        " reordering rows changes nothing.",
    )
    view = controls.choice("View", VIEWS, "pitfalls.view", quiet=True)
    explainer.offer(explain_pitfalls)
    {
        "experiment": two_laws,
        "scorecard": show_scorecard,
        "reach": reach,
        "pieces": show_closed_forms,
        "bridge": show_law_as_poset,
    }[view]()


def kept_lines(side: str, n: int, default: str) -> list[int]:
    choices = {" ".join(str(i + 1) for i in kept): kept for kept in laws.ordered_subsets(n)}
    key = controls.choice(
        f"Keep {side}",
        {words: words for words in choices},
        f"pitfalls.{side}",
        default if default in choices else None,
        "menu",
        help=f"The {side} that are kept, in their new order. The others are deleted.",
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
    total, direct = map(float, found.probabilities_of(found.witness))
    record.facts({"distance": float(found.distance), "sum": total, "direct": direct})
    explainer.offer(lambda: explain_pitfalls(worked_experiment(found)))
    record.code(
        [],
        f"found = {record.call('consistency_experiment', *inputs)}",
        "print(found.distance)",
        prints="numbers",
    )
    text.say(MEANINGS[model.name], markup.hint(ONWARD * (model.name == "restaurant")))
    text.show(experiment_verdict(found))
    player("sum", sum_run(found, found.witness), STEPS, STEPS, 0.7)
    show_chart(experiment_chart(found), "laws")
    text.show(experiment_method(found))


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
    support, table = remembered(
        "pitfalls.support", (model, seed), lambda: (model.support(3, 3), reach_table(model, counts))
    )
    record.facts(
        {
            "pinwheel": float(law.on(PINWHEEL[None])[0]),
            "pinwheel possible": support.on(PINWHEEL[None])[0],
            "possible": len(support.partitions),
        }
    )
    explainer.offer(lambda: explain_pitfalls(worked_reach(support)))
    left, right = st.columns([1, 1.5])
    with left:
        text.say(
            MEANINGS[model.name], " In a pinwheel, four blocks chase each other round a fifth."
        )
        text.show(pinwheel_verdict(model, law, support), *table)
    with right:
        show_chart(reach_chart(law, support), "reach")


shell.enter(page)
