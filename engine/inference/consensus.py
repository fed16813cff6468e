"""One partition that sums up many samples, and how sure each member's place in it is.

The summary has the least expected variation of information from the samples (Wade and Ghahramani
2018), as far as moving lines and merging groups can find. Joining what a sample parts costs twice
as much as the reverse (Dahl, Johnson and Müller 2022), or any diffuse posterior would give one
group. With f(x) = x log x, the loss is Σ_k f(n_k) − 1.5 E Σ_{k,l} f(n_kl), where n_kl lines are in
the summary's group k and in a sample's group l.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from ..arrays import Floats, Integers, cross_table, offsets_of
from ..compiled import always_compiled, kernel
from ..partitions.labels import adjusted_rand_index
from .arrangement import Arrangement
from .cells import Cells
from .divide import on_their_halves
from .merging import without_chance_groups
from .sample import Sample

SHARED = 1.5  # the weight of the shared term; 2 would be the plain variation of information
ALIKE = 0.6  # the adjusted Rand index from which two partitions resemble each other
MAX_STARTS = 8
STARTS_WORK = 4_000_000  # lines × samples × starts, past which there are fewer starts
MAX_PASSES = 10


def summary_of(samples: Sequence[Sample], cells: Cells) -> Sample:
    """Return the consensus of each side's groups, with the blocks of the most economical sample."""
    best = min(samples, key=lambda sample: sample.description_length)
    sides = consensus_of_sides(samples)
    for axis, side in enumerate(_partitions(samples)):
        grid = best.rearranged(Arrangement.grid(sides[0], sides[-1]), cells)
        fewer = without_chance_groups(grid, cells, axis)
        if fewer.max() < sides[axis].max():
            sides[axis] = consensus(side, start=fewer)
    if all(s.arrangement.n_blocks == s.arrangement.tiling.size for s in samples):
        grid = best.rearranged(Arrangement.grid(sides[0], sides[-1]), cells)
        return (on_their_halves(grid, samples, cells) if cells.one_partition else grid).in_order()
    # Each group goes where most of its lines are in that sample.
    pieces = [
        cross_table(*pair).argmax(axis=1)[pair[0]] for pair in zip(sides, best.sides, strict=True)
    ]
    where = Arrangement(pieces[0], pieces[1], best.arrangement.tiling).simplified()
    return best.rearranged(where, cells)


def consensus_of_sides(samples: Sequence[Sample]) -> list[Integers]:
    """Return the consensus of each side's groups, or one block where that is the likelier.

    A small table of noise has a diffuse posterior, whose consensus is like hardly any sample. So an
    array's groups stand only if no fewer samples resemble them than have a single block.
    """
    sides = [consensus(side) for side in _partitions(samples)]
    n_plain = sum(sample.arrangement.n_blocks == 1 for sample in samples)
    if len(sides) == 2 and n_plain:
        n_alike = sum(
            min(map(adjusted_rand_index, sample.sides, sides)) >= ALIKE for sample in samples
        )
        if n_alike < n_plain:
            return [np.zeros_like(groups) for groups in sides]
    return sides


def _partitions(samples: Sequence[Sample]) -> list[list[Integers]]:
    """Return each side's partitions, those of the most economical samples first."""
    ranked = sorted(samples, key=lambda sample: sample.description_length)
    return [[sample.sides[axis] for sample in ranked] for axis in range(len(ranked[0].sides))]


def consensus(partitions: Sequence[Integers], start: Integers | None = None) -> Integers:
    """Return the summary of some partitions, searched for from `start`, or from some of them."""
    offsets = offsets_of(np.array([groups.max() + 1 for groups in partitions]))
    codes = np.stack(partitions, axis=1, dtype=np.int32) + offsets[:-1].astype(np.int32)
    n_starts = min(max(STARTS_WORK // codes.size, 1), MAX_STARTS)
    starts = partitions[:: -(-len(partitions) // n_starts)] if start is None else [start]
    found = [_descend(codes, int(offsets[-1]), groups) for groups in starts]
    return min(found, key=lambda pair: pair[0])[1]


def _descend(codes: Integers, n_codes: int, start: Integers) -> tuple[float, Integers]:
    """Move lines and merge groups until neither helps. Return the loss, and the groups."""
    n_lines, n_samples = codes.shape
    steps = np.diff(_f(np.arange(n_lines + 2.0)))
    groups = start.copy()
    while True:
        table = np.zeros((n_codes, groups.max() + 1), np.int32)
        with always_compiled():
            _move_lines(codes, groups, table, steps)
        used, groups = np.unique(groups, return_inverse=True)
        sizes = np.bincount(groups)
        shared = table[:, used].T
        losses = _f(sizes) - SHARED * _f(shared).sum(axis=1) / n_samples
        changes = np.zeros((len(sizes), len(sizes)))
        for a in range(len(sizes) - 1):
            there = shared[a] > 0  # elsewhere a merge changes no term
            joint = _f(shared[a, there] + shared[a + 1 :, there]) - _f(shared[a + 1 :, there])
            gain = SHARED * (joint.sum(axis=1) - _f(shared[a]).sum()) / n_samples
            later = sizes[a + 1 :]
            changes[a, a + 1 :] = _f(sizes[a] + later) - _f(sizes[a]) - _f(later) - gain
        if changes.min() > -1e-9:
            return float(losses.sum()), groups
        first, second = np.unravel_index(changes.argmin(), changes.shape)
        groups[groups == second] = first


def _f(counts: Floats | Integers) -> Floats:
    return xlogy(counts, counts)


@kernel
def _move_lines(codes: Integers, groups: Integers, table: Integers, steps: Floats) -> None:
    """Move each line to its best group until none moves. `steps[n]` is f(n + 1) − f(n).

    `codes[i, s]` names the group of line i in sample s, and `table` is left with the number of
    lines that each such group shares with each group of the summary.
    """
    n_lines, n_samples = codes.shape
    n_groups = table.shape[1]
    sizes = np.zeros(n_groups, np.int64)
    for i in range(n_lines):
        sizes[groups[i]] += 1
        for s in range(n_samples):
            table[codes[i, s], groups[i]] += 1
    shared = np.empty(n_groups)
    for _ in range(MAX_PASSES):
        n_moved = 0
        for i in range(n_lines):
            old = groups[i]
            sizes[old] -= 1
            shared[:] = 0.0
            for s in range(n_samples):
                code = np.uint32(codes[i, s])
                table[code, old] -= 1
                for k in range(n_groups):
                    shared[k] += steps[np.uint32(table[code, k])]
            new = old
            least = steps[sizes[old]] - SHARED * shared[old] / n_samples - 1e-9
            for k in range(n_groups):
                loss = steps[sizes[k]] - SHARED * shared[k] / n_samples
                if sizes[k] and loss < least:
                    new = k
                    least = loss
            groups[i] = new
            sizes[new] += 1
            n_moved += new != old
            for s in range(n_samples):
                table[codes[i, s], new] += 1
        if n_moved <= n_lines // 1_000:
            break


def certainty(groups: Integers, partitions: Sequence[Integers]) -> Floats:
    """Return for each line the share of the partitions that have it with its group.

    A partition's group stands for the summary's group that most of its lines are in. A line that is
    alone in a partition is with its group only if it is alone in the summary too.
    """
    alone = np.bincount(groups)[groups] == 1
    total = np.zeros(len(groups))
    for sampled in partitions:
        table = cross_table(sampled, groups)
        single = table.sum(axis=1)[sampled] == 1
        total += np.where(single | alone, single & alone, table.argmax(axis=1)[sampled] == groups)
    return total / len(partitions)
