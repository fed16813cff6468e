"""Sufficient statistics of lines and blocks, and the likelihoods that follow from them.

Statistics are rows of a two-dimensional array. Functions take the array and a row's number, since
a view of the row would cost more than the arithmetic.
"""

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


@subroutine
def line_statistics(
    prior: BlockPrior, lines: Lines, groups: Integers, n_groups: int, cumulative: bool
) -> Floats:
    """Return each line's statistics within each of the G groups of the other side.

    Row i·G + g is line i within group g. If `cumulative`, row i·(G + 1) + g is line i within all
    groups before g.
    """
    starts, places, values = lines
    n_lines = len(starts) - 1
    stride = n_groups + cumulative
    found = np.zeros((n_lines * stride, prior.n_statistics))
    for i in range(n_lines):
        for at in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            add_cell(prior, found, i * stride + cumulative + groups[places[at]], values[at])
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


@kernel
def block_statistics(
    prior: BlockPrior, by_row: Lines, rows: Integers, columns: Integers, tiling: Integers
) -> tuple[Floats, float]:
    """Return the statistics of an arrangement's blocks, and their total log marginal likelihood."""
    width = tiling.shape[1]
    by_line = line_statistics(prior, by_row, columns, width, False)
    blocks = np.zeros((tiling.max() + 1, prior.n_statistics))
    for i in range(len(rows)):
        for g in range(width):
            add(blocks, tiling[rows[i], g], by_line, i * width + g, 1.0)
    return blocks, total_log_marginal(prior, blocks)


@kernel
def cell_log_predictive(
    prior: BlockPrior, blocks: Floats, labels: Integers, values: Floats, seen: bool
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
        changed = log_marginal_with(prior, blocks, labels[at], cell, 0, sign)
        found[at] = sign * (changed - log_marginal(prior, blocks, labels[at]))
        found[at] += log_base_measure(prior, values[at])
    return found
