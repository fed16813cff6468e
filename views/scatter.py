"""Two columns of measurements as positions in the unit square, with axes and ellipses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ._engine import Floats, Integers, shortened

MARGIN = 0.06  # of a column's range, on either side
DEVIATIONS = 2  # an ellipse's reach
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly


@dataclass(frozen=True, eq=False)
class Plane:
    """Each row's position, from 0 to 1 on both axes, and the axes' titles and ticks."""

    positions: Floats
    axes: list[dict[str, Any]]

    @classmethod
    def of(cls, frame: pd.DataFrame, limits: tuple[float, float] | None = None) -> "Plane":
        """Plot the first two columns. A single column is spread out upwards."""
        shares, axes = [], []
        for j, name in enumerate(frame.columns[:2]):
            values = frame.iloc[:, j].to_numpy(float)
            low, high = limits or _limits(values[np.isfinite(values)])
            shares.append((values - low) / (high - low))
            title = shortened(name, 36) if isinstance(name, str) else f"column {name}"
            axes.append({"title": title, "ticks": _ticks(low, high)})
        if len(shares) == 1:
            shares.append(0.25 + 0.5 * (np.arange(len(frame)) * GOLDEN % 1))
            axes.append({"title": "(spread out, to be seen)", "ticks": []})
        return cls(np.nan_to_num(np.column_stack(shares), nan=0.5), axes)

    def data(self, rows: Integers) -> dict[str, Any]:
        """Return the axes and some rows' positions, for assets/components/scatter.js."""
        return {"axes": self.axes, "points": self.positions[rows].round(4).tolist()}

    def ellipses(self, rows: Integers, labels: Integers) -> list[dict[str, Any]]:
        """Return each cluster's centre and two half-axes, from its points' covariance."""
        found = []
        for label in np.unique(labels):
            members = self.positions[rows[labels == label]]
            variances, directions = np.linalg.eigh(np.cov(members.T, bias=True))
            halves = DEVIATIONS * (directions * np.sqrt(variances.clip(0))).T
            centre = members.mean(axis=0).round(4).tolist()
            found.append(
                {"label": int(label), "centre": centre, "halves": halves.round(4).tolist()}
            )
        return found


def _limits(values: Floats) -> tuple[float, float]:
    """Return the ends of an axis with room for all the values."""
    if not values.size:
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    room = max(MARGIN * (high - low), 1e-12 * abs(high)) if high > low else abs(high) or 1.0
    return low - room, high + room


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Return a few round numbers between two ends, each with its position from 0 to 1."""
    power = 10 ** np.floor(np.log10((high - low) / 6))
    step = next(m * power for m in (1, 2, 5, 10) if (high - low) / (m * power) <= 6)
    values = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0
    digits = max(6, int(np.log10(max(abs(low), abs(high)) / step)) + 2)
    return [
        (round((value - low) / (high - low), 4), f"{value:.{digits}g}".replace("-", "−"))
        for value in values
    ]
