"""The Mondrian process on the unit square.

A box of height a and width b is cut after a wait from Exp(a + b), unless the budget has run out.
The side is chosen by length, and the place uniformly.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, lean
from .streams import labels_for, require_affordable, require_within, scramble, uniform

MAX_BUDGET = 300.0
TOP, BOTTOM, LEFT, RIGHT, TIME, PLACE = range(6)  # a node's numbers; TIME is when it is cut
AXIS, CHILD = range(2)  # its integers; the second child follows the first
LEAF, UNSEEN = -1, -2  # in place of an axis

Nodes = tuple[Floats, Integers, Integers]  # numbers, integers, keys


@dataclass(frozen=True)
class MondrianTree:
    numbers: Floats
    links: Integers

    @classmethod
    def of(cls, key: np.uint64, budget: float) -> "MondrianTree":
        nodes = _room(budget)
        used = _whole_tree(np.array([key]), float(budget), nodes)
        return cls(nodes[0][:used], nodes[1][:used])


def mondrian_at(keys: Integers, budget: float, rows: int, columns: int) -> Integers:
    """Each cell's leaf. `keys` holds the streams of the cuts, the rows and the columns."""
    nodes = _room(budget)
    labels = labels_for(keys.shape[1], rows=rows, columns=columns)
    require_affordable(20 * len(labels) * (1 + budget) ** 2, "Use a smaller budget or fewer runs.")
    _fall(keys, float(budget), nodes, labels)
    return labels


def _room(budget: float) -> Nodes:
    """There are (1 + λ)² boxes on average; this is far out in the tail."""
    require_within("budget", budget, 0, MAX_BUDGET)
    n = int(2 * (9 + budget + 3 * math.sqrt(budget)) ** 2 + 500)
    return np.empty((n, 6)), np.empty((n, 2), np.int32), np.empty(n, np.uint64)


@lean
def _plant(key: np.uint64, nodes: Nodes) -> None:
    numbers, links, keys = nodes
    for field in range(6):
        numbers[0, field] = field in (BOTTOM, RIGHT)
    keys[0], links[0, AXIS] = key, UNSEEN


@lean
def _cut(at: int, used: int, budget: float, nodes: Nodes) -> int:
    """Makes a box a leaf or two boxes, and returns how many nodes are then in use. Each node has
    a key of its own, so a larger budget only adds cuts, and boxes may be cut in any order."""
    numbers, links, keys = nodes
    height = numbers[at, BOTTOM] - numbers[at, TOP]
    width = numbers[at, RIGHT] - numbers[at, LEFT]
    numbers[at, TIME] -= math.log(1 - uniform(keys[at], 0)) / (height + width)
    links[at, AXIS] = LEAF
    if numbers[at, TIME] >= budget:
        return used
    if used + 2 > len(keys):
        raise OverflowError("The square was cut into more boxes than chance allows.")
    along = uniform(keys[at], 1) * (height + width)
    axis = 0 if along < height else 1
    numbers[at, PLACE] = numbers[at, 2 * axis] + along - axis * height
    links[at, AXIS], links[at, CHILD] = axis, used
    for side in range(2):
        child = used + side
        for field in range(6):
            numbers[child, field] = numbers[at, field]
        numbers[child, 2 * axis + 1 - side] = numbers[at, PLACE]
        keys[child], links[child, AXIS] = scramble(keys[at], 2 + side), UNSEEN
    return used + 2


@kernel
def _whole_tree(key: Integers, budget: float, nodes: Nodes) -> int:
    _plant(key[0], nodes)
    at, used = 0, 1
    while at < used:
        at, used = at + 1, _cut(at, used, budget, nodes)
    return used


@kernel
def _fall(keys: Integers, budget: float, nodes: Nodes, labels: Integers) -> None:
    """Only the boxes that a cell falls into are cut."""
    numbers, links, _ = nodes
    for run in range(len(labels)):
        _plant(keys[0, run], nodes)
        used = 1
        for i in range(labels.shape[1]):
            down = uniform(keys[1, run], i)
            for j in range(labels.shape[2]):
                across, at = uniform(keys[2, run], j), 0
                while links[at, AXIS] != LEAF:
                    if links[at, AXIS] == UNSEEN:
                        used = _cut(at, used, budget, nodes)
                    else:
                        spot = across if links[at, AXIS] else down
                        at = links[at, CHILD] + (spot >= numbers[at, PLACE])
                labels[run, i, j] = at
