"""The Chinese restaurant, stick-breaking, and the law that they share."""

import streamlit as st

from engine.english import counted
from engine.partitions.laws import expected_tables
from engine.partitions.restaurant import Stick
from engine.partitions.survey import RUNS, survey_partitions
from ui import controls, explainer, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.player import player
from ui.state import remembered
from ui.work import in_turn
from views import markup
from views.explainers.restaurant import explain_restaurant, explain_stick
from views.numerals import number_text
from views.restaurant import survey_chart
from views.sticks import BREAKS, breaking, one_run
from views.theme import BLUE, GREEN, ORANGE, VERMILION

VIEWS = {"watch": "One run", "breaking": "Breaking the stick", "runs": f"{RUNS:,} runs"}
BESIDE = {
    "infinite": "An infinite stick",
    "cut": "A stick cut off at d",
    "retrospective": "The retrospective stick",
    "dishes": "A cluster for each table",
}
SAME_DRAW = {
    "infinite": "Customers who land on the same piece of the stick sit at the same table.",
    "cut": "Cutting off puts several tables on the last piece, so the probabilities change.",
    "retrospective": "The retrospective method breaks only as far as the furthest customer.",
    "dishes": "Giving each table a cloud of points makes a Dirichlet process mixture.",
}
CHARTS = {
    "tables": "Number of tables",
    "growth": "Tables as customers arrive",
    "partitions": "Every seating of four customers",
}


def page() -> None:
    text.claim(
        "Busy tables get busier",
        "In the Chinese restaurant process, each customer joins a table in proportion to its size,"
        " or opens a new one in proportion to β. This groups customers at random.",
    )
    with controls.toolbar("bottom"):
        view = controls.choice("View", VIEWS, "restaurant.view", quiet=True)
        beside = "cut"
        if view == "watch":
            beside = controls.choice(
                "Beside it", BESIDE, "restaurant.beside", style="menu", width=215
            )
        beta = parameters.beta("restaurant", 2.0)
        n, d = 1, None
        if view != "breaking":
            n = controls.slider("Customers", 1, 500, "restaurant.n", 60, width=parameters.WIDTH)
            if beside == "cut":
                d = controls.slider("Pieces d", 1, 20, "restaurant.d", 4, width=100)
        seed = parameters.seed("restaurant", 7)
    if view == "breaking":
        break_stick(beta, seed)
        return
    record.facts({"expected tables": expected_tables(n, beta)[-1]})
    explainer.offer(lambda: explain_restaurant(n, beta))
    if view == "watch":
        watch(n, beta, seed, beside, d)
    else:
        many_runs(n, beta, seed, d or 1)


def watch(n: int, beta: float, seed: int, beside: str, d: int | None) -> None:
    stick = Stick.from_seed(seed, n, beta)
    record.facts({"tables": stick.labels.max() + 1, "new table": beta / (n + beta)})
    record.code(
        [],
        f'labels = sample_partition({n}, {beta}, "sticks", rng={seed})',
        "print(labels)",
        prints="arrays",
    )
    run = remembered(
        "restaurant", (n, beta, seed, beside, d), lambda: one_run(stick, beta, seed, beside, d)
    )
    player("restaurant", run, len(run["captions"]) - 1, 20, max(1.0, n / 60))
    text.say(
        f"{SAME_DRAW[beside]} On average, the restaurant seats {counted(n, 'customer')} at ",
        markup.strong(f"{expected_tables(n, beta)[-1]:.1f}"),
        " tables.",
        style="formula",
    )


def break_stick(beta: float, seed: int) -> None:
    stick = Stick.from_seed(seed, 1, beta, reach=1 - 1e-12)
    record.facts({"mean share": 1 / (1 + beta), "first piece": stick.lengths[0]})
    explainer.offer(lambda: explain_stick(stick, beta))
    record.code(
        ["from posetile.engine.partitions.restaurant import Stick"],
        f"stick = Stick.from_seed({seed}, 1, {beta}, reach=1 - 1e-12)",
        f"print(stick.shares[:{BREAKS}], stick.lengths[:{BREAKS}])",
        prints="arrays",
    )
    run = breaking(stick, beta)
    player("breaking", run, len(run["shares"]), 4, 0.8)
    text.say(
        "On average, a break takes 1/(1 + β) = ",
        markup.strong(number_text(1 / (1 + beta))),
        " of what is left. Customers dropped on the pieces are grouped just as in the restaurant.",
        style="formula",
    )


# Nothing in a survey is a visitor's own.
shared_survey = st.cache_data(max_entries=32, show_spinner=False)(survey_partitions)


def many_runs(n: int, beta: float, seed: int, d: int) -> None:
    samplers = {
        "restaurant": ("restaurant", None, BLUE),
        "infinite stick": ("sticks", None, GREEN),
        "retrospective": ("retrospective", None, ORANGE),
        f"cut-off stick (d = {d})": ("sticks", d, VERMILION),
    }
    calls = {
        name: (n, beta, method, pieces, seed) for name, (method, pieces, _) in samplers.items()
    }
    surveys = in_turn(
        "restaurant.surveys",
        calls,
        lambda: [shared_survey(*arguments) for arguments in calls.values()],
        "Simulating",
        heavy=n * max(beta, 10) > 1_000,
    )
    found = {name: (run, samplers[name][2]) for name, run in zip(calls, surveys, strict=True)}
    record.code(
        [f"samplers = {calls}"],
        "runs = {name: survey_partitions(*arguments) for name, arguments in samplers.items()}",
        "print({name: run.growth[-1] for name, run in runs.items()})",
        prints="numbers",
    )
    which = controls.choice("Chart", CHARTS, "restaurant.chart", quiet=True)
    record.facts({"cut-off tables": surveys[-1].growth[-1]})
    show_chart(survey_chart(which, found, n, beta), "runs")
    means = ", ".join(f"{name} {run.growth[-1]:.2f}" for name, (run, _) in found.items())
    text.say(
        "The exact mean number of tables is ",
        markup.strong(f"{expected_tables(n, beta)[-1]:.2f}"),
        f". The simulated means are: {means}.",
        style="formula",
    )


shell.enter(page)
