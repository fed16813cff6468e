"""Charts of a block fit: which rows go together, and which model predicts best."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts
from ._engine import MODEL_TITLES, Floats
from .theme import BLUE, GREY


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
        charts.named_axis(rows, 14) | {"tickfont": {"size": 11 if len(rows) <= 30 else 8}}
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
