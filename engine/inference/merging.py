"""Greedy merges of groups, by the marginal likelihood of their blocks."""

import numpy as np
from scipy.special import gammaln

from ..arrays import Flags, Floats, Integers
from .arrangement import Arrangement
from .blocks import log_marginals_of
from .cells import Cells
from .likelihoods.base import BlockPrior
from .sample import Sample

Merges = list[tuple[int, int]]  # in order; the second group of each joins the first

SMALL_SHARE = 0.1  # of the lines
SMALL_SIZE = 3  # lines, whatever their share
MIN_VARIABLES = 10
LONG_LINES = 5  # cells in each, as a multiple of the number of lines
CHANCE_MARGIN = 3.0  # nats
ONE_AT_A_TIME = 40  # with more groups, several merges are made from one table of gains


def without_chance_groups(sample: Sample, cells: Cells, axis: int) -> Integers:
    """Return a side's groups after merging the small ones that chance could have made.

    Among n lines, a few look odd by luck. So a small group stays only if its posterior odds against
    its best merge are above e³ n. Ten or more long lines, such as a table's variables, may well all
    differ, so there the samples alone say whether two tiny groups are one.
    """
    groups = sample.sides[axis]
    are_variables = MIN_VARIABLES <= len(groups) <= cells.shape[1 - axis] / LONG_LINES
    while groups.max() > 0:
        sizes = np.bincount(groups)
        grid = grid_statistics_of(sample, cells, axis)
        gains = _gains(sample, grid, cells.undirected) + _prior_gains(sizes)
        gains[sizes > max(SMALL_SHARE * len(groups), SMALL_SIZE)] = -np.inf
        if are_variables:
            gains[np.ix_(sizes <= SMALL_SIZE, sizes <= SMALL_SIZE)] = -np.inf
        pairs = _best_pairs(gains, len(sizes), -CHANCE_MARGIN - np.log(len(groups)))
        if not pairs:
            break
        merges = [pairs if side == axis else [] for side in range(len(sample.sides))]
        sample = merged(sample, cells, merges)
        groups = sample.sides[axis]
    return groups


def _prior_gains(sizes: Integers) -> Floats:
    """Return the restaurant's log odds, at α = 1, for merging each two groups."""
    return gammaln(sizes[:, None] + sizes) - gammaln(sizes[:, None]) - gammaln(sizes)


def grid_statistics_of(sample: Sample, cells: Cells, axis: int) -> Floats:
    """Return the statistics of each group of one side within each group of the other."""
    where = sample.arrangement
    as_grid = sample.rearranged(Arrangement.grid(where.rows, where.columns), cells)
    return as_grid.blocks[as_grid.arrangement.tiling].swapaxes(0, axis).copy()


def merge_order(
    sample: Sample,
    cells: Cells,
    axis: int,
    down_to: int = 1,
    while_better: bool = False,
    halves: Flags | None = None,
) -> Merges:
    """Return the merges that take one side down to some number of groups, least harmful first.

    With `while_better`, they are judged by the posterior, and end when none raises it. Groups of
    different `halves` are kept apart until the end.
    """
    sizes = np.bincount(sample.sides[axis])
    if len(sizes) <= down_to:
        return []
    grid = grid_statistics_of(sample, cells, axis)
    names = np.arange(len(sizes))
    merges: Merges = []
    while len(names) > down_to:
        gains = _gains(sample, grid, cells.undirected)
        if halves is not None and len(names) > 2:
            gains[halves[names, None] != halves[names]] = -np.inf
        if while_better:
            gains += _prior_gains(sizes)
        many = while_better or len(names) > ONE_AT_A_TIME
        most = min(len(names) // 4 + 1 if many else 1, len(names) - down_to)
        pairs = _best_pairs(gains, most, 0.0 if while_better else -np.inf)
        if not pairs:
            break
        for a, b in pairs:
            merges.append((int(names[a]), int(names[b])))
            sizes[a] += sizes[b]
            grid[a] += grid[b]
            if sample.inner_prior:
                mirrored = grid[a, b] - grid[b, b]
                grid[:, a] += grid[:, b]
                grid[a, a] -= mirrored * cells.undirected
        kept = np.delete(np.arange(len(names)), [b for _, b in pairs])
        names = names[kept]
        sizes = sizes[kept]
        grid = grid[np.ix_(kept, kept)] if sample.inner_prior else grid[kept]
    return merges


def merged(sample: Sample, cells: Cells, merges: list[Merges]) -> Sample:
    """Return the grid that is left after some merges on each of a sample's sides."""
    sides = [
        renamed(groups.max() + 1, pairs)[groups]
        for groups, pairs in zip(sample.sides, merges, strict=True)
    ]
    return sample.rearranged(Arrangement.grid(sides[0], sides[-1]), cells)


def renamed(n_groups: int, merges: Merges) -> Integers:
    """Return each group's number after some merges."""
    names = np.arange(n_groups)
    for a, b in merges:
        names[names == b] = a
    return np.unique(names, return_inverse=True)[1]


def coarsened(sample: Sample, cells: Cells, most: int) -> Sample:
    """Return a grid with at most some number of groups a side."""
    axes = range(len(sample.sides))
    return merged(sample, cells, [merge_order(sample, cells, axis, most) for axis in axes])


def log_marginals(prior: BlockPrior, statistics: Floats) -> Floats:
    """Return the log marginal likelihoods of an array of blocks, whose last axis is statistics."""
    flat = np.ascontiguousarray(statistics.reshape(-1, statistics.shape[-1]))
    return log_marginals_of(prior, flat).reshape(statistics.shape[:-1])


def _gains(sample: Sample, grid: Floats, undirected: bool) -> Floats:
    """Return the log likelihood that merging rows a and b of a grid would add, at [a, b]."""
    n = len(grid)
    inner = sample.inner_prior
    strips = np.hstack([grid, grid.swapaxes(0, 1)]) if inner and not undirected else grid
    apart = log_marginals(sample.prior, strips)
    gains = np.zeros((n, n))
    for a in range(n - 1):
        later = np.arange(a + 1, n)
        by_block = (
            log_marginals(sample.prior, strips[a] + strips[a + 1 :]) - apart[a] - apart[a + 1 :]
        )
        for first in range(0, strips.shape[1] if inner else 0, n):  # these join the diagonal
            by_block[:, first + a] = 0.0
            by_block[later - a - 1, first + later] = -apart[a, first + later]
        gains[a, a + 1 :] = by_block.sum(axis=1)
    gains += gains.T
    if inner:
        within = grid[np.arange(n), np.arange(n)]
        between = grid if undirected else grid + grid.swapaxes(0, 1)
        alone = log_marginals(inner, within)
        gains += log_marginals(inner, within[:, None] + within + between) - alone[:, None] - alone
    np.fill_diagonal(gains, -np.inf)
    return gains


def _best_pairs(gains: Floats, most: int, least_gain: float) -> Merges:
    """Return the best pairs that share no group. Each is some group with its best partner."""
    partners: Integers = gains.argmax(axis=1)
    best = gains.max(axis=1)
    pairs: Merges = []
    taken: set[int] = set()
    for a in np.argsort(-best, kind="stable")[: 2 * most].tolist():
        b = int(partners[a])
        if best[a] > least_gain and len(pairs) < most and not {a, b} & taken:
            pairs.append((a, b))
            taken |= {a, b}
    return pairs
