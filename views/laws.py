"""Laws on partitions, with each partition drawn under its bars."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from . import charts
from ._engine import Integers, Law, walls_of
from .theme import BLOCK_COLOURS, GREY


def law_chart(
    partitions: Integers,
    laws: Mapping[str, tuple[Law, str]],
    height: int,
    words: Sequence[str] = (),
) -> go.Figure:
    """Draw some partitions' probabilities under each law, with two standard errors if simulated."""
    traces = []
    for name, (law, colour) in laws.items():
        values = law.on(partitions).astype(float)
        errors = {
            "type": "data",
            "array": 2 * law.errors(values),
            "visible": bool(law.runs) and not words,
            "color": GREY,
            "width": 2,
        }
        traces.append(
            go.Bar(
                x=np.arange(len(values)),
                y=values,
                name=name,
                marker_color=colour,
                error_y=errors,
                text=list(words),
                textposition="outside",
                cliponaxis=False,
                hoverinfo="y+name",
            )
        )
    return with_pictures(
        charts.figure(
            traces, height, yaxis={"title": {"text": "probability"}}, showlegend=len(laws) > 1
        ),
        partitions,
    )


def with_pictures(chart: go.Figure, partitions: Integers) -> go.Figure:
    """Replace the ticks at 0, 1, 2, … by small pictures of partitions, with lettered blocks."""
    count, rows, columns = partitions.shape
    cell = min(0.8 / columns, count / 28)
    # A column of gaps after each picture keeps the heat map's cells apart.
    cells = (
        np.concatenate([partitions, np.full((count, rows, 1), np.nan)], axis=2)
        .transpose(1, 0, 2)
        .reshape(rows, -1)[:, :-1]
    )
    edges = (np.arange(count)[:, None] + cell * (np.arange(columns + 1) - columns / 2)).ravel()
    n = len(BLOCK_COLOURS)
    scale = [[(k + side) / n, colour] for k, colour in enumerate(BLOCK_COLOURS) for side in (0, 1)]
    pictures = go.Heatmap(
        z=cells,
        x=edges,
        y=np.arange(rows + 1) * cell,
        zmin=-0.5,
        zmax=n - 0.5,
        colorscale=scale,
        showscale=False,
        yaxis="y2",
        hoverinfo="skip",
        text=[["" if np.isnan(k) else ascii_uppercase[int(k)] for k in row] for row in cells],
        texttemplate="%{text}",
    )
    share = 0.09 if rows == 1 else 0.24
    return chart.add_traces([pictures, _outlines(partitions, cell)]).update_layout(
        xaxis={"visible": False, "range": [-0.6, count - 0.4], "fixedrange": True},
        yaxis={"domain": [share + 0.02, 1], "rangemode": "tozero"},
        yaxis2={
            "domain": [0, share],
            "visible": False,
            "range": [(rows + 0.05) * cell, -0.05 * cell],
            "scaleanchor": "x",
            "constrain": "domain",
            "constraintoward": "top",
        },
    )


def _outlines(partitions: Integers, cell: float) -> go.Scatter:
    """Draw the walls round every block of pictures at 0, 1, 2, …, whose cells have this size."""
    framed = np.pad(partitions, ((0, 0), (1, 1), (1, 1)), constant_values=-1)
    x, y = [], []
    for walls, (dx, dy) in zip(walls_of(framed), [(0, 1), (1, 0)], strict=True):
        for k, i, j in np.argwhere(walls):
            end = k + cell * (j - partitions.shape[2] / 2)
            x += [end - dx * cell, end, None]
            y += [(i - dy) * cell, i * cell, None]
    line = {"color": "#222", "width": 1.5}
    return go.Scatter(
        x=x, y=y, yaxis="y2", mode="lines", line=line, hoverinfo="skip", showlegend=False
    )


def samples_on_law(
    x: NDArray[Any],
    exact: NDArray[Any],
    samples: Mapping[str, tuple[NDArray[Any], str]],
    **layout: object,
) -> go.Figure:
    """Draw the exact values as grey bars, and each sampler's as marks on top."""
    symbols = ["circle", "square-open", "x-thin-open", "diamond"]
    traces = [go.Bar(x=x, y=exact, name="exact", marker={"color": GREY, "opacity": 0.35})]
    traces += [
        go.Scatter(
            x=x,
            y=values,
            name=name,
            mode="markers",
            marker={
                "color": colour,
                "symbol": symbol,
                "size": 13 if "open" in symbol else 9,
                "line": {"width": 2, "color": colour},
            },
        )
        for (name, (values, colour)), symbol in zip(samples.items(), symbols, strict=True)
    ]
    return charts.figure(traces, 410, **layout)
