"""The rough grid from which a chain's first model starts."""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel
from .arrangement import Arrangement
from .cells import Cells, Lines

MAX_LEADERS = 24


def initial_grid(cells: Cells, rng: np.random.Generator) -> Arrangement:
    """Group each line with the most similar of about 1.5√n random lines, the leaders.

    That is too many groups on purpose, since they merge more readily than they split.
    """
    sides = []
    for lines, coded in zip(cells.lines, (cells.coded, cells.coded.T), strict=True):
        n_leaders = min(MAX_LEADERS, math.ceil(1.5 * math.sqrt(len(coded))))
        leaders = coded[rng.permutation(len(coded))[:n_leaders]]
        nearest = _nearest_leader(lines, np.ascontiguousarray(leaders.T), bool(cells.levels))
        sides.append(np.unique(nearest, return_inverse=True)[1])
    return Arrangement.grid(*sides)


@kernel
def _nearest_leader(lines: Lines, leaders: Floats, are_levels: bool) -> Integers:
    """Return for each line the column of `leaders` that differs least, on average, where known."""
    starts, places, values = lines
    nearest = np.zeros(len(starts) - 1, np.int64)
    distance = np.empty(leaders.shape[1])
    shared = np.empty(leaders.shape[1])
    for i in range(len(nearest)):
        distance[:] = 1.0
        shared[:] = 1.0
        for at in range(starts[i], starts[i + 1]):
            for k in range(len(distance)):
                gap = abs(values[at] - leaders[places[at], k])
                if not math.isnan(gap):
                    distance[k] += min(gap, 1.0) if are_levels else gap
                    shared[k] += 1.0
        nearest[i] = np.argmin(distance / shared)
    return nearest
