"""The main divide of a side's groups, into the two halves that `coarsen(2)` leaves.

Greedy merges can put a small group on the wrong half for good. And a summary puts a doubtful line
in its likeliest group, though the groups of the other half may together be likelier. So every
sample is divided, and the samples vote.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Integers, cross_table
from .arrangement import Arrangement
from .cells import Cells
from .merging import Merges, grid_statistics_of, log_marginals, merge_order, renamed
from .sample import Sample

MAX_GROUPS = 100  # with more, the greedy merges stand
MAX_VOTERS = 32
CLEAR_GAP = 0.25  # between a line's share of the votes and its group's


def hierarchy(summary: Sample, samples: Sequence[Sample], cells: Cells, axis: int) -> Merges:
    """Return the merges that take one side down to one group, the main divide last."""
    groups = summary.sides[axis]
    if not 3 <= groups.max() + 1 <= MAX_GROUPS:
        return merge_order(summary, cells, axis)
    halves = _means_by(groups, _votes(summary, samples, cells, axis)) > 0.5
    return merge_order(summary, cells, axis, halves=halves if np.ptp(halves * 1) else None)


def on_their_halves(summary: Sample, samples: Sequence[Sample], cells: Cells) -> Sample:
    """Move each node that the samples clearly put on the other half to its best group there."""
    groups = summary.sides[0].copy()
    if not 3 <= groups.max() + 1 <= MAX_GROUPS:
        return summary
    votes = _votes(summary, samples, cells, 0)
    of_groups = _means_by(groups, votes)
    crossing = (votes > 0.5) != (of_groups > 0.5)[groups]
    movers = np.flatnonzero(crossing & (np.abs(votes - of_groups[groups]) > CLEAR_GAP))
    company = np.zeros((len(movers), len(of_groups)))
    for sample in _voters(samples):
        table = cross_table(sample.sides[0], groups)
        company += (table / table.sum(axis=1, keepdims=True))[sample.sides[0][movers]]
    company *= (of_groups > 0.5) == (votes[movers, None] > 0.5)
    has_place = company.any(axis=1)
    groups[movers[has_place]] = company[has_place].argmax(axis=1)
    groups = np.unique(groups, return_inverse=True)[1]
    return summary.rearranged(Arrangement.grid(groups, groups), cells)


def _voters(samples: Sequence[Sample]) -> Sequence[Sample]:
    return samples[:: -(-len(samples) // MAX_VOTERS)]


def _means_by(groups: Integers, values: Floats) -> Floats:
    return np.bincount(groups, values) / np.bincount(groups)


def _votes(summary: Sample, samples: Sequence[Sample], cells: Cells, axis: int) -> Floats:
    """Return for each line the share of the samples that have it on the second half."""
    groups = summary.sides[axis]
    greedy = renamed(groups.max() + 1, merge_order(summary, cells, axis, down_to=2))
    of_lines = _best_halves(summary, cells, axis, greedy)[groups]
    votes = []
    for sample in _voters(samples):
        sampled = sample.sides[axis]
        nearest = (_means_by(sampled, of_lines) > 0.5).astype(int)
        votes.append(_best_halves(sample, cells, axis, nearest)[sampled])
    return np.mean(votes, axis=0)


def _best_halves(sample: Sample, cells: Cells, axis: int, halves: Integers) -> Integers:
    """Move single groups between two halves for as long as the likelihood rises."""
    grid = grid_statistics_of(sample, cells, axis)
    repeats = 1 + cells.undirected
    if cells.undirected:  # count each pair within a group twice, as those between groups are
        grid = grid * (1 + np.eye(len(grid))[:, :, None])

    def log_likelihoods(options: Integers) -> Floats:
        member = np.eye(2)[options].swapaxes(1, 2)
        strips = np.tensordot(member, grid, 1)
        if not sample.inner_prior:
            return log_marginals(sample.prior, strips).sum(axis=(1, 2))
        blocks = member[:, None] @ strips
        between = log_marginals(sample.prior, blocks[:, [0, 1], [1, 0]]) / repeats
        within = log_marginals(sample.inner_prior, blocks[:, [0, 1], [0, 1]] / repeats)
        return (between + within).sum(axis=1)

    while True:
        moved = halves ^ np.eye(len(halves), dtype=int)
        options = np.vstack([halves, moved[np.ptp(moved, axis=1) > 0]])
        scores = log_likelihoods(options)
        if scores.max() <= scores[0] + 1e-6:
            return halves
        halves = options[scores.argmax()]
