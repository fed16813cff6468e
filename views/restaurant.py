"""The Chinese restaurant as a run for the player, and many runs against its exact law."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ._engine import (
    SMALL,
    Stick,
    Survey,
    counted,
    draw_keys,
    expected_tables,
    restaurant_law,
    sample_mixture_points,
    sample_partition,
    seating_probabilities,
    tables_law,
)
from .laws import samples_on_law, with_pictures
from .numerals import number_text
from .theme import BLOCK_COLOURS


def one_run(n: int, beta: float, seed: int, beside: str, d: int | None) -> dict[str, Any]:
    """Return the player's run of n customers, with a stick or the tables' dishes beside it."""
    tables = sample_partition(n, beta, rng=seed)
    chances = seating_probabilities(tables, beta)
    captions = [
        f"Customer {i + 1} joins a table of size m with probability m/({i} + β), or opens a new one"
        f" with β/({i} + β) = {number_text(odds[-1], 2)}."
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


def survey_chart(
    which: str, found: Mapping[str, tuple[Survey, str]], n: int, beta: float
) -> go.Figure:
    """Draw the number of `tables`, its `growth`, or the first few customers' `partitions`.

    `found` maps a sampler's name to its survey and its colour.
    """
    if which == "tables":
        exact = tables_law(n, beta)
        at = np.flatnonzero(
            np.max([exact, *(run.tables for run, _ in found.values())], axis=0) > 5e-4
        )
        chart = samples_on_law(
            at,
            exact[at],
            {name: (run.tables[at], colour) for name, (run, colour) in found.items()},
            xaxis_title="tables",
            yaxis_title="probability",
        )
    elif which == "growth":
        at = np.unique(np.linspace(0, n - 1, 30).astype(int))
        chart = samples_on_law(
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
        chart = with_pictures(
            samples_on_law(
                np.arange(len(law.partitions)), law.probabilities, marks, yaxis_title="probability"
            ),
            law.partitions,
        )
    return chart
