"""One strip of a tiling, summed over or drawn exactly, given all the others.

Under the tiling process each inner corner has a weight that depends only on its four walls. A
strip that goes in between an upper and a lower one is a run of segments, each of which passes a
block through, extends the upper or the lower block, or is a new block. So the sum over all such
strips, likelihood included, is a dynamic programme, and drawing one is its backward pass.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, lean, subroutine
from ..partitions.tiling import FIRST_COLUMN, LEFT, NEW, UP, growth_rule
from .board import Board
from .choices import draw, reweigh
from .likelihood import Model, difference, score

# A segment's type is 1·(wall above it) + 2·(wall below it).
THROUGH, FROM_BELOW, FROM_ABOVE, FRESH = range(4)
EDGE = 16  # where the weights for the array's first row and column start

# Log weights up to each end by type; up to each fresh segment by (end, start); where the other
# segments start; and room for one block and for some weights.
Tables = tuple[Floats, Floats, Integers, Floats, Floats]


@subroutine
def corner_weights(p: float) -> Floats:
    """Log weights by 1·(wall up) + 2·(wall left) + 4·(wall down) + 8·(wall right)."""
    rule, weights = growth_rule(p), np.zeros(EDGE + 2)
    for case in range(4):
        weights[case + (8 if case else 0)] = rule[case][LEFT]
        weights[case + 4], weights[case + 12] = rule[case][UP], rule[case][NEW]
    weights[EDGE], weights[EDGE + 1] = rule[FIRST_COLUMN][UP], rule[FIRST_COLUMN][NEW]
    return np.log(weights)


@inlined
def _wall(labels: Integers, slot: int, j: int) -> int:
    return int(labels[slot, j] != labels[slot, j - 1])


@lean
def step_weight(corners: Floats, labels: Integers, upper: int, lower: int) -> float:
    """log P(lower strip | upper strip)"""
    left = int(labels[upper, 0] != labels[lower, 0])
    total = corners[EDGE + left]
    for j in range(1, labels.shape[1]):
        right = int(labels[upper, j] != labels[lower, j])
        total += corners[
            _wall(labels, upper, j) + 2 * left + 4 * _wall(labels, lower, j) + 8 * right
        ]
        left = right
    return total


@subroutine
def new_tables(width: int, statistics: int) -> Tables:
    return (
        np.empty((width + 1, 4)),
        np.empty((width + 1, width)),
        np.zeros((width + 1, 4), np.int64),
        np.empty((1, statistics)),
        np.empty((4, width + 4)),
    )


@inlined
def _neighbours(board: Board, gap: int) -> tuple[int, int]:
    """The law is the same upside down, so a strip on top is one below the first."""
    order, strips = board[1], board[6][0]
    return order[max(gap - 1, 0)], order[gap] if 0 < gap < strips else -1


@inlined
def _corners(
    corners: Floats,
    labels: Integers,
    upper: int,
    lower: int,
    j: int,
    before: int,
    wall: int,
    after: int,
) -> float:
    """The two corners at column line j, between segments of two types."""
    total = corners[_wall(labels, upper, j) + 2 * (before & 1) + 4 * wall + 8 * (after & 1)]
    if lower >= 0:
        total += corners[wall + (before & 2) + 4 * _wall(labels, lower, j) + 4 * (after & 2)]
    return total


@lean
def _log_sum(logs: Floats, weights: Floats, n: int) -> float:
    weights[:n] = 1.0
    return reweigh(logs, weights, n)


@lean
def weigh_gap(model: Model, corners: Floats, board: Board, gap: int, tables: Tables) -> float:
    """log Σ prior × likelihood over the ways to put the first free slot in at `gap`, relative to
    the board without it."""
    labels, order, _, running, blocks, scores, counts = board
    ending, fresh, starts, part, scratch = tables
    logs, weights = scratch[0], scratch[1]
    width, (upper, lower) = labels.shape[1], _neighbours(board, gap)
    origin, free_from = order[counts[0]] * (width + 1), 0
    opened, open_fresh, begun = scratch[2], scratch[3], starts[0]
    ending[:] = -np.inf
    for j in range(width):
        through = lower >= 0 and labels[upper, j] == labels[lower, j]
        if through:
            free_from = j + 1
        for kind in range(4):
            if through != (kind == THROUGH) or (kind == FROM_BELOW and lower < 0):
                continue
            source = lower if kind == FROM_BELOW else upper
            inside = _corners(corners, labels, upper, lower, j, kind, 0, kind) if j else 0.0
            entering = corners[EDGE + (kind & 1)] + (
                corners[EDGE + (kind >> 1)] if lower >= 0 else 0.0
            )
            begins = kind == FRESH or j == 0 or _wall(labels, source, j) == 1
            if j and begins:
                for before in range(4):
                    logs[before] = ending[j, before] + _corners(
                        corners, labels, upper, lower, j, before, 1, kind
                    )
                entering = _log_sum(logs, weights, 4)
            if kind == FRESH:
                for start in range(free_from, j + 1):
                    open_fresh[start] = entering if start == j else open_fresh[start] + inside
                    fresh[j + 1, start - free_from] = open_fresh[start] + score(
                        model, running, origin + j + 1, running, origin + start, -1.0
                    )
                ending[j + 1, kind], starts[j + 1, kind] = (
                    _log_sum(fresh[j + 1], weights, j + 1 - free_from),
                    free_from,
                )
                continue
            opened[kind], begun[kind] = (
                (entering, j) if begins else (opened[kind] + inside, begun[kind])
            )
            if j + 1 == width or _wall(labels, source, j + 1):
                difference(part, running, origin + begun[kind], origin + j + 1)
                block = labels[source, j]
                ending[j + 1, kind] = (
                    opened[kind] + score(model, blocks, block, part, 0, 1.0) - scores[block]
                )
                starts[j + 1, kind] = begun[kind]
    return _log_sum(ending[width], weights, 4) - (
        step_weight(corners, labels, upper, lower) if lower >= 0 else 0.0
    )


@lean
def draw_strip(
    corners: Floats, board: Board, gap: int, tables: Tables, rng: np.random.Generator
) -> None:
    """Label the first free slot by the weights that `weigh_gap` has just left in `tables`."""
    labels, order, _, _, _, _, counts = board
    ending, fresh, starts, _, scratch = tables
    logs, weights = scratch[0], scratch[1]
    upper, lower = _neighbours(board, gap)
    end, kind = labels.shape[1], -1
    while end > 0:
        for before in range(4):
            logs[before] = ending[end, before] + (
                _corners(corners, labels, upper, lower, end, before, 1, kind) if kind >= 0 else 0.0
            )
        _log_sum(logs, weights, 4)
        kind = draw(rng, weights, 4)
        start = starts[end, kind]
        label = labels[lower if kind == FROM_BELOW else upper, end - 1]
        if kind == FRESH:
            _log_sum(fresh[end], weights, end - start)
            start += draw(rng, weights, end - start)
            label = counts[1]
            counts[1] += 1
        labels[order[counts[0]], start:end] = label
        end = start


@subroutine
def tiling_weight(p: float, tiling: Integers) -> float:
    """log P(tiling)"""
    corners, total = corner_weights(p), 0.0
    for j in range(1, tiling.shape[1]):
        total += corners[EDGE + _wall(tiling, 0, j)]
    for i in range(1, len(tiling)):
        total += step_weight(corners, tiling, i - 1, i)
    return total if 0 < p < 1 else -math.inf
