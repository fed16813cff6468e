"""Exchangeable partitions of an array: rows and columns fall on a partition of the unit square."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..errors import InputError, require_choice
from . import mondrian
from .labels import by_first_appearance
from .restaurant import Stick, fall_on_sticks
from .shapes import boxes_of
from .streams import draw_keys, labels_for, uniforms
from .tiling import tiling_at

MODELS = ("irm", "mondrian", "tiling")
# A run's five streams.
SQUARE, ROWS, ROW_BREAKS, COLUMNS, COLUMN_BREAKS = range(5)


def sample_array_partition(
    rows: int,
    columns: int,
    model: str = "tiling",
    rng: np.random.Generator | int | None = None,
    beta: float = 1.0,
    p: float = 0.5,
    budget: float = 1.0,
    *,
    pieces: tuple[int, int] | None = None,
    size: int | None = None,
) -> Integers:
    """Block labels 0, 1, … in reading order; a stack of `size` of them, if given.

    "irm" crosses two partitions with Ewens' law. "tiling" is the paper's R1: the tiling process
    on the grid of two sticks' pieces, empty pieces included. Nothing is cut off unless `pieces`
    gives the numbers of row and column pieces.
    """
    require_choice("model", model, MODELS)
    if pieces is not None and model == "mondrian":
        raise InputError("The Mondrian process has no sticks to cut off. Leave pieces out.")
    labels_for(size, rows=rows, columns=columns)
    labels = by_first_appearance(
        _blocks(draw_keys(rng, 5, size), rows, columns, model, beta, p, budget, pieces)
    )
    return labels if size else labels[0]


def _blocks(
    keys: Integers,
    rows: int,
    columns: int,
    model: str,
    beta: float,
    p: float,
    budget: float,
    pieces: tuple[int, int] | None,
) -> Integers:
    if model == "mondrian":
        return mondrian.mondrian_at(keys[[SQUARE, ROWS, COLUMNS]], budget, rows, columns)
    down = fall_on_sticks(keys[[ROWS, ROW_BREAKS]], rows, beta, pieces[0] if pieces else None)
    across = fall_on_sticks(
        keys[[COLUMNS, COLUMN_BREAKS]], columns, beta, pieces[1] if pieces else None
    )
    if model == "tiling":
        return tiling_at(keys[SQUARE], p, down, across)
    down, across = by_first_appearance(down), by_first_appearance(across)
    return down[:, :, None] * (across.max() + 1) + across[:, None, :]


@dataclass(frozen=True)
class Cut:
    """A Mondrian cut, from (y₀, x₀) to (y₁, x₁)."""

    ends: tuple[float, float, float, float]
    time: float
    rate: float  # a + b of its box
    chance_across: float  # a/(a + b)


@dataclass(frozen=True)
class ArrayRun:
    """One draw of `sample_array_partition`, with the unit square behind it."""

    labels: Integers  # indices into `boxes`
    boxes: Floats  # (top, bottom, left, right)
    row_spots: Floats
    column_spots: Floats
    row_edges: Floats  # of the sticks' pieces; for the Mondrian, of all boxes
    column_edges: Floats
    cuts: tuple[Cut, ...] = ()

    @classmethod
    def of(
        cls,
        rows: int,
        columns: int,
        model: str,
        rng: np.random.Generator | int,
        beta: float,
        p: float,
        budget: float,
    ) -> "ArrayRun":
        keys = draw_keys(rng, 5, None)
        spots = uniforms(keys[ROWS, 0], rows), uniforms(keys[COLUMNS, 0], columns)
        if model == "mondrian":
            tree = mondrian.MondrianTree.of(keys[SQUARE, 0], budget)
            boxes = tree.numbers[tree.links[:, mondrian.AXIS] == mondrian.LEAF, :4]
            down_in, across_in = (
                (boxes[:, k] <= side[:, None]) & (side[:, None] < boxes[:, k + 1])
                for k, side in zip((0, 2), spots, strict=True)
            )
            labels = (down_in * np.arange(len(boxes))) @ across_in.T  # each cell is in one box
            return cls(
                labels, boxes, *spots, np.unique(boxes[:, :2]), np.unique(boxes[:, 2:]), _cuts(tree)
            )
        down = Stick.of(keys[[ROWS, ROW_BREAKS], 0], rows, beta)
        across = Stick.of(keys[[COLUMNS, COLUMN_BREAKS], 0], columns, beta)
        every = (np.arange(len(stick.ends), dtype=np.int32)[None] for stick in (down, across))
        latent = tiling_at(keys[SQUARE], p if model == "tiling" else 0.0, *every)[0]
        spans = boxes_of(latent)
        boxes = np.hstack([down.edges[spans[:, :2]], across.edges[spans[:, 2:]]])
        return cls(
            latent[np.ix_(down.pieces, across.pieces)], boxes, *spots, down.edges, across.edges
        )

    @property
    def orders(self) -> tuple[Integers, Integers]:
        """The orders of rows and columns that make every block a rectangle."""
        return np.argsort(self.row_spots), np.argsort(self.column_spots)

    @property
    def square(self) -> Integers:
        """The boxes as a tiling of the grid of edges."""
        tiling = np.zeros((len(self.row_edges) - 1, len(self.column_edges) - 1), np.int32)
        down, across = (
            np.searchsorted(self.row_edges, self.boxes[:, :2]),
            np.searchsorted(self.column_edges, self.boxes[:, 2:]),
        )
        for label, (rows, columns) in enumerate(zip(down, across, strict=True)):
            tiling[slice(*rows), slice(*columns)] = label
        return tiling


def _cuts(tree: mondrian.MondrianTree) -> tuple[Cut, ...]:
    cuts = []
    for (top, bottom, left, right, time, place), axis in zip(
        tree.numbers.tolist(), tree.links[:, mondrian.AXIS], strict=True
    ):
        if axis >= 0:
            rate = bottom - top + right - left
            ends = (top, place, bottom, place) if axis else (place, left, place, right)
            cuts.append(Cut(ends, time, rate, (bottom - top) / rate))
    return tuple(sorted(cuts, key=lambda cut: cut.time))
