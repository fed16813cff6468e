"""How often each testing rule finds an interaction in simulated data."""

import textwrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts
from ._engine import LEVEL
from .theme import BLUE


def shares_chart(shares: pd.Series, names: dict[str, str], title: str) -> go.Figure:
    """Draw a share of data sets for each rule, beside the level of the test."""
    bars = go.Bar(
        x=shares,
        y=np.arange(len(shares)),
        orientation="h",
        name=title,
        marker_color=BLUE,
        text=[f"{share:.0%}" for share in shares],
        textposition="outside",
        hoverinfo="skip",
    )
    level = charts.dotted([LEVEL] * 2, [-0.5, len(shares) - 0.5], name=f"{LEVEL:.0%}")
    wrapped = ["<br>".join(textwrap.wrap(names[name], 18)) for name in shares.index]
    return charts.figure(
        [bars, level.update(showlegend=True)],
        380,
        xaxis={"range": [0, 1.2], "tickformat": ".0%", "tickvals": [0, 0.5, 1]},
        yaxis=charts.named_axis(wrapped) | {"ticktext": wrapped, "autorange": "reversed"},
    )
