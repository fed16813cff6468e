"""The best hierarchical partition of a grid of pieces, from which a Mondrian chain starts."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers, offsets_of
from ...compiled import kernel
from ..arrangement import Arrangement
from ..blocks import add, difference
from ..cells import Cells
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal_with
from ..sample import BLOCK_COST, Sample

MAX_PIECES = 40  # a side; the search takes time as their fifth power


class StartingCut(NamedTuple):
    """A cut of a box. The root is node 1, and cut k makes the nodes 2k + 2 and 2k + 3."""

    node: int
    axis: int
    lines_before: int


def best_cuts(start: Sample, cells: Cells) -> list[StartingCut]:
    """Return the cuts between a sample's groups with the most log marginal − BLOCK_COST × cuts."""
    sides = [
        side * min(side.max() + 1, MAX_PIECES) // (side.max() + 1)
        for side in (start.arrangement.rows, start.arrangement.columns)
    ]
    grid = Arrangement.grid(*sides)
    blocks = Sample.of(grid, cells, start.prior).blocks
    sums = np.pad(blocks[grid.tiling].cumsum(0).cumsum(1), ((1, 0), (1, 0), (0, 0)))
    height, width, n_statistics = sums.shape
    choices = _best_cut_of_each_box(start.prior, sums.reshape(-1, n_statistics), height, width)

    rows_before = offsets_of(np.bincount(grid.rows))
    columns_before = offsets_of(np.bincount(grid.columns))
    boxes = [(0, height - 1, 0, width - 1)]
    cuts = []
    for node, (top, bottom, left, right) in enumerate(boxes, 1):  # grows as boxes are cut
        line = int(choices[top, bottom, left, right])
        if line > 0:
            boxes += [(top, line, left, right), (line, bottom, left, right)]
            cuts.append(StartingCut(node, 0, int(rows_before[line])))
        elif line < 0:
            boxes += [(top, bottom, left, -line), (top, bottom, -line, right)]
            cuts.append(StartingCut(node, 1, int(columns_before[-line])))
    return cuts


@kernel
def _best_cut_of_each_box(prior: BlockPrior, sums: Floats, height: int, width: int) -> Integers:
    """Return for each box 0 to leave it whole, k to cut at row line k, or −k at column line k.

    Row i·width + j of `sums` has the statistics above line i and left of line j.
    """
    best = np.zeros((height, height, width, width))
    choices = np.zeros(best.shape, np.int8)
    part = np.empty((1, sums.shape[1]))
    for bottom in range(1, height):
        for top in range(bottom - 1, -1, -1):
            for right in range(1, width):
                for left in range(right - 1, -1, -1):
                    difference(part, sums, bottom * width + left, bottom * width + right)
                    add(part, 0, sums, top * width + left, 1.0)
                    value = log_marginal_with(prior, part, 0, sums, top * width + right, -1.0)
                    choice = 0
                    for k in range(top + 1, bottom):
                        cut = best[top, k, left, right] + best[k, bottom, left, right] - BLOCK_COST
                        if cut > value:
                            value = cut
                            choice = k
                    for k in range(left + 1, right):
                        cut = best[top, bottom, left, k] + best[top, bottom, k, right] - BLOCK_COST
                        if cut > value:
                            value = cut
                            choice = -k
                    best[top, bottom, left, right] = value
                    choices[top, bottom, left, right] = choice
    return choices
