"""The sorted matrix with its blocks: cell by cell, or if it is large, as densities."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ._engine import Arrangement, Cells, Floats, Integers, Matrix, boxes_of, shortened
from .block_words import members_of, picture_title
from .numerals import number_text
from .theme import BLOCK_COLOURS, BLUE, ORANGE, VERMILION

MAX_SIDE = 500  # a longer side is drawn in bands of lines
BANDS = 200
MAX_COUNTED = 2_000_000  # listed cells; of more, evenly spread ones stand for the rest
MAX_OUTLINED = 4_000  # blocks
MAX_NAMED_GROUPS = 50
SHADES = 16
FIRST_LETTER = 48  # a cell is sent as one letter: its shade from "0" on, or "." if missing
HEIGHT = 470


@dataclass(frozen=True, eq=False)
class Picture:
    """Makes the `matrix` component's data, for any arrangement of one matrix."""

    matrix: Matrix
    cells: Cells

    @property
    def in_bands(self) -> bool:
        return max(self.matrix.shape) > MAX_SIDE

    def arranged(
        self,
        where: Arrangement | None,
        selected: int | None = None,
        classes: tuple[int, pd.Series] | None = None,
    ) -> dict[str, Any]:
        """Return the component's data. With no arrangement, the order is the file's.

        `classes` is an axis, and a known class or None for each of its lines.
        """
        shape = self.matrix.shape
        sides = [np.zeros(n, int) for n in shape] if where is None else [where.rows, where.columns]
        ranks = [np.argsort(np.argsort(side, kind="stable")) for side in sides]
        sizes = [n if n <= MAX_SIDE else BANDS for n in shape]
        # Each line's place among the lines or bands that are sent.
        places = [
            np.arange(n) if n <= MAX_SIDE else rank * BANDS // n
            for rank, n in zip(ranks, shape, strict=True)
        ]
        data = self._densities(places, sizes) if self.in_bands else self._cells
        boxes = []
        notes = [self._band_note()] * self.in_bands
        if where is not None and where.n_blocks <= MAX_OUTLINED:
            spans = boxes_of(where.tiling)
            down, across = (
                np.cumsum(np.bincount(side + 1)) * size / len(side)
                for side, size in zip(sides, sizes, strict=True)
            )
            boxes = np.hstack([down[spans[:, :2]], across[spans[:, 2:]]]).round(2).tolist()
        elif where is not None:
            notes.append("too many blocks to outline")
        return data | {
            "labels": [self._labels(axis) for axis in (0, 1)],
            "banded": [n > MAX_SIDE for n in shape],
            "ranks": [
                rank.tolist() if len(rank) <= MAX_SIDE else list(range(BANDS)) for rank in ranks
            ],
            "boxes": boxes,
            "title": picture_title(shape, where),
            "groups": self._row_groups(where, sizes[0]) if where else [],
            "selected": selected,
            "known": _known(*classes, places[classes[0]]) if classes else None,
            "categorical": self.cells.family.categorical,
            "colours": {
                "levels": BLOCK_COLOURS,
                "known": [colour for colour in BLOCK_COLOURS if colour not in (BLUE, ORANGE)],
                "high": BLUE,
                "wall": ORANGE,
                "selected": VERMILION,
            },
            "part": "; ".join(notes),
            "height": HEIGHT,
        }

    def _labels(self, axis: int) -> list[str]:
        labels = (self.matrix.rows, self.matrix.columns)[axis]
        if len(labels) <= MAX_SIDE:
            return [shortened(str(label), 120) for label in labels]
        ends = -(-np.arange(BANDS + 1) * len(labels) // BANDS)
        noun = ("rows", "columns")[axis]
        return [f"{noun} {first + 1:,} to {last:,}" for first, last in pairwise(ends)]

    def _row_groups(self, where: Arrangement, height: int) -> list[dict[str, Any]]:
        """Place and name the row groups, for where there is no room to name every row."""
        labels = self.matrix.rows.to_numpy()
        groups = members_of(where.rows)
        scale = height / len(labels)
        ends = np.cumsum([len(members) for members in groups]) * scale
        return [
            {
                "top": round(float(end - len(members) * scale), 2),
                "bottom": round(float(end), 2),
                "name": f"group {number}: {shortened(str(labels[members[0]]), 14)}"
                + f" +{len(members) - 1:,}" * (len(members) > 1),
            }
            for number, (members, end) in enumerate(zip(groups, ends, strict=True), 1)
            if len(members) >= len(labels) / MAX_NAMED_GROUPS
        ]

    def _band_note(self) -> str:
        rows, columns = (1 if n <= MAX_SIDE else round(n / BANDS) for n in self.matrix.shape)
        told = "commonest value" if self.cells.family.categorical else "mean"
        return f"each spot is the {told} of about {rows:,} × {columns:,} cells"

    def _level_names(self) -> list[str]:
        levels = self.cells.levels
        return [shortened(v) if isinstance(v, str) else number_text(v) for v in levels]

    @cached_property
    def _cells(self) -> dict[str, Any]:
        values = self.matrix.values
        missing = np.isnan(values)
        if self.cells.levels:
            i, j = np.ix_(*map(np.arange, values.shape))
            return _shaded(self.cells.code(values, i, j).values, missing, self._level_names())
        return _by_quantile(values, missing)

    def _densities(self, places: list[Integers], sizes: list[int]) -> dict[str, Any]:
        """Sum the listed cells into spots. This follows a sparse matrix's entries in time."""
        listed = self.cells.listed
        n_spots = sizes[0] * sizes[1]
        some: Any = slice(None)
        if len(listed.values) > MAX_COUNTED:
            some = np.sort(np.random.default_rng(0).integers(len(listed.values), size=MAX_COUNTED))
        i, j, values = listed.i[some], listed.j[some], listed.values[some]
        spots = places[0][i] * sizes[1] + places[1][j]
        weights = ~np.isnan(values) * (len(listed.values) / max(len(values), 1))
        counts = np.bincount(spots, weights, n_spots)
        unlisted = np.zeros(n_spots)
        if listed.sparse:
            areas = np.outer(*(np.bincount(side) for side in places)).ravel()
            n_listed = np.bincount(spots, minlength=n_spots) * weights.max(initial=1)
            unlisted = (areas - n_listed).clip(0)
        missing = counts + unlisted == 0
        values = np.nan_to_num(values)
        if self.cells.family.categorical or self.matrix.levels:
            values = self.cells.code(values, i, j).values
        if self.cells.family.categorical:
            n_levels = len(self.cells.levels)
            by_level = np.bincount(
                spots * n_levels + values.astype(int), weights, n_spots * n_levels
            )
            by_level[::n_levels] = by_level[::n_levels] + unlisted
            return _shaded(
                by_level.reshape(-1, n_levels).argmax(axis=1), missing, self._level_names()
            )
        means = np.bincount(spots, values * weights, n_spots) / np.maximum(counts + unlisted, 1e-9)
        low, high = np.quantile(means[~missing], [0.002, 0.998])
        shades = np.rint((means - low) / (high - low or 1) * (SHADES - 1)).clip(0, SHADES - 1)
        word = f" {self._level_names()[-1]}" if self.matrix.levels else ""
        return _shaded(
            shades, missing, [number_text(v, 2) + word for v in np.linspace(low, high, SHADES)]
        )


def _by_quantile(values: Floats, missing: Any) -> dict[str, Any]:
    """Shade values by their quantiles; if most are the least one, by those of the rest."""
    known = values[~missing]
    above = known[known > known.min()]
    if len(above) and len(above) < len(known) / 2:
        known = np.append(above, np.full(len(above) // 4 + 1, known.min()))
    ends = np.unique(np.quantile(known, np.arange(1, SHADES + 1) / SHADES, method="lower"))
    return _shaded(
        np.searchsorted(ends, values), missing, [f"≤ {number_text(end)}" for end in ends]
    )


def _shaded(shades: Any, missing: Any, names: list[str]) -> dict[str, Any]:
    letters = np.where(missing, ord("."), shades + FIRST_LETTER).astype(np.uint8)
    return {"cells": letters.tobytes().decode("ascii"), "names": names}


def _known(axis: int, classes: pd.Series, places: Integers) -> dict[str, Any]:
    """Return the commonest known class in each line or band, or −1."""
    codes, names = pd.factorize(classes, sort=True)
    counts = np.zeros((places.max() + 1, len(names) + 1))
    np.add.at(counts, (places, codes + 1), codes >= 0)
    return {
        "axis": axis,
        "classes": (counts.argmax(axis=1) - 1).tolist(),
        "names": [shortened(name) for name in names],
    }
