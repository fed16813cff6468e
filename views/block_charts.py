"""Charts of a block fit: which rows go together, how groups link, and which model predicts best."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts
from ._engine import MODEL_TITLES, BlockFit, Floats, counted
from .numerals import number_text
from .theme import BLUE, GREY, ORANGE

LINKS_A_GROUP = 3  # the most that the graph of groups draws, on average
WIDTHS = 5


def pairings_chart(rows: pd.Index, together: Floats) -> go.Figure:
    """Draw `BlockFit.together` for the rows with these labels."""
    names = [charts.plain(label) for label in rows]
    trace = go.Heatmap(
        z=together.round(3),
        zmin=0,
        zmax=1,
        colorscale=[[0, "rgba(138,143,152,0.08)"], [1, BLUE]],
        hovertext=[[f"{a} and {b}" for b in names] for a in names],
        hoverinfo="text+z",
    )
    axis = (
        charts.named_axis(rows, 40) | {"tickfont": {"size": 11 if len(rows) <= 30 else 8}}
        if len(rows) <= 60
        else {"visible": False}
    )
    return charts.figure(
        [trace],
        340 if not 30 < len(rows) <= 60 else 9 * len(rows),
        xaxis={"visible": False},
        yaxis=axis | {"autorange": "reversed"},
        margin={"t": 4},
    )


def group_graph(fit: BlockFit) -> tuple[go.Figure, str]:
    """Draw a network's groups as discs, joined by their heaviest links; and say what is drawn."""
    where = fit.summary.arrangement
    sizes = np.bincount(where.rows)
    blocks = fit.blocks
    if fit.cells.family.categorical:  # the strength of a link is then the share of other levels
        means = fit.summary.means
        rates = 1 - means[where.tiling, fit.summary.blocks.sum(axis=0).argmax()]
    else:
        rates = blocks["rate"].to_numpy(float)[where.tiling]
    weights = np.abs(rates) * np.outer(sizes, sizes)
    np.fill_diagonal(weights, 0)
    weights = np.triu(weights) if fit.cells.undirected else weights
    heaviest = np.argsort(-weights, axis=None, kind="stable")[: LINKS_A_GROUP * len(sizes)]
    links = [pair for pair in zip(*np.divmod(heaviest, len(sizes)), strict=True) if weights[pair]]
    weights /= weights.max() or 1

    # Like groups have neighbouring numbers, so a ring keeps most links short, and no disc hidden.
    angles = 2 * np.pi * np.arange(len(sizes)) / len(sizes) - np.pi / 2
    points = np.column_stack([np.sin(angles), np.cos(angles)]) * (len(sizes) > 1)
    largest = np.clip(640 / len(sizes), 6, 60)
    told = blocks["rate"].to_numpy()[where.tiling.diagonal()]
    discs = go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers+text" if len(sizes) <= 60 else "markers",
        text=np.arange(1, len(sizes) + 1).astype(str),
        textfont={"color": "black", "size": 15 if len(sizes) <= 25 else 10},
        marker={
            "size": np.maximum(largest * np.sqrt(sizes / sizes.max()), min(largest, 18)),
            "color": ORANGE,
            "opacity": 1,
        },
        hovertext=[
            f"Group {k + 1}: {counted(size, 'node')}; within it"
            f" {charts.plain(rate) if isinstance(rate, str) else number_text(rate)}"
            for k, (size, rate) in enumerate(zip(sizes.tolist(), told, strict=True))
        ],
        hoverinfo="text",
        cliponaxis=False,
    )
    lines = [
        _link_lines(
            [points[[a, b]] for a, b in links if np.ceil(WIDTHS * weights[a, b]) == width],
            width,
            directed=not fit.cells.undirected,
        )
        for width in range(1, WIDTHS + 1)
    ]
    hidden = {"visible": False, "range": [-1.25, 1.25]}
    chart = charts.figure(
        [*lines, discs], 250, xaxis=hidden, yaxis=hidden, showlegend=False, margin={"t": 4}
    )
    n_pairs = int(np.count_nonzero(weights))
    part = f" Of {n_pairs:,} lines, the {len(links):,} widest are drawn." * (len(links) < n_pairs)
    return chart, (
        "Each disc is a group. A disc's area shows how many nodes it has, and a line's width how"
        f" many links join two groups.{part}"
    )


def _link_lines(ends: list[Floats], width: int, directed: bool) -> go.Scatter:
    """Draw lines of one width. A directed one has an arrowhead past its middle."""
    gap = np.full(2, np.nan)
    path = np.array([[a, 0.35 * a + 0.65 * b, b, gap] for a, b in ends]).reshape(-1, 2)
    heads = [0, 7 + width, 0, 0] * len(ends)
    return go.Scatter(
        x=path[:, 0],
        y=path[:, 1],
        mode="lines+markers" if directed else "lines",
        line={"color": GREY, "width": 0.9 * width},
        opacity=0.6,
        marker={"symbol": "arrow", "angleref": "previous", "size": heads, "color": GREY},
        hoverinfo="skip",
    )


def model_names(table: pd.DataFrame) -> list[str]:
    """Return the title of each row of `compare_models`."""
    return [MODEL_TITLES.get(name, name) for name in table["model"]]


def comparison_chart(table: pd.DataFrame) -> go.Figure:
    """Draw the log-losses of `compare_models`, each with two standard errors."""
    errors = {"type": "data", "array": 2 * table["error"], "color": GREY}
    colours = [BLUE if name in MODEL_TITLES else GREY for name in table["model"]]
    points = go.Scatter(
        x=table["log_loss"],
        y=np.arange(len(table)),
        mode="markers",
        marker={"size": 14, "color": colours},
        error_x=errors,
        hoverinfo="x",
    )
    return charts.figure(
        [points],
        210,
        yaxis=charts.named_axis(model_names(table)) | {"autorange": "reversed"},
        xaxis_title="held-out log-loss, nats (lower is better)",
        margin={"t": 4},
    )
