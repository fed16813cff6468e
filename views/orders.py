"""A full table's information by order: the result of `by_order` as a table and a chart."""

import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from .numerals import number_text, p_value_text
from .theme import GREY, PINK


def orders_table(orders: pd.DataFrame) -> list[markup.Safe]:
    """Write a row for each order, with a note on how to read the p-values."""
    header = [
        "order",
        markup.symbol("gain"),
        markup.symbol("deviance"),
        markup.symbol("df"),
        markup.symbol("chance"),
        markup.symbol("p_value"),
        "p of this order",
    ]
    rows = [
        [
            str(r.order),
            number_text(r.gain, 4),
            number_text(r.deviance, 5),
            number_text(r.df),
            number_text(r.chance),
            p_value_text(r.p_value),
            p_value_text(r.g_p_value) if r.order else "–",
        ]
        for r in orders.itertuples()
    ]
    lines = [
        markup.grid(rows, header),
        markup.line("A small p-value says that the orders so far are not enough.", style="quiet"),
    ]
    if orders[["p_value", "g_p_value"]].isna().any(axis=None):
        lines.append(
            markup.line("A dash means that the rows are too few to test so many θ.", style="quiet")
        )
    return lines


def gains_chart(orders: pd.DataFrame, n_rows: float) -> go.Figure:
    """Draw the gain of each order from pairs up, beside the gain that chance alone would give."""
    shown = orders[2:] if len(orders) > 2 else orders[1:]
    series = {
        "gain, nats": (shown["gain"], PINK),
        "by chance alone": (shown["g_chance"] / (2 * n_rows), GREY),
    }
    return charts.bars([f"order {k}" for k in shown["order"]], series, 420)
