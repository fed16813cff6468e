"""The Chinese restaurant, stick-breaking, and the law that they share."""

from typing import Any

import numpy as np
import streamlit as st

from engine import sample_partition
from engine.english import counted
from engine.partitions.laws import expected_tables, restaurant_law, tables_law
from engine.partitions.restaurant import Stick, sample_mixture_points, seating_probabilities
from engine.partitions.streams import draw_keys
from engine.partitions.survey import RUNS, SMALL, survey_partitions
from ui import charts, controls, record, shell, text
from ui.partitions import figures, parameters
from ui.player import player
from ui.state import remembered
from ui.theme import BLOCK_COLOURS, BLUE, GREEN, ORANGE, VERMILION
from ui.work import in_turn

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
            text.strong(f"{mean:.1f}"),
            " tables.",
            style="formula",
        )
    else:
        many_runs(n, beta, seed, d or 1)


def one_run(n: int, beta: float, seed: int, beside: str, d: int | None) -> dict[str, Any]:
    tables = sample_partition(n, beta, rng=seed)
    chances = seating_probabilities(tables, beta)
    captions = [
        f"Customer {i + 1} joins a table of size m with probability m/({i} + β), or opens a new one"
        f" with β/({i} + β) = {text.number(odds[-1], 2)}."
        for i, odds in enumerate(chances)
    ]
    captions[-1] = (
        f"{n} seated, at {counted(tables.max() + 1, 'table')}. On average there are"
        f" {expected_tables(n, beta)[-1]:.1f}."
    )
    run = {
        "tables": tables.tolist(),
        "chances": [odds.round(4).tolist() for odds in chances],
        "captions": captions,
        "palette": BLOCK_COLOURS,
    }
    if beside == "dishes":
        means, points = sample_mixture_points(tables, np.random.default_rng([seed, 1]))
        return run | {
            "mixture": {"means": means.round(3).tolist(), "points": points.round(3).tolist()}
        }

    stick = Stick.of(
        draw_keys(np.random.default_rng([seed, 2]), 2, 1)[:, 0],
        n,
        beta,
        d,
        0.0 if beside == "retrospective" else 0.999,
    )
    broken = None
    if beside == "retrospective":
        breaks = np.unique(np.linspace(1, len(stick.ends), 40).round().astype(int)).tolist()
        broken = [0] * (n + 1) + breaks
        furthest = f"{stick.spots.max():.4f}"
        captions += [
            f"Break until the furthest draw, {furthest}, is covered: piece {k} ends at"
            f" {stick.ends[k - 1]:.4f}."
            for k in breaks
        ]
    titles = {
        "infinite": "An infinite stick: a piece's length is its chance",
        "cut": f"Cut off: piece {d} takes all the rest",
        "retrospective": "Retrospective: draw first, then break what is needed",
    }
    lists = {
        "spots": stick.spots,
        "pieces": stick.pieces,
        "edges": stick.edges,
        "lengths": np.diff(stick.edges),
    }
    return run | {
        "stick": (
            {name: values.round(5).tolist() for name, values in lists.items()}
            | {"title": titles[beside], "broken": broken}
        )
    }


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
    if which == "tables":
        exact = tables_law(n, beta)
        at = np.flatnonzero(
            np.max([exact, *(run.tables for run, _ in found.values())], axis=0) > 5e-4
        )
        chart = figures.samples_on_law(
            at,
            exact[at],
            {name: (run.tables[at], colour) for name, (run, colour) in found.items()},
            xaxis_title="tables",
            yaxis_title="probability",
        )
    elif which == "growth":
        at = np.unique(np.linspace(0, n - 1, 30).astype(int))
        chart = figures.samples_on_law(
            at + 1,
            expected_tables(n, beta)[at],
            {name: (run.growth[at], colour) for name, (run, colour) in found.items()},
            xaxis_title="customers",
            yaxis_title="tables, on average",
        )
    else:
        law = restaurant_law(SMALL, beta)
        marks = {
            name: (run.first_few.on(law.partitions), colour)
            for name, (run, colour) in found.items()
        }
        chart = figures.with_pictures(
            figures.samples_on_law(
                np.arange(len(law.partitions)), law.probabilities, marks, yaxis_title="probability"
            ),
            law.partitions,
        )
    record.facts({"cut-off tables": surveys[-1].growth[-1]})
    charts.show(chart, "runs")
    means = ", ".join(f"{name} {run.growth[-1]:.2f}" for name, (run, _) in found.items())
    text.say(
        "E[tables] = Σ β/(β + i) = ",
        text.strong(f"{expected_tables(n, beta)[-1]:.2f}"),
        f". Simulated: {means}.",
        style="formula",
    )


shell.enter(page)
