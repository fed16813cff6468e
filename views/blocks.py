"""The sorted matrix with its blocks, and the chains' traces."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._engine import (
    SWEEPS_PER_ROUND,
    Arrangement,
    Cells,
    Fitting,
    Integers,
    Matrix,
    boxes_of,
    shortened,
)
from .numerals import number_text
from .theme import BLOCK_COLOURS, BLUE, ORANGE, VERMILION

MAX_SIDE = 500
SHADES = 16
FIRST_LETTER = 48  # a cell is sent as one letter: its shade from "0" on, or "." if missing
MAX_TRACE = 120


@dataclass(frozen=True, eq=False)
class Picture:
    """The cells as the file has them; of a large matrix, a fixed random choice of lines."""

    rows: Integers
    columns: Integers
    data: dict[str, Any]

    @classmethod
    def of(cls, matrix: Matrix, cells: Cells) -> "Picture":
        rng = np.random.default_rng(0)
        rows, columns = (np.sort(rng.permutation(n)[:MAX_SIDE]) for n in cells.coded.shape)
        coded, values = cells.coded[np.ix_(rows, columns)], matrix.values[np.ix_(rows, columns)]
        shades: Any
        if cells.levels:
            shades, names = (
                coded,
                [v if isinstance(v, str) else number_text(v) for v in cells.levels],
            )
        else:
            ends = np.unique(
                np.quantile(
                    np.append(values[~np.isnan(values)], np.nanmin(matrix.values)),
                    np.arange(1, SHADES + 1) / SHADES,
                    method="lower",
                )
            )
            shades, names = np.searchsorted(ends, values), [f"≤ {number_text(end)}" for end in ends]
        letters = np.where(np.isnan(coded), ord("."), shades + FIRST_LETTER).astype(np.uint8)
        data = {
            "cells": letters.tobytes().decode("ascii"),
            "names": [shortened(name, 16) for name in names],
            "categorical": cells.likelihood == "categorical",
            "labels": [
                [shortened(str(label), 40) for label in side]
                for side in (matrix.rows[rows], matrix.columns[columns])
            ],
            "colours": {
                "levels": BLOCK_COLOURS,
                "high": BLUE,
                "wall": ORANGE,
                "selected": VERMILION,
            },
            "part": f"{len(rows):,} × {len(columns):,} lines, picked at random"
            if coded.size < cells.coded.size
            else "",
        }
        return cls(rows, columns, data)

    def arranged(self, where: Arrangement | None, selected: int | None = None) -> dict[str, Any]:
        """Return the `matrix` component's data. With no arrangement, the order is the file's."""
        sides = [np.zeros(len(self.rows), int), np.zeros(len(self.columns), int)]
        boxes = []
        if where is not None:
            sides, spans = (
                [where.rows[self.rows], where.columns[self.columns]],
                boxes_of(where.tiling),
            )
            down, across = (
                np.cumsum(np.bincount(side + 1, minlength=n + 1))
                for side, n in zip(sides, where.tiling.shape, strict=True)
            )
            boxes = np.hstack([down[spans[:, :2]], across[spans[:, 2:]]]).tolist()
        ranks = [np.argsort(np.argsort(side, kind="stable")).tolist() for side in sides]
        return self.data | {"ranks": ranks, "boxes": boxes, "selected": selected, "height": 470}


def traces(fitting: Fitting, sweeps: int) -> dict[str, Any]:
    """Return the `traces` component's data: each chain's log likelihood and number of blocks over
    its first `sweeps` sweeps."""
    every = 1 + sweeps // (SWEEPS_PER_ROUND * MAX_TRACE)
    chains = [chain.trace[: -(-sweeps // SWEEPS_PER_ROUND) : every] for chain in fitting.chains]
    panels = []
    for k, title in enumerate(["log likelihood", "blocks"]):
        lines = [[point[k] for point in chain] for chain in chains]
        later = [value for line in lines for value in line[len(line) // 8 :]] or [0]
        low, high = min(later), max(later)
        panels.append(
            {
                "title": title,
                "lines": lines,
                "low": low,
                "high": high,
                "ends": [number_text(end, 4) for end in (low, high)],
            }
        )
    return {
        "panels": panels,
        "length": sweeps / (SWEEPS_PER_ROUND * every),
        "sweeps": sweeps,
        "colours": BLOCK_COLOURS,
    }
