"""Puts a Plotly figure on the page, in the visitor's theme."""

import plotly.graph_objects as go
import streamlit as st

from views.charts import apply_theme, enlarge_type

from . import record
from .state import visitor


def show_chart(chart: go.Figure, key: str, alt: str | None = None) -> None:
    """Show a figure in the visitor's theme, and put it in the report.

    `alt` describes it to a screen reader.
    """
    apply_theme(chart, st.context.theme.type or "light")
    if visitor().presenting:
        enlarge_type(chart)
    record.shown("chart", chart)
    config = {"displaylogo": False, "displayModeBar": "hover", "showSendToCloud": False}
    st.plotly_chart(chart, key=key, config=config, alt=alt)
