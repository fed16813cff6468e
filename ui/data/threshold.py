"""σ as a slider under its curves, as a share and as a count."""

import streamlit as st

from engine import Patterns
from engine.information.threshold import least_count, share_text, threshold_curve
from views.threshold import slider_data

from .. import settings
from ..components import mount
from ..state import remembered, set_widget_value, widget_value

KEY = "data.min_count"


def threshold_slider(patterns: Patterns, min_count: int, n_elements: int | None) -> None:
    """Show the σ slider. `n_elements` is the size of the present poset, where that is known."""
    curve = remembered("data.curve", patterns, lambda: threshold_curve(patterns))
    data = slider_data(patterns, curve, min_count, n_elements)
    mount("threshold", "threshold", data, lambda gesture: _set(int(gesture["count"])))


def threshold_fields(n_rows: int, min_count: int) -> None:
    """Show fields in which to type σ, as a share and as a count."""
    set_widget_value("data.as_count", min_count)
    share = widget_value("data.as_share")
    if share is None or least_count(n_rows, share, None) != min_count:
        set_widget_value("data.as_share", float(share_text(min_count, n_rows)))
    st.number_input(
        "σ as a share",
        0.0,
        1.0,
        step=0.001,
        format="%g",
        key="data.as_share",
        width=130,
        on_change=lambda: _set(least_count(n_rows, widget_value("data.as_share"), None)),
    )
    st.number_input(
        "σ as a count",
        1,
        n_rows,
        key="data.as_count",
        width=130,
        on_change=lambda: _set(widget_value("data.as_count")),
    )


def _set(count: int) -> None:
    settings.put(KEY, count)
