"""A fitted mixture's clusters and their number, and Gibbs sampling as a run for the player."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import Choice, Mixture, Walk, counted
from .numerals import number_text, percent_text
from .scatter import Plane
from .theme import BLOCK_COLOURS, GREY

HEIGHT = 400
MOST_DRAWN = 3_000
MOST_LISTED = 8  # tables beside a step


def clusters(mixture: Mixture | None, plane: Plane) -> dict[str, Any]:
    """Return the `points` component's data: the points by cluster, or a sample of very many."""
    labels = mixture.labels if mixture else np.zeros(0, np.int64)
    rows = np.flatnonzero(labels >= 0)
    shown = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_DRAWN])
    ellipses = plane.ellipses(rows, labels[rows])
    sample = f" A sample of {len(shown):,} points is drawn." * (len(shown) < len(rows))
    return plane.data(shown) | {
        "labels": labels[shown].tolist(),
        "ellipses": ellipses,
        "palette": BLOCK_COLOURS,
        "height": HEIGHT,
        "description": (
            f"A scatter plot of {counted(len(rows), 'point')} in"
            f" {counted(len(ellipses), 'cluster')}."
        ),
        "note": f"Each ellipse reaches two standard deviations.{sample}",
    }


def posterior_chart(mixture: Mixture, height: int) -> go.Figure:
    """Draw the posterior probability of each number of clusters."""
    seen = mixture.n_clusters.index
    shares = mixture.n_clusters.reindex(range(max(seen.min() - 2, 1), seen.max() + 2), fill_value=0)
    bars = go.Bar(
        x=shares.index,
        y=shares,
        marker_color=GREY,
        text=[percent_text(share) if share else "" for share in shares],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="x+y",
    )
    return charts.figure(
        [bars],
        height,
        xaxis={"title": {"text": "number of clusters"}, "dtick": 1 + len(shares) // 12},
        yaxis={"title": {"text": "posterior probability"}, "range": [0, 1]},
    )


def cluster_table(mixture: Mixture, groups: pd.Series | None) -> markup.Safe:
    """List each cluster's size, with its rows in each known group, or else with its means."""
    table = mixture.table
    if groups is not None:
        counts = pd.crosstab(mixture.labels, groups.to_numpy()).reindex(table.index, fill_value=0)
        table = pd.concat([table.iloc[:, :1], counts], axis=1)
    rows = [[number_text(value) for value in row] for row in table.astype(object).itertuples()]
    names = [str(name) if groups is not None else f"mean {name}" for name in table.columns[1:]]
    return markup.grid(rows, ["cluster", "size", *names])


def gibbs_run(walk: Walk, plane: Plane, mixture: Mixture) -> dict[str, Any]:
    """Return the player's run: the tables at each step, one point's choice, and a tally."""
    frames, captions = [], []
    tally: Counter[int] = Counter()
    for step, (seating, choice) in enumerate(zip(walk.seatings, walk.choices, strict=True)):
        sweeps = max(step - walk.single_steps, 0)
        tables = len(np.unique(seating))
        tally[tables] += bool(sweeps)
        frames.append(
            {
                "labels": seating.tolist(),
                "ellipses": plane.ellipses(walk.rows, seating),
                "point": choice.point,
                "options": _options(choice),
                "tally": {k: count / sweeps for k, count in tally.items() if count},
                "sweeps": sweeps,
            }
        )
        opening = (
            f"After {counted(sweeps, 'sweep')} through all points, they sit at"
            f" {counted(tables, 'table')}. "
            if sweeps
            else f"The points start at {counted(tables, 'table')}, a rough guess. " * (not step)
        )
        captions.append(opening + _outcome(choice))
    whole = len(walk.rows) == len(mixture.points.values)
    return plane.data(walk.rows) | {
        "frames": frames,
        "captions": captions,
        "palette": BLOCK_COLOURS,
        "posterior": {int(k): share for k, share in mixture.n_clusters.items()} if whole else {},
    }


def _chosen_position(choice: Choice) -> int:
    """Return the position, in a choice's arrays, of the table that was drawn."""
    return [*choice.tables, choice.chosen].index(choice.chosen)


def _options(choice: Choice) -> list[dict[str, Any]]:
    """Return the rows of a step's table: the likeliest tables, the one drawn, and a new one."""
    new, chosen = len(choice.tables), _chosen_position(choice)
    ranked = sorted(range(new), key=lambda k: (k != chosen, -choice.probabilities[k]))
    return [
        {
            "label": None if k == new else int(choice.tables[k]),
            "size": f"β = {choice.sizes[k]:g}" if k == new else f"{choice.sizes[k]:.0f}",
            "likelihood": number_text(choice.likelihoods[k], 2),
            "probability": float(choice.probabilities[k]),
            "chosen": bool(k == chosen),
        }
        for k in [*sorted(ranked[:MOST_LISTED]), new]
    ]


def _outcome(choice: Choice) -> str:
    """Say where a step's point goes, and how likely that was."""
    k = _chosen_position(choice)
    table = "a new table" if k == len(choice.tables) else f"table {choice.chosen}"
    return (
        f"The ringed point leaves its table and chooses again. It draws {table}, which had"
        f" probability {percent_text(choice.probabilities[k])}."
    )
