"""A search's findings as a table to read, and as a network."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ._engine import Interactions
from .grid_layout import grid_layout
from .labels import shortened_apart
from .theme import DIRECTIONS

WIDTH, HEIGHT, ROW_HEIGHT, LETTER_WIDTH = 680, 410, 41, 6.6  # pixels that the layout is made for
LEAST_COLUMNS, MOST_COLUMNS, MOST_LETTERS = 3, 14, 17
COLUMNS = (
    "odds_ratio odds_low odds_high count expected p_adjusted plain_odds_ratio"
    " theta theta_low theta_high g df rows note"
)


def directions(found: Interactions) -> list[str]:
    """Return for each finding `together`, `apart`, or `mixed` where a category's levels differ."""
    return [
        "mixed" if df > 1 else "together" if low > -high else "apart"
        for df, low, high in found.table[["df", "low", "high"]].to_numpy().tolist()
    ]


def names_of(found: Interactions) -> pd.Series:
    """Name each finding. One with a category is named by the levels that its numbers refer to."""
    table = found.flat_table()
    return table["items"].where(
        (table["df"] == 1) & ~table["levels"].str.contains("="), table["levels"]
    )


def readable_table(found: Interactions) -> pd.DataFrame:
    """Return the findings by name, each with its direction in a word."""
    table = found.table.rename(columns={"low": "theta_low", "high": "theta_high"})
    words = [
        ("together" if low > -high else "apart") + " (a step)" * ("≥" in levels) + " *" * bool(note)
        for low, high, levels, note in found.table[["low", "high", "levels", "note"]].to_numpy()
    ]
    named = pd.DataFrame({"finding": names_of(found), "link": pd.array(words, dtype="str")})
    return named.join(table[[*COLUMNS.split(), "levels"]])


def network(found: Interactions) -> dict[str, Any]:
    """Return the `findings` component's data.

    It has a node for each variable in a finding, a line for a pair, and a hub of three for a
    triple.
    """
    members = list(found.table["items"])
    numbers: dict[object, int] = {}
    for items in members:
        for node in (*items, *[items] * (len(items) > 2)):
            numbers.setdefault(node, len(numbers))
    lines = [
        [(numbers[items], numbers[name]) for name in items]
        if len(items) > 2
        else [(numbers[items[0]], numbers[items[1]])]
        for items in members
    ]
    names = [node for node in numbers if isinstance(node, str)]
    letters = min(float(np.quantile([len(name) for name in names], 0.9)), MOST_LETTERS)
    fitting = int(WIDTH / (LETTER_WIDTH * letters + 10))
    n_columns = int(
        np.clip(round(math.sqrt(1.7 * len(numbers))), LEAST_COLUMNS, min(fitting, MOST_COLUMNS))
    )
    n_rows = min(max(round(1.6 * len(numbers) / n_columns), 3), HEIGHT // ROW_HEIGHT)
    edges = np.unique(np.sort([line for parts in lines for line in parts], axis=1), axis=0)
    points = grid_layout(
        len(numbers), edges, n_columns, n_rows, HEIGHT / n_rows / (WIDTH / n_columns)
    )
    points -= points.min(axis=0) - 0.5
    short = dict(
        zip(names, shortened_apart(names, int(WIDTH / n_columns / LETTER_WIDTH)), strict=True)
    )
    g = np.log(found.table["g"].to_numpy() / 10 + 1)
    return {
        "nodes": [
            {"name": node if node in short else None, "label": short.get(node), "x": x, "y": y}  # type: ignore[call-overload]
            for node, (x, y) in zip(numbers, points.tolist(), strict=True)
        ],
        "findings": [
            {
                "label": label,
                "lines": parts,
                "direction": direction,
                "width": round(1 + (4 if len(found) <= 60 else 2.5) * width**2, 2),
            }
            for label, parts, direction, width in zip(
                names_of(found),
                lines,
                directions(found),
                (g / g.max()).tolist(),
                strict=True,
            )
        ],
        "columns": float(points[:, 0].max() + 0.5),
        "rows": float(points[:, 1].max() + 0.5),
        "letters": max(map(len, short.values())),
        "lit": None,
        "focus": "",
        "palette": DIRECTIONS,
        "height": HEIGHT,
    }
