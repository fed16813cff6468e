"""Rows grouped for one regression, in time that follows the values present.

Rows that agree in stratum and in the model's variables form a cell. A row that is at level 0 in
all of them is never visited: it is what remains of its stratum's total.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel
from .variables import MISSING


class Columns(NamedTuple):
    """The variables' stored rows and levels, one variable after another."""

    offsets: Integers
    rows: Integers
    levels: Integers


class Cells(NamedTuple):
    """Rows grouped by stratum and levels. The first cells are the strata, with all levels 0."""

    stratum: Integers
    levels: Integers  # a column for each variable of the model; the target's column is all 1
    counts: Floats  # a column for each level of the target
    visited: Integers  # the records that were visited,
    cell: Integers  # the cell of each,
    outcome: Integers  # and the target's level there


class Design(NamedTuple):
    """The non-zero covariates of each cell."""

    offsets: Integers
    covariates: Integers
    values: Floats


@kernel
def group_rows(
    columns: Columns,
    variables: Integers,
    salt: Integers,
    n_levels: int,
    strata: tuple[Integers, Integers, Integers, Floats],
    weights: Integers,
    position: Integers,
) -> Cells:
    """Group the rows into cells, by stratum and by the levels of some variables.

    `variables` starts with the target. `position` is scratch space of −1, and is left so.

    Cells are told apart by a sum of random 64-bit numbers, one for each variable and level.
    """
    size, place, offset, totals = strata
    starts, stored_rows, stored_levels = columns
    most = 0
    for v in variables:
        most += int(starts[v + 1] - starts[v])
    most = min(most, len(weights))
    visited, outcome = np.empty(most, np.int32), np.zeros(most, np.int8)
    keys, n = np.zeros(most, np.uint64), 0
    for slot, v in enumerate(variables):
        for at in range(starts[v], starts[v + 1]):
            row = stored_rows[at]
            if position[row] < 0:
                position[row], visited[n] = n, row
                n += 1
            if slot:
                keys[position[row]] += salt[slot, stored_levels[at]]
            else:
                outcome[position[row]] = stored_levels[at]

    mask = 15
    while mask < 2 * n:
        mask = 2 * mask + 1
    table = np.full(mask + 1, -1, np.int32)
    n_cells = len(totals)
    cell, cell_keys = np.empty(n, np.int32), np.empty(n_cells + n, np.uint64)
    stratum = np.arange(n_cells + n).astype(np.int32)
    for i in range(n):
        row = visited[i]
        added = 1 if 0 < outcome[i] < MISSING and size[row] else 0
        own = offset[row] + place[size[row] - added]
        if keys[i] == 0:
            cell[i] = own
            continue
        key = keys[i] + salt[0, 0] * np.uint64(own)
        at = int(key >> np.uint64(33)) & mask
        while table[at] >= 0 and cell_keys[table[at]] != key:
            at = (at + 1) & mask
        if table[at] < 0:
            table[at], cell_keys[n_cells], stratum[n_cells] = n_cells, key, own
            n_cells += 1
        cell[i] = table[at]

    counts = np.zeros((n_cells, n_levels))
    counts[: len(totals), 0] = totals
    for i in range(n):
        row = visited[i]
        counts[offset[row] + place[size[row]], 0] -= weights[row]
        if outcome[i] != MISSING:
            counts[cell[i], outcome[i]] += weights[row]
    levels = np.zeros((n_cells, len(variables)), np.int8)
    levels[:, 0] = 1
    for slot in range(1, len(variables)):
        for at in range(starts[variables[slot]], starts[variables[slot] + 1]):
            levels[cell[position[stored_rows[at]]], slot] = stored_levels[at]
    for i in range(n):
        position[visited[i]] = -1
    return Cells(stratum[:n_cells], levels, counts, visited[:n], cell, outcome[:n])


@kernel
def design_of(
    cells: Cells, base: Design, n_base: int, factors: Integers, features: Floats
) -> Design:
    """Build the covariates of a regression's cells.

    The stratum's come first. Then each row (slot, feature, slot, feature) of `factors` gives one:
    the product of those two features, each at the level of its slot.
    """
    stratum, levels = cells.stratum, cells.levels
    base_offsets, base_covariates, base_values = base
    # Room for every factor whose first feature is not 0, and one entry to spare.
    most = 1
    for c in range(len(stratum)):
        most += base_offsets[stratum[c] + 1] - base_offsets[stratum[c]]
    for slot, feature in factors[:, :2]:
        for c in range(len(stratum)):
            most += features[feature, np.uint8(levels[c, slot])] != 0
    offsets = np.zeros(len(stratum) + 1, np.int64)
    covariates, values = np.empty(most, np.int32), np.empty(most)
    used = np.uint64(0)
    for c in range(len(stratum)):
        for at in range(base_offsets[stratum[c]], base_offsets[stratum[c] + 1]):
            covariates[used], values[used] = base_covariates[at], base_values[at]
            used += np.uint64(1)
        for j in range(len(factors)):
            value = features[factors[j, 1], np.uint8(levels[c, factors[j, 0]])]
            value *= features[factors[j, 3], np.uint8(levels[c, factors[j, 2]])]
            # Written always and kept if not 0, since a branch here would often be mispredicted.
            covariates[used], values[used] = n_base + j, value
            used += np.uint64(value != 0)
        offsets[c + 1] = used
    return Design(offsets, covariates[:used], values[:used])
