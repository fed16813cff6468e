"""Exchangeable partitions of an array: rows and columns fall on a partition of the unit square."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..errors import InputError, require_choice
from . import mondrian
from .checks import checked_shape
from .labels import by_first_appearance
from .restaurant import Stick, sample_pieces
from .shapes import boxes_of
from .streams import draw_keys, uniforms
from .tiling import tiling_at

MODELS = ("irm", "mondrian", "tiling")
N_STREAMS = 5  # of a run
SQUARE, ROWS, ROW_BREAKS, COLUMNS, COLUMN_BREAKS = range(N_STREAMS)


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
    """Draw an exchangeable partition of an array's cells.

    The model partitions the unit square. Row i and column j get uniform spots u_i and v_j, and
    cell (i, j) is in the block at (u_i, v_j).

    Args:
        rows: The array's height.
        columns: Its width.
        model: "irm" crosses two stick-breaking partitions. "tiling" is the paper's R1: the tiling
            process on the grid of the two sticks' pieces, empty ones included. "mondrian" cuts the
            square recursively.
        rng: A NumPy generator or a seed. With the same one, a larger sample extends a smaller.
        beta: The sticks' concentration, from 1e-6 to 1e5.
        p: The tiling process's parameter, from 0 to 1.
        budget: The Mondrian process's budget λ, up to 300.
        pieces: Cut the sticks off at so many row and column pieces.
        size: Draw so many partitions.

    Returns:
        Labels 0, 1, … in reading order, of shape (rows, columns) or (size, rows, columns).

    Example:
        >>> from posetile.engine import sample_array_partition
        >>> sample_array_partition(3, 4, "mondrian", rng=0, budget=2.0, size=10).shape
        (10, 3, 4)

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3.3.
    """
    require_choice("model", model, MODELS)
    if pieces is not None and model == "mondrian":
        raise InputError("The Mondrian process has no sticks to cut off. Leave pieces out.")
    checked_shape(size, rows=rows, columns=columns)
    labels = by_first_appearance(
        _block_labels(
            draw_keys(rng, N_STREAMS, size), rows, columns, model, beta, p, budget, pieces
        )
    )
    return labels if size else labels[0]


def _block_labels(
    keys: Integers,
    rows: int,
    columns: int,
    model: str,
    beta: float,
    p: float,
    budget: float,
    pieces: tuple[int, int] | None,
) -> Integers:
    """Return each cell's block by run, in no particular numbering."""
    if model == "mondrian":
        return mondrian.mondrian_at(keys[[SQUARE, ROWS, COLUMNS]], budget, rows, columns)
    row_pieces = pieces[0] if pieces else None
    column_pieces = pieces[1] if pieces else None
    down = sample_pieces(keys[[ROWS, ROW_BREAKS]], rows, beta, row_pieces)
    across = sample_pieces(keys[[COLUMNS, COLUMN_BREAKS]], columns, beta, column_pieces)
    if model == "tiling":
        return tiling_at(keys[SQUARE], p, down, across)
    down = by_first_appearance(down)
    across = by_first_appearance(across)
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
        """Draw what `sample_array_partition` would, and keep how it came about."""
        keys = draw_keys(rng, N_STREAMS, None)
        spots = uniforms(keys[ROWS, 0], rows), uniforms(keys[COLUMNS, 0], columns)
        if model == "mondrian":
            return cls._of_mondrian(mondrian.sample_tree(keys[SQUARE, 0], budget), *spots)
        down = Stick.of(keys[[ROWS, ROW_BREAKS], 0], rows, beta)
        across = Stick.of(keys[[COLUMNS, COLUMN_BREAKS], 0], columns, beta)
        every = (np.arange(len(stick.ends), dtype=np.int32)[None] for stick in (down, across))
        latent = tiling_at(keys[SQUARE], p if model == "tiling" else 0.0, *every)[0]
        spans = boxes_of(latent)
        boxes = np.hstack([down.edges[spans[:, :2]], across.edges[spans[:, 2:]]])
        return cls(
            latent[np.ix_(down.pieces, across.pieces)], boxes, *spots, down.edges, across.edges
        )

    @classmethod
    def _of_mondrian(
        cls, tree: mondrian.MondrianTree, row_spots: Floats, column_spots: Floats
    ) -> "ArrayRun":
        boxes = tree.reals[tree.links[:, mondrian.AXIS] == mondrian.LEAF, :4]
        top, bottom, left, right = boxes.T
        row_in_box = (top <= row_spots[:, None]) & (row_spots[:, None] < bottom)
        column_in_box = (left <= column_spots[:, None]) & (column_spots[:, None] < right)
        return cls(
            labels=(row_in_box * np.arange(len(boxes))) @ column_in_box.T,  # a cell is in one box
            boxes=boxes,
            row_spots=row_spots,
            column_spots=column_spots,
            row_edges=np.unique([top, bottom]),
            column_edges=np.unique([left, right]),
            cuts=_cuts(tree),
        )

    @property
    def orders(self) -> tuple[Integers, Integers]:
        """The orders of rows and columns that make every block a rectangle."""
        return np.argsort(self.row_spots), np.argsort(self.column_spots)

    @property
    def square(self) -> Integers:
        """The boxes as a tiling of the grid of edges."""
        tiling = np.zeros((len(self.row_edges) - 1, len(self.column_edges) - 1), np.int32)
        down = np.searchsorted(self.row_edges, self.boxes[:, :2])
        across = np.searchsorted(self.column_edges, self.boxes[:, 2:])
        for label, (rows, columns) in enumerate(zip(down, across, strict=True)):
            tiling[slice(*rows), slice(*columns)] = label
        return tiling


def _cuts(tree: mondrian.MondrianTree) -> tuple[Cut, ...]:
    """Return a tree's cuts in order of time."""
    cuts = []
    for (top, bottom, left, right, time, place), axis in zip(
        tree.reals.tolist(), tree.links[:, mondrian.AXIS], strict=True
    ):
        if axis != mondrian.LEAF:
            rate = bottom - top + right - left
            ends = (top, place, bottom, place) if axis else (place, left, place, right)
            cuts.append(Cut(ends, time, rate, (bottom - top) / rate))
    return tuple(sorted(cuts, key=lambda cut: cut.time))
