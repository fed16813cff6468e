"""Sufficient statistics of lines and blocks, and the likelihoods that follow from them.

Statistics are rows of a two-dimensional array. Functions take the array and a row's number, since
a view of the row would cost more than the arithmetic.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, kernel, lean, subroutine
from .cells import Lines
from .likelihoods.base import BlockPrior, Index
from .likelihoods.dispatch import add_cell, log_base_measure, log_marginal, log_marginal_with


@inlined
def add(blocks: Floats, b: Index, extra: Floats, e: Index, sign: float) -> None:
    """Add `sign * extra[e]` to `blocks[b]`."""
    for d in range(blocks.shape[1]):
        blocks[b, d] += sign * extra[e, d]


@inlined
def add_strip(blocks: Floats, k: int, extra: Floats, i: int, width: int, sign: float) -> None:
    """Add `sign` × strip i of `extra` to strip k of `blocks`. A strip is `width` rows."""
    for g in range(width):
        add(blocks, k * width + g, extra, i * width + g, sign)


@inlined
def difference(out: Floats, cumulative: Floats, low: int, high: int) -> None:
    """Set `out[0]` to the statistics between two places of a cumulative sum."""
    for d in range(out.shape[1]):
        out[0, d] = cumulative[high, d] - cumulative[low, d]


@lean
def add_listed(
    prior: BlockPrior, found: Floats, origin: int, lines: Lines, i: int, groups: Integers
) -> None:
    """Count each listed cell of line i into `found[origin + g]`, where g is its group across."""
    places = lines.places
    first = np.uint64(lines.starts[i])
    end = np.uint64(lines.starts[i + 1])
    if len(lines.corrections):
        for at in range(first, end):
            b = np.uint64(origin + groups[places[at]])
            add_cell(prior, found, b, lines.values[at])
            found[b, 0] += lines.corrections[at]
    else:
        for at in range(first, end):
            add_cell(prior, found, origin + groups[places[at]], lines.values[at])


@subroutine
def group_totals(weights: Floats, groups: Integers, n_groups: int) -> Floats:
    """Return the sum of the weights in each group."""
    totals = np.zeros(n_groups)
    for i in range(len(groups)):
        totals[groups[i]] += weights[i]
    return totals


@subroutine
def line_statistics(
    prior: BlockPrior, lines: Lines, groups: Integers, n_groups: int, cumulative: bool
) -> Floats:
    """Return each line's statistics within each of the G groups of the other side.

    Row i·G + g is line i within group g. If `cumulative`, row i·(G + 1) + g is line i within all
    groups before g.
    """
    n_lines = len(lines.weights)
    stride = n_groups + cumulative
    totals = group_totals(lines.weights_across, groups, n_groups)
    found = np.zeros((n_lines * stride, prior.n_statistics))
    for i in range(n_lines):
        add_listed(prior, found, i * stride + cumulative, lines, i, groups)
        for g in range(n_groups):
            found[i * stride + cumulative + g, 0] += lines.weights[i] * totals[g]
        for g in range(n_groups * cumulative):
            add(found, i * stride + g + 1, found, i * stride + g, 1.0)
    return found


@lean
def total_log_marginal(prior: BlockPrior, blocks: Floats) -> float:
    """Return the sum of the blocks' log marginal likelihoods."""
    total = 0.0
    for b in range(len(blocks)):
        total += log_marginal(prior, blocks, b)
    return total


@subroutine
def grid_statistics(
    prior: BlockPrior, by_row: Lines, rows: Integers, columns: Integers, height: int, width: int
) -> Floats:
    """Return the statistics of row group k within column group g, in row k·width + g."""
    grid = np.zeros((height * width, prior.n_statistics))
    for i in range(len(rows)):
        add_listed(prior, grid, rows[i] * width, by_row, i, columns)
    down = group_totals(by_row.weights, rows, height)
    across = group_totals(by_row.weights_across, columns, width)
    for k in range(height):
        for g in range(width):
            grid[k * width + g, 0] += down[k] * across[g]
    return grid


@kernel
def block_statistics(
    prior: BlockPrior, by_row: Lines, rows: Integers, columns: Integers, tiling: Integers
) -> Floats:
    """Return the statistics of an arrangement's blocks."""
    height, width = tiling.shape
    grid = grid_statistics(prior, by_row, rows, columns, height, width)
    blocks = np.zeros((tiling.max() + 1, prior.n_statistics))
    for k in range(height):
        for g in range(width):
            add(blocks, tiling[k, g], grid, k * width + g, 1.0)
    return blocks


@kernel
def log_marginals_of(prior: BlockPrior, blocks: Floats) -> Floats:
    """Return each block's log marginal likelihood."""
    found = np.empty(len(blocks))
    for b in range(len(blocks)):
        found[b] = log_marginal(prior, blocks, b)
    return found


@kernel
def cell_log_predictive(
    prior: BlockPrior,
    blocks: Floats,
    labels: Integers,
    values: Floats,
    exposures: Floats,
    seen: bool,
) -> Floats:
    """Return log p(value | the other cells of its block), for cells in the blocks `labels`.

    If the cells were `seen`, their blocks hold them already, and each is first taken out.
    """
    found = np.empty(len(labels))
    cell = np.zeros((1, prior.n_statistics))
    sign = -1.0 if seen else 1.0
    for at in range(len(labels)):
        cell[:] = 0.0
        add_cell(prior, cell, 0, values[at])
        cell[0, 0] += exposures[at] - 1.0
        changed = log_marginal_with(prior, blocks, labels[at], cell, 0, sign)
        found[at] = sign * (changed - log_marginal(prior, blocks, labels[at]))
        found[at] += log_base_measure(prior, values[at]) + values[at] * math.log(exposures[at])
    return found
