"""Many runs of the Chinese restaurant and of sticks, against their exact law."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from ._engine import (
    SMALL,
    Survey,
    expected_tables,
    restaurant_law,
    tables_law,
)
from .laws import samples_on_law, with_pictures


def survey_chart(
    which: str, found: Mapping[str, tuple[Survey, str]], n: int, beta: float
) -> go.Figure:
    """Draw the number of `tables`, its `growth`, or the first few customers' `partitions`.

    `found` maps a sampler's name to its survey and its colour.
    """
    if which == "tables":
        exact = tables_law(n, beta)
        at = np.flatnonzero(
            np.max([exact, *(run.tables for run, _ in found.values())], axis=0) > 5e-4
        )
        chart = samples_on_law(
            at,
            exact[at],
            {name: (run.tables[at], colour) for name, (run, colour) in found.items()},
            xaxis_title="number of tables",
            yaxis_title="probability",
        )
    elif which == "growth":
        at = np.unique(np.linspace(0, n - 1, 30).astype(int))
        chart = samples_on_law(
            at + 1,
            expected_tables(n, beta)[at],
            {name: (run.growth[at], colour) for name, (run, colour) in found.items()},
            xaxis_title="customers",
            yaxis_title="tables, on average",
        )
    else:
        law = restaurant_law(SMALL, beta)
        marks = {
            name: (run.first_few.on(law.partitions), colour)
            for name, (run, colour) in found.items()
        }
        chart = with_pictures(
            samples_on_law(
                np.arange(len(law.partitions)), law.probabilities, marks, yaxis_title="probability"
            ),
            law.partitions,
        )
    return chart
