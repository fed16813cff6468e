"""The Chinese restaurant, stick-breaking, and the law that they share."""

import streamlit as st

from engine.partitions.laws import expected_tables
from engine.partitions.survey import RUNS, survey_partitions
from ui import controls, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.player import player
from ui.state import remembered
from ui.work import in_turn
from views import markup
from views.restaurant import one_run, survey_chart
from views.theme import BLUE, GREEN, ORANGE, VERMILION

BESIDE = {
    "infinite": "An infinite stick",
    "cut": "A stick cut off at d",
    "retrospective": "The retrospective stick",
    "dishes": "A dish for each table",
}
CHARTS = {
    "tables": "Number of tables",
    "growth": "Its growth",
    "partitions": "Every partition of four",
}


def page() -> None:
    text.claim(
        "Busy tables get busier",
        "A customer joins a table in proportion to its size, or opens one in proportion to β."
        " Dropping customers on a randomly broken stick gives the same law.",
    )
    with controls.toolbar("bottom"):
        view = controls.choice(
            "View", {"watch": "One run", "runs": f"{RUNS:,} runs"}, "restaurant.view", quiet=True
        )
        beside = (
            controls.choice("Beside it", BESIDE, "restaurant.beside", style="menu", width=215)
            if view == "watch"
            else "cut"
        )
        beta = parameters.beta("restaurant", 2.0)
        n = controls.slider("Customers", 1, 500, "restaurant.n", 60, width=parameters.WIDTH)
        d = (
            controls.slider("Pieces d", 1, 20, "restaurant.d", 4, width=120)
            if beside == "cut"
            else None
        )
        seed = parameters.seed("restaurant", 1)
    mean = expected_tables(n, beta)[-1]
    record.facts({"expected tables": mean})
    if view == "watch":
        record.code(
            [],
            f"labels = sample_partition({n}, {beta}, rng={seed})",
            "print(labels)",
            prints="arrays",
        )
        run = remembered(
            "restaurant", (n, beta, seed, beside, d), lambda: one_run(n, beta, seed, beside, d)
        )
        player("restaurant", run, len(run["captions"]) - 1, 20, max(1.0, n / 60))
        text.say(
            f"On average, {n} customers fill Σ β/(β + i) = ",
            markup.strong(f"{mean:.1f}"),
            " tables.",
            style="formula",
        )
    else:
        many_runs(n, beta, seed, d or 1)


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
        "E[tables] = Σ β/(β + i) = ",
        markup.strong(f"{expected_tables(n, beta)[-1]:.2f}"),
        f". Simulated: {means}.",
        style="formula",
    )


shell.enter(page)
