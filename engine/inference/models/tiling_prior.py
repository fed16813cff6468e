"""The tiling process's probabilities, as products of weights of corners.

Each inner corner has a weight that depends only on which of its four walls stand.
"""

import math

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, lean, subroutine
from ...partitions.tiling import FIRST_COLUMN, LEFT, NEW, UP, growth_rule

# A corner is numbered by the sum of its walls.
WALL_UP = 1
WALL_LEFT = 2
WALL_DOWN = 4
WALL_RIGHT = 8
BORDER = 16  # a corner on the first row or column: BORDER without its one wall, BORDER + 1 with it


@subroutine
def corner_log_weights(p: float) -> Floats:
    """Return the log weight of each kind of corner."""
    rule = growth_rule(p)
    weights = np.zeros(BORDER + 2)
    for case in range(4):  # the rule's inner cases are numbered by the walls up and left
        weights[case + (WALL_RIGHT if case else 0)] = rule[case][LEFT]
        weights[case + WALL_DOWN] = rule[case][UP]
        weights[case + WALL_DOWN + WALL_RIGHT] = rule[case][NEW]
    weights[BORDER] = rule[FIRST_COLUMN][UP]
    weights[BORDER + 1] = rule[FIRST_COLUMN][NEW]
    return np.log(weights)


@inlined
def corner(up: int, left: int, down: int, right: int) -> int:
    """Return the number of the corner with these walls, each 0 or 1."""
    return WALL_UP * up + WALL_LEFT * left + WALL_DOWN * down + WALL_RIGHT * right


@inlined
def wall_before(labels: Integers, row: int, j: int) -> int:
    """Return 1 if a row has a wall between columns j − 1 and j, and otherwise 0."""
    return int(labels[row, j] != labels[row, j - 1])


@lean
def log_transition(corners: Floats, labels: Integers, upper: int, lower: int) -> float:
    """Return log P(row `lower` of `labels` | row `upper` is above it)."""
    left = int(labels[upper, 0] != labels[lower, 0])
    total = corners[BORDER + left]
    for j in range(1, labels.shape[1]):
        right = int(labels[upper, j] != labels[lower, j])
        up = wall_before(labels, upper, j)
        down = wall_before(labels, lower, j)
        total += corners[corner(up, left, down, right)]
        left = right
    return total


@subroutine
def log_tiling_prior(p: float, tiling: Integers) -> float:
    """Return log P(tiling | p), or −∞ unless 0 < p < 1."""
    corners = corner_log_weights(p)
    total = 0.0
    for j in range(1, tiling.shape[1]):
        total += corners[BORDER + wall_before(tiling, 0, j)]
    for i in range(1, len(tiling)):
        total += log_transition(corners, tiling, i - 1, i)
    return total if 0 < p < 1 else -math.inf
