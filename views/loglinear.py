"""How well a log-linear model fits, cell by cell."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts
from ._engine import LogLinearFit
from .labels import shortened_apart
from .mosaic import Mosaic
from .numerals import number_text
from .theme import GREEN, GREY

MAX_POINTS = 1_500
MAX_MAP = 60  # levels in the map of pairs
DARKEST_RESIDUAL = 4


def mosaic_chart(tiles: Mosaic) -> go.Figure:
    """Draw a mosaic's tiles, coloured by their residuals."""
    x, y = tiles.start.reshape(2, -1)
    width, height = np.maximum(tiles.size.reshape(2, -1), 0.003)
    words = [
        "<br>".join(
            f"{charts.plain(v.name, 60)}: {charts.plain(v.levels[at], 60)}"
            for v, at in zip(tiles.variables, cell, strict=True)
        )
        + f"<br>{tiles.observed[cell]:,.0f} observed,"
        f" {number_text(tiles.fitted.item(cell), 4)} fitted"
        for cell in np.ndindex(tiles.observed.shape)
    ]
    marker = {
        "color": tiles.residuals.ravel(),
        "colorscale": charts.SIGNED,
        "cmin": -DARKEST_RESIDUAL,
        "cmax": DARKEST_RESIDUAL,
        "line": {"color": GREY, "width": 1},
        "colorbar": {
            "title": {"text": "residual"},
            "thickness": 12,
            "x": 1.04 + 0.14 * (len(tiles.variables) > 3),
        },
    }
    traces = [
        go.Bar(
            x=x,
            offset=0,
            width=width,
            base=y,
            y=height,
            marker=marker,
            hovertext=words,
            hoverinfo="text",
        )
    ]
    axes: dict[str, dict[str, object]] = {"yaxis": {"visible": False, "range": [1.005, -0.005]}}
    for k, (axis, side) in enumerate(
        [("xaxis", "top"), ("yaxis", "left"), ("xaxis2", "bottom"), ("yaxis2", "right")][
            : len(tiles.variables)
        ]
    ):
        places, levels = tiles.ticks(k)
        short = dict(
            zip(
                tiles.variables[k].levels,
                shortened_apart(tiles.variables[k].levels, 12),
                strict=True,
            )
        )
        axes[axis] = {
            "side": side,
            "range": [1.005, -0.005] if k % 2 else [-0.005, 1.005],
            "tickvals": places,
            "ticktext": [charts.plain(short[level]) for level in levels],
            "ticklabeloverflow": "allow",
            "title": {"text": charts.plain(tiles.variables[k].name), "standoff": 4},
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
            "automargin": True,
        }
        if k >= 2:  # an axis is drawn only if some trace uses it
            axes[axis]["overlaying"] = axis[0]
            traces.append(go.Scatter(x=[None], y=[None], **{f"{axis[0]}axis": f"{axis[0]}2"}))
    return charts.figure(traces, 380, showlegend=False, **axes)


def observed_against_fitted(fit: LogLinearFit) -> go.Figure:
    """Draw the cells on square-root axes, where chance scatter is about equally wide all over."""
    size = np.maximum(fit.table.counts, fit.fitted)
    cells = fit.cells(np.argsort(-size, kind="stable")[:MAX_POINTS])
    names = [charts.plain(", ".join(levels), 120) for levels in cells.iloc[:, :-3].to_numpy()]
    words = [
        f"{name}<br>{o:,} observed, {number_text(f, 4)} fitted"
        for name, o, f in zip(names, cells["observed"], cells["fitted"], strict=True)
    ]
    points = go.Scatter(
        x=np.sqrt(cells["fitted"]),
        y=np.sqrt(cells["observed"]),
        mode="markers",
        marker={"color": GREEN, "size": 10, "opacity": 0.75},
        hovertext=words,
        hoverinfo="text",
        showlegend=False,
    )
    reach = np.sqrt(size.max())
    counts = np.unique([float(f"{value:.0e}") for value in np.rint(np.linspace(0, reach, 6) ** 2)])
    axis = {"tickvals": np.sqrt(counts), "ticktext": [number_text(int(count)) for count in counts]}
    part = f" (the {MAX_POINTS:,} largest cells)" if len(size) > MAX_POINTS else ""
    return charts.figure(
        [charts.dotted([0, reach], [0, reach]), points],
        370,
        xaxis=axis | {"title": {"text": f"fitted count{part}"}},
        yaxis=axis | {"title": {"text": "observed count"}},
        margin={"t": 6},
    )


def pairwise_chart(pairs: pd.DataFrame) -> go.Figure:
    """Draw the first levels of `LogLinearFit.pairwise` as a heat map."""
    return charts.matrix(pairs.iloc[:MAX_MAP, :MAX_MAP], 370, zero="")
