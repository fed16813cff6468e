"""The Mondrian process on the unit square.

A box of height a and width b is cut after a wait from Exp(a + b), unless the budget has run out.
The side is chosen by length, and the place uniformly.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from .streams import labels_for, require_affordable, require_within, scramble, uniform

MAX_BUDGET = 300.0
TOP, BOTTOM, LEFT, RIGHT, TIME, PLACE = range(6)  # a node's numbers; TIME is when it is cut
AXIS, CHILD = range(2)  # its integers; AXIS is −1 at a leaf, and the second child follows the first

Nodes = tuple[Floats, Integers, Integers]  # numbers, integers, keys


@dataclass(frozen=True)
class MondrianTree:
    numbers: Floats
    links: Integers

    @classmethod
    def of(cls, key: np.uint64, budget: float) -> "MondrianTree":
        nodes = _room(budget)
        used = _one_tree(np.array([key]), float(budget), nodes)
        return cls(nodes[0][:used], nodes[1][:used])


def mondrian_at(keys: Integers, budget: float, rows: int, columns: int) -> Integers:
    """Each cell's leaf. `keys` holds the streams of the cuts, the rows and the columns."""
    nodes = _room(budget)
    labels = labels_for(keys.shape[1], rows=rows, columns=columns)
    require_affordable(20 * len(labels) * (1 + budget) ** 2, "Use a smaller budget or fewer runs.")
    _fall(keys, float(budget), nodes, labels)
    return labels


def share_a_box(budget: float) -> float:
    """The chance that two cells of a row are together: 2(λ − 1 + e^{−λ})/λ²."""
    return 2 * (budget + math.expm1(-budget)) / budget**2 if budget > 1e-6 else 1 - budget / 3


def _room(budget: float) -> Nodes:
    """There are (1 + λ)² boxes on average; this is far out in the tail."""
    require_within("budget", budget, 0, MAX_BUDGET)
    n = int(2 * (9 + budget + 3 * math.sqrt(budget)) ** 2 + 500)
    return np.empty((n, 6)), np.empty((n, 2), np.int32), np.empty(n, np.uint64)


@subroutine
def _cut(key: np.uint64, budget: float, nodes: Nodes) -> int:
    """Each node has a key of its own, so a larger budget only adds cuts."""
    numbers, links, keys = nodes
    numbers[0, :] = 0.0
    numbers[0, BOTTOM] = numbers[0, RIGHT] = 1.0
    keys[0], at, used = key, 0, 1
    while at < used:
        height, width = (
            numbers[at, BOTTOM] - numbers[at, TOP],
            numbers[at, RIGHT] - numbers[at, LEFT],
        )
        numbers[at, TIME] -= math.log1p(-uniform(keys[at], 0)) / (height + width)
        links[at, AXIS] = -1
        if numbers[at, TIME] < budget:
            if used + 2 > len(keys):
                raise OverflowError("The square was cut into more boxes than chance allows.")
            along = uniform(keys[at], 1) * (height + width)
            axis = 0 if along < height else 1
            numbers[at, PLACE] = numbers[at, 2 * axis] + along - axis * height
            links[at, AXIS], links[at, CHILD] = axis, used
            for side in range(2):
                for field in range(6):
                    numbers[used, field] = numbers[at, field]
                numbers[used, 2 * axis + 1 - side] = numbers[at, PLACE]
                keys[used] = scramble(keys[at], 2 + side)
                used += 1
        at += 1
    return used


@kernel
def _one_tree(key: Integers, budget: float, nodes: Nodes) -> int:
    return _cut(key[0], budget, nodes)


@kernel
def _fall(keys: Integers, budget: float, nodes: Nodes, labels: Integers) -> None:
    numbers, links, _ = nodes
    for run in range(len(labels)):
        _cut(keys[0, run], budget, nodes)
        for i in range(labels.shape[1]):
            down = uniform(keys[1, run], i)
            for j in range(labels.shape[2]):
                across, at = uniform(keys[2, run], j), 0
                while links[at, AXIS] >= 0:
                    at = links[at, CHILD] + (
                        (across if links[at, AXIS] else down) >= numbers[at, PLACE]
                    )
                labels[run, i, j] = at
