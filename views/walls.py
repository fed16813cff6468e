"""Walls between the cells of an array: their code in a link, their picture, and their verdict."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import markup
from ._engine import (
    KINDS,
    PINWHEEL,
    Flags,
    Integers,
    as_fraction,
    colour_blocks,
    counted,
    from_walls,
    is_tiling,
    kinds_of,
    tiling_probability,
    walls_of,
)
from .numerals import fraction_text
from .theme import BLOCK_COLOURS

REACH = {
    "grid": (
        "It is a regular grid: every wall runs from side to side. The infinite relational model,"
        " the Mondrian process and the tiling model can all make it."
    ),
    "hierarchical": (
        "It is hierarchical but not a grid: repeated cuts from side to side take it apart. The"
        " Mondrian process can make it, but the infinite relational model cannot."
    ),
    "neither": (
        "It is neither a grid nor hierarchical: somewhere no wall runs from side to side. Of the"
        " array models, only the tiling model can make it."
    ),
}


@dataclass(frozen=True)
class Walls:
    """The walls between the cells of an array.

    `code` has a 1 for a wall and a 0 for none: first to the right of each cell that has a neighbour
    there, row by row, and then below each.
    """

    rows: int
    columns: int
    code: str

    @classmethod
    def pinwheel(cls, rows: int, columns: int) -> "Walls":
        """Return the walls of the pinwheel, stretched or shrunk to this size."""
        labels = PINWHEEL[np.ix_(*(np.arange(n) * 3 // n for n in (rows, columns)))]
        digits = (str(int(wall)) for side in walls_of(labels) for wall in side.ravel())
        return cls(rows, columns, "".join(digits))

    def accepts(self, code: str) -> bool:
        """Say whether a code is one of an array of this size."""
        return len(code) == len(self.code) and set(code) <= {"0", "1"}

    def toggled(self, side: str, row: int, column: int) -> "Walls":
        """Put up or take down the wall on the `right` of a cell, or `below` it."""
        if side == "right":
            at = row * (self.columns - 1) + column
        else:
            at = self._n_right + row * self.columns + column
        digit = "0" if self.code[at] == "1" else "1"
        return replace(self, code=self.code[:at] + digit + self.code[at + 1 :])

    @property
    def _n_right(self) -> int:
        return self.rows * (self.columns - 1)

    @property
    def sides(self) -> tuple[Flags, Flags]:
        """The walls to the right of the cells, and those below them."""
        flags = np.array([digit == "1" for digit in self.code], bool)
        right = flags[: self._n_right].reshape(self.rows, self.columns - 1)
        below = flags[self._n_right :].reshape(self.rows - 1, self.columns)
        return right, below

    @property
    def labels(self) -> Integers:
        """Each cell's block."""
        return from_walls(*self.sides)


def picture(walls: Walls) -> dict[str, Any]:
    """Return the `walls` component's data."""
    right, below = walls.sides
    labels = walls.labels
    return {
        "colours": np.array(colour_blocks(labels))[labels].tolist(),
        "right": right.tolist(),
        "below": below.tolist(),
        "palette": BLOCK_COLOURS,
    }


def verdict(walls: Walls, p: float) -> list[markup.Safe]:
    """Say what kind of partition the walls make, and how likely the tiling process makes it."""
    labels = walls.labels
    if is_tiling(labels):
        title = f"Rectangular, with {counted(labels.max() + 1, 'block')}"
        kind = REACH[KINDS[kinds_of(labels[None])[0]]]
    else:
        title = "Not rectangular"
        kind = "A block turns a corner, which the growth rule never allows."
    lines = [
        markup.heading(title),
        markup.line(kind, style="formula"),
        markup.line(
            f"At p = {p:g}, the tiling process makes it with probability ",
            markup.strong(fraction_text(tiling_probability(labels, as_fraction(p)))),
            ".",
            style="formula",
        ),
    ]
    if sum(int(side.sum()) for side in walls_of(labels)) < walls.code.count("1"):
        loose = "A wall that ends in the open separates nothing, so it does not count."
        lines.append(markup.line(loose, style="notice"))
    return lines
