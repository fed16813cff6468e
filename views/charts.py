"""Plotly figures in the app's look."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ._engine import shortened
from .numerals import number_text
from .theme import GREY, INK, SKY, VERMILION

TYPE_SIZE, LARGE_TYPE_SIZE = 15, 19
SIGNED = [[0, SKY], [0.5, "rgba(138,143,152,0.08)"], [1, VERMILION]]


def plain(words: object, most: int = 28) -> str:
    """Shorten users' words and escape them, since Plotly reads tags in any text."""
    return escape(shortened(str(words), most), quote=False).replace("%{", "%&#123;")


def named_axis(labels: Iterable[object], most: int = 28) -> dict[str, Any]:
    """Return an axis with labels at 0, 1, 2, …, so that equal or numeric ones cannot merge."""
    names = [plain(label, most) for label in labels]
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showgrid": False,
        "zeroline": False,
    }


def figure(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    """Make a figure with the app's type, margins and legend, and then apply `layout`."""
    size = TYPE_SIZE
    axes = {"tickfont": {"size": size}, "title": {"font": {"size": size}}, "automargin": True}
    base = {
        "height": height,
        "template": "none",
        "margin": {"l": 10, "r": 10, "t": 34, "b": 10},
        "font": {"size": size + 1},
        "legend": {
            "orientation": "h",
            "y": 1.0,
            "yanchor": "bottom",
            "x": 0,
            "font": {"size": size},
        },
        "hoverlabel": {"namelength": -1},
    }
    made = go.Figure(traces, base | {"xaxis": axes, "yaxis": axes})
    return made.update_layout(layout)


def apply_theme(chart: go.Figure, theme: str) -> None:
    """Colour a figure's text and grid for a `light` or a `dark` page."""
    ink, faint = INK[theme], "rgba(138,143,152,0.25)"
    axes = {
        "gridcolor": faint,
        "zerolinecolor": faint,
        "tickfont": {"color": ink},
        "title": {"font": {"color": ink}},
    }
    chart.update_layout(font={"color": ink}, xaxis=axes, yaxis=axes)
    for heatmap in chart.select_traces({"type": "heatmap"}):
        if heatmap.textfont.color:
            heatmap.textfont.color = ink


def enlarge_type(chart: go.Figure) -> None:
    """Set a figure's text for a projector. Text that has a size of its own keeps it."""
    layout = chart.layout
    layout.font.size = LARGE_TYPE_SIZE + 1
    fonts = [layout.legend.font]
    for axis in (layout.xaxis, layout.yaxis):
        fonts += [axis.tickfont, axis.title.font]
    for font in fonts:
        if font.size == TYPE_SIZE:
            font.size = LARGE_TYPE_SIZE


def bars(
    labels: Sequence[object],
    series: Mapping[str, tuple[Any, str]],
    height: int,
    title: str = "",
    **layout: Any,
) -> go.Figure:
    """Draw grouped bars. `series` maps a name to its values and colour."""
    few = len(labels) * len(series) <= 16
    traces = [
        go.Bar(
            x=np.arange(len(labels)),
            y=np.where(np.isfinite(values), values, np.nan),
            name=plain(name, 60),
            marker_color=colour,
            text=[number_text(value, rounding=1e-13) for value in values] if few else None,
            textposition="outside",
            cliponaxis=False,
            hovertext=[plain(label, 80) for label in labels],
            hoverinfo="text+y+name",
        )
        for name, (values, colour) in series.items()
    ]
    chart = figure(
        traces, height, xaxis=named_axis(labels), yaxis={"title": {"text": title}}, showlegend=True
    )
    return chart.update_layout(layout)


def matrix(frame: pd.DataFrame, height: int, digits: int = 2, zero: str = "0") -> go.Figure:
    """Draw signed values by colour, written out where they fit.

    Infinite ones take the end colours.
    """
    values = frame.to_numpy(float)
    largest = np.abs(values[np.isfinite(values)]).max(initial=1e-9)
    words = [
        ["?" if np.isnan(v) else zero if abs(v) < 1e-9 else number_text(v, digits) for v in row]
        for row in values.tolist()
    ]
    trace = go.Heatmap(
        z=np.clip(values, -largest, largest),
        zmin=-largest * 1.3,
        zmax=largest * 1.3,
        colorscale=SIGNED,
        text=words,
        texttemplate="%{text}" if len(frame) <= 14 else None,
        textfont={
            "size": 16 if len(frame) <= 8 else 12,
            "color": INK["light"],
        },
        hoverinfo="x+y+text",
        showscale=len(frame) > 14,
        xgap=2,
        ygap=2,
    )
    return figure(
        [trace],
        height,
        xaxis=named_axis(frame.columns, 18),
        yaxis=named_axis(frame.index, 18) | {"autorange": "reversed"},
        margin={"t": 6},
    )


def dotted(x: Any, y: Any, **style: Any) -> go.Scatter:
    """Return a grey dotted line, as a guide for the eye."""
    return go.Scatter(
        x=x,
        y=y,
        mode="lines",
        line={"color": GREY, "dash": "dot", "width": 1.5},
        hoverinfo="skip",
        showlegend=False,
        **style,
    )
