"""The σ slider's stops, with what each of them would keep."""

from typing import Any

import numpy as np
import pandas as pd

from ._engine import Patterns, share_text
from .theme import GREEN, ORANGE

MAX_STOPS = 120


def slider_data(
    patterns: Patterns, curve: pd.DataFrame, min_count: int, n_elements: int | None
) -> dict[str, Any]:
    """Return the `threshold` component's data, from the `threshold_curve` of some patterns.

    The stops are counts at which the poset changes. `n_elements` is its exact size at `min_count`.
    """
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
    return {
        "stops": [
            _stop(count, patterns.n_rows, size, height, share)
            for count, size, height, share in zip(
                stops.tolist(), elements.tolist(), heights.tolist(), rows.tolist(), strict=True
            )
        ],
        "at": int(np.searchsorted(stops, min_count)),
        "palette": {"rows": GREEN, "elements": ORANGE},
    }


def _stop(count: int, n_rows: int, size: int, height: float, share: float) -> dict[str, Any]:
    kept = f"{share:.1%}" if share == 1 or share < 0.9995 else ">99.9%"
    words = {
        "sigma": f"σ = {share_text(count, n_rows)} (count ≥ {count:,})",
        "elements": f"{size:,} element" + "s" * (size > 1),
        "rows": f"{kept} of rows kept",
    }
    return {"count": count, "elements": round(height, 3), "rows": round(share, 3), "text": words}
