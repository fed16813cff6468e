"""The best hierarchical partition of a grid of pieces, from which a Mondrian chain starts."""

import numpy as np

from ..arrays import Floats, Integers, offsets_of
from ..compiled import kernel
from .arrangement import Arrangement
from .cells import Cells
from .likelihood import Model, add, block_statistics, difference, score

MAX_PIECES = 40
CUT_COST = 3.0  # nats; about what the prior charges for a cut at a given place


def best_cuts(start: Arrangement, cells: Cells, model: Model) -> list[tuple[int, int, int]]:
    """(node, axis, lines before the cut). The root is node 1, and cut k makes 2k + 2 and 2k + 3."""
    sides = [
        side * min(side.max() + 1, MAX_PIECES) // (side.max() + 1)
        for side in (start.rows, start.columns)
    ]
    grid = Arrangement.grid(*sides)
    blocks = block_statistics(model, cells.lines[0], grid.rows, grid.columns, grid.tiling)[0]
    sums = np.pad(blocks[grid.tiling].cumsum(0).cumsum(1), ((1, 0), (1, 0), (0, 0)))
    choices = _choose(model, sums.reshape(-1, sums.shape[2]), *sums.shape[:2])
    before = [offsets_of(np.bincount(side)) for side in sides]
    boxes, cuts = [(0, sums.shape[0] - 1, 0, sums.shape[1] - 1)], []
    for node, (top, bottom, left, right) in enumerate(boxes, 1):
        if (line := int(choices[top, bottom, left, right])) > 0:
            boxes += [(top, line, left, right), (line, bottom, left, right)]
        elif line < 0:
            boxes += [(top, bottom, left, -line), (top, bottom, -line, right)]
        if line:
            cuts.append((node, int(line < 0), int(before[line < 0][abs(line)])))
    return cuts


@kernel
def _choose(model: Model, sums: Floats, height: int, width: int) -> Integers:
    """For each box: 0 to leave it whole, k to cut at row line k, or −k at column line k."""
    best, part = np.zeros((height, height, width, width)), np.empty((1, sums.shape[1]))
    choices = np.zeros(best.shape, np.int8)
    for bottom in range(1, height):
        for top in range(bottom - 1, -1, -1):
            for right in range(1, width):
                for left in range(right - 1, -1, -1):
                    difference(part, sums, bottom * width + left, bottom * width + right)
                    add(part, 0, sums, top * width + left, 1.0)
                    value, choice = score(model, part, 0, sums, top * width + right, -1.0), 0
                    for k in range(top + 1, bottom):
                        cut = best[top, k, left, right] + best[k, bottom, left, right] - CUT_COST
                        if cut > value:
                            value, choice = cut, k
                    for k in range(left + 1, right):
                        cut = best[top, bottom, left, k] + best[top, bottom, k, right] - CUT_COST
                        if cut > value:
                            value, choice = cut, -k
                    best[top, bottom, left, right], choices[top, bottom, left, right] = (
                        value,
                        choice,
                    )
    return choices
