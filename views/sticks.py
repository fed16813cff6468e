"""A stick that breaks, and the same draw seen as a restaurant: runs for the player."""

from typing import Any

import numpy as np

from ._engine import (
    Floats,
    Integers,
    Stick,
    counted,
    expected_tables,
    sample_mixture_points,
    seating_probabilities,
    share_density,
)
from .numerals import number_text, percent_text
from .theme import BLOCK_COLOURS

BREAKS = 8  # that are watched one by one
MOST_LATE_STEPS = 40  # in which a retrospective stick breaks


def breaking(stick: Stick, beta: float) -> dict[str, Any]:
    """Return the run of a stick's first breaks, beside the density of the share that breaks off."""
    shares, ends = stick.shares[:BREAKS], stick.ends[:BREAKS]
    captions = ["Start with a stick of length 1. Each break takes a random share of what is left."]
    for k, (share, length, end) in enumerate(zip(shares, stick.lengths, ends, strict=False), 1):
        captions.append(
            f"Break {k} takes {percent_text(share)} of what was left. So piece {k} has length"
            f" {number_text(length, 2)}, and {number_text(1 - end, 2) if end < 1 else 'almost 0'}"
            " remains."
        )
    captions[-1] += " This goes on for ever."
    at, density = share_density(beta)
    return {
        "edges": stick.edges[: len(ends) + 1].round(5).tolist(),
        "shares": shares.round(5).tolist(),
        "curve": np.column_stack([at, density / density.max()]).round(4).tolist(),
        "title": f"The share is drawn from Beta(1, {beta:g})",
        "captions": captions,
        "palette": BLOCK_COLOURS,
    }


def one_run(stick: Stick, beta: float, seed: int, beside: str, d: int | None) -> dict[str, Any]:
    """Return the run of a restaurant that seats together the customers on one piece of the stick.

    Beside it is that stick, or the tables' dishes.
    """
    tables = stick.labels
    chances = seating_probabilities(tables, beta)
    captions = _captions(tables, chances, beta)
    run = {
        "tables": tables.tolist(),
        "chances": [odds.round(4).tolist() for odds in chances],
        "extremes": [_extremes(odds) for odds in chances],
        "captions": captions,
        "palette": BLOCK_COLOURS,
    }
    if beside == "dishes":
        means, points = sample_mixture_points(tables, np.random.default_rng([seed, 1]))
        mixture = {"means": means.round(3).tolist(), "points": points.round(3).tolist()}
        return run | {"mixture": mixture}

    if d is not None:
        stick = stick.cut_off(d)
    needed = np.maximum.accumulate(stick.pieces) + 1
    broken = [0, *needed.tolist()]
    if beside == "retrospective":
        late = np.unique(np.linspace(1, needed[-1], MOST_LATE_STEPS).round().astype(int)).tolist()
        broken = [0] * len(broken) + late
        captions.extend(_late_captions(stick, late))
    titles = {
        "infinite": "The same draw on a stick, which breaks as needed",
        "cut": f"The same draw, but piece {d} takes all the rest",
        "retrospective": "The same draw: all land first, then the stick breaks",
    }
    shown = {
        "title": titles[beside],
        "spots": stick.spots.round(5).tolist(),
        "pieces": stick.pieces.tolist(),
        "edges": stick.edges.round(5).tolist(),
        "broken": broken,
        "pooled": d - 1 if d else None,
    }
    return run | {"stick": shown}


def _extremes(odds: Floats) -> list[str]:
    """Write the chances of the largest table and of a new one, however small they are."""
    new = f"new table {number_text(100 * odds[-1], 2)}%"
    if len(odds) == 1:
        return ["", new]
    return [f"largest table {number_text(100 * odds[:-1].max(), 2)}%", new]


def _captions(tables: Integers, chances: list[Floats], beta: float) -> list[str]:
    """Say what the next customer may do, and at last how many tables there are."""
    n = len(tables)
    return [
        "Customer 1 finds the restaurant empty, and opens the first table.",
        *(
            f"Customer {i + 1} joins a table of m people with probability m/({i} + β), or opens a"
            f" new table with probability β/({i} + β) = {number_text(chances[i][-1], 2)}."
            for i in range(1, n)
        ),
        f"This run seats {counted(n, 'customer')} at {counted(tables.max() + 1, 'table')}. The"
        f" average over all runs is {expected_tables(n, beta)[-1]:.1f}.",
    ]


def _late_captions(stick: Stick, counts: list[int]) -> list[str]:
    """Say how far a retrospective stick has got, after each of some numbers of breaks."""
    furthest = f"the furthest customer, at {stick.spots.max():.4f}"
    return [
        f"Piece {k} ends at {stick.ends[k - 1]:.4f}. That "
        + (f"covers {furthest}, so we can stop." if k == counts[-1] else f"is short of {furthest}.")
        for k in counts
    ]
