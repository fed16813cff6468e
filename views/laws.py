"""Laws on partitions, with each partition drawn under its bars."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from . import charts
from ._engine import Integers, Law
from .theme import BLOCK_COLOURS, GREY


def law_chart(
    partitions: Integers,
    laws: Mapping[str, tuple[Law, str]],
    height: int,
    words: Sequence[str] = (),
) -> go.Figure:
    """Draw the probabilities of some partitions under each law, with two standard errors if
    simulated.
    """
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
    """Replace the ticks at 0, 1, 2, … by small pictures, in which each block has its own colour."""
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
        xgap=1,
        ygap=1,
    )
    share = 0.09 if rows == 1 else 0.24
    return chart.add_trace(pictures).update_layout(
        xaxis={"visible": False, "range": [-0.6, count - 0.4], "fixedrange": True},
        yaxis={"domain": [share + 0.02, 1], "rangemode": "tozero"},
        yaxis2={
            "domain": [0, share],
            "visible": False,
            "range": [rows * cell, 0],
            "scaleanchor": "x",
            "constrain": "domain",
            "constraintoward": "top",
        },
    )


def samples_on_law(
    x: NDArray[Any],
    exact: NDArray[Any],
    samples: Mapping[str, tuple[NDArray[Any], str]],
    **layout: object,
) -> go.Figure:
    """Draw the exact values as grey bars, and each sampler's as marks on top."""
    symbols = ["circle", "square-open", "x-thin-open", "diamond"]
    traces = [go.Bar(x=x, y=exact, name="exact law", marker={"color": GREY, "opacity": 0.35})]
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
