"""σ as a slider under its curves, as a share and as a count."""

from typing import Any

import numpy as np
import streamlit as st

from engine import Patterns
from engine.information.threshold import least_count, share_text, threshold_curve
from views.theme import GREEN, ORANGE

from .. import settings
from ..components import mount
from ..state import remembered, set_widget_value, widget_value

KEY = "data.min_count"
MAX_STOPS = 120


def threshold_slider(patterns: Patterns, min_count: int, n_elements: int | None) -> None:
    """Between its stops the poset does not change. `n_elements` is exact where it is known."""
    curve = remembered("data.curve", patterns, lambda: threshold_curve(patterns))
    counts = curve["min_count"].to_numpy()
    spaced = (
        np.geomspace(1, counts.max(initial=1), MAX_STOPS) if len(counts) > MAX_STOPS else counts
    )
    candidates = np.append(counts, counts.max(initial=0) + 1)
    stops = np.union1d(candidates[np.searchsorted(counts, spaced - 1e-6)], [1, min_count])
    at = np.searchsorted(counts, stops)
    elements = np.append(curve["patterns"], 0)[at] + 1
    rows = np.append(curve["rows"], patterns.n_empty)[at] / patterns.n_rows
    if n_elements is not None:
        elements[stops == min_count] = n_elements
    heights = np.log(elements) / np.log(max(elements.max(), 2))
    data = {
        "stops": [
            _stop(count, patterns.n_rows, size, height, share)
            for count, size, height, share in zip(
                stops.tolist(), elements.tolist(), heights.tolist(), rows.tolist(), strict=True
            )
        ],
        "at": int(np.searchsorted(stops, min_count)),
        "palette": {"rows": GREEN, "elements": ORANGE},
    }
    mount("threshold", "threshold", data, lambda gesture: _set(int(gesture["count"])))


def _stop(count: int, n_rows: int, size: int, height: float, share: float) -> dict[str, Any]:
    kept = f"{share:.1%}" if share == 1 or share < 0.9995 else ">99.9%"
    words = {
        "sigma": f"σ = {share_text(count, n_rows)} (count ≥ {count:,})",
        "elements": f"{size:,} element" + "s" * (size > 1),
        "rows": f"{kept} of rows kept",
    }
    return {"count": count, "elements": round(height, 3), "rows": round(share, 3), "text": words}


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
