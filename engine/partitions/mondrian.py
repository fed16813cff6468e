"""The Mondrian process on the unit square.

A box of height a and width b is cut after a wait from Exp(a + b), unless the budget has run out.
The side is chosen by length, and the place uniformly.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, lean
from .checks import checked_shape, require_affordable, require_within
from .streams import splitmix64, uniform

MAX_BUDGET = 300.0

TOP, BOTTOM, LEFT, RIGHT, TIME, PLACE = range(6)  # columns of `reals`; TIME is when a box is cut
AXIS, CHILD = range(2)  # columns of `links`; the second child follows the first
# In place of an axis.
LEAF = -1
UNVISITED = -2

WAIT_DRAW, PLACE_DRAW, CHILD_KEYS = range(3)  # addresses in a node's stream


class MondrianTree(NamedTuple):
    """A Mondrian's boxes and cuts, with a row of each array for each node. The root is first."""

    reals: Floats
    links: Integers
    keys: Integers  # of the nodes' own streams


def sample_tree(key: np.uint64, budget: float) -> MondrianTree:
    """Return the whole tree that a stream gives."""
    tree = _empty_tree(budget)
    used = _cut_everything(np.array([key]), float(budget), tree)
    return MondrianTree(tree.reals[:used], tree.links[:used], tree.keys[:used])


def mondrian_at(keys: Integers, budget: float, rows: int, columns: int) -> Integers:
    """Return each cell's leaf, by run. `keys` holds the streams of the cuts, rows and columns."""
    tree = _empty_tree(budget)
    labels = np.empty(checked_shape(keys.shape[1], rows=rows, columns=columns), np.int32)
    require_affordable(20 * len(labels) * (1 + budget) ** 2, "Use a smaller budget or fewer runs.")
    cut_keys, row_keys, column_keys = np.ascontiguousarray(keys)
    _find_leaves(cut_keys, row_keys, column_keys, float(budget), tree, labels)
    return labels


def _empty_tree(budget: float) -> MondrianTree:
    """Allocate a tree. There are (1 + λ)² boxes on average, and room for far more."""
    require_within("budget", budget, 0, MAX_BUDGET)
    n = int(2 * (9 + budget + 3 * math.sqrt(budget)) ** 2 + 500)
    return MondrianTree(np.empty((n, 6)), np.empty((n, 2), np.int32), np.empty(n, np.uint64))


@lean
def _set_root(key: np.uint64, tree: MondrianTree) -> None:
    """Make node 0 the unit square at time 0."""
    for field in range(6):
        tree.reals[0, field] = field in (BOTTOM, RIGHT)
    tree.keys[0] = key
    tree.links[0, AXIS] = UNVISITED


@lean
def _cut(at: int, used: int, budget: float, tree: MondrianTree) -> int:
    """Make a box a leaf or two boxes, and return how many nodes are then in use.

    Each node has a stream of its own, so a larger budget only adds cuts, and boxes may be cut in
    any order.
    """
    reals, links, keys = tree
    height = reals[at, BOTTOM] - reals[at, TOP]
    width = reals[at, RIGHT] - reals[at, LEFT]
    reals[at, TIME] -= math.log(1 - uniform(keys[at], WAIT_DRAW)) / (height + width)
    links[at, AXIS] = LEAF
    if reals[at, TIME] >= budget:
        return used
    if used + 2 > len(keys):
        raise OverflowError("The square was cut into more boxes than chance allows.")
    along = uniform(keys[at], PLACE_DRAW) * (height + width)
    axis = 0 if along < height else 1
    reals[at, PLACE] = reals[at, 2 * axis] + along - axis * height
    links[at, AXIS] = axis
    links[at, CHILD] = used
    for side in range(2):
        child = used + side
        for field in range(6):
            reals[child, field] = reals[at, field]
        reals[child, 2 * axis + 1 - side] = reals[at, PLACE]
        keys[child] = splitmix64(keys[at], CHILD_KEYS + side)
        links[child, AXIS] = UNVISITED
    return used + 2


@kernel
def _cut_everything(key: Integers, budget: float, tree: MondrianTree) -> int:
    """Fill the tree, and return its number of nodes."""
    _set_root(key[0], tree)
    at = 0
    used = 1
    while at < used:
        used = _cut(at, used, budget, tree)
        at += 1
    return used


@kernel
def _find_leaves(
    cut_keys: Integers,
    row_keys: Integers,
    column_keys: Integers,
    budget: float,
    tree: MondrianTree,
    labels: Integers,
) -> None:
    """Fill `labels` with each cell's leaf, cutting only the boxes that a cell falls into."""
    reals, links, _ = tree
    for run in range(len(labels)):
        _set_root(cut_keys[run], tree)
        used = 1
        for i in range(labels.shape[1]):
            down = uniform(row_keys[run], i)
            for j in range(labels.shape[2]):
                across = uniform(column_keys[run], j)
                at = 0
                while links[at, AXIS] != LEAF:
                    if links[at, AXIS] == UNVISITED:
                        used = _cut(at, used, budget, tree)
                    else:
                        spot = across if links[at, AXIS] else down
                        at = links[at, CHILD] + (spot >= reals[at, PLACE])
                labels[run, i, j] = at
