"""A drawing's p, θ and η as a table, and the sums that tie them together."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import Distribution, Drawing, InputError, Poset, element_gains
from .numerals import number_text
from .theme import ROLES

MAX_TERMS = 9


def coordinates(drawing: Drawing) -> tuple[pd.DataFrame, Distribution | None]:
    """Return a row for each element, and the distribution if the drawing has one."""
    table = pd.DataFrame(
        {"element": drawing.order.labels, "weight": np.array(drawing.weights(), float)}
    )
    try:
        p = drawing.distribution()
    except InputError:
        # The columns stay, so that the focus does while a weight is being mended.
        return table.assign(p=np.nan, theta=np.nan, eta=np.nan, gain=np.nan), None
    return table.join(p.table.assign(gain=element_gains(p)).reset_index(drop=True)), p


def sums(p: Distribution, x: int) -> list[markup.Safe]:
    """Write log p at position x as a sum of θ, and η there as a sum of p."""
    poset = p.poset

    def written(name: str, values: pd.Series, total: float) -> str:
        shown, more = values.iloc[:MAX_TERMS], " + …" * (len(values) > MAX_TERMS)
        symbols = " + ".join(f"{name}({label})" for label in shown.index)
        numbers = " + ".join(number_text(value, 4, 1e-12) for value in shown).replace("+ −", "− ")
        return f" = {symbols}{more} = {numbers}{more}" + (
            f" = {number_text(total, 4)}" if len(values) > 1 else ""
        )

    label = poset.labels[x]
    return [
        markup.line(
            markup.strong(f"log p({label})", ROLES["down"]),
            written("θ", p.theta.iloc[poset.below(x)], p.log_p[x]),
            style="formula",
        ),
        markup.line(
            markup.strong(f"η({label})", ROLES["up"]),
            written("p", p.p.iloc[poset.above(x)], p.eta.iloc[x]),
            style="formula",
        ),
    ]


def incidence_chart(poset: Poset, name: str) -> go.Figure:
    """Draw a poset's `zeta` or `mobius` matrix."""
    values = getattr(poset, name).toarray()
    return charts.matrix(pd.DataFrame(values, poset.labels, poset.labels), 380, 4)
